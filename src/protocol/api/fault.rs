//! What an oracle returns.

use rhai::plugin::*;
use strum::VariantNames;

use super::Widget;
use crate::finding::Severity;
use crate::protocol::context::Fallible;
use crate::ui::shorten;

const LONGEST_MESSAGE: usize = 500;
const LONGEST_DETAIL: usize = 20_000;

/// A fault before it has a kind and an id.
#[derive(Clone, Default)]
pub struct Objection {
    pub message: String,
    pub severity: Severity,
    pub detail: String,
    pub widget: Option<Widget>,
    pub identity: Option<String>,
    pub by_event: bool,
}

impl Objection {
    pub fn new(message: impl AsRef<str>) -> Self {
        Self { message: shorten(message.as_ref().trim(), LONGEST_MESSAGE).into_owned(), ..Self::default() }
    }
}

pub fn severity(word: &str) -> Result<Severity, String> {
    word.parse()
        .map_err(|_| format!("unknown severity `{word}`; use one of {}", Severity::VARIANTS.join(", ")))
}

#[export_module]
pub mod api {
    pub type Fault = Objection;

    /// A fault of medium severity. Faults whose messages differ only in numbers, paths and typed text
    /// are one finding.
    pub fn fault(message: &str) -> Fault {
        Objection::new(message)
    }

    /// A fault at a widget, which the report marks. Each window and control has its own finding.
    #[rhai_fn(name = "fault")]
    pub fn fault_at(message: &str, widget: Widget) -> Fault {
        Objection { widget: Some(widget), ..Objection::new(message) }
    }

    /// A fault that is `critical`, `high`, `medium` or `low`.
    #[rhai_fn(name = "fault", return_raw)]
    pub fn graded_fault(message: &str, severity: &str) -> Fallible<Fault> {
        Ok(Objection { severity: super::severity(severity)?, ..Objection::new(message) })
    }

    /// A fault with both.
    #[rhai_fn(name = "fault", return_raw)]
    pub fn graded_fault_at(message: &str, widget: Widget, severity: &str) -> Fallible<Fault> {
        Ok(Objection { widget: Some(widget), ..graded_fault(message, severity)? })
    }

    /// Adds the stack or output that the report shows with it.
    #[rhai_fn(pure)]
    pub fn detail(fault: &mut Fault, text: &str) -> Fault {
        Objection { detail: shorten(text.trim_end(), LONGEST_DETAIL).into_owned(), ..fault.clone() }
    }

    /// Groups faults into findings by exactly this text, and not by their message and widget.
    #[rhai_fn(pure)]
    pub fn identified_by(fault: &mut Fault, text: &str) -> Fault {
        Objection { identity: Some(text.to_owned()), ..fault.clone() }
    }

    /// Also tells faults apart by the event that set them off. For those that carry no other mark.
    #[rhai_fn(pure)]
    pub fn per_event(fault: &mut Fault) -> Fault {
        Objection { by_event: true, ..fault.clone() }
    }

    #[rhai_fn(name = "to_debug", name = "to_string", pure)]
    pub fn describe(fault: &mut Fault) -> String {
        format!("{} fault: {}", fault.severity, fault.message)
    }
}

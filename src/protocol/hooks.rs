//! What a protocol registers when its top level runs.

use std::sync::Arc;
use std::time::Duration;

use rhai::{Dynamic, FnPtr, Position};

use super::App;
use crate::ui::Plan;

#[derive(Default)]
pub(super) struct Hooks {
    pub app: Option<App>,
    pub staged: Vec<(Stage, Hook)>,
    /// With their names, if they have any.
    pub actions: Vec<(Option<String>, Hook)>,
    pub oracles: Vec<Oracle>,
    pub examples: Vec<Example>,
    pub disabled: Vec<String>,
    /// The oracles that were registered again, in place of an earlier one.
    pub adjusted: Vec<String>,
}

impl Hooks {
    pub fn at(&self, stage: Stage) -> impl Iterator<Item = &Hook> {
        self.staged.iter().filter(move |(own, _)| *own == stage).map(|(_, hook)| hook)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    BeforeCampaign,
    BeforeSequence,
    Reset,
    Start,
    AfterSequence,
    AfterCampaign,
    Stop,
}

/// A closure, and where it was registered.
#[derive(Clone)]
pub(super) struct Hook {
    pub closure: FnPtr,
    pub file: usize,
    pub position: Position,
}

pub(super) struct Oracle {
    pub name: String,
    pub rule: Rule,
}

pub(super) enum Rule {
    /// Judges every screen.
    Always(Hook),
    /// When `when` holds and `steps` are taken, `then` judges the screens before and after.
    Property { when: Hook, steps: Arc<[Plan]>, then: Hook, weight: f64 },
    /// Once `when` holds, `then` must come to hold in time.
    Eventually { when: Hook, within: Duration, then: Hook },
}

impl Oracle {
    pub fn acts(&self) -> bool {
        matches!(self.rule, Rule::Property { .. })
    }

    /// The hook that gives the verdict.
    pub fn hook(&self) -> &Hook {
        let (Rule::Always(hook) | Rule::Property { then: hook, .. } | Rule::Eventually { then: hook, .. }) =
            &self.rule;
        hook
    }
}

/// Screens that an oracle must flag, or must pass.
pub(super) struct Example {
    pub oracle: String,
    /// As the script gave it. Only `check` reads it.
    pub example: Dynamic,
    pub is_faulty: bool,
    pub file: usize,
    pub position: Position,
}

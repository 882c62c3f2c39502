//! Steps that a script spells out, and the handle with which `on_start` takes them.

use std::cell::RefCell;
use std::rc::Weak;
use std::time::Duration;

use rhai::plugin::*;
use strum::VariantNames;

use super::View;
use crate::protocol::context::{Context, Fallible};
use crate::protocol::seconds;
use crate::ui::{Chord, Moment, Observation, Plan, Selector, Text, TextClass, Verb, did_you_mean};

/// How long `ui` waits for a widget that is not there yet.
const PATIENCE: Duration = Duration::from_secs(10);

/// Acts on the running application for a script.
pub trait Hands {
    fn look(&mut self) -> Result<Observation, String>;

    /// Waits until something usable matches, and tells whether it has within `patience`.
    fn wait_for(&mut self, selector: &Selector, patience: Duration) -> Result<bool, String>;

    /// Takes a step whose widget is there.
    fn take(&mut self, plan: &Plan) -> Result<(), String>;
}

/// Weak, since a script may keep it in a variable after the application is gone.
#[derive(Clone)]
pub struct Ui(pub Weak<RefCell<dyn Hands>>);

impl Ui {
    fn with<T>(
        &self,
        call: &NativeCallContext,
        work: impl FnOnce(&mut dyn Hands) -> Result<T, String>,
    ) -> Fallible<T> {
        let hands = self.0.upgrade().ok_or("`ui` can be used only during `on_start`")?;
        Ok(Context::of(call).off_the_clock(|| work(&mut *hands.borrow_mut()))?)
    }

    fn take(&self, call: &NativeCallContext, plan: Plan) -> Fallible<()> {
        self.with(call, |hands| match hands.wait_for(&plan.selector, PATIENCE)? {
            true => hands.take(&plan),
            false => Err(format!(
                "nothing usable matched this within {} seconds; `gallivant spy` shows what there is",
                PATIENCE.as_secs()
            )),
        })
    }
}

pub(super) fn text_of(value: &Dynamic) -> Result<Text, String> {
    let value = value.flatten_clone();
    match value.is_string() || value.is_int() || value.is_float() {
        true => Ok(Text::literal(value.to_string())),
        false => super::cast(&value, "a string, a `secret` or a `text_class`"),
    }
}

fn plan(call: &NativeCallContext, verb: Verb, selector: &str, text: Option<Text>) -> Fallible<Plan> {
    Ok(Plan { selector: Context::of(call).selector(selector)?, verb, text })
}

#[export_module]
pub mod api {
    pub type Ui = super::Ui;
    pub type Step = Plan;
    pub type Text = crate::ui::Text;

    /// A step for `property` and `add_steps`: a click on the first usable match.
    #[rhai_fn(return_raw)]
    pub fn click(call: NativeCallContext, selector: &str) -> Fallible<Step> {
        plan(&call, Verb::Click, selector, None)
    }

    /// A step that replaces a field's content.
    #[rhai_fn(return_raw)]
    pub fn type_text(call: NativeCallContext, selector: &str, value: Dynamic) -> Fallible<Step> {
        plan(&call, Verb::Type, selector, Some(text_of(&value)?))
    }

    /// A step that presses a key or shortcut, such as `enter` or `ctrl+shift+s`, in the front window.
    #[rhai_fn(return_raw)]
    pub fn press(call: NativeCallContext, keys: &str) -> Fallible<Step> {
        plan(&call, Verb::Key(keys.parse::<Chord>().map_err(|error| error.to_string())?), ":front", None)
    }

    /// A step with any verb.
    #[rhai_fn(return_raw)]
    pub fn step(call: NativeCallContext, verb: &str, selector: &str) -> Fallible<Step> {
        plan(&call, verb.parse()?, selector, None)
    }

    /// The value of an environment variable, which can be typed or put in `env`, but not read. Logs,
    /// sequences and reports hold only its name.
    pub fn secret(variable: &str) -> Text {
        Text { secret: true, ..Text::literal(variable) }
    }

    /// Any text of a class: `negative`, `real`, `long-file-name`, `empty`, `special`, `zero`,
    /// `existing-file`, `missing-file`, `word`, `number`, `very-long` or `other-script`.
    #[rhai_fn(return_raw)]
    pub fn text_class(name: &str) -> Fallible<Text> {
        let unknown = |_| format!("unknown text class `{name}`{}", did_you_mean(name, TextClass::VARIANTS));
        Ok(Text { class: Some(name.parse().map_err(unknown)?), ..Text::default() })
    }

    /// Clicks the first usable match, waiting up to ten seconds for one.
    #[rhai_fn(name = "click", pure, return_raw)]
    pub fn click_now(call: NativeCallContext, ui: &mut Ui, selector: &str) -> Fallible<()> {
        ui.take(&call, plan(&call, Verb::Click, selector, None)?)
    }

    /// Replaces a field's content.
    #[rhai_fn(name = "type_text", pure, return_raw)]
    pub fn type_now(call: NativeCallContext, ui: &mut Ui, selector: &str, value: Dynamic) -> Fallible<()> {
        ui.take(&call, plan(&call, Verb::Type, selector, Some(text_of(&value)?))?)
    }

    /// Presses a key or shortcut.
    #[rhai_fn(name = "press", pure, return_raw)]
    pub fn press_now(call: NativeCallContext, ui: &mut Ui, keys: &str) -> Fallible<()> {
        let verb = Verb::Key(keys.parse::<Chord>().map_err(|error| error.to_string())?);
        ui.take(&call, plan(&call, verb, ":front", None)?)
    }

    /// Takes a step with any verb.
    #[rhai_fn(name = "step", pure, return_raw)]
    pub fn step_now(call: NativeCallContext, ui: &mut Ui, verb: &str, selector: &str) -> Fallible<()> {
        ui.take(&call, plan(&call, verb.parse()?, selector, None)?)
    }

    /// Waits up to `limit` seconds for a usable match, and tells whether one came.
    #[rhai_fn(pure, return_raw)]
    pub fn wait_for(call: NativeCallContext, ui: &mut Ui, selector: &str, limit: Dynamic) -> Fallible<bool> {
        let selector = Context::of(&call).selector(selector)?;
        ui.with(&call, |hands| hands.wait_for(&selector, seconds(&limit)?))
    }

    /// The screen as it is now.
    #[rhai_fn(get = "screen", pure, return_raw)]
    pub fn screen(call: NativeCallContext, ui: &mut Ui) -> Fallible<View> {
        ui.with(&call, |hands| Ok(View::of(Moment { seen: hands.look()?, ..Moment::default() })))
    }
}

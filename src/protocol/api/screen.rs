//! A moment of a sequence, as scripts see it.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rhai::plugin::*;
use rhai::{Array, FLOAT, INT};

use super::{Widget, or_unit};
use crate::protocol::context::{Context, Fallible};
use crate::ui::{Health, Moment, Scene, Typed, WidgetId};

pub(super) const MEGABYTE: f64 = 1e6;

/// A cheap handle on a moment and the one before it.
#[derive(Clone, Default)]
pub struct View {
    now: Rc<Sight>,
    before: Option<Rc<Sight>>,
}

#[derive(Default)]
struct Sight {
    moment: Moment,
    typed: Rc<Typed>,
    /// Most stored screens are judged without anyone asking for their names.
    scene: OnceCell<Scene>,
    is_real: bool,
}

impl View {
    pub fn of(moment: Moment) -> Self {
        Self::default().followed_by(moment, Rc::default())
    }

    pub(in crate::protocol) fn followed_by(&self, moment: Moment, typed: Rc<Typed>) -> Self {
        let now = Rc::new(Sight { moment, typed, scene: OnceCell::new(), is_real: true });
        Self { now, before: Some(self.now.clone()).filter(|before| before.is_real) }
    }

    pub fn moment(&self) -> &Moment {
        &self.now.moment
    }

    pub fn screen(&self) -> &Arc<crate::ui::Screen> {
        &self.now.moment.seen.screen
    }

    pub fn scene(&self) -> &Scene {
        self.now.scene.get_or_init(|| self.now.typed.scene(self.screen().clone()))
    }

    pub fn has_previous(&self) -> bool {
        self.before.is_some()
    }

    pub fn is_running(&self) -> bool {
        self.now.moment.seen.health == Health::Running
    }

    pub(super) fn select(
        &self,
        call: &NativeCallContext,
        selector: &str,
        within: Option<WidgetId>,
    ) -> Fallible<Vec<WidgetId>> {
        Ok(Context::of(call).selector(selector)?.find(self.screen(), within))
    }

    pub(super) fn widget(&self, id: WidgetId) -> Widget {
        Widget::new(self.clone(), id)
    }

    pub(super) fn widgets(&self, ids: impl IntoIterator<Item = WidgetId>) -> Array {
        ids.into_iter().map(|id| Dynamic::from(self.widget(id))).collect()
    }
}

fn texts(texts: &[String]) -> Array {
    texts.iter().cloned().map(Dynamic::from).collect()
}

#[export_module]
pub mod api {
    pub type Screen = View;
    pub type Action = crate::ui::Step;

    /// The widgets that match a CSS selector, in document order.
    #[rhai_fn(pure, return_raw)]
    pub fn find(call: NativeCallContext, screen: &mut Screen, selector: &str) -> Fallible<Array> {
        Ok(screen.widgets(screen.select(&call, selector, None)?))
    }

    /// The first match, or `()`.
    #[rhai_fn(pure, return_raw)]
    pub fn first(call: NativeCallContext, screen: &mut Screen, selector: &str) -> Fallible<Dynamic> {
        Ok(or_unit(screen.select(&call, selector, None)?.first().map(|&id| screen.widget(id))))
    }

    /// Whether anything matches.
    #[rhai_fn(pure, return_raw)]
    pub fn has(call: NativeCallContext, screen: &mut Screen, selector: &str) -> Fallible<bool> {
        Ok(!screen.select(&call, selector, None)?.is_empty())
    }

    /// The matches whose text or name fits a regular expression, once echoes of typed text are taken out.
    #[rhai_fn(pure, return_raw)]
    pub fn grep(
        call: NativeCallContext,
        screen: &mut Screen,
        selector: &str,
        regex: &str,
    ) -> Fallible<Array> {
        let found = screen.select(&call, selector, None)?;
        if found.is_empty() {
            return Ok(Array::new());
        }
        let regex = Context::of(&call).regex(regex)?;
        let fits =
            |text: &String| regex.is_match(text) && regex.is_match(&screen.now.typed.without_echoes(text));
        let says_it = |&id: &WidgetId| {
            let widget = &screen.screen()[id];
            !widget.text.is_empty() && fits(&widget.text) || widget.name != widget.text && fits(&widget.name)
        };
        Ok(screen.widgets(found.into_iter().filter(says_it)))
    }

    /// The pairs of matches that cover each other by more than `pixels` both ways, without one being
    /// inside the other in the tree.
    #[rhai_fn(pure, return_raw)]
    pub fn overlapping(
        call: NativeCallContext,
        screen: &mut Screen,
        selector: &str,
        pixels: INT,
    ) -> Fallible<Array> {
        let pairs = screen.screen().overlapping(screen.select(&call, selector, None)?, pixels as i32);
        Ok(pairs.into_iter().map(|pair| Dynamic::from(screen.widgets(pair))).collect())
    }

    /// The screen before this one, or `()` at the start.
    #[rhai_fn(get = "previous", pure)]
    pub fn previous(screen: &mut Screen) -> Dynamic {
        or_unit(screen.before.clone().map(|now| View { now, before: None }))
    }

    /// The action that led here, or `()` at the start and after a wait.
    #[rhai_fn(get = "action", pure)]
    pub fn action(screen: &mut Screen) -> Dynamic {
        or_unit(screen.moment().step.clone())
    }

    /// What the application wrote to standard error since the screen before.
    #[rhai_fn(get = "stderr", pure)]
    pub fn stderr(screen: &mut Screen) -> String {
        screen.moment().seen.stderr.clone()
    }

    /// The same for standard output.
    #[rhai_fn(get = "stdout", pure)]
    pub fn stdout(screen: &mut Screen) -> String {
        screen.moment().seen.stdout.clone()
    }

    /// Both together.
    #[rhai_fn(get = "output", pure)]
    pub fn output(screen: &mut Screen) -> String {
        [stdout(screen), stderr(screen)].concat()
    }

    /// The address of the page, or `""` if this is none.
    #[rhai_fn(get = "url", pure)]
    pub fn url(screen: &mut Screen) -> String {
        let page = screen.screen().widgets.first().filter(|first| first.is(crate::ui::Traits::PAGE));
        page.map(|page| page.text.clone()).unwrap_or_default()
    }

    /// What the browser has reported since the screen before, of the kind `exception`, `console` or `response`.
    /// Each is a map with a `message` and a `stack`. A response, which is one of the site's with a status
    /// of 400 or more, has `url`, `status` and `cause`: `link`, `form`, `script`, `history`, `resource`,
    /// `fetch` or `other`.
    #[rhai_fn(pure, return_raw)]
    pub fn incidents(screen: &mut Screen, kind: &str) -> Fallible<Array> {
        let kind: crate::ui::IncidentKind =
            kind.parse().map_err(|_| "the kinds are `exception`, `console` and `response`")?;
        screen
            .moment()
            .seen
            .incidents
            .iter()
            .filter(|incident| incident.kind == kind)
            .map(rhai::serde::to_dynamic)
            .collect()
    }

    /// False if the application has ended or frozen. The screen then has no widgets.
    #[rhai_fn(get = "running", pure)]
    pub fn running(screen: &mut Screen) -> bool {
        screen.is_running()
    }

    /// Whether it has stopped answering.
    #[rhai_fn(get = "frozen", pure)]
    pub fn frozen(screen: &mut Screen) -> bool {
        screen.moment().seen.health.is_frozen()
    }

    /// The signal that killed it, as `SIGSEGV`, or `exit status N` if that is not 0. Else `()`.
    #[rhai_fn(get = "crash", pure)]
    pub fn crash(screen: &mut Screen) -> Dynamic {
        or_unit(screen.moment().seen.health.crash())
    }

    /// The native stack of a crash or freeze, innermost first, each frame as `function (file)`.
    #[rhai_fn(get = "stack", pure)]
    pub fn stack(screen: &mut Screen) -> Array {
        texts(screen.moment().seen.health.stack())
    }

    /// The resident memory of the application's processes, in megabytes.
    #[rhai_fn(get = "memory", pure)]
    pub fn memory(screen: &mut Screen) -> FLOAT {
        screen.moment().seen.memory as f64 / MEGABYTE
    }

    /// The seconds from the last action's input to this screen.
    #[rhai_fn(get = "response", pure)]
    pub fn response(screen: &mut Screen) -> FLOAT {
        screen.moment().took.as_secs_f64()
    }

    /// The seconds since the sequence began.
    #[rhai_fn(get = "seconds", pure)]
    pub fn seconds(screen: &mut Screen) -> FLOAT {
        screen.moment().at.as_secs_f64()
    }

    /// An id that is the same for all screens that offer the same controls.
    #[rhai_fn(get = "state", pure)]
    pub fn state(screen: &mut Screen) -> String {
        screen.scene().state.to_string()
    }

    /// The texts typed so far in this sequence.
    #[rhai_fn(get = "typed", pure)]
    pub fn typed(screen: &mut Screen) -> Array {
        texts(screen.now.typed.texts())
    }

    /// A text without its echoes of what was typed.
    #[rhai_fn(pure)]
    pub fn without_typed(screen: &mut Screen, text: &str) -> String {
        screen.now.typed.without_echoes(text).into_owned()
    }

    /// The lasting words of a text: without numbers, addresses, paths and what was typed.
    #[rhai_fn(pure)]
    pub fn gist(screen: &mut Screen, text: &str) -> String {
        screen.now.typed.gist(text)
    }

    /// The event's name, such as `main/File/menuitem:Save/click`.
    #[rhai_fn(get = "event", pure)]
    pub fn event(action: &mut Action) -> String {
        action.event.to_string()
    }

    /// Its verb, such as `click`, `type` or `key:ctrl+z`.
    #[rhai_fn(get = "verb", pure)]
    pub fn verb(action: &mut Action) -> String {
        action.event.verb.to_string()
    }

    /// What it typed. Empty if it typed nothing, or a secret.
    #[rhai_fn(get = "text", pure)]
    pub fn text(action: &mut Action) -> String {
        action.text.as_ref().filter(|text| !text.secret).map(|text| text.value.clone()).unwrap_or_default()
    }

    #[rhai_fn(name = "to_debug", name = "to_string", pure)]
    pub fn describe(action: &mut Action) -> String {
        action.to_string()
    }
}

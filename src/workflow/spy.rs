//! Looks at a running application as a protocol does.

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use rand::SeedableRng;

use super::{Error, with_room_for_scripts};
use crate::campaign::{self, Launcher, Setup, Stage};
use crate::driver::{Cancel, Performed, Picture};
use crate::finding::Fault;
use crate::protocol::{Host, Progress, View};
use crate::ui::{Action, Plan, Selector, Step, Text, Traits, Verb, WidgetId, shorten};

/// The colours in which clicks, typing and all else are drawn.
const COLOURS: [[u8; 3]; 3] = [[0, 170, 70], [30, 100, 240], [240, 140, 0]];

#[derive(Clone, Default)]
pub struct Spy {
    pub protocol: Option<PathBuf>,
    pub setup: Setup,
    pub cancel: Cancel,
}

/// The application, started and past `on_start`.
pub struct SpySession {
    stage: Stage,
    faults: Vec<Fault>,
}

impl Spy {
    pub fn execute<T: Send>(
        &self,
        look: impl FnOnce(&mut SpySession) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        with_room_for_scripts(|| {
            let protocol = Host::default().load(self.protocol.as_deref())?;
            protocol.before_campaign()?;
            let mut launcher = Launcher::new(&self.setup, &self.cancel);
            let mut session = SpySession { stage: launcher.open(&protocol, 0)?, faults: Vec::new() };
            let result = session.observe(None).and_then(|()| look(&mut session));
            launcher.close(session.stage, Progress::default())?;
            protocol.after_campaign(Progress::default())?;
            result
        })
    }
}

impl SpySession {
    pub fn view(&self) -> &View {
        self.stage.referee.view()
    }

    /// What the oracles hold against the present screen.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The widget tree: a selector for each widget, what it holds, and what can be done to it.
    pub fn tree(&self) -> Result<String, Error> {
        let (screen, actions) = (self.view().screen(), self.actions()?);
        let mut tree = String::new();
        for id in screen.ids() {
            let _ =
                writeln!(tree, "{}{}", "  ".repeat(screen.ancestors(id).count()), self.line(id, &actions));
        }
        Ok(tree)
    }

    /// One line for each match.
    pub fn find(&mut self, selector: &Selector) -> Result<Vec<String>, Error> {
        self.stage.instance().add_probes(&selector.probes());
        self.observe(None)?;
        let actions = self.actions()?;
        Ok(selector.find(self.view().screen(), None).into_iter().map(|id| self.line(id, &actions)).collect())
    }

    pub fn evaluate(&self, expression: &str) -> Result<String, String> {
        self.stage.protocol.evaluate(expression, self.view())
    }

    /// A picture with each derived action drawn on it.
    pub fn picture(&mut self) -> Result<Option<Picture>, Error> {
        let (mut actions, screen) = (self.actions()?, self.view().screen().clone());
        let kind = |action: &Action| {
            [Verb::Click, Verb::Type].iter().position(|verb| *verb == action.verb).unwrap_or(2)
        };
        actions.sort_by_key(|action| std::cmp::Reverse(kind(action)));
        let mut picture = self.stage.picture(None)?;
        for (picture, action) in picture.iter_mut().zip([&actions]) {
            for action in
                action.iter().filter(|action| screen[action.widget].parent.is_some() || action.at.is_some())
            {
                let spot = action.at.map(|at| at.within(screen[action.widget].bounds));
                let area = spot.map_or(screen[action.widget].visible, |at| {
                    crate::ui::Rect::new(at.x - 5, at.y - 5, 10, 10)
                });
                picture.outline(area, COLOURS[kind(action)], 2);
            }
        }
        Ok(picture)
    }

    /// Takes a step on the first usable match. `None` if there is none.
    pub fn act(&mut self, verb: Verb, selector: Selector, text: Option<&str>) -> Result<Option<Step>, Error> {
        self.stage.instance().add_probes(&selector.probes());
        self.observe(None)?;
        let plan = Plan { selector: selector.into(), verb, text: text.map(Text::literal) };
        let Some(action) = plan.action(self.view().screen()) else { return Ok(None) };
        let step = action.make_step(self.view().scene(), &mut rand_chacha::ChaCha8Rng::seed_from_u64(0));
        let taken = (self.stage.act(&step)? == Performed::Done).then_some(step);
        self.observe(taken.clone())?;
        Ok(taken)
    }

    /// Lets the application run, and describes the widget that the user has pointed at meanwhile, if any.
    pub fn idle(&mut self, time: Duration) -> Result<Option<String>, Error> {
        self.stage.wait(time)?;
        let Some(point) = self.stage.instance().pointed_at() else { return Ok(None) };
        self.observe(None)?;
        let topmost = self.view().screen().widget_at(point);
        topmost.map(|id| Ok(self.line(id, &self.actions()?))).transpose()
    }

    pub fn observe(&mut self, step: Option<Step>) -> Result<(), Error> {
        if self.view().is_running() {
            let moment = self.stage.observe(step)?;
            self.faults = self.stage.referee.judge(moment);
        }
        Ok(())
    }

    fn actions(&self) -> Result<Vec<Action>, Error> {
        Ok(self.stage.protocol.actions(self.view()).map_err(campaign::Error::from)?)
    }

    fn line(&self, id: WidgetId, actions: &[Action]) -> String {
        let (screen, widget) = (self.view().screen(), &self.view().screen()[id]);
        let mut line = Selector::suggest(screen, id);
        if widget.text != widget.name && !widget.text.is_empty() {
            let _ = write!(line, "  = {:?}", shorten(&widget.text, 60));
        }
        let shown = Traits::DISABLED | Traits::CHECKED | Traits::SELECTED | Traits::MODAL | Traits::FRONT;
        line.extend(
            (widget.traits & shown).iter_names().map(|(name, _)| format!("  :{}", name.to_lowercase())),
        );
        let mut verbs: Vec<String> = actions
            .iter()
            .filter(|action| action.widget == id)
            .map(|action| action.verb.to_string())
            .collect();
        verbs.dedup();
        if !verbs.is_empty() {
            let _ = write!(line, "  → {}", verbs.join(" "));
        }
        line
    }
}

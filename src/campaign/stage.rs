//! One instance of the application, with the protocol and referee that belong to it.

use std::time::{Duration, Instant};

use super::Error;
use super::secrets::Secrets;
use super::stopwatch::Stopwatch;
use crate::driver::{Instance, Performed, Picture};
use crate::protocol::{Protocol, Referee};
use crate::store::Phase;
use crate::ui::{Gesture, Moment, Observation, Rect, Scene, Step, Text, WidgetId};

pub struct Stage {
    pub protocol: Protocol,
    pub referee: Referee,
    /// The steps that `on_start` took.
    pub opening: Vec<Step>,
    pub(super) instance: Box<dyn Instance>,
    secrets: Secrets,
    /// Where the last screen showed a secret.
    covered: Vec<Rect>,
    /// Output that no oracle has seen yet.
    pub(super) unjudged: Observation,
    pub(super) watch: Stopwatch,
    began: Instant,
    acted: Instant,
}

impl Stage {
    pub(super) fn new(mut instance: Box<dyn Instance>, protocol: Protocol, secrets: Secrets) -> Self {
        instance.take_stage();
        let (referee, now) = (Referee::new(protocol.clone(), &[]), Instant::now());
        let (opening, covered, unjudged) = Default::default();
        Self {
            protocol,
            referee,
            opening,
            instance,
            secrets,
            covered,
            unjudged,
            watch: Stopwatch::start(),
            began: now,
            acted: now,
        }
    }

    /// Marks the end of `on_start`.
    pub(super) fn begin(&mut self) {
        (self.referee, self.began) = (Referee::new(self.protocol.clone(), &self.typed()), Instant::now());
        self.watch = Stopwatch::start();
    }

    /// What `on_start` typed.
    pub(super) fn typed(&self) -> Vec<Text> {
        self.opening.iter().filter_map(|step| step.text.clone()).collect()
    }

    pub fn instance(&mut self) -> &mut dyn Instance {
        &mut *self.instance
    }

    /// `step` is the one that was just taken.
    pub fn observe(&mut self, step: Option<Step>) -> Result<Moment, Error> {
        let mut seen = self.instance.observe().map_err(|error| self.secrets.hide_in_error(error))?;
        self.watch.book(Phase::Application, self.instance.waited());
        self.covered = self.secrets.hide_in(&mut seen);
        seen.stdout.insert_str(0, &std::mem::take(&mut self.unjudged.stdout));
        seen.stderr.insert_str(0, &std::mem::take(&mut self.unjudged.stderr));
        seen.incidents.splice(..0, std::mem::take(&mut self.unjudged.incidents));
        let took = if step.is_some() { self.acted.elapsed() } else { Duration::ZERO };
        Ok(Moment { step, seen, at: self.began.elapsed(), took })
    }

    pub fn act(&mut self, step: &Step) -> Result<Performed, Error> {
        let view = self.referee.view().clone();
        self.act_on(view.scene(), step)
    }

    pub(super) fn act_on(&mut self, scene: &Scene, step: &Step) -> Result<Performed, Error> {
        let text = match &step.text {
            Some(text) if text.secret => self.secrets.reveal(text)?,
            Some(text) => self.instance.sandbox().expand(&text.value),
            None => String::new(),
        };
        let Ok(gesture) = Gesture::compose(step, &text, scene) else { return Ok(Performed::Outdated) };
        self.acted = Instant::now();
        Ok(self.instance.perform(&gesture).inspect(|_| self.watch.lap(Phase::Input))?)
    }

    pub fn wait(&mut self, time: Duration) -> Result<(), Error> {
        Ok(self.instance.wait(time).inspect(|()| self.watch.lap(Phase::Application))?)
    }

    /// The widget that a step aims at, unless that is a whole window.
    pub fn target_of(&self, step: &Step) -> Option<WidgetId> {
        let found =
            self.referee.view().scene().locate(&step.event.window, &step.event.widget, step.pick.as_ref());
        found.ok().filter(|_| !step.event.widget.is_empty())
    }

    /// A picture with `marked` pointed out, and any secret blacked out.
    pub fn picture(&mut self, marked: Option<WidgetId>) -> Result<Option<Picture>, Error> {
        // One that has ended shows nothing. A frozen one has no screen to say where a secret is.
        let view = self.referee.view();
        let can_show_freeze = view.moment().seen.health.is_frozen() && self.protocol.secrets().is_empty();
        if !view.is_running() && !can_show_freeze {
            return Ok(None);
        }
        // Scrolling would move a secret out from under its cover.
        let revealed =
            marked.filter(|_| self.covered.is_empty()).map(|id| self.instance.reveal(id)).transpose()?;
        let marked = revealed.flatten().or(marked.map(|id| view.screen()[id].visible)).unwrap_or_default();
        Ok(self.instance.picture()?.map(|mut picture| {
            self.covered.iter().for_each(|&secret| picture.fill(secret, [0; 3]));
            picture.mark(marked);
            picture
        }))
    }
}

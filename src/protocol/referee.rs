//! Applies a protocol's oracles to the moments of one sequence, live or from the store.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use rhai::{Array, Dynamic};

use super::api::Objection;
use super::hooks::{Hook, Oracle, Rule};
use super::{Diagnostic, Protocol, View};
use crate::finding::{Fault, Fingerprint};
use crate::ui::{Event, Moment, Screen, Text, Trial, Typed, Verb};

pub struct Referee {
    protocol: Protocol,
    typed: Rc<Typed>,
    view: View,
    last_event: Option<Event>,
    last_step_at: Duration,
    /// The properties whose steps were all taken and judged.
    tried: Vec<String>,
    /// The property whose steps are being taken, how far they have come, and the screen before them.
    trial: Option<(Trial, View)>,
    /// By the name of each `eventually` whose condition holds unanswered.
    promises: HashMap<String, Promise>,
}

#[derive(Clone, Copy)]
enum Promise {
    Due(Duration),
    Broken,
}

impl Referee {
    /// `typed` is what `on_start` typed.
    pub fn new(protocol: Protocol, typed: &[Text]) -> Self {
        let mut so_far = Typed::default();
        typed.iter().for_each(|text| so_far.note(text, &Screen::default()));
        Self {
            protocol,
            typed: Rc::new(so_far),
            view: View::default(),
            last_event: None,
            last_step_at: Duration::ZERO,
            tried: Vec::new(),
            trial: None,
            promises: HashMap::new(),
        }
    }

    /// The latest moment, as scripts see it.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// How long after the last step the latest moment came. Zero if it came with a step, or at the start.
    pub fn time_since_step(&self) -> Duration {
        if self.view.has_previous() {
            self.view.moment().at.saturating_sub(self.last_step_at)
        } else {
            Duration::ZERO
        }
    }

    /// Whether an oracle has had its say: a property has only if its steps were taken where it applies.
    pub fn has_consulted(&self, oracle: &str) -> bool {
        !self.protocol.acting_properties().contains(&oracle) || self.tried.iter().any(|tried| tried == oracle)
    }

    /// Whether something must still come true, so that acting now would spoil the verdict.
    pub fn is_waiting(&self) -> bool {
        self.promises.values().any(|promise| matches!(promise, Promise::Due(_)))
    }

    pub fn judge(&mut self, moment: Moment) -> Vec<Fault> {
        if let Some(step) = &moment.step {
            (self.last_event, self.last_step_at) = (Some(step.event.clone()), moment.at);
            self.promises.retain(|_, promise| matches!(promise, Promise::Broken));
            self.follow_trial(step.trial.as_ref());
            if let Some(text) = &step.text {
                Rc::make_mut(&mut self.typed).note(text, self.view.screen());
            }
        }
        self.view = self.view.followed_by(moment, self.typed.clone());
        let protocol = self.protocol.clone();
        let mut faults = Vec::new();
        for oracle in &protocol.hooks.oracles {
            let objections = protocol.guarded(&oracle.name, || self.consult(oracle)).unwrap_or_default();
            faults.extend(objections.into_iter().map(|objection| self.fault(&oracle.name, objection)));
        }
        faults
    }

    fn follow_trial(&mut self, mark: Option<&Trial>) {
        let before = match (mark, self.trial.take()) {
            (Some(mark), _) if mark.step == 1 => Some(self.view.clone()),
            (Some(mark), Some((last, before)))
                if (&mark.property, mark.step) == (&last.property, last.step + 1) =>
            {
                Some(before)
            }
            _ => None,
        };
        self.trial = mark.cloned().zip(before);
    }

    fn consult(&mut self, oracle: &Oracle) -> Result<Vec<Objection>, Diagnostic> {
        let (protocol, view) = (&self.protocol, &self.view);
        match &oracle.rule {
            Rule::Always(hook) => self.objections(hook, protocol.call(hook, (view.clone(),))?),
            Rule::Property { when, steps, then, .. } => {
                let is_complete =
                    |(mark, _): &mut (Trial, View)| *mark.property == oracle.name && mark.step == steps.len();
                match self.trial.take_if(is_complete) {
                    Some((_, before)) if view.is_running() && protocol.holds(when, (before.clone(),))? => {
                        self.tried.push(oracle.name.clone());
                        self.objections(then, protocol.call(then, (before, view.clone()))?)
                    }
                    _ => Ok(Vec::new()),
                }
            }
            Rule::Eventually { when, within, then } => {
                let promise = self.promises.remove(&oracle.name);
                let is_owed = view.is_running()
                    && (matches!(promise, Some(Promise::Due(_))) || protocol.holds(when, (view.clone(),))?);
                if !is_owed || protocol.holds(then, (view.clone(),))? {
                    return Ok(Vec::new());
                }
                let promise = promise.unwrap_or(Promise::Due(view.moment().at + *within));
                let is_late = matches!(promise, Promise::Due(deadline) if view.moment().at >= deadline);
                self.promises.insert(oracle.name.clone(), if is_late { Promise::Broken } else { promise });
                let message =
                    || format!("it did not come true within {}", humantime::format_duration(*within));
                Ok(is_late.then(|| Objection::new(message())).into_iter().collect())
            }
        }
    }

    fn objections(&self, hook: &Hook, verdict: Dynamic) -> Result<Vec<Objection>, Diagnostic> {
        let verdicts = if verdict.is_array() { verdict.cast::<Array>() } else { vec![verdict] };
        let wrong = |other: Dynamic| self.protocol.wrong_result(hook, "nothing or `fault(...)`", &other);
        verdicts
            .into_iter()
            .filter(|verdict| !verdict.is_unit())
            .map(|verdict| verdict.try_cast_result().map_err(wrong))
            .collect()
    }

    fn fault(&self, kind: &str, objection: Objection) -> Fault {
        let Objection { message, severity, detail, widget, identity, by_event } = objection;
        let widget = widget.filter(|widget| widget.is_on(&self.view)).map(|widget| widget.id());
        let identity = identity.unwrap_or_else(|| {
            let place = widget.map(|id| self.view.scene().event(id, Verb::Click));
            // A label is named after what it says, which the message covers. A twin's place may shift.
            let control =
                place.as_ref().filter(|_| widget.is_some_and(|id| self.view.screen()[id].role.is_control()));
            let control = control.and_then(|event| event.widget.split('#').next()).unwrap_or_default();
            format!(
                "{} {} {control}",
                self.typed.gist(&message),
                place.as_ref().map_or("", |event| &event.window)
            )
        });
        let cause = Fingerprint::of(&[kind, &identity]);
        let id = self.last_event.as_ref().filter(|_| by_event).map_or(cause, |event| cause.set_off_by(event));
        Fault { id, cause, kind: kind.to_owned(), severity, message, detail, widget }
    }
}

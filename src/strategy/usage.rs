//! Goes where users go.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Turn;
use crate::model::{Coverage, CoverageMeter, EDGE, Symbol, Usage};
use crate::ui::{Cue, Event, Step, TextClass};

/// The share of sequences that begin as a real sitting did, and go on from somewhere in its middle.
const FROM_A_SITTING: f64 = 0.5;
/// The share of texts that are of any class, and not what users typed.
const ANY_TEXT: f64 = 0.3;
/// How many successors of a history are drawn, before a shorter history is tried.
const DRAWS: usize = 8;

/// The model, and what all workers have covered of it.
pub struct Guide {
    usage: Arc<Usage>,
    /// The share of choices that are left to exploring.
    stray: f64,
    covered: Mutex<Covered>,
}

struct Covered {
    meter: CoverageMeter,
    /// The foreign events that steps have stood for.
    aliases: HashMap<Event, Symbol>,
}

impl Guide {
    pub fn new(usage: Arc<Usage>, stray: f64) -> Self {
        let covered =
            Mutex::new(Covered { meter: CoverageMeter::new(&usage.model), aliases: HashMap::new() });
        Self { usage, stray, covered }
    }

    fn covered(&self) -> MutexGuard<'_, Covered> {
        self.covered.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn coverage(&self) -> Coverage {
        self.covered().meter.coverage()
    }

    fn symbol(&self, event: &Event) -> Option<Symbol> {
        self.usage.profiles.symbol(&event.to_string()).or_else(|| self.covered().aliases.get(event).copied())
    }

    /// How likely a sitting is to take these steps.
    pub fn likelihood(&self, steps: &[Step]) -> f64 {
        // A step that only opens a menu is implied by the next, and many logs lack it.
        let own = steps
            .iter()
            .enumerate()
            .filter(|(at, step)| steps.get(at + 1).is_none_or(|next| !step.event.holds(&next.event)));
        self.usage
            .model
            .likelihood_of_meeting(&own.map(|(_, step)| self.symbol(&step.event)).collect::<Vec<_>>())
    }

    pub(super) fn begin(&self, rng: &mut ChaCha8Rng) -> Sitting<'_> {
        let profiles = &self.usage.profiles;
        let profile = rng.random_range(0..profiles.len());
        let length = if rng.random_bool(FROM_A_SITTING) {
            rng.random_range(1..=profiles.events(profile).len())
        } else {
            0
        };
        let ahead = profiles.events(profile).zip(profiles.cues(profile).cloned()).take(length).collect();
        Sitting { guide: self, past: vec![EDGE], ahead, supplied: Vec::new(), meant: None }
    }
}

/// One sequence's way through the model.
pub(super) struct Sitting<'a> {
    guide: &'a Guide,
    past: Vec<Symbol>,
    /// The events that have been decided on, and the steps that have only led towards the first.
    ahead: VecDeque<(Symbol, Cue)>,
    supplied: Vec<Event>,
    /// The event of the step that stands for the first.
    meant: Option<Event>,
}

impl Sitting<'_> {
    /// `None` where it is time to stray, or no user has been.
    pub fn propose(&mut self, turn: &Turn, rng: &mut ChaCha8Rng) -> Option<Step> {
        if let Some(step) = self.pursue(turn) {
            return Some(step);
        } else if rng.random_bool(self.guide.stray) {
            return None;
        }
        let Usage { model, profiles, .. } = &*self.guide.usage;
        let known = model.run(model.longest_known(&self.past));
        for history in (0..=known.len()).filter_map(|skipped| model.find(&known[skipped..])) {
            let successors: Vec<_> = model.successors(history).filter(|&(event, _)| event != EDGE).collect();
            for _ in 0..DRAWS.min(2 * successors.len()) {
                let &(event, _) = successors.choose_weighted(rng, |&(_, run)| model.count(run)).ok()?;
                let cue = profiles.usual_cue(event);
                let is_varied = cue.takes_any_text() && rng.random_bool(ANY_TEXT);
                self.ahead.push_back((
                    event,
                    if is_varied { cue.with_text(TextClass::draw(rng).sample(rng)) } else { cue.clone() },
                ));
                if let Some(step) = self.pursue(turn) {
                    return Some(step);
                }
            }
        }
        None
    }

    /// The next step of what has been decided on. If there is none, all of that is given up.
    fn pursue(&mut self, turn: &Turn) -> Option<Step> {
        let (_, cue) = self.ahead.front()?;
        let is_allowed = |step: &Step| {
            let widget = turn.scene.locate(&step.event.window, &step.event.widget, step.pick.as_ref());
            step.event.widget.is_empty() || turn.actions.iter().any(|action| Ok(action.widget) == widget)
        };
        let own = cue.nearest_step_on(turn.scene).ok();
        self.meant = own.as_ref().map(|step| step.event.clone());
        let step = own
            .or_else(|| cue.way_on(turn.scene, &self.supplied).filter(|_| self.supplied.len() < DRAWS))
            .filter(is_allowed);
        if step.is_none() {
            (self.ahead, self.supplied, self.meant) = Default::default();
        }
        step
    }

    pub fn note(&mut self, step: &Step) {
        let symbol = match self.ahead.front() {
            Some(&(symbol, _)) if self.meant.as_ref() == Some(&step.event) => {
                self.guide.covered().aliases.insert(step.event.clone(), symbol);
                self.ahead.pop_front();
                self.supplied.clear();
                Some(symbol)
            }
            Some(_) => return self.supplied.push(step.event.clone()),
            None => self.guide.symbol(&step.event),
        };
        match symbol {
            Some(symbol) => self.past.push(symbol),
            None => self.past.clear(),
        }
        self.guide.covered().meter.note(&self.guide.usage.model, &self.past);
    }
}

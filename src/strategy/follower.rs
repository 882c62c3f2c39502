//! The chooser that takes given steps.

use std::time::Duration;

use super::{Choice, Chooser, Turn};
use crate::finding::Fault;
use crate::model::{State, StateGraph};
use crate::ui::{Cue, Miss, StateId, Step};

const GLANCE: Duration = Duration::from_millis(40);
/// How many steps may be supplied to reach one that is wanted.
const LONGEST_DETOUR: usize = 10;
/// A target that has moved away this often counts as out of reach.
const MOST_ATTEMPTS: u32 = 30;

/// What to do about a step that cannot be taken.
#[derive(Clone, Copy)]
pub enum Manner<'a> {
    /// Wait this long for it, then give up.
    Strict(Duration),
    /// The same, but open its menu or tab if that is all it takes, and let any row stand for one that is gone.
    Helpful(Duration),
    /// Leave it out.
    Lenient,
    /// Walk the known way to where it can be taken, or else leave it out.
    Guided(&'a StateGraph),
}

pub struct Follower<'a> {
    cues: &'a [Cue],
    manner: Manner<'a>,
    is_goal: &'a dyn Fn(&Fault) -> bool,
    /// The wait before each step, and after the last.
    pace: Duration,
    linger: Duration,
    next: usize,
    /// When the last step was taken.
    since: Option<Duration>,
    attempts: u32,
    /// The steps supplied on the way to the next one, and where each was taken.
    detour: Vec<(StateId, Step)>,
    is_on_detour: bool,
    /// For each step taken, whether it was supplied.
    supplied: Vec<bool>,
    has_arrived: bool,
}

impl<'a> Follower<'a> {
    /// It stops at the first fault that `is_goal`, or `linger` after the last step.
    pub fn new(
        cues: &'a [Cue],
        manner: Manner<'a>,
        is_goal: &'a dyn Fn(&Fault) -> bool,
        linger: Duration,
    ) -> Self {
        Self {
            cues,
            manner,
            is_goal,
            pace: Duration::ZERO,
            linger,
            next: 0,
            since: None,
            attempts: 0,
            detour: Vec::new(),
            is_on_detour: false,
            supplied: Vec::new(),
            has_arrived: false,
        }
    }

    pub fn at_pace(self, pace: Duration) -> Self {
        Self { pace, ..self }
    }

    /// How many of the cues have been dealt with.
    pub fn position(&self) -> usize {
        self.next
    }

    /// How many of the first steps taken were cues, and not supplied.
    pub fn own_steps_among(&self, steps: usize) -> usize {
        self.supplied.iter().take(steps).filter(|&&is_supplied| !is_supplied).count()
    }

    fn open_way(&mut self, wanted: &Cue, turn: &Turn) -> Option<Step> {
        let tried: Vec<_> = self.detour.iter().map(|(_, step)| step.event.clone()).collect();
        let step = wanted.way_on(turn.scene, &tried).filter(|_| tried.len() < LONGEST_DETOUR)?;
        self.detour.push((turn.scene.state, step.clone()));
        Some(step)
    }

    fn supply(&mut self, wanted: &Cue, turn: &Turn) -> Option<Step> {
        let (Manner::Guided(graph), Cue::Step(wanted), true) =
            (self.manner, wanted, self.detour.len() < LONGEST_DETOUR)
        else {
            return None;
        };
        let (event, here) = (graph.event_id(&wanted.event)?, turn.scene.state);
        let is_new = |step: &Step| {
            !self.detour.iter().any(|(state, taken)| (*state, &taken.event) == (here, &step.event))
        };
        let offers_it = |state: &State| state.edges.contains_key(&event);
        if graph.states().get(&here).is_some_and(offers_it) {
            return None;
        }
        let step =
            graph.step_towards(here, offers_it, |step| is_new(step) && turn.scene.admits(step).is_ok())?;
        self.detour.push((here, step.clone()));
        Some(step.clone())
    }

    fn advance(&mut self) {
        (self.next, self.attempts) = (self.next + 1, 0);
        self.detour.clear();
    }
}

impl Chooser for Follower<'_> {
    fn see(&mut self, turn: &Turn) {
        self.has_arrived |= turn.faults.iter().any(self.is_goal);
        if turn.moment.step.is_some() || self.since.is_none() {
            self.since = Some(turn.moment.at);
        }
        self.supplied.extend(turn.moment.step.iter().map(|_| self.is_on_detour));
        if turn.moment.step.is_some() && !self.is_on_detour {
            self.advance();
        }
    }

    fn choose(&mut self, turn: &Turn) -> Choice {
        let waited = turn.moment.at.saturating_sub(self.since.unwrap_or_default());
        while let Some(cue) = self.cues.get(self.next).filter(|_| !self.has_arrived) {
            if waited < self.pace {
                return Choice::Wait(self.pace - waited);
            }
            let is_helpful = matches!(self.manner, Manner::Helpful(_));
            let verdict = match is_helpful {
                _ if self.attempts >= MOST_ATTEMPTS => Err(Miss::Unusable),
                true => cue.nearest_step_on(turn.scene),
                false => cue.step_on(turn.scene),
            };
            self.is_on_detour = verdict.is_err();
            if let Some(supplied) =
                (is_helpful && self.is_on_detour).then(|| self.open_way(cue, turn)).flatten()
            {
                return Choice::Act(Box::new(supplied));
            }
            match (verdict, self.manner) {
                (Ok(step), _) => {
                    self.attempts += 1;
                    return Choice::Act(Box::new(step));
                }
                (Err(_), Manner::Strict(patience) | Manner::Helpful(patience))
                    if waited < self.pace + patience =>
                {
                    return Choice::Wait(GLANCE);
                }
                (Err(miss), Manner::Strict(_) | Manner::Helpful(_)) => {
                    return Choice::Infeasible(self.next, miss);
                }
                (Err(_), _) => match self.supply(cue, turn) {
                    Some(supplied) => return Choice::Act(Box::new(supplied)),
                    None => self.advance(),
                },
            }
        }
        if self.has_arrived || waited >= self.linger { Choice::Done } else { Choice::Wait(GLANCE) }
    }
}

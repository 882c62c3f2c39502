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
            has_arrived: false,
        }
    }

    pub fn at_pace(self, pace: Duration) -> Self {
        Self { pace, ..self }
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
            let verdict =
                if self.attempts < MOST_ATTEMPTS { cue.step_on(turn.scene) } else { Err(Miss::Unusable) };
            self.is_on_detour = verdict.is_err();
            match (verdict, self.manner) {
                (Ok(step), _) => {
                    self.attempts += 1;
                    return Choice::Act(Box::new(step));
                }
                (Err(_), Manner::Strict(patience)) if waited < self.pace + patience => {
                    return Choice::Wait(GLANCE);
                }
                (Err(miss), Manner::Strict(_)) => return Choice::Infeasible(self.next, miss),
                (Err(_), _) => match self.supply(cue, turn) {
                    Some(supplied) => return Choice::Act(Box::new(supplied)),
                    None => self.advance(),
                },
            }
        }
        if self.has_arrived || waited >= self.linger { Choice::Done } else { Choice::Wait(GLANCE) }
    }
}

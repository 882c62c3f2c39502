//! Who chooses the next step. Exploring, replaying and shrinking differ in nothing else.

mod explore;
mod explorer;
mod follower;
mod q_learning;
#[cfg(test)]
mod tests;
mod usage;

use std::time::Duration;

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

pub use explorer::{Atlas, Explorer};
pub use follower::{Follower, Manner};
pub use usage::Guide;

use crate::finding::Fault;
use crate::model::{EventId, Outcome, StateGraph};
use crate::ui::{Action, Miss, Moment, Scene, StateId, Step};

/// What a chooser has before it.
pub struct Turn<'a> {
    pub moment: &'a Moment,
    pub scene: &'a Scene,
    pub faults: &'a [Fault],
    /// Empty unless the chooser wants them.
    pub actions: &'a [Action],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Act(Box<Step>),
    Wait(Duration),
    Done,
    /// The step with this index cannot be taken.
    Infeasible(usize, Miss),
}

pub trait Chooser {
    fn wants_actions(&self) -> bool {
        false
    }

    /// Is shown every turn, also the last. The moment holds the chosen step only if it was really taken.
    fn see(&mut self, _turn: &Turn) {}

    fn choose(&mut self, turn: &Turn) -> Choice;
}

/// Takes one look and ends the sequence.
pub struct Onlooker;

impl Chooser for Onlooker {
    fn choose(&mut self, _: &Turn) -> Choice {
        Choice::Done
    }
}

/// An event that can be chosen now, and how likely the protocol wants it to be.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub event: EventId,
    pub weight: f64,
}

/// A way of picking among the events of a state.
pub trait Strategy: Send {
    /// `candidates` is never empty.
    fn pick(
        &mut self,
        graph: &StateGraph,
        state: StateId,
        candidates: &[Candidate],
        rng: &mut ChaCha8Rng,
    ) -> EventId;

    /// Is told of each step, after the graph.
    fn learn(&mut self, _graph: &StateGraph, _from: StateId, _event: EventId, _outcome: Outcome) {}
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum StrategyName {
    #[default]
    Explore,
    Random,
    QLearning,
    /// Follows a [`Guide`], and explores where that strays.
    Usage,
}

impl StrategyName {
    fn create(self) -> Box<dyn Strategy> {
        match self {
            Self::Explore | Self::Usage => Box::new(explore::Explore),
            Self::Random => Box::new(Random),
            Self::QLearning => Box::<q_learning::QLearning>::default(),
        }
    }
}

struct Random;

impl Strategy for Random {
    fn pick(
        &mut self,
        _: &StateGraph,
        _: StateId,
        candidates: &[Candidate],
        rng: &mut ChaCha8Rng,
    ) -> EventId {
        draw(candidates, rng, |_| 1.0)
    }
}

/// Draws by each candidate's weight times its `appeal`.
fn draw(candidates: &[Candidate], rng: &mut ChaCha8Rng, appeal: impl Fn(EventId) -> f64) -> EventId {
    let drawn = candidates.choose_weighted(rng, |candidate| candidate.weight * appeal(candidate.event));
    drawn.unwrap_or(&candidates[0]).event
}

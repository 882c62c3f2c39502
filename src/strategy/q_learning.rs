//! The Rogue User's Q-learning: an action is worth less each time, and more if it leads to fresh ones.

use std::collections::HashMap;

use rand_chacha::ChaCha8Rng;

use super::{Candidate, Lesson, Pick, Situation, Strategy, draw, thrift};
use crate::model::{EventId, Outcome, StateGraph};
use crate::ui::StateId;

/// The value of an action that has not been tried in its state.
const UNTRIED: f64 = 10.0;
const DISCOUNT: f64 = 0.5;

#[derive(Default)]
pub(super) struct QLearning {
    /// The best value on offer where each action last led.
    best_next: HashMap<(StateId, EventId), f64>,
}

impl QLearning {
    fn value(&self, graph: &StateGraph, state: StateId, event: EventId) -> f64 {
        match graph.edge(state, event).map_or(0, |edge| edge.tries) {
            0 => UNTRIED,
            tries => 1.0 / f64::from(tries) + DISCOUNT * self.best_next.get(&(state, event)).unwrap_or(&0.0),
        }
    }
}

impl Strategy for QLearning {
    fn pick(
        &mut self,
        graph: &StateGraph,
        situation: &mut Situation,
        candidates: &[Candidate],
        rng: &mut ChaCha8Rng,
    ) -> Pick {
        draw(candidates, rng, |event| {
            thrift(&graph.events()[event]) * self.value(graph, situation.state, event).powi(2)
        })
        .into()
    }

    fn learn(&mut self, graph: &StateGraph, situation: &Situation, &Lesson { event, outcome, .. }: &Lesson) {
        let from = situation.state;
        // Staying put brings no fresh action nearer.
        let best = match outcome {
            Outcome::State(to) if to != from => {
                let offered = graph.states().get(&to).into_iter().flat_map(|state| state.edges.keys());
                offered.map(|&next| self.value(graph, to, next)).fold(0.0, f64::max)
            }
            _ => 0.0,
        };
        self.best_next.insert((from, event), best);
    }
}

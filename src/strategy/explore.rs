//! Tries what is untried or neglected, and walks the shortest known way to where there is more of it.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{Candidate, Strategy, draw};
use crate::model::{EventId, EventRecord, State, StateGraph};
use crate::ui::{StateId, Step, Verb};

/// An event lighter than this is taken when it comes up, but is not worth a walk.
const WORTH_A_WALK: f64 = 0.5;
/// An event tried less than this share of the average is as good as untried.
const NEGLECTED: f64 = 0.4;
/// The rest of the time it strays, so that a way that never arrives cannot hold it.
const WALKING_SHARE: f64 = 0.85;
/// Typing counts as tried only after several texts.
const TEXTS_PER_TRY: f64 = 4.0;

pub(super) struct Explore;

impl Strategy for Explore {
    fn pick(
        &mut self,
        graph: &StateGraph,
        state: StateId,
        candidates: &[Candidate],
        rng: &mut ChaCha8Rng,
    ) -> EventId {
        let tries = || graph.events().iter().map(|record| f64::from(record.tries));
        let few = tries().sum::<f64>() / tries().len() as f64 * NEGLECTED;
        let is_within = |most: f64, record: &EventRecord| {
            f64::from(record.tries) <= most && record.endings + record.freezes == 0
        };
        let offered = |step: &Step| {
            graph.event_id(&step.event).filter(|&id| candidates.iter().any(|known| known.event == id))
        };
        let (walks, mut sought) = (rng.random_bool(WALKING_SHARE), few);
        // First what is untried, then what is neglected: here if it can be, else at the end of a walk.
        for most in [0.0, few] {
            let is_fresh = |event: EventId, weight: f64| {
                weight >= WORTH_A_WALK && is_within(most, &graph.events()[event])
            };
            if candidates.iter().any(|candidate| is_fresh(candidate.event, candidate.weight)) {
                sought = most;
                break;
            }
            let has_fresh =
                |other: &State| other.edges.iter().any(|(&event, edge)| is_fresh(event, edge.weight));
            let way = walks.then(|| graph.step_towards(state, has_fresh, |step| offered(step).is_some()));
            if let Some(event) = way.flatten().and_then(offered) {
                return event;
            }
        }
        draw(candidates, rng, |event| {
            let record = &graph.events()[event];
            let share = if record.event.verb == Verb::Type { TEXTS_PER_TRY } else { 1.0 };
            let here = graph.edge(state, event).map_or(0, |edge| edge.tries);
            let novelty = if is_within(sought, record) { 10.0 } else { 1.0 };
            novelty / (1.0 + f64::from(here) / share).sqrt()
        })
    }
}

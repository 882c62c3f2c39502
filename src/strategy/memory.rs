//! What an earlier campaign has tried, so that the next can begin with the rest.

use foldhash::HashMap;

use crate::model::StateGraph;
use crate::ui::Event;

/// What a first try of an old event is worth, beside that of a new one. Each is still tried, since it may have broken.
const OLD_DOOR: f64 = 0.2;
const OLD: f64 = 0.02;

/// For each event that was tried, whether it led to other events. What is new may lie behind those.
#[derive(Clone, Debug, Default)]
pub struct Memory(HashMap<Event, bool>);

impl Memory {
    pub fn of(graph: &StateGraph) -> Self {
        let mut tried = HashMap::default();
        for state in graph.states().values() {
            let offers_more = |to| {
                graph
                    .states()
                    .get(to)
                    .is_some_and(|to| to.edges.keys().any(|event| !state.edges.contains_key(event)))
            };
            for (&event, edge) in state.edges.iter().filter(|(_, edge)| edge.tries > 0) {
                *tried.entry(graph.events()[event].event.clone()).or_default() |=
                    edge.leads_to.keys().any(offers_more);
            }
        }
        Self(tried)
    }

    /// From 1 for an event that was never tried, down.
    pub(super) fn novelty(&self, event: &Event) -> f64 {
        self.0.get(event).map_or(1.0, |&is_door| if is_door { OLD_DOOR } else { OLD })
    }
}

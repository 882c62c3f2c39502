//! The event-flow graph: which event can follow which.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{EventRecord, Profiles, StateGraph, Symbol, UnknownEvent, Usage};
use crate::ui::{Cue, StateId, Step};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlowGraph {
    pub events: Vec<FlowEvent>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FlowEvent {
    pub cue: Cue,
    /// In GUITAR's words, such as `EXPAND` or `SYSTEM INTERACTION`.
    pub kind: String,
    /// Whether it is on offer when the application has started.
    pub is_initial: bool,
    /// By the index of each event that can follow.
    pub edges: BTreeMap<usize, FlowEdge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowEdge {
    Follows,
    /// The second event is on offer only because of the first, as an item of a menu is.
    Reaches,
}

/// What an application offers and its users never do.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Untouched {
    pub events: Vec<String>,
    pub of_events: usize,
    pub edges: usize,
    pub of_edges: usize,
}

impl FlowGraph {
    /// What exploring has shown, given the state in which it began.
    pub fn of(graph: &StateGraph, start: StateId) -> Self {
        let event = |record: &EventRecord| FlowEvent {
            cue: Cue::Step(Step::of(record.event.clone())),
            kind: if record.endings > 0 { "TERMINAL" } else { "SYSTEM INTERACTION" }.to_owned(),
            is_initial: false,
            edges: BTreeMap::new(),
        };
        let mut events: Vec<FlowEvent> = graph.events().iter().map(event).collect();
        let home = graph.states().get(&start).map(|state| &state.window);
        for (&id, from) in graph.states() {
            for (&index, edge) in &from.edges {
                let event = &mut events[index];
                event.is_initial |= id == start;
                for (to, step) in
                    edge.leads_to.iter().filter_map(|(to, (_, step))| Some((graph.states().get(to)?, step)))
                {
                    let opens = match (to.window == from.window, Some(&to.window) == home) {
                        (false, true) => Some("TERMINAL"),
                        // GUITAR's own spelling.
                        (false, false) => Some("RESTRICED FOCUS"),
                        (true, _) => to
                            .edges
                            .keys()
                            .any(|&next| step.event.holds(&graph.events()[next].event))
                            .then_some("EXPAND"),
                    };
                    if let Some(kind) = opens {
                        kind.clone_into(&mut event.kind);
                    }
                    let is_door = opens.is_some_and(|kind| kind != "TERMINAL");
                    for &next in to.edges.keys() {
                        let kind = if is_door && !from.edges.contains_key(&next) {
                            FlowEdge::Reaches
                        } else {
                            FlowEdge::Follows
                        };
                        event.edges.entry(next).or_insert(kind);
                    }
                    // Its name does not say where to point.
                    if step.drop.is_some() || step.at.is_some() {
                        event.cue = Cue::Step(step.clone());
                    }
                }
            }
        }
        Self { events }
    }

    pub fn edges(&self) -> usize {
        self.events.iter().map(|event| event.edges.len()).sum()
    }

    pub fn untouched(&self, usage: &Usage) -> Untouched {
        let names: Vec<String> = self.events.iter().map(|event| event.cue.name()).collect();
        let symbols: Vec<Option<Symbol>> = names.iter().map(|name| usage.profiles.symbol(name)).collect();
        let pairs = (self.events.iter().zip(&symbols))
            .flat_map(|(event, from)| event.edges.keys().map(|&to| from.zip(symbols[to])));
        let taken = pairs.flatten().filter(|&(from, to)| usage.model.count_of(&[from, to]) > 0).count();
        let events = names.into_iter().zip(&symbols).filter(|(_, symbol)| symbol.is_none());
        Untouched {
            events: events.map(|(name, _)| name).collect(),
            of_events: self.events.len(),
            edges: self.edges() - taken,
            of_edges: self.edges(),
        }
    }

    /// The symbol of each event. `cues` has those of the alphabet, and gets those that it lacks.
    pub(super) fn symbols(&self, cues: &mut Vec<Cue>) -> Vec<Symbol> {
        let mut known: HashMap<String, Symbol> = cues.iter().map(Cue::name).zip(1..).collect();
        let symbol = |event: &FlowEvent| {
            *known.entry(event.cue.name()).or_insert_with(|| {
                cues.push(event.cue.clone());
                cues.len() as Symbol
            })
        };
        self.events.iter().map(symbol).collect()
    }

    /// Finds an event of the graph or of the profiles, given the graph's [`symbols`](Self::symbols).
    pub(super) fn look_up(
        &self,
        name: &str,
        symbols: &[Symbol],
        profiles: &Profiles,
    ) -> Result<Symbol, UnknownEvent> {
        let own = self.events.iter().position(|event| event.cue.name() == name);
        own.map_or_else(|| profiles.look_up(name), |index| Ok(symbols[index]))
    }
}

//! The state graph: which events each state offers, and where they have led.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use crate::ui::{Event, Health, StateId, Step};

/// A search for a way gives up after this many states.
const WIDEST_SEARCH: usize = 2_000;

/// An event's index in its graph.
pub type EventId = usize;

/// Maps are ordered, so that what a strategy chooses depends on the seed alone.
#[derive(Clone, Debug, Default)]
pub struct StateGraph {
    events: Vec<EventRecord>,
    event_ids: HashMap<Event, EventId>,
    states: BTreeMap<StateId, State>,
    events_tried: usize,
    /// The offers that have not been stored yet.
    fresh: Vec<Offer>,
}

#[derive(Clone, Debug)]
pub struct EventRecord {
    pub event: Event,
    pub tries: u32,
    /// How often the application ended after it, and how often it froze.
    pub endings: u32,
    pub freezes: u32,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    /// The name of its front window.
    pub window: String,
    pub edges: BTreeMap<EventId, Edge>,
}

#[derive(Clone, Debug, Default)]
pub struct Edge {
    /// The weight that the protocol first gave it.
    pub weight: f64,
    pub tries: u32,
    /// Each state that it has led to, how often, and a step that did.
    pub leads_to: BTreeMap<StateId, (u32, Step)>,
}

/// That a state offers an event.
#[derive(Clone, Debug)]
pub struct Offer {
    pub state: StateId,
    pub event: Event,
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    State(StateId),
    Ended,
    Frozen,
}

impl Outcome {
    pub fn state(self) -> Option<StateId> {
        if let Self::State(state) = self { Some(state) } else { None }
    }

    pub fn of(health: &Health, state: StateId) -> Self {
        match health {
            Health::Running => Self::State(state),
            Health::Frozen { .. } | Health::Unreadable => Self::Frozen,
            Health::Exited(_) | Health::Killed { .. } => Self::Ended,
        }
    }
}

impl StateGraph {
    pub fn states(&self) -> &BTreeMap<StateId, State> {
        &self.states
    }

    pub fn events(&self) -> &[EventRecord] {
        &self.events
    }

    pub fn events_tried(&self) -> usize {
        self.events_tried
    }

    pub fn event_id(&self, event: &Event) -> Option<EventId> {
        self.event_ids.get(event).copied()
    }

    pub fn edge(&self, state: StateId, event: EventId) -> Option<&Edge> {
        self.states.get(&state)?.edges.get(&event)
    }

    pub fn add_state(&mut self, state: StateId, window: &str) {
        self.states
            .entry(state)
            .or_insert_with(|| State { window: window.to_owned(), edges: BTreeMap::new() });
    }

    pub fn add_offer(&mut self, state: StateId, event: &Event, weight: f64) -> EventId {
        let id = self.event_id(event).unwrap_or_else(|| {
            self.event_ids.insert(event.clone(), self.events.len());
            self.events.push(EventRecord { event: event.clone(), tries: 0, endings: 0, freezes: 0 });
            self.events.len() - 1
        });
        self.states.entry(state).or_default().edges.entry(id).or_insert_with(|| {
            self.fresh.push(Offer { state, event: event.clone(), weight });
            Edge { weight, ..Edge::default() }
        });
        id
    }

    pub fn take_fresh_offers(&mut self) -> Vec<Offer> {
        std::mem::take(&mut self.fresh)
    }

    pub fn add_step(&mut self, from: StateId, step: &Step, outcome: Outcome) -> EventId {
        let id = self.add_offer(from, &step.event, 0.0);
        let (record, edge) =
            (&mut self.events[id], self.states.entry(from).or_default().edges.entry(id).or_default());
        self.events_tried += usize::from(record.tries == 0);
        record.tries += 1;
        edge.tries += 1;
        match outcome {
            Outcome::State(to) => {
                edge.leads_to.entry(to).or_insert_with(|| (0, Step { trial: None, ..step.clone() })).0 += 1
            }
            Outcome::Ended => record.endings += 1,
            Outcome::Frozen => record.freezes += 1,
        }
        id
    }

    /// The first step on the surest short way to another state that `is_goal`.
    ///
    /// `may_start` can rule out first steps.
    pub fn step_towards(
        &self,
        from: StateId,
        is_goal: impl Fn(&State) -> bool,
        may_start: impl Fn(&Step) -> bool,
    ) -> Option<&Step> {
        let mut queue = BinaryHeap::from([Reverse((0, from))]);
        let mut best: HashMap<StateId, (u64, Option<&Step>)> = HashMap::from([(from, (0, None))]);
        while let Some(Reverse((cost, id))) = queue.pop().filter(|_| best.len() < WIDEST_SEARCH) {
            let (Some(state), (least, first)) = (self.states.get(&id), best[&id]) else { continue };
            if cost > least {
                continue;
            } else if first.is_some() && is_goal(state) {
                return first;
            }
            for edge in state.edges.values() {
                for (&to, (times, step)) in
                    edge.leads_to.iter().filter(|(_, (_, step))| first.is_some() || may_start(step))
                {
                    // A step that leads there one time in three costs three.
                    let cost = cost + u64::from(edge.tries) * 100 / u64::from(*times);
                    if best.get(&to).is_none_or(|&(known, _)| cost < known) {
                        best.insert(to, (cost, first.or(Some(step))));
                        queue.push(Reverse((cost, to)));
                    }
                }
            }
        }
        None
    }
}

//! Models of an application's behaviour.

mod state_graph;

pub use state_graph::{Edge, EventId, EventRecord, Offer, Outcome, State, StateGraph};

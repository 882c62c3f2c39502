//! Models of an application's behaviour, and of how people use it.

mod carry;
mod flow_graph;
mod generate;
mod state_graph;
mod usage;

pub use carry::Carried;
pub use flow_graph::{FlowEdge, FlowEvent, FlowGraph, Untouched};
pub use generate::{Method, Prerequisite, PrerequisiteError, Recipe, Suite};
pub use state_graph::{Edge, EventId, EventRecord, Offer, Outcome, State, StateGraph};
pub use usage::{
    Class, Context, Coverage, CoverageMeter, CueId, DEFAULT_HISTORY, EDGE, LONGEST_HISTORY, Pefg, Profiles,
    ProfilesBuilder, Row, Symbol, UnknownEvent, Usage,
};

//! Walks an application into an event-flow graph.

use super::{Error, Outcome, Run};
use crate::campaign::Observer;
use crate::model::FlowGraph;
use crate::store::{Folder, Store};

/// The walk ends after this many actions in a row that showed nothing new, unless the run has its own limit.
const BARREN_ACTIONS: u64 = 300;

/// Explores until no event is left untried that it can get to. The campaign stays in the run's folder.
pub fn rip(mut run: Run, observer: Observer) -> Result<(FlowGraph, Outcome), Error> {
    run.settings.limits.barren_actions.get_or_insert(BARREN_ACTIONS);
    let outcome = run.execute(observer)?;
    let store = Store::open(Folder::existing(&run.out)?)?;
    let graph = FlowGraph::of(&store.graph(|_, _, _| {})?, store.first_state()?.unwrap_or_default());
    Ok((graph, outcome))
}

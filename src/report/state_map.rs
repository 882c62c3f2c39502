//! The state graph as data for the report's page, which draws it.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::Facts;
use super::html::data_url;
use crate::store::{Error, Folder};
use crate::ui::StateId;

/// A state's list of untried events is cut off here.
const MOST_LISTED: usize = 40;

#[derive(Serialize)]
pub(super) struct Node {
    id: String,
    window: String,
    thumbnail: Option<String>,
    /// The full picture, which lies beside the report.
    picture: String,
    visits: u32,
    /// The index of each state that it has led to, and a step that did.
    leads_to: Vec<(usize, String)>,
    untried: Vec<String>,
    untried_count: usize,
    /// The findings that were set off here.
    findings: Vec<String>,
}

/// The first node is where sequences start.
pub(super) fn nodes(facts: &Facts) -> Result<Vec<Node>, Error> {
    let start = facts.store.first_state()?;
    let mut states: Vec<_> = facts.graph.states().iter().collect();
    states.sort_by_key(|&(&id, _)| Some(id) != start);
    let index: HashMap<StateId, usize> =
        states.iter().enumerate().map(|(index, (id, _))| (**id, index)).collect();
    let mut scenes: HashMap<StateId, Vec<String>> = HashMap::new();
    for finding in facts.open_findings() {
        let state = facts
            .store
            .states_along(finding.sequence)?
            .get(finding.original.len().saturating_sub(1))
            .copied();
        if let Some(state) = state {
            scenes.entry(state).or_default().push(finding.id().to_string());
        }
    }
    let node = |(&id, state): (&StateId, &crate::model::State)| {
        let successors = state.edges.values().flat_map(|edge| &edge.leads_to).filter(|(to, _)| **to != id);
        let leads_to: BTreeMap<_, _> =
            successors.filter_map(|(to, (_, step))| Some((*index.get(to)?, step))).collect();
        let untried =
            state.edges.keys().map(|&event| &facts.graph.events()[event]).filter(|record| record.tries == 0);
        Ok(Node {
            id: id.to_string(),
            window: state.window.clone(),
            thumbnail: facts.store.thumbnail(id)?.map(|jpeg| data_url("jpeg", &jpeg)),
            picture: Folder::state_picture(id).display().to_string(),
            visits: state.edges.values().map(|edge| edge.tries).sum(),
            leads_to: leads_to.into_iter().map(|(to, step)| (to, step.to_string())).collect(),
            untried_count: untried.clone().count(),
            untried: untried.take(MOST_LISTED).map(|record| record.event.to_string()).collect(),
            findings: scenes.get(&id).cloned().unwrap_or_default(),
        })
    };
    states.into_iter().map(node).collect()
}

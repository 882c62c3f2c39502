//! Event-flow graphs in GUITAR's EFG XML, in both of its dialects.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use super::step::{self, tagged, untagged};
use super::xml::{self, Element, Problem};
use super::{Error, read_text};
use crate::model::{FlowEdge, FlowEvent, FlowGraph};
use crate::ui::{Cue, Verb};

pub fn read_flow_graph(file: &Path) -> Result<FlowGraph, Error> {
    let text = read_text(file)?;
    xml::parse(&text).and_then(|root| from_xml(&root)).map_err(|problem| Error::at(file, &text, problem))
}

fn from_xml(root: &Element) -> Result<FlowGraph, Problem> {
    if root.name != "EFG" {
        return Err(root.problem(format!("an event-flow graph is an <EFG>, not a <{}>", root.name)));
    }
    let (events, matrix): (Vec<_>, _) =
        (root.child("Events")?.all("Event").collect(), root.child("EventGraph")?);
    if events.is_empty() {
        return Err(root.problem("the graph has no events"));
    } else if matrix.children.len() != events.len() {
        return Err(matrix.problem(format!(
            "there are {} rows for {} events",
            matrix.children.len(),
            events.len()
        )));
    }
    let read = |(event, row): (&&Element, &Element)| {
        let text = |name| event.all(name).next().map_or("", |part| part.text.trim());
        if row.children.len() != events.len() {
            return Err(row.problem(format!(
                "the row has {} entries for {} events",
                row.children.len(),
                events.len()
            )));
        }
        let mut edges = BTreeMap::new();
        for (to, entry) in row.children.iter().enumerate() {
            match entry.text.trim() {
                "0" => {}
                "1" => _ = edges.insert(to, FlowEdge::Follows),
                "2" => _ = edges.insert(to, FlowEdge::Reaches),
                other => return Err(entry.problem(format!("an edge is 0, 1 or 2, not {other:?}"))),
            }
        }
        let cue = match event.all("Step").next() {
            Some(own) => step::read(own)?,
            None if event.child("Window").is_ok() => step::read(event)?,
            None => Cue::named(&untagged(event.child("EventId")?)?),
        };
        Ok(FlowEvent {
            cue,
            kind: text("Type").to_owned(),
            is_initial: text("Initial").eq_ignore_ascii_case("true"),
            edges,
        })
    };
    let mut events = events.iter().zip(&matrix.children).map(read).collect::<Result<Vec<_>, _>>()?;
    // The older dialect marks none. Its first event is on the first screen, and so is what follows that.
    if events.iter().all(|event| !event.is_initial) {
        let first: Vec<usize> = events[0].edges.keys().copied().chain([0]).collect();
        first.into_iter().for_each(|index| events[index].is_initial = true);
    }
    Ok(FlowGraph { events })
}

/// In the newer dialect. An event that needs more than its name to be run has its `<Step>` too.
pub fn flow_graph_xml(graph: &FlowGraph) -> String {
    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<EFG>\n<Events>\n".to_owned();
    for FlowEvent { cue, kind, is_initial, .. } in &graph.events {
        let (name, verb) = (cue.name(), cue.verb().map(Verb::to_string).unwrap_or_default());
        let widget = name.strip_suffix(&format!("/{verb}")).unwrap_or(&name);
        let parts = [
            ("EventId", &*name),
            ("WidgetId", widget),
            ("Type", kind),
            ("Initial", &is_initial.to_string()),
            ("Action", &verb),
        ];
        xml += "<Event>\n";
        parts.into_iter().for_each(|(tag, text)| _ = writeln!(xml, "  {}", tagged(tag, text)));
        let needs_more = match cue {
            Cue::Step(step) => step.text.is_some() || step.drop.is_some() || step.at.is_some(),
            Cue::Foreign(..) => *cue != Cue::named(&name),
        };
        xml.extend(needs_more.then(|| step::element(cue)));
        xml += "</Event>\n";
    }
    xml += "</Events>\n<EventGraph>\n";
    for event in &graph.events {
        let entry = |to| match event.edges.get(&to) {
            None => "<E>0</E>",
            Some(FlowEdge::Follows) => "<E>1</E>",
            Some(FlowEdge::Reaches) => "<E>2</E>",
        };
        let _ = writeln!(xml, "<Row>{}</Row>", (0..graph.events.len()).map(entry).collect::<String>());
    }
    xml + "</EventGraph>\n</EFG>\n"
}

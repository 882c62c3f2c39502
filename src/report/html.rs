//! `report.html`: one page that needs no other file.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use askama::Template;
use base64::Engine;

use super::{Facts, counted, markdown, reliability, state_map};
use crate::finding::{Finding, Status};
use crate::store::{Error, FAULT_PICTURE, Folder, PICTURED_STEPS, step_picture};
use crate::ui::printable;

/// Beyond this many findings, pictures are linked and not embedded, or the page would not open.
const MOST_WITH_EMBEDDED_PICTURES: usize = 60;
const CHART: (u64, u64) = (600, 150);

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    facts: &'a Facts<'a>,
    application: String,
    started: String,
    time: String,
    cards: Vec<Card<'a>>,
    /// The findings that do not count, and why.
    others: Vec<(&'a Finding, String)>,
    curves: [Curve; 2],
    /// The events that were never tried, by window.
    untried: BTreeMap<&'a str, Vec<String>>,
    states: Vec<state_map::Node>,
}

struct Card<'a> {
    finding: &'a Finding,
    message: String,
    detail: String,
    reliability: String,
    /// Each in plain words, with the picture before it.
    steps: Vec<(String, Option<String>)>,
    fault_picture: Option<String>,
    replay: String,
    markdown: String,
}

struct Curve {
    title: &'static str,
    last: u64,
    /// For an SVG polyline.
    points: String,
}

pub(super) fn render(facts: &Facts) -> Result<String, Error> {
    let embeds = facts.open_findings().count() <= MOST_WITH_EMBEDDED_PICTURES;
    let mut untried: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for record in facts.graph.events().iter().filter(|record| record.tries == 0) {
        untried.entry(&record.event.window).or_default().push(record.event.to_string());
    }
    untried.values_mut().for_each(|events| events.sort());
    let why_not = |finding: &Finding| match finding.status {
        Status::Open => None,
        Status::Accepted => Some("accepted".to_owned()),
        Status::Withdrawn => Some("withdrawn".to_owned()),
        Status::AliasOf(other) => Some(format!("same as {other}")),
    };
    let started = facts.run.as_ref().map(|run| humantime::format_rfc3339_seconds(run.started).to_string());
    let page = Page {
        facts,
        application: facts.application(),
        started: started.unwrap_or_default().replace('T', " ").replace('Z', " UTC"),
        time: humantime::format_duration(Duration::from_secs(facts.totals.time.as_secs())).to_string(),
        cards: facts.open_findings().map(|finding| card(facts, finding, embeds)).collect::<Result<_, _>>()?,
        others: facts.findings.iter().filter_map(|finding| Some((finding, why_not(finding)?))).collect(),
        curves: [curve(facts, "States reached", 1), curve(facts, "Events tried", 2)],
        untried,
        states: state_map::nodes(facts)?,
    };
    Ok(page.render().expect("the template formats only strings and numbers"))
}

fn card<'a>(facts: &Facts, finding: &'a Finding, embeds: bool) -> Result<Card<'a>, Error> {
    let (root, home) = (facts.store.folder().path(), facts.store.folder().of_finding(finding));
    let source = |file: &Path| match embeds {
        true => std::fs::read(file).ok().map(|png| data_url("png", &png)),
        false => {
            file.strip_prefix(root).ok().filter(|_| file.exists()).map(|link| link.display().to_string())
        }
    };
    // Without a replay there are no pictures of the steps, but there is one of each state.
    let states =
        if finding.replays.shown == 0 { facts.store.states_along(finding.sequence)? } else { Vec::new() };
    let picture = |index: usize| match states.get(index) {
        _ if index + PICTURED_STEPS < finding.steps.len() => None,
        Some(&state) => source(&root.join(Folder::state_picture(state))),
        None => source(&home.join(step_picture(index + 1))),
    };
    Ok(Card {
        finding,
        message: printable(&finding.fault.message),
        detail: printable(&finding.fault.detail),
        reliability: reliability(finding),
        steps: finding
            .steps
            .iter()
            .enumerate()
            .map(|(index, step)| (printable(&step.to_string()), picture(index)))
            .collect(),
        fault_picture: source(&home.join(FAULT_PICTURE)),
        replay: facts.replay_command(finding),
        markdown: markdown::bug_report(facts, finding),
    })
}

fn curve(facts: &Facts, title: &'static str, column: usize) -> Curve {
    let end = facts.curve.last().copied().unwrap_or_default();
    let place = |point: &[u64; 3]| {
        format!(
            "{},{}",
            point[0] * CHART.0 / end[0].max(1),
            CHART.1 - point[column] * CHART.1 / end[column].max(1)
        )
    };
    Curve { title, last: end[column], points: facts.curve.iter().map(place).collect::<Vec<_>>().join(" ") }
}

pub(super) fn data_url(format: &str, image: &[u8]) -> String {
    format!("data:image/{format};base64,{}", base64::engine::general_purpose::STANDARD.encode(image))
}

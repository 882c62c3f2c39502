//! The reports: a campaign's, made from its store alone, and the usage model's.

mod html;
mod junit;
mod markdown;
mod state_map;
mod suite;
mod summary;
mod usage;

use std::path::Path;

pub use suite::SuiteSummary;
pub use summary::{Summary, SummaryFinding};
pub use usage::{Extent, ModelReport, Next, chance};

use crate::driver::CodeCoverage;
use crate::finding::{Finding, Severity, Status};
use crate::formats::write_whole;
use crate::model::{Coverage, StateGraph};
use crate::store::{Difference, Error, Run, Store, Totals};

/// How many points of the coverage curve are kept, at least.
const CURVE_POINTS: u64 = 200;

/// All that the reports tell.
struct Facts<'a> {
    store: &'a Store,
    run: Option<Run>,
    totals: Totals,
    /// Gravest first.
    findings: Vec<Finding>,
    graph: StateGraph,
    suite: Option<SuiteSummary>,
    /// Actions, with the states reached and the events tried by then.
    curve: Vec<[u64; 3]>,
    /// Why the run does not count as a test, if it does not.
    problem: Option<&'a str>,
}

impl Facts<'_> {
    fn open_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.counts())
    }

    fn aliases_of<'a>(&'a self, finding: &'a Finding) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(|other| other.status == Status::AliasOf(finding.id()))
    }

    fn code_coverage(&self) -> &[CodeCoverage] {
        self.run.as_ref().map_or(&[], |run| &run.code_coverage)
    }

    fn differences(&self) -> &[Difference] {
        self.run.as_ref().map_or(&[], |run| &run.differences)
    }

    fn usage_coverage(&self) -> Option<Coverage> {
        self.run.as_ref()?.usage_coverage
    }

    fn application(&self) -> String {
        self.run.as_ref().map(|run| shell_words(&run.command)).unwrap_or_default()
    }

    fn replay_command(&self, finding: &Finding) -> String {
        replay_command(&self.store.folder().of_finding(finding), self.run.as_ref())
    }
}

/// Writes `summary.json`, `junit.xml` and `report.html`, and any finding's sequence that is missing.
pub fn write(store: &Store) -> Result<Summary, Error> {
    let (totals, run) = (store.totals()?, store.last_run()?);
    let (mut curve, mut reached, mut actions) = (vec![[0; 3]], std::collections::HashSet::new(), 0);
    let graph = store.graph(|graph, from, outcome| {
        actions += 1;
        reached.extend([from].into_iter().chain(outcome.state()));
        if actions % (totals.actions / CURVE_POINTS).max(1) == 0 || actions == totals.actions {
            curve.push([actions, reached.len() as u64, graph.events_tried() as u64]);
        }
    })?;
    let mut findings: Vec<Finding> = store.findings()?.into_values().collect();
    findings.sort_by_key(Finding::rank);
    for finding in
        findings.iter().filter(|finding| !store.folder().of_finding(finding).join("sequence.xml").exists())
    {
        store.put_finding(finding)?;
    }
    let problem = run.as_ref().and_then(|run| run.problem.clone().or(run.protocol_problem.clone()));
    let mut facts =
        Facts { store, run, totals, findings, graph, suite: None, curve, problem: problem.as_deref() };
    facts.suite = SuiteSummary::of(&facts, store.test_runs()?);
    let summary = Summary::of(&facts);
    let write = |name, content: String| write_whole(&store.folder().path().join(name), content.as_bytes());
    write("summary.json", serde_json::to_string_pretty(&summary)? + "\n")?;
    write("junit.xml", junit::render(&facts))?;
    write("report.html", html::render(&facts)?)?;
    Ok(summary)
}

fn replay_command(finding_folder: &Path, run: Option<&Run>) -> String {
    let start = [
        "gallivant".to_owned(),
        "replay".to_owned(),
        finding_folder.join("sequence.xml").display().to_string(),
    ];
    shell_words(&[&start[..], run.map_or(&[], |run| &run.replay_arguments)].concat())
}

fn shell_words(words: &[String]) -> String {
    words.iter().map(|word| crate::sandbox::shell_word(word)).collect::<Vec<_>>().join(" ")
}

/// Such as "shown in 3 of 3 replays".
pub fn reliability(finding: &Finding) -> String {
    match (finding.replays.shown, finding.replays.tried) {
        (_, 0) => "not replayed".to_owned(),
        (shown, tried) => format!("shown in {shown} of {}", counted(tried, "replay")),
    }
}

/// Such as "1 step" or "2 steps".
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

fn fails(finding: &Finding, run: Option<&Run>) -> bool {
    finding.counts() && finding.fault.severity >= run.map_or(Severity::Low, |run| run.fail_on)
}

//! `summary.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Facts, SuiteSummary, fails};
use crate::driver::CodeCoverage;
use crate::finding::{Finding, Fingerprint, Severity, Status};
use crate::model::Coverage;
use crate::store::{Difference, Phase};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Executed while exploring.
    pub actions: u64,
    /// The actions after which the screen was different.
    pub actions_with_effect: u64,
    /// Spent exploring, restarts included.
    pub seconds: f64,
    /// Where the time of the mean step has gone.
    #[serde(default)]
    pub step_milliseconds: BTreeMap<Phase, f64>,
    pub sequences: u64,
    pub states: u64,
    /// The events that were on offer, and those of them that were executed.
    pub events: u64,
    pub events_tried: u64,
    /// For a web application, the scripts that its last run has met.
    pub code_coverage: Vec<CodeCoverage>,
    /// With profiles: how much of the usage the last run has covered.
    pub usage_coverage: Option<Coverage>,
    pub suite: Option<SuiteSummary>,
    /// With a baseline: how the screens differ from it.
    pub differences: Vec<Difference>,
    pub seed: Option<u64>,
    /// Those that count: first those that users are likeliest to meet, and else the gravest.
    pub findings: Vec<SummaryFinding>,
    pub accepted: Vec<SummaryFinding>,
    pub withdrawn: Vec<SummaryFinding>,
    /// Why the job could not be done, if it could not.
    pub problem: Option<String>,
    /// Whether there are steps, and sound oracles have judged them. That can hold for a run that was cut short.
    pub is_judged: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SummaryFinding {
    pub id: Fingerprint,
    pub kind: String,
    pub severity: Severity,
    pub message: String,
    /// The length of the saved sequence.
    pub steps: usize,
    /// `None` if it was not tried.
    pub reproduced: Option<bool>,
    pub replays: u32,
    pub replays_shown: u32,
    /// In how many explored sequences it showed.
    pub times: u64,
    /// With profiles: the share of sittings that would take its steps.
    pub likelihood: Option<f64>,
    /// Other ids under which it was met.
    pub aliases: Vec<Fingerprint>,
    /// Whether it is grave enough to fail the run.
    pub fails: bool,
    /// The command that replays it.
    pub replay: String,
}

impl Summary {
    pub(super) fn of(facts: &Facts) -> Self {
        let entry = |finding: &Finding| SummaryFinding {
            id: finding.id(),
            kind: finding.fault.kind.clone(),
            severity: finding.fault.severity,
            message: finding.fault.message.clone(),
            steps: finding.steps.len(),
            reproduced: finding.reproduced(),
            replays: finding.replays.tried,
            replays_shown: finding.replays.shown,
            times: facts.aliases_of(finding).chain([finding]).map(|met| met.times).sum(),
            likelihood: finding.likelihood,
            aliases: facts.aliases_of(finding).map(Finding::id).collect(),
            fails: fails(finding, facts.run.as_ref()),
            replay: facts.replay_command(finding),
        };
        let with =
            |status| facts.findings.iter().filter(|finding| finding.status == status).map(entry).collect();
        Self {
            actions: facts.totals.actions,
            actions_with_effect: facts.totals.changes,
            seconds: facts.totals.time.as_millis() as f64 / 1000.0,
            step_milliseconds: facts.totals.times.milliseconds_for_each(facts.totals.actions),
            sequences: facts.totals.sequences,
            states: facts.graph.states().len() as u64,
            events: facts.graph.events().len() as u64,
            events_tried: facts.graph.events_tried() as u64,
            code_coverage: facts.code_coverage().to_vec(),
            usage_coverage: facts.usage_coverage(),
            suite: facts.suite.clone(),
            differences: facts.differences().to_vec(),
            seed: facts.run.as_ref().map(|run| run.seed),
            findings: with(Status::Open),
            accepted: with(Status::Accepted),
            withdrawn: with(Status::Withdrawn),
            problem: facts.problem.map(str::to_owned),
            is_judged: facts.totals.actions > 0
                && facts.run.as_ref().is_none_or(|run| run.protocol_problem.is_none()),
        }
    }

    /// For a run: 2 if it could not do its job, else as [`verdict`](Self::verdict).
    pub fn exit_status(&self) -> u8 {
        if self.problem.is_some() { 2 } else { self.verdict() }
    }

    /// For what is stored: 2 if it is not judged, else 1 if a finding fails it, else 0.
    pub fn verdict(&self) -> u8 {
        if self.is_judged { self.findings.iter().any(|finding| finding.fails).into() } else { 2 }
    }
}

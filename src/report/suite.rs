//! How a suite has fared.

use serde::{Deserialize, Serialize};

use super::{Facts, counted};
use crate::finding::{Fingerprint, Status};
use crate::store::TestRun;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SuiteSummary {
    /// The tests that were run as written, and those of them that no missing widget stopped.
    pub tests: usize,
    pub feasible: usize,
    /// The further runs with other texts.
    pub variants: usize,
    /// The runs that the campaign ended before.
    pub not_run: usize,
    /// The tests' own steps that were taken, in all runs.
    pub steps: usize,
    /// Findings, divided by all runs and by their steps.
    pub faults_per_test: f64,
    pub faults_per_step: f64,
    /// Their faults are given by the ids of the findings that count.
    pub runs: Vec<TestRun>,
}

impl SuiteSummary {
    pub(super) fn of(facts: &Facts, mut runs: Vec<TestRun>) -> Option<Self> {
        let counting =
            |id: Fingerprint| match facts.findings.iter().find(|finding| finding.id() == id)?.status {
                Status::Open => Some(id),
                Status::AliasOf(other) => Some(other),
                Status::Accepted | Status::Withdrawn => None,
            };
        for run in &mut runs {
            run.faults = run.faults.iter().filter_map(|&(step, id)| Some((step, counting(id)?))).collect();
        }
        let written = || runs.iter().filter(|run| run.variant.is_none());
        let (faults, steps) =
            (facts.open_findings().count() as f64, runs.iter().map(|run| run.taken).sum::<usize>());
        (!runs.is_empty()).then(|| Self {
            tests: written().count(),
            feasible: written().filter(|run| run.infeasible.is_none()).count(),
            variants: runs.len() - written().count(),
            not_run: facts.run.as_ref().map_or(0, |run| run.planned_tests.saturating_sub(runs.len())),
            steps,
            faults_per_test: faults / runs.len() as f64,
            faults_per_step: faults / steps.max(1) as f64,
            runs: runs.clone(),
        })
    }

    /// The runs that met a fault, and the tests that could not go on.
    pub fn notable(&self) -> impl Iterator<Item = &TestRun> {
        self.runs
            .iter()
            .filter(|run| !run.faults.is_empty() || run.infeasible.is_some() && run.variant.is_none())
    }
}

impl std::fmt::Display for SuiteSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {} feasible", self.feasible, counted(self.tests, "test"))?;
        if self.variants > 0 {
            write!(f, ", and {} with other texts", counted(self.variants, "run"))?;
        }
        if self.not_run > 0 {
            write!(f, "; {} not made", counted(self.not_run, "run"))?;
        }
        write!(f, "; {:.3} faults a run, {:.4} a step.", self.faults_per_test, self.faults_per_step)
    }
}

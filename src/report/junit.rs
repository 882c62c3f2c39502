//! `junit.xml`: one test for the campaign, one for each finding, and one for the feasibility of each test of a suite.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Facts, fails, markdown};
use crate::finding::Status;
use crate::ui::printable;

pub(super) fn render(facts: &Facts) -> String {
    let mut campaign = TestCaseStatus::success();
    if let Some(problem) = facts.problem {
        campaign = TestCaseStatus::non_success(NonSuccessKind::Error);
        campaign.set_message(printable(problem));
    }
    let mut campaign = TestCase::new("campaign", campaign);
    campaign.set_classname("gallivant").set_time(facts.totals.time);
    let mut suite = TestSuite::new(printable(&facts.application()));
    suite.set_time(facts.totals.time).add_test_case(campaign);
    for finding in
        facts.findings.iter().filter(|finding| matches!(finding.status, Status::Open | Status::Accepted))
    {
        let fault = &finding.fault;
        let is_failure = fails(finding, facts.run.as_ref());
        let mut status = if is_failure {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        } else {
            TestCaseStatus::skipped()
        };
        status
            .set_type(&fault.kind)
            .set_message(printable(&fault.message))
            .set_description(markdown::bug_report(facts, finding));
        let mut case = TestCase::new(format!("{} {}", fault.kind, fault.id), status);
        case.set_classname(format!("gallivant.{}", fault.severity));
        suite.add_test_case(case);
    }
    for run in facts.suite.iter().flat_map(|suite| &suite.runs).filter(|run| run.variant.is_none()) {
        let mut status =
            if run.infeasible.is_some() { TestCaseStatus::skipped() } else { TestCaseStatus::success() };
        run.infeasible.iter().for_each(|why| {
            _ = status.set_message(printable(&format!("infeasible at step {}, {why}", run.taken + 1)))
        });
        let mut case = TestCase::new(printable(&run.name), status);
        case.set_classname("gallivant.feasible");
        suite.add_test_case(case);
    }
    let mut report = Report::new("gallivant");
    report.add_test_suite(suite);
    report.to_string().expect("a string takes any write")
}

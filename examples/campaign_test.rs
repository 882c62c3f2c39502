//! A campaign inside a Rust test. In a project of your own this goes into `tests/`, and the command is
//! `env!("CARGO_BIN_EXE_name")`.
//!
//!     cargo test --example campaign_test

#![cfg(test)]

use std::time::Duration;

use gallivant::campaign::{Limits, Settings, Setup};
use gallivant::finding::Severity;
use gallivant::workflow::Run;

#[test]
fn a_short_campaign_finds_grave_faults_in_the_pantry() -> Result<(), Box<dyn std::error::Error>> {
    let out = tempfile::tempdir()?;
    let pantry = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pantry.py");
    let run = Run {
        setup: Setup { command: vec![pantry.into()], ..Setup::default() },
        // Unlike a time, a seed and a count of actions give the same test on every machine.
        settings: Settings {
            seed: 1,
            limits: Limits { actions: Some(100), ..Limits::default() },
            linger: Duration::ZERO,
            ..Settings::default()
        },
        out: out.path().into(),
        triage_time: Duration::ZERO,
        fail_on: Severity::High,
        ..Run::default()
    };
    let summary = run.execute(&|_| {})?.summary;
    // The pantry is faulty on purpose. For your own application, expect 0.
    assert_eq!(summary.exit_status(), 1, "{:?} {:#?}", summary.problem, summary.findings);
    Ok(())
}

//! Gallivant tests GUI applications without test scripts. It explores one, judges every screen, and
//! hands back each fault once: confirmed, shrunk and replayable.
//!
//! Start at [`workflow`], which has each whole job as one call. A module uses only those in the groups
//! below its own.
//!
//! In the repository, `examples/campaign_test.rs` runs a campaign inside a Rust test, `examples/own_driver.rs`
//! implements [`driver::Driver`], and `examples/usage_suite.rs` models usage profiles.

pub mod workflow;

pub mod report;
pub mod triage;

pub mod campaign;

pub mod protocol;
pub mod store;
pub mod strategy;

pub mod driver;
pub mod formats;

pub mod finding;
pub mod model;
pub mod sandbox;

pub mod ui;

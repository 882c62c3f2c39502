//! Runs the binary on real toolkits.

mod bad_input;
mod exploring;
mod findings;
mod oracles;
mod protocols;
mod real_applications;
mod reloading;
mod report;
mod sandbox;
mod support;
mod toolkits;
mod usage;
mod web;

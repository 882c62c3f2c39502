//! Runs the binary on real toolkits.

mod bad_input;
mod exploring;
mod findings;
mod mangled;
mod manual;
mod oracles;
mod protocols;
mod real_applications;
mod recording;
mod reloading;
mod report;
mod sandbox;
mod soak;
mod suites;
mod support;
mod toolkits;
mod usage;
mod web;
mod windows;
mod workers;

//! What a campaign tells whoever is watching.

use super::{Error, Judgement};
use crate::finding::Finding;
use crate::protocol::{Diagnostic, Diagnostics, Progress};
use crate::ui::Step;

#[non_exhaustive]
pub enum News<'a> {
    /// `time` is how long exploring may take, if that is known.
    Began {
        seed: u64,
        time: Option<std::time::Duration>,
        is_suite: bool,
    },
    Progressed(Progress),
    Found(&'a Finding),
    /// A new version of the protocol is in force. The lists name oracles.
    Reloaded {
        came: &'a [String],
        went: &'a [String],
    },
    /// The protocol as saved cannot be used, and the last good version stays in force.
    Refused(&'a Diagnostics),
    OracleFailed {
        oracle: &'a str,
        error: &'a Diagnostic,
    },
    Rejudged(&'a Judgement),
    /// A start failed, and is tried again.
    Stumbled(&'a Error),
    /// A worker has given up, and the others go on.
    Retired(&'a Error),
    /// Exploring is over, and this many findings are to be confirmed and shrunk.
    Triaging(usize),
    Triaged(&'a Finding),
    /// A replay is about to take a step. It waits for the observer to return.
    Replaying {
        number: usize,
        step: &'a Step,
    },
}

pub type Observer<'a> = &'a (dyn Fn(News) + Sync);

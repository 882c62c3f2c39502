//! Where the time of a campaign has gone.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Phase {
    /// Waiting until the application has dealt with its input: its own time.
    Application,
    /// Waiting for a fresh instance, and `on_start`.
    Starting,
    Reading,
    Input,
    /// Naming the widgets, the oracles and the actions hooks.
    Scripts,
    Choosing,
    /// The log, the pictures and the store.
    Recording,
}

/// Summed over all workers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Times(BTreeMap<Phase, Duration>);

impl Times {
    pub fn add(&mut self, phase: Phase, time: Duration) {
        *self.0.entry(phase).or_default() += time;
    }

    pub fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(phase, time)| self.add(phase, time));
    }

    pub fn milliseconds_for_each(&self, actions: u64) -> BTreeMap<Phase, f64> {
        let mean = |time: &Duration| (time.as_micros() / u128::from(actions.max(1))) as f64 / 1000.0;
        self.0.iter().map(|(&phase, time)| (phase, mean(time))).collect()
    }
}

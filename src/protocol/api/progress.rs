//! How far a campaign has come, and what a script remembers across reloads.

use std::time::Duration;

use rhai::plugin::*;
use rhai::{FLOAT, INT};

use crate::model::{Coverage, EDGE};
use crate::protocol::context::{Context, Fallible};

const MOST_MEMORIES: usize = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// Finished ones.
    pub sequences: u64,
    pub actions: u64,
    pub states: u64,
    pub findings: u64,
    /// The events that were on offer, and those of them that were executed.
    pub events: u64,
    pub events_tried: u64,
    pub usage_coverage: Coverage,
    pub time: Duration,
}

#[export_module]
pub mod api {
    pub type Progress = super::Progress;

    /// The sequences finished in this run.
    #[rhai_fn(get = "sequences", pure)]
    pub fn sequences(progress: &mut Progress) -> INT {
        progress.sequences as INT
    }

    /// The actions executed in this run.
    #[rhai_fn(get = "actions", pure)]
    pub fn actions(progress: &mut Progress) -> INT {
        progress.actions as INT
    }

    /// The states known.
    #[rhai_fn(get = "states", pure)]
    pub fn states(progress: &mut Progress) -> INT {
        progress.states as INT
    }

    /// The findings that count.
    #[rhai_fn(get = "findings", pure)]
    pub fn findings(progress: &mut Progress) -> INT {
        progress.findings as INT
    }

    /// The share of the events seen that have been tried, from 0 to 1.
    #[rhai_fn(get = "coverage", pure)]
    pub fn coverage(progress: &mut Progress) -> FLOAT {
        progress.events_tried as f64 / progress.events.max(1) as f64
    }

    /// With `--profiles`: the share of the users' pairs of steps that have been taken, from 0 to 1.
    #[rhai_fn(get = "usage_coverage", pure)]
    pub fn usage_coverage(progress: &mut Progress) -> FLOAT {
        progress.usage_coverage.pairs
    }

    /// With `--profiles`: the probability that users take an event next, after the events in `history`. That
    /// may be empty, or begin with `"INIT"`. It is 0 for what no user did, and without profiles.
    #[rhai_fn(return_raw)]
    pub fn probability(call: NativeCallContext, history: rhai::Array, event: &str) -> Fallible<FLOAT> {
        let (history, context) = (crate::protocol::api::strings(&history.into())?, Context::of(&call));
        let Some(usage) = context.usage.get() else { return Ok(0.0) };
        let symbol =
            |name: &str| usage.profiles.symbol(name).or(matches!(name, "INIT" | "FINAL").then_some(EDGE));
        let history: Option<Vec<_>> = history.iter().map(|name| symbol(name)).collect();
        Ok(history
            .zip(symbol(event))
            .map_or(0.0, |(history, event)| usage.model.probability(&history, event)))
    }

    /// The time spent exploring in this run.
    #[rhai_fn(get = "seconds", pure)]
    pub fn seconds(progress: &mut Progress) -> FLOAT {
        progress.time.as_secs_f64()
    }

    /// The same in minutes.
    #[rhai_fn(get = "minutes", pure)]
    pub fn minutes(progress: &mut Progress) -> FLOAT {
        seconds(progress) / 60.0
    }

    /// The same in hours.
    #[rhai_fn(get = "hours", pure)]
    pub fn hours(progress: &mut Progress) -> FLOAT {
        seconds(progress) / 3600.0
    }

    /// Keeps a value across sequences and reloads, until Gallivant ends. Each worker has its own. Only data can be kept: numbers,
    /// strings, arrays and maps. A verdict that depends on it may not replay.
    #[rhai_fn(return_raw)]
    pub fn remember(call: NativeCallContext, key: &str, value: Dynamic) -> Fallible<()> {
        let context = Context::of(&call);
        let mut memory = context.memory.borrow_mut();
        if context.loading.borrow().is_some() {
            return Err(
                "the top level runs again for each sequence, so `remember` belongs inside a hook".into()
            );
        } else if memory.len() >= MOST_MEMORIES && !memory.contains_key(key) {
            return Err(format!("at most {MOST_MEMORIES} keys can be remembered").into());
        }
        let data = rhai::serde::from_dynamic(&value.flatten())
            .map_err(|_| "only numbers, strings, arrays and maps can be kept")?;
        memory.insert(key.to_owned(), data);
        Ok(())
    }

    /// What was remembered under a key, or `otherwise`.
    #[rhai_fn(return_raw)]
    pub fn recall(call: NativeCallContext, key: &str, otherwise: Dynamic) -> Fallible<Dynamic> {
        Context::of(&call).memory.borrow().get(key).map_or(Ok(otherwise), rhai::serde::to_dynamic)
    }
}

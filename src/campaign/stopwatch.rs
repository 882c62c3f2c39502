//! Books the time of a sequence to the phases of its steps.

use std::time::{Duration, Instant};

use crate::store::{Phase, Times};

pub(super) struct Stopwatch {
    times: Times,
    last_lap: Instant,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { times: Times::default(), last_lap: Instant::now() }
    }

    /// Books all since the last lap.
    pub fn lap(&mut self, phase: Phase) {
        self.book(phase, self.last_lap.elapsed());
    }

    /// Books a part of the running lap.
    pub fn book(&mut self, phase: Phase, time: Duration) {
        self.times.add(phase, time);
        self.last_lap += time;
    }

    pub fn read(&mut self) -> Times {
        std::mem::take(&mut self.times)
    }
}

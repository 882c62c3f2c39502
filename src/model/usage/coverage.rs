//! How much of the usage some sequences exercise.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{Context, EDGE, Pefg, Symbol};

/// Shares from 0 to 1 of the steps, pairs and triples in the profiles. Each counts as often as it occurs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub events: f64,
    pub pairs: f64,
    pub triples: f64,
}

pub struct CoverageMeter {
    seen: HashSet<Context>,
    /// For runs of one, two and three events.
    covered: [u64; 3],
    total: [u64; 3],
}

impl CoverageMeter {
    pub fn new(model: &Pefg) -> Self {
        let total =
            [0, 1, 2].map(|less| model.profiles().map(|one| one.len().saturating_sub(less) as u64).sum());
        Self { seen: HashSet::default(), covered: [0; 3], total }
    }

    /// Notes the runs that end with the last of `events`. [`EDGE`] stands for an event that no user took.
    pub fn note(&mut self, model: &Pefg, events: &[Symbol]) {
        let known = events.iter().rev().take(3).take_while(|&&event| event != EDGE).count();
        for context in (1..=known).filter_map(|length| model.find(&events[events.len() - length..])) {
            if self.seen.insert(context) {
                self.covered[context.length() - 1] += u64::from(model.count(context));
            }
        }
    }

    pub fn coverage(&self) -> Coverage {
        let share = |size: usize| match self.total[size] {
            0 => f64::from(self.covered[0] > 0),
            total => self.covered[size] as f64 / total as f64,
        };
        Coverage { events: share(0), pairs: share(1), triples: share(2) }
    }
}

impl Pefg {
    pub fn coverage(&self, tests: &[Vec<Symbol>]) -> Coverage {
        let mut meter = CoverageMeter::new(self);
        for test in tests {
            (1..=test.len()).for_each(|end| meter.note(self, &test[..end]));
        }
        meter.coverage()
    }
}

impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // Rounded down, so that 100% means all.
        let [events, pairs, triples] =
            [self.events, self.pairs, self.triples].map(|share| (share * 1000.0).floor() / 10.0);
        write!(f, "{events}% of the users' steps, {pairs}% of their pairs and {triples}% of their triples")
    }
}

//! The pairs and triples of events that users took, weighed so that every class of user counts alike.

use std::ops::Range;

use super::prerequisites::Ways;
use crate::model::{Context, EDGE, Symbol, Usage};

pub(super) struct Transitions {
    /// Those from one event lie together, heaviest first. FINAL is in none.
    pub pairs: Vec<Pair>,
    /// Those that begin with one pair lie together, heaviest first.
    pub triples: Vec<Triple>,
    /// By symbol, the pairs that begin with it.
    pub leaving: Vec<Range<usize>>,
}

pub(super) struct Pair {
    pub from: Symbol,
    pub to: Symbol,
    pub weight: f32,
    pub triples: Range<usize>,
}

pub(super) struct Triple {
    /// The pair that it ends with.
    pub onward: u32,
    pub weight: f32,
}

impl Transitions {
    pub fn of(usage: &Usage) -> Self {
        let model = &usage.model;
        let steps_a_class = f64::from(model.count(model.root())) / usage.classes.len() as f64;
        let weight = |run: Context| match &usage.classes[..] {
            [] => model.count(run) as f32,
            classes => {
                let share = |own: &crate::model::Pefg| {
                    f64::from(own.count_of(model.run(run))) / f64::from(own.count(own.root()))
                };
                (classes.iter().map(|class| share(&class.model)).sum::<f64>() * steps_a_class) as f32
            }
        };
        let heaviest_after = |run: Context| {
            let onward = model.successors(run).filter(|&(to, _)| to != EDGE);
            let mut onward: Vec<_> = onward.map(|(to, longer)| (to, longer, weight(longer))).collect();
            onward.sort_by(|one, other| other.2.total_cmp(&one.2));
            onward
        };

        let (mut pairs, mut runs, mut leaving) = (Vec::new(), Vec::new(), vec![0..0; model.symbols()]);
        for (from, run) in model.successors(model.root()) {
            let first = pairs.len();
            for (to, run, weight) in heaviest_after(run) {
                pairs.push(Pair { from, to, weight, triples: 0..0 });
                runs.push(run);
            }
            leaving[from as usize] = first..pairs.len();
        }
        let ids: foldhash::HashMap<_, _> = pairs.iter().map(|pair| (pair.from, pair.to)).zip(0..).collect();
        let mut triples = Vec::new();
        for (pair, run) in pairs.iter_mut().zip(runs).filter(|(pair, _)| pair.from != EDGE) {
            let first = triples.len();
            let triple = |(last, _, weight)| Triple { onward: ids[&(pair.to, last)], weight };
            triples.extend(heaviest_after(run).into_iter().map(triple));
            pair.triples = first..triples.len();
        }
        Self { pairs, triples, leaving }
    }

    pub fn ways(&self) -> Ways {
        Ways(
            self.leaving
                .iter()
                .map(|own| self.pairs[own.clone()].iter().map(|pair| pair.to).collect())
                .collect(),
        )
    }
}

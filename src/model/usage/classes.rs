//! Finds classes of users: a mixture of Markov chains, fitted by hard expectation-maximisation.

use foldhash::HashMap;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::{EDGE, Profiles, Symbol};

/// The chains are fitted to at most this many profiles, and then applied to all.
const SAMPLE: usize = 5_000;
const RESTARTS: usize = 5;
const ROUNDS: usize = 12;
/// How many steps of everybody's behaviour each chain starts with, so that nothing is impossible in it.
const SMOOTHING: f64 = 2.0;

/// Each profile as the ids of its transitions.
struct Walks {
    walks: Vec<Vec<u32>>,
    /// By transition: where it starts, and its probability among all users.
    transitions: Vec<(Symbol, f64)>,
    symbols: usize,
}

/// The log-probability of each transition.
type Chain = Vec<f64>;

/// The class of each profile. Classes are numbered by falling size.
pub(super) fn detect(profiles: &Profiles, count: usize) -> Vec<u32> {
    let (all, mut rng) = (Walks::of(profiles), rand_chacha::ChaCha8Rng::seed_from_u64(0));
    let sample: Vec<&Vec<u32>> = all.walks.sample(&mut rng, SAMPLE).collect();
    let fits = (0..RESTARTS).map(|_| all.fit(&sample, count, &mut rng));
    let (_, chains) = fits.max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or_default();
    let classes: Vec<usize> = all.walks.iter().map(|walk| best(&chains, walk).0).collect();
    let mut by_size: Vec<usize> = (0..chains.len()).collect();
    by_size.sort_by_cached_key(|class| std::cmp::Reverse(classes.iter().filter(|&own| own == class).count()));
    classes.iter().map(|own| by_size.iter().position(|class| class == own).unwrap_or(0) as u32).collect()
}

/// The chain that explains a walk best, and its log-likelihood.
fn best(chains: &[Chain], walk: &[u32]) -> (usize, f64) {
    let likelihoods = chains.iter().map(|chain| walk.iter().map(|&step| chain[step as usize]).sum::<f64>());
    likelihoods.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or_default()
}

impl Walks {
    fn of(profiles: &Profiles) -> Self {
        let (mut ids, mut transitions) = (HashMap::default(), Vec::<(Symbol, f64)>::new());
        let mut departures = vec![0.0; profiles.symbols()];
        let walk = |index| {
            let mut from = EDGE;
            let step = |to| {
                let id = *ids.entry((from, to)).or_insert_with(|| {
                    transitions.push((from, 0.0));
                    transitions.len() as u32 - 1
                });
                transitions[id as usize].1 += 1.0;
                departures[std::mem::replace(&mut from, to) as usize] += 1.0;
                id
            };
            profiles.events(index).chain([EDGE]).map(step).collect()
        };
        let walks = (0..profiles.len()).map(walk).collect();
        transitions.iter_mut().for_each(|(from, count)| *count /= departures[*from as usize]);
        Self { walks, transitions, symbols: profiles.symbols() }
    }

    fn chain<'a>(&self, members: impl IntoIterator<Item = &'a Vec<u32>>) -> Chain {
        let (mut counts, mut departures) = (vec![0.0; self.transitions.len()], vec![0.0; self.symbols]);
        for &step in members.into_iter().flatten() {
            counts[step as usize] += 1.0;
            departures[self.transitions[step as usize].0 as usize] += 1.0;
        }
        let smoothed = |(count, &(from, usual)): (f64, &(Symbol, f64))| {
            f64::ln((count + SMOOTHING * usual) / (departures[from as usize] + SMOOTHING))
        };
        counts.into_iter().zip(&self.transitions).map(smoothed).collect()
    }

    /// Returns the log-likelihood of the sample, and the chains.
    fn fit(&self, sample: &[&Vec<u32>], count: usize, rng: &mut impl Rng) -> (f64, Vec<Chain>) {
        let mut chains: Vec<Chain> = sample.sample(rng, count).map(|&seed| self.chain([seed])).collect();
        for _ in 0..ROUNDS {
            let mut members = vec![Vec::new(); chains.len()];
            sample.iter().for_each(|&walk| members[best(&chains, walk).0].push(walk));
            chains = members.into_iter().filter(|own| !own.is_empty()).map(|own| self.chain(own)).collect();
        }
        (sample.iter().map(|walk| best(&chains, walk).1).sum(), chains)
    }
}

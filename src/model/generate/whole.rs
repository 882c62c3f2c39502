//! The most and the least probable whole sequences, from INIT to FINAL.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, VecDeque};

use foldhash::{HashMap, HashSet};

use super::Test;
use crate::model::{Context, EDGE, Pefg, Symbol};

/// The search for the likeliest is exact until it holds this many openings. Then it ends the best of them.
const MOST_OPENINGS: usize = 3_000_000;
const RARE_BEAM: usize = 12;

/// Openings share their beginnings: each is an event after an earlier one.
struct Openings<'a> {
    model: &'a Pefg,
    nodes: Vec<(Symbol, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Opening {
    log_probability: f64,
    node: u32,
    /// Its last events, with one more than the history holds.
    run: Context,
}

impl Eq for Opening {}

/// The likelier is the greater, and of two that are as likely, the one found first.
impl Ord for Opening {
    fn cmp(&self, other: &Self) -> Ordering {
        self.log_probability.total_cmp(&other.log_probability).then(other.node.cmp(&self.node))
    }
}

impl PartialOrd for Opening {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a> Openings<'a> {
    fn new(model: &'a Pefg) -> (Self, Option<Opening>) {
        let start = model.find(&[EDGE]).map(|run| Opening { log_probability: 0.0, node: 0, run });
        (Self { model, nodes: vec![(EDGE, 0)] }, start)
    }

    fn history(&self, opening: Opening) -> Context {
        match opening.run.length() > self.model.history() {
            true => self.model.longest_known(self.model.run(opening.run)),
            false => opening.run,
        }
    }

    fn is_whole(&self, opening: Opening) -> bool {
        opening.node > 0 && self.nodes[opening.node as usize].0 == EDGE
    }

    fn longer(&mut self, opening: Opening) -> impl Iterator<Item = Opening> {
        let (model, history) = (self.model, self.history(opening));
        model.successors(history).map(move |(event, run)| {
            self.nodes.push((event, opening.node));
            let step = f64::ln(f64::from(model.count(run)) / f64::from(model.count(history)));
            Opening {
                log_probability: opening.log_probability + step,
                node: self.nodes.len() as u32 - 1,
                run,
            }
        })
    }

    fn events(&self, opening: Opening) -> Test {
        let earlier = |&node: &u32| (node > 0).then(|| self.nodes[node as usize].1);
        let nodes = std::iter::successors(Some(opening.node), earlier);
        let mut events: Test =
            nodes.map(|node| self.nodes[node as usize].0).filter(|&event| event != EDGE).collect();
        events.reverse();
        events
    }

    /// The shortest way to FINAL.
    fn finish(&mut self, opening: Opening) -> Option<Opening> {
        let (mut queue, mut seen) = (VecDeque::from([opening]), HashSet::default());
        while let Some(opening) = queue.pop_front() {
            if self.is_whole(opening) {
                return Some(opening);
            } else if seen.insert(self.history(opening)) {
                queue.extend(self.longer(opening));
            }
        }
        None
    }
}

impl Pefg {
    /// The most probable whole sequences, likeliest first.
    pub fn likeliest_sequences(&self, count: usize) -> Vec<Vec<Symbol>> {
        likeliest(self, count, usize::MAX)
    }
}

pub(super) fn likeliest(model: &Pefg, count: usize, budget: usize) -> Vec<Test> {
    let (mut openings, start) = Openings::new(model);
    let (mut queue, mut tests, mut spent) = (BinaryHeap::from_iter(start), Vec::new(), 0);
    let mut visits: HashMap<Context, usize> = HashMap::default();
    while let Some(opening) = queue.pop().filter(|_| tests.len() < count && spent < budget) {
        let whole =
            if openings.nodes.len() > MOST_OPENINGS { openings.finish(opening) } else { Some(opening) };
        if let Some(whole) = whole.filter(|&whole| openings.is_whole(whole)) {
            tests.push((whole, openings.events(whole)));
            spent += tests[tests.len() - 1].1.len();
            continue;
        }
        // All that goes on from a history has been tried after `count` likelier openings.
        let seen = visits.entry(openings.history(opening)).or_default();
        *seen += 1;
        if *seen <= count {
            queue.extend(openings.longer(opening));
        }
    }
    tests.sort_by_key(|&(whole, _)| std::cmp::Reverse(whole));
    tests.into_iter().map(|(_, test)| test).collect()
}

/// A loop makes a sequence as improbable as one likes, so each is sought within the usual length, and then
/// ended. A step that an earlier test has taken no longer counts as rare, or all would be nearly the same.
pub(super) fn rarest(model: &Pefg, count: usize, budget: usize) -> Vec<Test> {
    let (mut tested, mut tests, mut spent) = (HashSet::<Context>::default(), Vec::new(), 0);
    let length = model.length_at(0.5);
    while tests.len() < count && spent < budget {
        let (mut openings, start) = Openings::new(model);
        // Each with its surprise, and the steps that it is owed to.
        let mut beam: Vec<(f64, Vec<Context>, Opening)> =
            start.map(|start| (0.0, Vec::new(), start)).into_iter().collect();
        for _ in 0..length {
            let mut next = Vec::new();
            for (index, (surprise, owed, opening)) in beam.iter().enumerate() {
                if openings.is_whole(*opening) {
                    next.push((*surprise, index, *opening));
                    continue;
                }
                next.extend(openings.longer(*opening).map(|longer| {
                    let is_news = !tested.contains(&longer.run) && !owed.contains(&longer.run);
                    let more = if is_news { opening.log_probability - longer.log_probability } else { 0.0 };
                    (surprise + more, index, longer)
                }));
            }
            let rarer = |one: &(f64, usize, Opening), other: &(f64, usize, Opening)| {
                other.0.total_cmp(&one.0).then(one.2.cmp(&other.2))
            };
            if next.len() > RARE_BEAM {
                next.select_nth_unstable_by(RARE_BEAM, rarer);
                next.truncate(RARE_BEAM);
            }
            next.sort_by(rarer);
            let keep = |(surprise, index, opening): (f64, usize, Opening)| {
                (surprise, [&beam[index].1[..], &[opening.run]].concat(), opening)
            };
            beam = next.into_iter().map(keep).collect();
        }
        let is_news = |&(surprise, ..): &(f64, Vec<Context>, Opening)| surprise > 0.0 || tests.is_empty();
        let Some((_, owed, opening)) = beam.into_iter().next().filter(is_news) else { break };
        let Some(whole) = openings.finish(opening) else { break };
        tested.extend(owed);
        tests.push((whole.log_probability, openings.events(whole)));
        spent += tests[tests.len() - 1].1.len();
    }
    tests.sort_by(|one, other| one.0.total_cmp(&other.0));
    tests.into_iter().map(|(_, test)| test).collect()
}

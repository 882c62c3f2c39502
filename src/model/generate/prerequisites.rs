//! Declared prerequisites, such as "Open or New before Save", and the detours that meet them.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::Test;
use crate::model::{EDGE, Symbol};

/// One of `any_of` must have happened in a test before `event` may.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prerequisite {
    pub any_of: Vec<String>,
    pub event: String,
}

#[derive(Debug, thiserror::Error)]
#[error("expected event names in the form `Open or New before Save`")]
pub struct PrerequisiteError;

impl std::str::FromStr for Prerequisite {
    type Err = PrerequisiteError;

    fn from_str(sentence: &str) -> Result<Self, PrerequisiteError> {
        let words: Vec<&str> = sentence.split_whitespace().collect();
        let [alternatives @ .., "before", event] = &words[..] else { return Err(PrerequisiteError) };
        let is_sound =
            alternatives.len() % 2 == 1 && alternatives.iter().skip(1).step_by(2).all(|&word| word == "or");
        let any_of = alternatives.iter().step_by(2).map(|&name| name.to_owned()).collect();
        is_sound.then(|| Self { any_of, event: (*event).to_owned() }).ok_or(PrerequisiteError)
    }
}

/// By symbol, the events that may come next, the best first.
pub(super) struct Ways(pub Vec<Vec<Symbol>>);

impl Ways {
    /// The events after `from` on a shortest way to a goal, through open events only.
    pub fn shortest(
        &self,
        from: Symbol,
        is_open: impl Fn(Symbol) -> bool,
        is_goal: impl Fn(Symbol) -> bool,
    ) -> Option<Test> {
        let (mut queue, mut came_from) = (VecDeque::from([from]), HashMap::default());
        while let Some(here) = queue.pop_front() {
            for &next in self.0[here as usize].iter().filter(|&&next| is_open(next)) {
                if is_goal(next) {
                    let back = std::iter::successors(Some(here), |event| came_from.get(event).copied());
                    let mut way: Test =
                        [next].into_iter().chain(back.take_while(|&event| event != from)).collect();
                    way.reverse();
                    return Some(way);
                } else if next != from && !came_from.contains_key(&next) {
                    came_from.insert(next, here);
                    queue.push_back(next);
                }
            }
        }
        None
    }
}

/// For each event that has prerequisites, the alternatives of each.
pub(super) struct Rules(HashMap<Symbol, Vec<Vec<Symbol>>>);

impl Rules {
    pub fn new<E>(
        declared: &[Prerequisite],
        mut symbol: impl FnMut(&str) -> Result<Symbol, E>,
    ) -> Result<Self, E> {
        let mut rules: HashMap<_, Vec<_>> = HashMap::default();
        for Prerequisite { any_of, event } in declared {
            let any_of = any_of.iter().map(|name| symbol(name)).collect::<Result<_, _>>()?;
            rules.entry(symbol(event)?).or_default().push(any_of);
        }
        Ok(Self(rules))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds each test to `lawful`, with the detours that it needs. Returns the number that have none.
    pub fn enforce(&self, tests: Vec<Test>, ways: &Ways, lawful: &mut Vec<Test>) -> usize {
        let (mut seen, mut left_out) = (HashSet::default(), 0);
        for test in tests {
            match test.iter().try_fold(Vec::new(), |so_far, &event| self.lead_to(event, so_far, ways)) {
                Some(test) => lawful.extend(seen.insert(test.clone()).then_some(test)),
                None => left_out += 1,
            }
        }
        left_out
    }

    fn unmet<'a>(&'a self, event: Symbol, past: &'a [Symbol]) -> impl Iterator<Item = &'a Vec<Symbol>> {
        self.0.get(&event).into_iter().flatten().filter(|any_of| !any_of.iter().any(|one| past.contains(one)))
    }

    /// Goes on to `event`. If the test has passed the last turning to a prerequisite, it turns off earlier.
    fn lead_to(&self, event: Symbol, mut test: Test, ways: &Ways) -> Option<Test> {
        if self.unmet(event, &test).next().is_none() {
            test.push(event);
            return Some(test);
        }
        (0..=test.len())
            .rev()
            .find_map(|kept| self.detour(test[..kept].to_vec(), event, ways, &mut Vec::new()))
    }

    /// `pending` holds the events that this detour is a step towards, which ends a circle of rules.
    fn detour(&self, test: Test, goal: Symbol, ways: &Ways, pending: &mut Vec<Symbol>) -> Option<Test> {
        let here = test.last().copied().unwrap_or(EDGE);
        let is_open = |event| self.unmet(event, &test).next().is_none();
        if let Some(way) = ways.shortest(here, is_open, |event| event == goal) {
            return Some([test, way].concat());
        } else if pending.contains(&goal) {
            return None;
        }
        // The goal is barred, or else something on the way to it is.
        let barred = ways
            .shortest(here, |_| true, |event| event == goal)?
            .into_iter()
            .rfind(|&event| !is_open(event))?;
        pending.push(goal);
        let met = self
            .unmet(barred, &test)
            .next()?
            .iter()
            .filter_map(|&one| self.detour(test.clone(), one, ways, pending));
        let met: Vec<Test> = met.collect();
        pending.pop();
        met.into_iter().filter_map(|test| self.detour(test, goal, ways, pending)).min_by_key(Vec::len)
    }
}

//! Generates test suites from the usage model.

mod covering;
mod paper;
mod prerequisites;
#[cfg(test)]
mod tests;
mod transitions;
mod untaken;
mod whole;

use foldhash::HashSet;

pub use prerequisites::{Prerequisite, PrerequisiteError};

use super::{Coverage, FlowGraph, Pefg, Symbol, UnknownEvent, Usage};
use crate::ui::Cue;
use prerequisites::Rules;
use transitions::Transitions;

const DEFAULT_COUNT: usize = 100;

type Test = Vec<Symbol>;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// The most usage for each step spent.
    #[default]
    Coverage,
    /// For each event, the history after which it is likeliest, as in Brooks and Memon.
    Paper,
    /// The most probable whole sequences.
    Likely,
    /// The least probable ones or, given the event-flow graph, its edges that no user took.
    Rare,
}

/// What suite to generate.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub method: Method,
    pub max_steps: Option<usize>,
    /// `likely` and `rare` stop at 100 if there is no limit at all.
    pub max_tests: Option<usize>,
    pub prerequisites: Vec<Prerequisite>,
    pub flow_graph: Option<FlowGraph>,
}

#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// The tests hold indices into this.
    pub cues: Vec<Cue>,
    pub tests: Vec<Vec<usize>>,
    pub coverage: Coverage,
    pub coverage_by_class: Vec<(String, Coverage)>,
    /// The users' events that no test reaches.
    pub unreached: usize,
    /// The tests that were left out, since no known way meets their prerequisites.
    pub left_out: usize,
}

impl Suite {
    pub fn steps(&self) -> usize {
        self.tests.iter().map(Vec::len).sum()
    }

    pub fn test(&self, index: usize) -> impl Iterator<Item = &Cue> {
        self.tests[index].iter().map(|&cue| &self.cues[cue])
    }

    /// Each test as the names of its events, separated by spaces.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let names: Vec<String> = self.cues.iter().map(Cue::name).collect();
        self.tests.iter().map(move |test| test.iter().map(|&cue| &*names[cue]).collect::<Vec<_>>().join(" "))
    }
}

impl Usage {
    pub fn generate(&self, recipe: &Recipe) -> Result<Suite, UnknownEvent> {
        let mut cues: Vec<Cue> =
            self.profiles.alphabet().map(|event| self.profiles.usual_cue(event).clone()).collect();
        let known = std::cell::LazyCell::new(|| Transitions::of(self));
        let count = recipe.max_tests.or(recipe.max_steps).unwrap_or(DEFAULT_COUNT);
        let budget = recipe.max_steps.unwrap_or(usize::MAX);
        let for_each_class =
            |method: &dyn Fn(&Pefg) -> Vec<Test>| in_turn(self.models().into_iter().map(method));
        let (mut tests, mut left_out) = (Vec::new(), 0);
        match (recipe.method, &recipe.flow_graph) {
            (Method::Rare, Some(graph)) => {
                let symbols = graph.symbols(&mut cues);
                let rules =
                    Rules::new(&recipe.prerequisites, |name| graph.look_up(name, &symbols, &self.profiles))?;
                let (ways, wanted) = untaken::tests(graph, &symbols, &self.model);
                left_out = rules.enforce(wanted, &ways, &mut tests);
            }
            (method, _) => {
                let rules = Rules::new(&recipe.prerequisites, |name| self.profiles.look_up(name))?;
                let wanted = match method {
                    Method::Coverage => covering::tests(&known, &self.model, recipe.max_steps),
                    Method::Paper => for_each_class(&paper::tests),
                    Method::Likely => for_each_class(&|model| whole::likeliest(model, count, budget)),
                    Method::Rare => for_each_class(&|model| whole::rarest(model, count, budget)),
                };
                match rules.is_empty() {
                    true => tests = wanted,
                    false => left_out = rules.enforce(wanted, &known.ways(), &mut tests),
                }
                if matches!(method, Method::Likely | Method::Rare) {
                    tests.truncate(count);
                }
            }
        }
        tests.truncate(recipe.max_tests.unwrap_or(usize::MAX));
        // Only a test that is made for its pairs is still what it was meant to be when it is cut short.
        fit(&mut tests, budget, recipe.method == Method::Coverage);
        Ok(self.suite(cues, &tests, left_out))
    }

    /// Symbols past the alphabet stand for the rest of `cues`: events that no user took.
    fn suite(&self, cues: Vec<Cue>, tests: &[Test], left_out: usize) -> Suite {
        let reached: HashSet<Symbol> = tests.iter().flatten().copied().collect();
        Suite {
            cues,
            tests: tests.iter().map(|test| test.iter().map(|&event| event as usize - 1).collect()).collect(),
            coverage: self.model.coverage(tests),
            coverage_by_class: (self.classes.iter())
                .map(|class| (class.name.clone(), class.model.coverage(tests)))
                .collect(),
            unreached: self.profiles.alphabet().filter(|event| !reached.contains(event)).count(),
            left_out,
        }
    }
}

/// One test from each suite in turn, so that any start of the whole serves them all.
fn in_turn(suites: impl Iterator<Item = Vec<Test>>) -> Vec<Test> {
    let mut ranked: Vec<(usize, Test)> = suites.flat_map(|suite| suite.into_iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut seen = HashSet::default();
    ranked.into_iter().map(|(_, test)| test).filter(|test| seen.insert(test.clone())).collect()
}

fn fit(tests: &mut Vec<Test>, mut budget: usize, may_cut: bool) {
    tests.retain_mut(|test| {
        if may_cut {
            test.truncate(budget);
        }
        let fits = (1..=budget).contains(&test.len());
        budget -= if fits { test.len() } else { 0 };
        fits
    });
}

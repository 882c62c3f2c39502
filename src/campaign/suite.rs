//! A suite of tests, and the runs that it calls for.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::model::{Profiles, Symbol};
use crate::store::{Shard, TestRun};
use crate::ui::{Cue, Scene, TextClass};

#[derive(Clone)]
pub struct Suite {
    pub tests: Arc<Profiles>,
    /// Whether each field of a test is also given each of the paper's eight classes of text, in turn.
    pub varies_text: bool,
}

/// One run of one test.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    test: usize,
    /// The typing event that gets another text.
    variant: Option<(Symbol, TextClass)>,
}

impl Suite {
    /// A shard's runs. All tests are run as written before any is varied.
    pub(super) fn trials(&self, shard: Option<Shard>) -> Vec<Trial> {
        let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
        let tests = (index as usize - 1..self.tests.len()).step_by(count as usize);
        let variants = tests.clone().filter(|_| self.varies_text).flat_map(|test| {
            let steps = self.tests.events(test).zip(self.tests.cues(test));
            let fields: BTreeSet<Symbol> =
                steps.filter(|(_, cue)| cue.takes_any_text()).map(|(event, _)| event).collect();
            fields.into_iter().flat_map(move |field| {
                TextClass::OF_THE_PAPER.map(|class| Trial { test, variant: Some((field, class)) })
            })
        });
        tests.map(|test| Trial { test, variant: None }).chain(variants).collect()
    }

    /// Those of them that have not been made.
    pub(super) fn without(&self, mut trials: Vec<Trial>, made: &[TestRun]) -> Vec<Trial> {
        let made: HashSet<_> = made.iter().map(|run| (run.name.clone(), run.variant.clone())).collect();
        trials.retain(|&trial| made.is_empty() || !made.contains(&self.title(trial)));
        trials
    }

    /// The test's name, and the variant's.
    pub(super) fn title(&self, Trial { test, variant }: Trial) -> (String, Option<String>) {
        let name = match self.tests.origin(test) {
            Some((file, number)) => {
                format!("{}{}", file.display(), number.map_or(String::new(), |number| format!("#{number}")))
            }
            None => format!("#{}", test + 1),
        };
        (name, variant.map(|(field, class)| format!("{class} in {}", self.tests.name(field))))
    }

    pub(super) fn cues(&self, Trial { test, variant }: Trial) -> Vec<Cue> {
        let varied = |(event, cue): (Symbol, &Cue)| match variant {
            Some((field, class)) if field == event && cue.takes_any_text() => {
                cue.with_text(class.sample(&mut ChaCha8Rng::seed_from_u64(test as u64)))
            }
            _ => cue.clone(),
        };
        self.tests.events(test).zip(self.tests.cues(test)).map(varied).collect()
    }
}

/// Whether any of the profiles can begin on the application's first screen.
pub(super) fn can_begin(profiles: &Profiles, scene: &Scene) -> bool {
    let first: BTreeSet<Symbol> =
        (0..profiles.len()).filter_map(|profile| profiles.events(profile).next()).collect();
    first
        .into_iter()
        .map(|event| profiles.usual_cue(event))
        .any(|cue| cue.nearest_step_on(scene).is_ok() || cue.way_on(scene, &[]).is_some())
}

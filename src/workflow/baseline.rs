//! Compares a suite's screens with those that it showed on another version.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;

use super::Error;
use crate::store::{self, Difference, Folder, SequenceHead, Store, StoredMoment};
use crate::ui::{Moment, Scene, Typed};

/// By test and variant, the moment at the start and after each step.
pub(super) struct Baseline(HashMap<(String, Option<String>), Vec<StoredMoment>>);

/// A suite may have moved to another folder, or been carried over into files of another kind.
fn key(head: &SequenceHead) -> Option<(String, Option<String>)> {
    let test = head.test.as_ref()?;
    let (file, number) = test
        .name
        .rsplit_once('#')
        .and_then(|(file, number)| Some((file, number.parse::<usize>().ok()?)))
        .unzip();
    let stem = Path::new(file.unwrap_or(&test.name)).file_stem()?.display();
    Some((number.map_or(stem.to_string(), |number| format!("{stem}-{number:06}")), test.variant.clone()))
}

/// Of the moments between two steps, the last is the one that had settled.
fn settled(moments: Vec<StoredMoment>) -> Vec<StoredMoment> {
    let mut kept: Vec<StoredMoment> = Vec::new();
    for (next, before) in moments.iter().map(|own| (own, own.moment.step.is_none())) {
        match kept.last_mut().filter(|_| before) {
            Some(last) => (last.moment.seen, last.state) = (next.moment.seen.clone(), next.state),
            None => kept.push(next.clone()),
        }
    }
    kept
}

impl Baseline {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let mut tests = HashMap::new();
        Store::open(Folder::existing(folder)?)?.each_sequence(|_, head, moments| {
            tests.extend(key(&head).map(|key| (key, settled(moments))));
            Ok::<_, store::Error>(())
        })?;
        if tests.is_empty() {
            Err(Error::Mismatch(format!("{} is no baseline: it holds no run of tests", folder.display())))
        } else {
            Ok(Self(tests))
        }
    }

    /// Each difference once, in the order in which they were met.
    pub fn compare(&self, store: &Store) -> Result<Vec<Difference>, Error> {
        let (mut found, mut has_common) = (IndexMap::<String, Difference>::new(), false);
        store.each_sequence(|_, head, moments| {
            let Some((before, test)) = key(&head).and_then(|key| self.0.get(&key)).zip(head.test) else {
                return Ok(());
            };
            has_common = true;
            let mut typed = Typed::default();
            for (step, (then, now)) in before.iter().zip(settled(moments)).enumerate() {
                let [then_verb, now_verb] = [&then.moment, &now.moment]
                    .map(|moment| moment.step.as_ref().map(|step| &step.event.verb));
                if then_verb != now_verb {
                    break;
                }
                now.moment
                    .step
                    .iter()
                    .flat_map(|step| &step.text)
                    .for_each(|text| typed.note(text, &Default::default()));
                let scene = |moment: &Moment| -> Scene { typed.scene(moment.seen.screen.clone()) };
                let lines = match (&then.moment.seen.health, &now.moment.seen.health) {
                    _ if then.moment.seen.screen == now.moment.seen.screen => Vec::new(),
                    (was, is) if was != is => vec![
                        format!("the application {is}, where before it {was}")
                            .replace("it is running", "it ran on"),
                    ],
                    _ => scene(&now.moment).differences_from(&scene(&then.moment)),
                };
                for what in lines {
                    let first = |what: &String| Difference {
                        what: what.clone(),
                        test: test.name.clone(),
                        step,
                        state: now.state,
                        screens: 0,
                    };
                    found.entry(what).or_insert_with_key(first).screens += 1;
                }
            }
            Ok::<_, store::Error>(())
        })?;
        if has_common {
            Ok(found.into_values().collect())
        } else {
            Err(Error::Mismatch("the baseline holds none of these tests".to_owned()))
        }
    }
}

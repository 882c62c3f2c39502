//! Usage profiles: sittings of users, each a sequence of cues.

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use indexmap::IndexSet;

use super::{EDGE, Symbol, classes};
use crate::ui::{Cue, did_you_mean};

/// A distinct cue. Several may share an event, and differ in their text or row.
pub type CueId = u32;

#[derive(Clone, Debug, Default)]
pub struct Profiles {
    cues: Vec<Cue>,
    symbol_of: Vec<Symbol>,
    /// By symbol: the name, and the cue that stands for it in a generated test.
    alphabet: Vec<(String, Option<CueId>)>,
    steps: Vec<CueId>,
    /// Where each profile ends in `steps`.
    ends: Vec<usize>,
    class_of: Vec<u32>,
    class_names: Vec<String>,
    /// Each file, with the index of its first profile.
    files: Vec<(usize, PathBuf)>,
}

#[derive(Debug, thiserror::Error)]
#[error("the profiles have no event `{name}`{hint}")]
pub struct UnknownEvent {
    name: String,
    hint: String,
}

/// Takes profiles one step at a time.
#[derive(Default)]
pub struct ProfilesBuilder {
    profiles: Profiles,
    cues: IndexSet<Cue, foldhash::fast::RandomState>,
    by_name: HashMap<Box<str>, CueId>,
    classes: IndexSet<String>,
}

impl ProfilesBuilder {
    pub fn cue(&mut self, cue: Cue) -> CueId {
        self.cues.insert_full(cue).0 as CueId
    }

    pub fn cue_named(&mut self, name: &str) -> CueId {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            let id = self.cue(Cue::named(name));
            self.by_name.insert(name.into(), id);
            id
        })
    }

    /// Says where the profiles that follow come from.
    pub fn begin_file(&mut self, file: &Path) {
        self.profiles.files.push((self.profiles.len(), file.to_owned()));
    }

    pub fn push(&mut self, cue: CueId) {
        self.profiles.steps.push(cue);
    }

    /// Ends a profile, unless it has no steps.
    pub fn end(&mut self, class: &str) {
        let Profiles { steps, ends, class_of, .. } = &mut self.profiles;
        if steps.len() > ends.last().copied().unwrap_or(0) {
            ends.push(steps.len());
            let known = self.classes.get_index_of(class);
            class_of.push(known.unwrap_or_else(|| self.classes.insert_full(class.to_owned()).0) as u32);
        }
    }

    pub fn profiles(&self) -> usize {
        self.profiles.len()
    }

    pub fn steps(&self) -> usize {
        self.profiles.steps.len()
    }

    pub fn finish(self) -> Profiles {
        let (cues, class_names) = (self.cues.into_iter().collect(), self.classes.into_iter().collect());
        Profiles { cues, class_names, ..self.profiles }.with_alphabet()
    }
}

impl Profiles {
    /// From the names of their events.
    pub fn from_names<'a>(profiles: impl IntoIterator<Item = impl IntoIterator<Item = &'a str>>) -> Self {
        let mut builder = ProfilesBuilder::default();
        for profile in profiles {
            for name in profile {
                let cue = builder.cue_named(name);
                builder.push(cue);
            }
            builder.end("");
        }
        builder.finish()
    }

    fn with_alphabet(mut self) -> Self {
        self.steps.shrink_to_fit();
        let mut uses = vec![0usize; self.cues.len()];
        self.steps.iter().for_each(|&cue| uses[cue as usize] += 1);
        let used = (0..self.cues.len()).filter(|&cue| uses[cue] > 0);
        let mut named: Vec<_> = used.map(|cue| (self.cues[cue].name(), cue)).collect();
        named.sort_by(|(one, a), (other, b)| one.cmp(other).then(uses[*b].cmp(&uses[*a])));
        (self.alphabet, self.symbol_of) = (vec![(String::new(), None)], vec![EDGE; self.cues.len()]);
        for same in named.chunk_by(|one, other| one.0 == other.0) {
            same.iter().for_each(|&(_, cue)| self.symbol_of[cue] = self.alphabet.len() as Symbol);
            self.alphabet.push((same[0].0.clone(), Some(same[0].1 as CueId)));
        }
        self
    }

    /// The same profiles with each cue replaced, or left out where `change` gives none.
    pub fn rewritten(&self, change: impl FnMut(&Cue) -> Option<Cue>) -> Self {
        let mut builder = ProfilesBuilder::default();
        let changed: Vec<_> = self.cues.iter().map(change).map(|cue| Some(builder.cue(cue?))).collect();
        let mut files = self.files.iter().peekable();
        for index in 0..self.len() {
            while let Some((_, file)) = files.next_if(|(first, _)| *first <= index) {
                builder.begin_file(file);
            }
            let kept = self.steps[self.span(index)].iter().filter_map(|&cue| changed[cue as usize]);
            kept.for_each(|cue| builder.push(cue));
            builder.end(&self.class_names[self.class_of(index)]);
        }
        builder.finish()
    }

    /// Sorts the profiles into at most `count` classes of users who behave alike.
    pub fn detect_classes(&mut self, count: usize) {
        self.class_of = classes::detect(self, count);
        let found = self.class_of.iter().max().map_or(0, |last| last + 1);
        self.class_names = (1..=found).map(|number| format!("class-{number}")).collect();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    fn span(&self, profile: usize) -> Range<usize> {
        profile.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[profile]
    }

    pub fn cues(&self, profile: usize) -> impl ExactSizeIterator<Item = &Cue> {
        self.steps[self.span(profile)].iter().map(|&cue| &self.cues[cue as usize])
    }

    pub fn events(&self, profile: usize) -> impl ExactSizeIterator<Item = Symbol> {
        self.steps[self.span(profile)].iter().map(|&cue| self.symbol_of[cue as usize])
    }

    /// The file that a profile came from, and its number there if the file holds several.
    pub fn origin(&self, profile: usize) -> Option<(&Path, Option<usize>)> {
        let next = self.files.partition_point(|(first, _)| *first <= profile);
        let (first, file) = &self.files[next.checked_sub(1)?];
        let count = self.files.get(next).map_or(self.len(), |(next, _)| *next) - first;
        Some((file, (count > 1).then_some(profile - first + 1)))
    }

    pub fn class_of(&self, profile: usize) -> usize {
        self.class_of[profile] as usize
    }

    pub fn class_names(&self) -> &[String] {
        &self.class_names
    }

    /// One more than the highest symbol.
    pub fn symbols(&self) -> usize {
        self.alphabet.len()
    }

    /// The symbol of every event.
    pub fn alphabet(&self) -> Range<Symbol> {
        1..self.symbols() as Symbol
    }

    /// Empty for [`EDGE`].
    pub fn name(&self, symbol: Symbol) -> &str {
        &self.alphabet[symbol as usize].0
    }

    /// The commonest way in which the event was done.
    pub fn usual_cue(&self, symbol: Symbol) -> &Cue {
        &self.cues[self.alphabet[symbol as usize].1.expect("INIT and FINAL are never done") as usize]
    }

    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        let place = self.alphabet.binary_search_by(|(known, _)| known.as_str().cmp(name));
        place.ok().map(|place| place as Symbol).filter(|&symbol| symbol != EDGE)
    }

    /// Like [`symbol`](Self::symbol), for a name that a person has typed.
    pub fn look_up(&self, name: &str) -> Result<Symbol, UnknownEvent> {
        self.symbol(name).ok_or_else(|| {
            let names = self.alphabet().map(|symbol| self.name(symbol));
            let hint =
                match names.clone().filter(|known| known.contains(name)).min_by_key(|known| known.len()) {
                    Some(longer) => format!("; did you mean `{longer}`?"),
                    None => did_you_mean(name, names),
                };
            UnknownEvent { name: name.to_owned(), hint }
        })
    }

    /// The page's own selectors that the cues need to be tried.
    pub fn probes(&self) -> Vec<String> {
        self.cues.iter().flat_map(Cue::probes).collect()
    }

    /// The names of the events that cannot be run until they have a selector.
    pub fn unbound(&self) -> Vec<&str> {
        let unbound = self.alphabet().filter(|&symbol| !self.usual_cue(symbol).is_runnable());
        unbound.map(|symbol| self.name(symbol)).collect()
    }
}

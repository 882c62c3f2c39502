//! How people use an application: their profiles, and the Markov model of them.

mod classes;
mod coverage;
mod pefg;
mod profiles;
mod windows;

pub use coverage::{Coverage, CoverageMeter};
pub use pefg::{Context, Pefg, Row};
pub use profiles::{CueId, Profiles, ProfilesBuilder, UnknownEvent};

/// An event's place in the alphabet, which is sorted by name.
pub type Symbol = u32;

/// INIT before a profile's first event, and FINAL after its last.
pub const EDGE: Symbol = 0;

pub const DEFAULT_HISTORY: usize = 5;
pub const LONGEST_HISTORY: usize = 100;

pub struct Usage {
    pub profiles: Profiles,
    /// The model of all users together.
    pub model: Pefg,
    /// Empty unless there are several.
    pub classes: Vec<Class>,
}

/// One class of user.
pub struct Class {
    pub name: String,
    pub model: Pefg,
}

impl Usage {
    /// Models the profiles with histories of up to `history` events.
    pub fn new(profiles: Profiles, history: usize) -> Self {
        let of_class = |class: Option<usize>| {
            let members =
                (0..profiles.len()).filter(|&one| class.is_none_or(|id| profiles.class_of(one) == id));
            Pefg::new(members.map(|index| profiles.events(index)), profiles.symbols(), history)
        };
        let names = Some(profiles.class_names()).filter(|names| names.len() > 1).unwrap_or_default();
        let class = |(id, name): (usize, &String)| Class { name: name.clone(), model: of_class(Some(id)) };
        let mut classes: Vec<Class> = names.iter().enumerate().map(class).collect();
        classes.sort_by(|one, other| one.name.cmp(&other.name));
        Self { model: of_class(None), classes, profiles }
    }

    /// The model of each class, or the one of all.
    pub fn models(&self) -> Vec<&Pefg> {
        match &self.classes[..] {
            [] => vec![&self.model],
            classes => classes.iter().map(|class| &class.model).collect(),
        }
    }
}

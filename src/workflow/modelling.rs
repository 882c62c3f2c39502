//! From the users' files to their model.

use super::Error;
use crate::formats::Import;
use crate::model::{DEFAULT_HISTORY, Usage};

/// ```no_run
/// use gallivant::model::Recipe;
/// use gallivant::workflow::Modelling;
///
/// let suite = Modelling::of(["profiles/"]).execute()?.generate(&Recipe::default())?;
/// suite.lines().for_each(|test| println!("{test}"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Modelling {
    pub import: Import,
    /// The longest history.
    pub history: usize,
    /// Sorts the users into at most this many classes, by how they behave.
    pub classes: Option<usize>,
}

impl Modelling {
    pub fn of(paths: impl IntoIterator<Item = impl Into<std::path::PathBuf>>) -> Self {
        Self { import: Import::of(paths), history: DEFAULT_HISTORY, classes: None }
    }

    pub fn execute(&self) -> Result<Usage, Error> {
        let mut profiles = self.import.read()?;
        if let Some(count) = self.classes {
            profiles.detect_classes(count);
        }
        Ok(Usage::new(profiles, self.history))
    }
}

//! The flags that say how to read usage profiles.

use std::path::PathBuf;

use gallivant::formats::{Columns, DateOrder, Import};
use gallivant::model::{DEFAULT_HISTORY, LONGEST_HISTORY, Profiles};
use gallivant::report::counted;
use gallivant::workflow::Modelling;

use super::{Console, one_of};

const MOST_CLASSES: i64 = 50;
/// A list of names in a note is cut off here.
const MOST_NAMED: usize = 30;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading profiles")]
pub struct ProfileArgs {
    /// The most events that a probability depends on
    #[arg(long, value_name = "H", default_value_t = DEFAULT_HISTORY as u8, value_parser = clap::value_parser!(u8).range(1..=LONGEST_HISTORY as i64))]
    history: u8,

    /// A file of lines `EVENT VERB SELECTOR`, which make foreign events runnable
    #[arg(long, value_name = "FILE")]
    selectors: Option<PathBuf>,

    /// The map of a matrix file [default: the one beside it]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    /// The CSV column that tells sittings apart [default: by its header]
    #[arg(long, value_name = "NAME")]
    session_column: Option<String>,

    /// The CSV column to order rows by, or `none` [default: by its header]
    #[arg(long, value_name = "NAME")]
    time_column: Option<String>,

    /// The CSV column that names the event; repeat it to join several [default: by its header]
    #[arg(long, value_name = "NAME")]
    event_column: Vec<String>,

    /// How to read a date such as 01/02/2024, if the file does not show
    #[arg(long, value_name = "ORDER", value_parser = one_of::<DateOrder>())]
    dates: Option<DateOrder>,

    /// The CSV column that names the class of user
    #[arg(long, value_name = "NAME", group = "classing")]
    class_column: Option<String>,

    /// Take each file or folder given for one class of user
    #[arg(long, group = "classing")]
    class_by_path: bool,

    /// Sort the users into at most this many classes, by how they behave
    #[arg(long, value_name = "N", group = "classing", value_parser = clap::value_parser!(u8).range(1..=MOST_CLASSES))]
    classes: Option<u8>,
}

impl ProfileArgs {
    pub fn modelling(&self, paths: Vec<PathBuf>) -> Modelling {
        let columns = Columns {
            session: self.session_column.clone(),
            time: self.time_column.clone(),
            event: self.event_column.clone(),
            class: self.class_column.clone(),
            dates: self.dates,
        };
        let (map, selectors) = (self.map.clone(), self.selectors.clone());
        Modelling {
            import: Import { paths, columns, map, selectors, class_by_path: self.class_by_path },
            history: self.history.into(),
            classes: self.classes.map(Into::into),
        }
    }

    pub fn has_selectors(&self) -> bool {
        self.selectors.is_some()
    }

    /// Whoever gave selectors wants to know all that they missed.
    pub fn tell_unbound(&self, profiles: &Profiles, console: &Console) {
        let unbound = profiles.unbound();
        let most = if self.has_selectors() { usize::MAX } else { MOST_NAMED };
        if !unbound.is_empty() {
            let more = if unbound.len() > most { " …" } else { "" };
            console.note(format_args!(
                "{} cannot be run without a line in a --selectors file: {}{more}",
                counted(unbound.len(), "event"),
                unbound[..unbound.len().min(most)].join(" ")
            ));
        }
    }
}

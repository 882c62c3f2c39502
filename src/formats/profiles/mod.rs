//! Imports usage profiles, in whatever form they come.

mod recorder;
mod steps;
mod table;
#[cfg(test)]
mod tests;
mod time;

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

pub use table::Columns;
pub use time::DateOrder;

use super::{Error, input, matrix, selectors};
use crate::model::{CueId, Profiles, ProfilesBuilder};

/// The model numbers its steps with 32 bits, and needs about 12 bytes for each.
const MOST_STEPS: usize = 1_000_000_000;
/// XML and JSON are read whole.
const LARGEST_DOCUMENT: u64 = 2 << 30;
/// A file's form is told from this much of its start.
const GLIMPSE: u64 = 64 << 10;
/// In a folder, files with other endings are passed over.
const ENDINGS: [&str; 8] = ["xml", "txt", "csv", "tsv", "json", "matrix", "log", "dat"];

/// Which profiles to read, and how.
///
/// ```no_run
/// let profiles = gallivant::formats::Import::of(["clicks.csv.gz"]).read()?;
/// # Ok::<(), gallivant::formats::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// Files, and folders of them.
    pub paths: Vec<PathBuf>,
    pub columns: Columns,
    /// Says what the numbers in matrix files stand for, if not a map beside each.
    pub map: Option<PathBuf>,
    /// Says how to carry out foreign events.
    pub selectors: Option<PathBuf>,
    /// Takes each of the paths for one class of user.
    pub class_by_path: bool,
}

struct Reading<'a> {
    import: &'a Import,
    builder: ProfilesBuilder,
    known_steps: steps::KnownSteps,
    /// The maps that were among the files, and those that a matrix has used.
    maps_met: Vec<PathBuf>,
    maps_used: Vec<PathBuf>,
}

impl Import {
    pub fn of(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub fn read(&self) -> Result<Profiles, Error> {
        let (builder, known_steps, maps_met, maps_used) = Default::default();
        let mut reading = Reading { import: self, builder, known_steps, maps_met, maps_used };
        for path in &self.paths {
            let class = if self.class_by_path { path.display().to_string() } else { String::new() };
            let before = (reading.builder.profiles(), reading.maps_met.len());
            files_in(path)?.iter().try_for_each(|file| reading.file(file, class.trim_end_matches('/')))?;
            if (reading.builder.profiles(), reading.maps_met.len()) == before {
                return Err(Error::in_file(path, "it holds no profiles"));
            }
        }
        if let Some(map) = reading.maps_met.iter().find(|map| !reading.maps_used.contains(map)) {
            return Err(Error::in_file(map, "this is a map; give its matrix, and name the map with --map"));
        }
        let mut profiles = reading.builder.finish();
        if let Some(file) = &self.selectors {
            profiles = selectors::bind(&profiles, file)?;
        }
        let source = self.selectors.iter().chain(&self.paths).next().map_or(Path::new("."), PathBuf::as_path);
        if profiles.is_empty() { Err(Error::in_file(source, "no profile is left")) } else { Ok(profiles) }
    }
}

fn files_in(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !fs_err::metadata(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let is_note = |file: &Path| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        ["README", "LICENSE", "LICENCE", "SOURCES"].iter().any(|note| name.starts_with(note))
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(std::io::Error::from)?;
        if entry.file_type().is_file() && ENDINGS.contains(&&*ending(entry.path())) && !is_note(entry.path())
        {
            files.push(entry.into_path());
        }
    }
    files.sort_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    Ok(files)
}

/// In lower case, and from before any `.gz`.
fn ending(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, ending)| ending).to_owned()
}

impl Reading<'_> {
    fn file(&mut self, file: &Path, class: &str) -> Result<(), Error> {
        let (mut rest, mut glimpse) = (input::open(file)?, Vec::with_capacity(8 << 10));
        let glimpsed = rest.by_ref().take(GLIMPSE).read_to_end(&mut glimpse);
        glimpsed.map_err(|error| Error::in_file(file, input::explain(&error)))?;
        let (start, whole) = (String::from_utf8_lossy(&glimpse), glimpse.chain(rest));
        let begins = |marks: &[&str]| marks.iter().any(|mark| start.trim_start().starts_with(mark));
        let ending = ending(file);
        self.builder.begin_file(file);
        if ending == "xml" || begins(&["<?xml", "<!", "<Profile", "<Testcase", "<EFG", "<html"]) {
            let text = input::read_all(file, whole, LARGEST_DOCUMENT)?;
            let read = steps::read(&text, class, &mut self.builder, &mut self.known_steps);
            read.map_err(|problem| Error::at(file, &text, problem))?;
        } else if ending == "json" || begins(&["{"]) {
            recorder::read(file, &input::read_all(file, whole, LARGEST_DOCUMENT)?, class, &mut self.builder)?;
        } else if matrix::is_map(&start) {
            self.maps_met.push(file.to_owned());
        } else {
            match table::Layout::find(&glimpse, &self.import.columns) {
                Ok(layout) => layout.read(file, whole, class, &mut self.builder)?,
                Err(why) if why.is_table || ["csv", "tsv"].contains(&&*ending) => {
                    return Err(why.in_file(file));
                }
                Err(_) => self.lines(file, whole, class)?,
            }
        }
        self.check_size().map_err(|why| Error::in_file(file, why))
    }

    fn lines(&mut self, file: &Path, text: impl BufRead, class: &str) -> Result<(), Error> {
        let map_file = self.import.map.clone().or_else(|| matrix::map_beside(file));
        let mut map: HashMap<u64, CueId> = HashMap::new();
        if let Some(map_file) = &map_file {
            map.extend(
                matrix::read_map(map_file)?.into_iter().map(|(number, cue)| (number, self.builder.cue(cue))),
            );
            self.maps_used.push(map_file.clone());
        } else if ending(file) == "matrix" {
            return Err(Error::in_file(file, "its map is not beside it; name that with --map"));
        }
        input::each_line(file, text, |line| {
            // Matlab fills a matrix's short rows with zeros.
            let is_padding = |word: &&str| *word == "0" && map_file.is_some() && !map.contains_key(&0);
            for word in line.split_whitespace().filter(|word| !is_padding(word)) {
                let cue = match &map_file {
                    None => self.builder.cue_named(word),
                    Some(map_file) => {
                        let known = word.parse().ok().and_then(|number| map.get(&number));
                        *known.ok_or_else(|| format!("`{word}` is not in the map {}", map_file.display()))?
                    }
                };
                self.builder.push(cue);
            }
            self.builder.end(class);
            self.check_size()
        })
    }

    fn check_size(&self) -> Result<(), String> {
        if self.builder.steps() > MOST_STEPS {
            Err(format!("the profiles have more than {MOST_STEPS} steps"))
        } else {
            Ok(())
        }
    }
}

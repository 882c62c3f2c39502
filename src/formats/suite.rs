//! Writes a suite, or a set of profiles, into a folder.

use std::path::Path;

use super::{Error, Sequence, matrix};
use crate::model::{Profiles, Suite};

/// Hidden, so that what is in it is not read as part of the suite.
const EARLIER: &str = ".earlier";

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum SuiteFormat {
    /// A `<Testcase>` file for each test.
    #[default]
    Xml,
    /// `tests.matrix` and `tests.map`.
    Matrix,
    /// `tests.txt`, with one test a line.
    Lines,
}

/// An earlier suite in the folder moves to `.earlier/`. Other files stay as they are.
pub fn write_suite(suite: &Suite, format: SuiteFormat, folder: &Path) -> Result<(), Error> {
    fs_err::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().prefix(".draft").tempdir_in(folder)?;
    let write = |name: &str, content: String| fs_err::write(draft.path().join(name), content);
    match format {
        SuiteFormat::Xml => (0..suite.tests.len()).try_for_each(|index| {
            let digits = suite.tests.len().to_string().len().max(3);
            let test = Sequence { cues: suite.test(index).cloned().collect(), expected: None };
            write(&format!("test-{:0digits$}.xml", index + 1), test.to_xml())
        })?,
        SuiteFormat::Matrix => {
            let (matrix, map) = matrix::write(suite);
            write("tests.matrix", matrix).and_then(|()| write("tests.map", map))?;
        }
        SuiteFormat::Lines => write("tests.txt", suite.lines().map(|line| line + "\n").collect())?,
    }
    let mut places = (1..).map(|nth| folder.join(EARLIER).join(nth.to_string()));
    move_suite(folder, &places.find(|place| !place.exists()).expect("the numbers never run out"))?;
    Ok(move_suite(draft.path(), folder)?)
}

fn move_suite(from: &Path, to: &Path) -> std::io::Result<()> {
    let is_part = |name: &str| {
        let number = name.strip_prefix("test-").and_then(|rest| rest.strip_suffix(".xml"));
        number.is_some_and(|number| number.parse::<u64>().is_ok())
            || matches!(name, "tests.matrix" | "tests.map" | "tests.txt")
    };
    for entry in fs_err::read_dir(from)?.collect::<Result<Vec<_>, _>>()? {
        if entry.file_name().to_str().is_some_and(is_part) {
            fs_err::create_dir_all(to)?;
            fs_err::rename(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Writes each profile as XML, under the name of the file that it came from. The folder must hold nothing yet.
pub fn write_profiles(profiles: &Profiles, folder: &Path) -> Result<(), Error> {
    if std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::in_file(folder, "it is not empty, and is left as it is"));
    }
    fs_err::create_dir_all(folder)?;
    for index in 0..profiles.len() {
        let (source, number) = profiles.origin(index).unwrap_or((Path::new("profile"), Some(index + 1)));
        let name = source.file_stem().unwrap_or_default().display().to_string()
            + number.map_or(String::new(), |number| format!("-{number:06}")).as_str();
        let mut files = (0..).map(|nth| folder.join(format!("{name}{}.xml", "+".repeat(nth))));
        let profile = Sequence { cues: profiles.cues(index).cloned().collect(), expected: None };
        fs_err::write(
            files.find(|file| !file.exists()).expect("the names never run out"),
            profile.to_profile_xml(),
        )?;
    }
    Ok(())
}

//! The matrix and map files of Brooks and Memon: one sequence of numbers a line, and each number's event.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{Error, read_text, step, xml};
use crate::model::Suite;
use crate::ui::Cue;

/// The paper breaks an entry's line inside an element, so only a number and a tag begin the next.
static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*(\d+)[ \t]+<(?:Window|Component|Action)\b").expect("the pattern is valid")
});

pub(super) fn is_map(start: &str) -> bool {
    ENTRY.find(start.trim_start()).is_some_and(|entry| entry.start() == 0)
}

/// The map that goes with a matrix by its name: `tests.map` beside `tests.matrix`, or `map.txt` beside `matrix.txt`.
pub(super) fn map_beside(matrix: &Path) -> Option<PathBuf> {
    let (before, after) = matrix.file_name()?.to_str()?.rsplit_once("matrix")?;
    let plain = after.trim_end_matches(".gz");
    let names = [after.to_owned(), plain.to_owned(), format!("{plain}.gz")];
    names.into_iter().map(|end| matrix.with_file_name(format!("{before}map{end}"))).find(|map| map.is_file())
}

pub(super) fn read_map(file: &Path) -> Result<HashMap<u64, Cue>, Error> {
    let text = read_text(file)?;
    if !is_map(&text) {
        return Err(Error::on_line(file, 1, "expected a map, with lines such as `1 <Window>…`"));
    }
    let numbers: Vec<_> = ENTRY.captures_iter(&text).filter_map(|entry| entry.get(1)).collect();
    let mut map = HashMap::new();
    for (index, number) in numbers.iter().enumerate() {
        let entry = &text[number.end()..numbers.get(index + 1).map_or(text.len(), |next| next.start())];
        let error = |why: String| Error::at(file, &text, (number.start(), why));
        let cue = xml::parse(&format!("<Step>{entry}</Step>")).and_then(|element| step::read(&element));
        let (cue, id) = (cue.map_err(|(_, why)| error(why))?, number.as_str().parse().unwrap_or(u64::MAX));
        if map.insert(id, cue.clone()).is_some_and(|earlier| earlier != cue) {
            return Err(error(format!("{id} stands for two events")));
        }
    }
    Ok(map)
}

/// The matrix, and its map.
pub(super) fn write(suite: &Suite) -> (String, String) {
    let (mut matrix, mut map, mut numbers) = (String::new(), String::new(), HashMap::new());
    for test in &suite.tests {
        let number = |&cue: &usize| {
            let next = numbers.len() + 1;
            let number = numbers.entry(cue).or_insert_with(|| {
                let elements = step::lines(&suite.cues[cue]);
                let _ =
                    writeln!(map, "{next} {}", elements.iter().map(|line| line.trim()).collect::<String>());
                next
            });
            number.to_string()
        };
        let _ = writeln!(matrix, "{}", test.iter().map(number).collect::<Vec<_>>().join(" "));
    }
    (matrix, map)
}

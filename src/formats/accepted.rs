//! The list of accepted findings: one id a line, followed by any remark.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Error, read_text};
use crate::finding::Fingerprint;

pub fn read_accepted(file: &Path) -> Result<BTreeSet<Fingerprint>, Error> {
    let text = read_text(file)?;
    let first_words = text
        .lines()
        .map(|line| line.trim().split([' ', '\t', '#', ',', ';', ':']).next().unwrap_or_default());
    let ids = first_words.enumerate().filter(|(_, word)| !word.is_empty());
    ids.map(|(index, id)| id.parse().map_err(|why: String| Error::on_line(file, index + 1, why))).collect()
}

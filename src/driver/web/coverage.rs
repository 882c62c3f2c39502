//! Which parts of the site's scripts have run.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Site;
use super::site::without_query;
use crate::driver::CodeCoverage;

/// A page that writes its data into a script has a new one on every visit.
const MOST_SCRIPTS: usize = 2_000;
const INLINE: &str = "scripts within pages";

/// By name and length, whether each character of a script has run.
#[derive(Default)]
pub(super) struct Coverage(BTreeMap<(String, usize), Vec<bool>>);

#[derive(Deserialize)]
pub(super) struct Script {
    url: String,
    functions: Vec<Function>,
}

#[derive(Deserialize)]
struct Function {
    ranges: Vec<Range>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Range {
    start_offset: usize,
    end_offset: usize,
    count: u64,
}

impl Coverage {
    pub fn add(&mut self, scripts: &[Script], site: &Site) {
        for script in scripts.iter().filter(|script| site.owns(&script.url)) {
            // V8 lists each range after those around it.
            let ranges = script.functions.iter().flat_map(|function| &function.ranges);
            let mut has_run = vec![false; ranges.clone().map(|range| range.end_offset).max().unwrap_or(0)];
            ranges.for_each(|range| has_run[range.start_offset..range.end_offset].fill(range.count > 0));
            let address = without_query(&script.url);
            let is_file =
                [".js", ".mjs", ".jsx", ".ts", ".tsx"].iter().any(|ending| address.ends_with(ending));
            let key = (if is_file { address } else { INLINE }.to_owned(), has_run.len());
            if let Some(known) = self.0.get_mut(&key) {
                known.iter_mut().zip(has_run).for_each(|(known, now)| *known |= now);
            } else if self.0.len() < MOST_SCRIPTS {
                self.0.insert(key, has_run);
            }
        }
    }

    pub fn by_file(&self) -> Vec<CodeCoverage> {
        let mut files: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        for ((name, length), has_run) in &self.0 {
            let (covered, total) = files.entry(name).or_default();
            (*covered, *total) = (*covered + has_run.iter().filter(|&&run| run).count(), *total + length);
        }
        files
            .into_iter()
            .map(|(file, (covered, total))| CodeCoverage { file: file.to_owned(), covered, total })
            .collect()
    }
}

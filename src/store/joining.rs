//! Copies one campaign into another.

use std::path::Path;

use rusqlite::params_from_iter;
use rusqlite::types::Value;

use super::folder::STATES;
use super::{Error, Store};
use crate::finding::{Finding, Status};

impl Store {
    /// Adds all that `other` holds. Of a finding that both have, the better proven and shorter form is kept.
    pub fn absorb(&self, other: &Self) -> Result<(), Error> {
        let sequences = self.last_sequence()?;
        let runs: i64 =
            self.database.query_row("SELECT coalesce(max(id), 0) FROM runs", [], |row| row.get(0))?;
        let tables = [
            ("runs", format!("id + {runs}, json")),
            ("protocols", "*".to_owned()),
            ("sequences", format!("id + {sequences}, run + {runs}, ended_us, json")),
            ("screens", "*".to_owned()),
            ("steps", "*".to_owned()),
            (
                "moments",
                format!(
                    "sequence + {sequences}, position, step, screen, state, health, stdout, stderr, memory, at_us, took_us, incidents"
                ),
            ),
            ("states", "*".to_owned()),
            ("offers", "*".to_owned()),
        ];
        self.all_or_nothing(|| {
            tables.iter().try_for_each(|(table, columns)| self.copy_rows(other, table, columns))?;
            let mut known = self.findings()?;
            for finding in other.findings()?.into_values() {
                let pictures = other.folder().of_finding(&finding);
                let finding = Finding { sequence: finding.sequence + sequences, ..finding };
                let merit = |one: &Finding| {
                    (
                        one.status != Status::Withdrawn,
                        one.reproduced() == Some(true),
                        std::cmp::Reverse(one.steps.len()),
                    )
                };
                let rival = known.remove(&finding.id());
                let times = finding.times + rival.as_ref().map_or(0, |rival| rival.times);
                match rival.filter(|rival| merit(rival) >= merit(&finding)) {
                    Some(rival) => self.put_finding(&Finding { times, ..rival })?,
                    None => {
                        copy_files(&pictures, &self.folder().rehouse(&finding)?)?;
                        self.put_finding(&Finding { times, ..finding })?;
                    }
                }
            }
            copy_files(&other.folder().path().join(STATES), &self.folder().path().join(STATES))?;
            self.log(&std::fs::read_to_string(other.folder().path().join("steps.log")).unwrap_or_default())
        })
    }

    fn copy_rows(&self, other: &Self, table: &str, columns: &str) -> Result<(), Error> {
        let mut select = other.database.prepare(&format!("SELECT {columns} FROM {table}"))?;
        let width = select.column_count();
        let mut insert = self
            .database
            .prepare(&format!("INSERT OR IGNORE INTO {table} VALUES ({})", vec!["?"; width].join(", ")))?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            insert.execute(params_from_iter(
                (0..width).map(|column| row.get(column)).collect::<Result<Vec<Value>, _>>()?,
            ))?;
        }
        Ok(())
    }
}

fn copy_files(from: &Path, to: &Path) -> std::io::Result<()> {
    fs_err::create_dir_all(to)?;
    std::fs::read_dir(from).into_iter().flatten().try_for_each(|entry| {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs_err::copy(entry.path(), to.join(entry.file_name())).map(drop)
        } else {
            Ok(())
        }
    })
}

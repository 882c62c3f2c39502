//! Moments as rows. Each distinct screen and step is kept once.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, Row, params};
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Error, SequenceHead};
use crate::model::Outcome;
use crate::ui::{Health, Moment, Observation, Screen, StateId, Step};

const COMPRESSION: i32 = 1;
/// Decoded screens are kept until their last use, up to this many widgets in all.
const MOST_CACHED_WIDGETS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct StoredMoment {
    pub moment: Moment,
    pub state: StateId,
}

pub(super) fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T, Error> {
    Ok(serde_json::from_slice(row.get_ref(column)?.as_bytes().map_err(rusqlite::Error::from)?)?)
}

pub(super) fn state(row: &Row, column: usize) -> rusqlite::Result<StateId> {
    row.get::<_, i64>(column).map(|id| StateId(id as u64))
}

/// NULL stands for the default.
fn optional_json<T: DeserializeOwned + Default>(row: &Row, column: usize) -> Result<T, Error> {
    if row.get_ref(column)? == rusqlite::types::ValueRef::Null { Ok(T::default()) } else { json(row, column) }
}

pub(super) fn append(database: &Connection, sequence: u64, moments: &[StoredMoment]) -> Result<(), Error> {
    let first: i64 =
        database.query_row("SELECT count(*) FROM moments WHERE sequence = ?", [sequence as i64], |row| {
            row.get(0)
        })?;
    let mut insert =
        database.prepare_cached("INSERT INTO moments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (position, StoredMoment { moment: Moment { step, seen, at, took }, state }) in (first..).zip(moments)
    {
        insert.execute(params![
            sequence as i64,
            position,
            step.as_ref().map(|step| intern_step(database, step)).transpose()?,
            intern_screen(database, &seen.screen)?,
            state.0 as i64,
            (seen.health != Health::Running).then(|| serde_json::to_string(&seen.health)).transpose()?,
            seen.stdout,
            seen.stderr,
            seen.memory as i64,
            at.as_micros() as i64,
            took.as_micros() as i64,
            (!seen.incidents.is_empty()).then(|| serde_json::to_string(&seen.incidents)).transpose()?,
        ])?;
    }
    Ok(())
}

fn intern_step(database: &Connection, step: &Step) -> Result<i64, Error> {
    let json = serde_json::to_string(step)?;
    let hash = xxh3_64(json.as_bytes()) as i64;
    database.prepare_cached("INSERT OR IGNORE INTO steps VALUES (?, ?)")?.execute(params![hash, json])?;
    Ok(hash)
}

/// The hash only saves space: if another build computes it differently, a screen is kept twice.
fn intern_screen(database: &Connection, screen: &Screen) -> Result<i64, Error> {
    let mut hasher = Xxh3::new();
    screen.hash(&mut hasher);
    let hash = hasher.finish() as i64;
    if !database.prepare_cached("SELECT 1 FROM screens WHERE hash = ?")?.exists([hash])? {
        let packed = zstd::bulk::compress(&serde_json::to_vec(screen)?, COMPRESSION)?;
        database.prepare_cached("INSERT INTO screens VALUES (?, ?)")?.execute(params![hash, packed])?;
    }
    Ok(hash)
}

fn all_steps(database: &Connection) -> Result<HashMap<i64, Step>, Error> {
    database
        .prepare("SELECT hash, json FROM steps")?
        .query_and_then([], |row| Ok((row.get(0)?, json(row, 1)?)))?
        .collect()
}

/// Every step that was taken, with the state before it and what came of it.
pub(super) fn each_step(
    database: &Connection,
    mut visit: impl FnMut(StateId, &Step, Outcome),
) -> Result<(), Error> {
    let steps = all_steps(database)?;
    let mut query =
        database.prepare("SELECT step, state, health FROM moments ORDER BY sequence, position")?;
    let (mut rows, mut before) = (query.query([])?, StateId::default());
    while let Some(row) = rows.next()? {
        let now = state(row, 1)?;
        if let Some(step) = row.get::<_, Option<i64>>(0)?.and_then(|hash| steps.get(&hash)) {
            visit(before, step, Outcome::of(&optional_json(row, 2)?, now));
        }
        before = now;
    }
    Ok(())
}

pub(super) fn each_sequence<E: From<Error>>(
    database: &Connection,
    mut visit: impl FnMut(u64, SequenceHead, Vec<StoredMoment>) -> Result<(), E>,
) -> Result<(), E> {
    let heads = || -> Result<Vec<(i64, SequenceHead)>, Error> {
        database
            .prepare("SELECT id, json FROM sequences ORDER BY id")?
            .query_and_then([], |row| Ok((row.get(0)?, json(row, 1)?)))?
            .collect()
    };
    let mut reader = Reader::new(database)?;
    heads()?.into_iter().try_for_each(|(id, head)| visit(id as u64, head, reader.moments(id)?))
}

struct Reader<'a> {
    database: &'a Connection,
    steps: HashMap<i64, Step>,
    screens: HashMap<i64, Arc<Screen>>,
    cached_widgets: usize,
    /// For each screen that more than one moment has.
    uses_left: HashMap<i64, u32>,
}

impl<'a> Reader<'a> {
    fn new(database: &'a Connection) -> Result<Self, Error> {
        let uses_left = database
            .prepare("SELECT screen, count(*) FROM moments GROUP BY screen HAVING count(*) > 1")?
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_, _>>()?;
        Ok(Self {
            database,
            steps: all_steps(database)?,
            screens: HashMap::new(),
            cached_widgets: 0,
            uses_left,
        })
    }

    fn moments(&mut self, sequence: i64) -> Result<Vec<StoredMoment>, Error> {
        let columns = "step, screen, state, health, stdout, stderr, memory, at_us, took_us, incidents";
        let mut query = self
            .database
            .prepare_cached(&format!("SELECT {columns} FROM moments WHERE sequence = ? ORDER BY position"))?;
        let read = |row: &Row| {
            let number = |column| row.get::<_, i64>(column).map(|number| number as u64);
            let seen = Observation {
                screen: self.screen(row.get(1)?)?,
                health: optional_json(row, 3)?,
                incidents: optional_json(row, 9)?,
                stdout: row.get(4)?,
                stderr: row.get(5)?,
                memory: number(6)?,
            };
            let step = row.get::<_, Option<i64>>(0)?.and_then(|hash| self.steps.get(&hash).cloned());
            let (at, took) = (Duration::from_micros(number(7)?), Duration::from_micros(number(8)?));
            Ok(StoredMoment { moment: Moment { step, seen, at, took }, state: state(row, 2)? })
        };
        query.query_and_then([sequence], read)?.collect()
    }

    fn screen(&mut self, hash: i64) -> Result<Arc<Screen>, Error> {
        let cached = self.screens.remove(&hash).inspect(|screen| self.cached_widgets -= screen.widgets.len());
        let screen = cached.map_or_else(|| self.decode(hash), Ok)?;
        let is_needed_again = self.uses_left.get_mut(&hash).is_some_and(|uses| {
            *uses -= 1;
            *uses > 0
        });
        if is_needed_again {
            if self.cached_widgets > MOST_CACHED_WIDGETS {
                (self.screens, self.cached_widgets) = Default::default();
            }
            self.cached_widgets += screen.widgets.len();
            self.screens.insert(hash, screen.clone());
        }
        Ok(screen)
    }

    fn decode(&self, hash: i64) -> Result<Arc<Screen>, Error> {
        let mut query = self.database.prepare_cached("SELECT zstd_json FROM screens WHERE hash = ?")?;
        let packed: Vec<u8> = query.query_row([hash], |row| row.get(0))?;
        Ok(serde_json::from_slice(&zstd::decode_all(&packed[..])?)?)
    }
}

//! The results folder, and the database in it.

mod database;
mod folder;
mod joining;
mod records;
mod rows;
mod times;

pub use database::Store;
pub use folder::{FAULT_PICTURE, Folder, PICTURED_STEPS, step_picture};
pub use records::{Difference, Run, SequenceHead, Shard, TestRun, Totals};
pub use rows::StoredMoment;
pub use times::{Phase, Times};

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use the results folder: {0}")]
    Io(std::io::Error),
    #[error("the disk is full; make room, and `--resume` goes on from what was stored")]
    DiskFull,
    #[error("another Gallivant is using {}; wait for it, or give another --out", .0.display())]
    InUse(PathBuf),
    #[error("{} holds no campaign", .0.display())]
    NoCampaign(PathBuf),
    #[error("the store has format {0}, from a newer Gallivant; upgrade to open it")]
    Newer(u32),
    #[error("cannot use the store: {0}")]
    Database(rusqlite::Error),
    #[error("the store is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
}

// Chance decides whether a file or the database is the first to find no room.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::StorageFull { Self::DiskFull } else { Self::Io(error) }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let is_full = error.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull);
        if is_full { Self::DiskFull } else { Self::Database(error) }
    }
}

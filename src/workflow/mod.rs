//! Each whole job as one call.

mod baseline;
mod check;
mod doctor;
mod init;
mod judge;
mod merge;
mod modelling;
mod record;
mod replay;
mod rip;
mod run;
mod spy;

use std::path::PathBuf;

pub use check::{Checked, check};
pub use doctor::{Diagnosis, doctor};
pub use init::init;
pub use judge::{Judge, report};
pub use merge::merge;
pub use modelling::Modelling;
pub use record::{Record, Recorded};
pub use replay::{Replay, Replayed, Verdict};
pub use rip::rip;
pub use run::{Outcome, Run};
pub use spy::{Spy, SpySession};

use crate::protocol::{Diagnostics, STACK_SIZE};
use crate::{campaign, formats, store};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Campaign(#[from] campaign::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Format(#[from] formats::Error),
    #[error(transparent)]
    Protocol(#[from] Diagnostics),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("no action was executed")]
    NothingDone,
    #[error("no test could be run to its end; {0}")]
    NoFeasibleTest(String),
    #[error("{0}")]
    Mismatch(String),
    #[error("{} holds no sequence to replay", .0.display())]
    NoSequences(PathBuf),
    #[error("{} exists already, and is left as it is", .0.display())]
    Exists(PathBuf),
}

impl From<crate::protocol::Diagnostic> for Error {
    fn from(only: crate::protocol::Diagnostic) -> Self {
        Self::Protocol(only.into())
    }
}

/// Runs a job on a thread whose stack no script can exhaust.
fn with_room_for_scripts<T: Send>(job: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .name("gallivant".to_owned())
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, job)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Why a job that ended with these oracles broken cannot count, if any are.
fn broken_oracles(broken: impl IntoIterator<Item = (String, crate::protocol::Diagnostic)>) -> Option<String> {
    let broken = broken.into_iter().map(|(name, error)| format!("`{name}` is broken\n{error}"));
    broken.reduce(|all, next| format!("{all}\n{next}"))
}

//! The one loop, and the campaign that runs it again and again.

mod exploration;
mod launcher;
mod ledger;
mod news;
mod opening;
mod recorder;
mod rejudge;
mod reloader;
mod secrets;
mod settings;
mod setup;
mod stage;
mod stopwatch;
mod suite;
mod worker;

pub use exploration::{Exploration, Explored};
pub use launcher::Launcher;
pub use ledger::Ledger;
pub use news::{News, Observer};
pub use rejudge::{Judgement, rejudge};
pub use secrets::without_secrets;
pub use settings::{Limits, Settings};
pub use setup::Setup;
pub use stage::Stage;
pub use suite::Suite;

use crate::driver::{self, Performed};
use crate::protocol::{Diagnostic, Diagnostics};
use crate::store::Phase;
use crate::strategy::{Choice, Chooser, Turn};
use crate::ui::{Miss, Step};
use crate::{sandbox, store};

/// How often to look again while an `eventually` is pending.
const GLANCE: std::time::Duration = std::time::Duration::from_millis(50);

/// Takes a started application through one sequence.
pub fn play(
    stage: &mut Stage,
    chooser: &mut dyn Chooser,
    witness: &mut dyn Witness,
) -> Result<Ending, Error> {
    let mut taken = None;
    loop {
        let moment = stage.observe(taken.take())?;
        stage.watch.lap(Phase::Reading);
        let faults = stage.referee.judge(moment);
        let view = stage.referee.view().clone();
        let wants_actions = chooser.wants_actions() && view.is_running();
        let derived = if wants_actions { stage.protocol.actions(&view) } else { Ok(Vec::new()) };
        stage.watch.lap(Phase::Scripts);

        // What was seen is recorded even if the protocol has failed on it.
        let actions = derived.as_deref().unwrap_or_default();
        let turn = Turn { moment: view.moment(), scene: view.scene(), faults: &faults, actions };
        chooser.see(&turn);
        stage.watch.lap(Phase::Choosing);
        let goes_on = witness.saw(&turn, stage)?;
        stage.watch.lap(Phase::Recording);
        derived.as_ref().map_err(Diagnostic::clone)?;
        if !view.is_running() || !goes_on {
            return Ok(Ending::Over);
        }

        let choice = if stage.referee.is_waiting() { Choice::Wait(GLANCE) } else { chooser.choose(&turn) };
        stage.watch.lap(Phase::Choosing);
        match choice {
            Choice::Act(step) => {
                witness.about_to(&step, stage)?;
                taken = (stage.act(&step)? == Performed::Done).then_some(*step);
            }
            Choice::Wait(time) => stage.wait(time)?,
            Choice::Done => return Ok(Ending::Over),
            Choice::Infeasible(index, miss) => return Ok(Ending::Infeasible(index, miss)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Over,
    /// The step with this index could not be taken.
    Infeasible(usize, Miss),
}

/// Watches a sequence, and may take pictures of it.
pub trait Witness {
    /// Returns whether the sequence may go on.
    fn saw(&mut self, turn: &Turn, stage: &mut Stage) -> Result<bool, Error>;

    fn about_to(&mut self, _step: &Step, _stage: &mut Stage) -> Result<(), Error> {
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Driver(#[from] driver::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Protocol(#[from] Diagnostics),
    #[error("no application is named: give --url, or a command after `--`, or `app(...)` in the protocol")]
    NoCommand,
    #[error("the secret {0} is not set in the environment")]
    SecretUnset(String),
    #[error("a step types the secret {0}, which the protocol does not use")]
    SecretUnknown(String),
    #[error("the protocol leaves no action on the first screen; `gallivant spy` shows what there is")]
    NoActions,
    #[error(
        "these profiles seem to be of another application: none can begin on its first screen. One begins with `{0}`"
    )]
    Strangers(String),
    #[error(
        "the profiles' events are another tool's, such as `{0}`; a --selectors file says how to carry them out"
    )]
    Unbound(String),
}

impl Error {
    fn strangers(profiles: &crate::model::Profiles) -> Self {
        let first = profiles.cues(0).next();
        let name = first.map(crate::ui::Cue::name).unwrap_or_default();
        if first.is_some_and(|cue| cue.is_runnable()) { Self::Strangers(name) } else { Self::Unbound(name) }
    }

    /// Whether the protocol is to blame, so that another version of it may do better.
    fn is_scripts(&self) -> bool {
        matches!(self, Self::Protocol(_) | Self::NoActions | Self::NoCommand | Self::SecretUnset(_))
    }

    pub fn is_cancellation(&self) -> bool {
        matches!(self, Self::Driver(driver::Error::Cancelled))
    }
}

impl From<Diagnostic> for Error {
    fn from(only: Diagnostic) -> Self {
        Self::Protocol(only.into())
    }
}

impl From<sandbox::Error> for Error {
    fn from(error: sandbox::Error) -> Self {
        Self::Driver(error.into())
    }
}

//! Puts each saved version of the protocol in force.

use super::worker::Worker;
use super::{Error, News, rejudge};
use crate::protocol::{Diagnostics, Protocol, Watcher};

pub(super) struct Reloader {
    watcher: Option<Watcher>,
    /// The version before, until the present one has got through a sequence.
    pub fallback: Option<Protocol>,
}

impl Reloader {
    pub fn of(protocol: &Protocol) -> Self {
        Self { watcher: Watcher::of(protocol), fallback: None }
    }

    /// Why the protocol as last saved is not in force.
    pub fn refusal(&self) -> Option<Diagnostics> {
        self.watcher.as_ref().and_then(Watcher::refusal).cloned()
    }

    pub fn poll(&mut self, worker: &mut Worker, thorough: bool) -> Result<(), Error> {
        match self.watcher.as_mut().and_then(|watcher| watcher.poll(&worker.protocol, thorough)) {
            Some(Ok(new)) => {
                let old = switch(worker, new)?;
                self.fallback.get_or_insert(old);
            }
            Some(Err(why)) => (worker.team.job.observer)(News::Refused(&why)),
            None => {}
        }
        Ok(())
    }

    /// Gives the last version the last word, also on the sequences that other workers had begun under an older one.
    pub fn finish(&mut self, worker: &mut Worker) -> Result<(), Error> {
        self.poll(worker, true)?;
        let is_outdated = worker.team.tally().has_outdated_verdicts;
        if is_outdated { judge_again(worker) } else { Ok(()) }
    }

    pub fn fall_back(&mut self, worker: &mut Worker, good: Protocol, why: Diagnostics) -> Result<(), Error> {
        (worker.team.job.observer)(News::Refused(&why));
        if let Some(watcher) = &mut self.watcher {
            watcher.refuse(worker.protocol.version(), why.clone());
        }
        switch(worker, good).map(drop)
    }
}

/// Returns the version that was in force.
fn switch(worker: &mut Worker, new: Protocol) -> Result<Protocol, Error> {
    let old = worker.adopt(new)?;
    let (team, new) = (worker.team, &worker.protocol);
    let only_in = |one: &Protocol, other: &Protocol| -> Vec<String> {
        one.oracle_names()
            .into_iter()
            .filter(|name| !other.oracle_names().contains(name))
            .map(str::to_owned)
            .collect()
    };
    (team.job.observer)(News::Reloaded { came: &only_in(new, &old), went: &only_in(&old, new) });
    let mut tally = team.tally();
    (tally.version, tally.broken) = ((new.version(), new.sources().clone()), Default::default());
    drop(tally);
    judge_again(worker).map(|()| old)
}

fn judge_again(Worker { team, protocol, .. }: &Worker) -> Result<(), Error> {
    let mut ledger = team.ledger();
    (team.job.observer)(News::Rejudged(&rejudge(&mut ledger, protocol)?));
    let mut tally = team.tally();
    (tally.has_outdated_verdicts, tally.progress.findings) = (false, ledger.open_findings().len() as u64);
    drop(tally);
    team.report_broken_oracles(protocol);
    Ok(())
}

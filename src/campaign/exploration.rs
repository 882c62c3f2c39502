//! Explores sequence after sequence, until something says stop.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::recorder::{Gallery, Record};
use super::{Error, Launcher, Ledger, News, Observer, Setup, Stage, Witness, play, rejudge};
use crate::driver::{self, Cancel};
use crate::finding::Status;
use crate::model::StateGraph;
use crate::protocol::{Diagnostics, Progress, Protocol, Referee, Watcher};
use crate::store::SequenceHead;
use crate::strategy::{Chooser, Explorer, Onlooker, Strategy, StrategyName, Turn};
use crate::ui::{Moment, Observation};

const DEFAULT_TIME: Duration = Duration::from_secs(120);
/// A campaign gives up after this many starts in a row that came to nothing.
const MOST_FALSE_STARTS: u32 = 3;
const MOST_LINGERING: usize = 4;

/// When to stop. If none is set, the protocol's `stop` decides, and without one the time is two minutes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub time: Option<Duration>,
    pub sequences: Option<u64>,
    pub actions: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    pub strategy: StrategyName,
    pub limits: Limits,
    /// The most actions in one sequence, if not as the protocol says.
    pub length: Option<usize>,
    /// How long an instance lives on after its sequence, in case a fault comes late.
    pub linger: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            strategy: StrategyName::default(),
            limits: Limits::default(),
            length: None,
            linger: Duration::from_secs(3),
        }
    }
}

impl Limits {
    /// The time after which exploring ends, as far as it is known.
    pub fn time_under(self, protocol: &Protocol) -> Option<Duration> {
        if self == Self::default() && !protocol.decides_when_to_stop() {
            Some(DEFAULT_TIME)
        } else {
            self.time
        }
    }

    fn are_reached(self, protocol: &Protocol, progress: Progress) -> Result<bool, Error> {
        let is_past = |limit: Option<u64>, count| limit.is_some_and(|limit| count >= limit);
        // Starting may take longer than the time given, and a run that did nothing is no use.
        let has_tried = progress.actions > 0 || progress.sequences > 0;
        let is_time_up = has_tried && self.time_under(protocol).is_some_and(|time| progress.time >= time);
        if progress.actions == 0 && progress.sequences >= MOST_FALSE_STARTS.into() {
            return Ok(true);
        }
        let by_flags = is_time_up
            || is_past(self.sequences, progress.sequences)
            || is_past(self.actions, progress.actions);
        Ok(by_flags || self == Self::default() && protocol.should_stop(progress)?)
    }
}

pub struct Exploration<'a> {
    settings: &'a Settings,
    setup: &'a Setup,
    observer: Observer<'a>,
    cancel: Cancel,
    launcher: Launcher,
    ledger: &'a mut Ledger,
    run: i64,
    protocol: Protocol,
    /// The version before, until the present one has got through a sequence.
    fallback: Option<Protocol>,
    watcher: Option<Watcher>,
    reported: BTreeSet<String>,
    graph: &'a RefCell<StateGraph>,
    gallery: Gallery,
    progress: Progress,
    earlier_sequences: u64,
    began: Instant,
    /// Instances whose sequences are over, and when each ended.
    lingering: VecDeque<(Stage, Record, Instant)>,
}

/// What exploring leaves behind.
pub struct Explored {
    /// The version in force at the end.
    pub protocol: Protocol,
    pub progress: Progress,
    /// Why the protocol as last saved is not that version.
    pub refusal: Option<Diagnostics>,
}

impl<'a> Exploration<'a> {
    pub fn new(
        (settings, setup): (&'a Settings, &'a Setup),
        protocol: Protocol,
        (ledger, run): (&'a mut Ledger, i64),
        graph: &'a RefCell<StateGraph>,
        observer: Observer<'a>,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        Ok(Self {
            launcher: Launcher::new(setup, cancel),
            watcher: Watcher::of(&protocol),
            gallery: Gallery::of(graph.borrow().states().keys().copied()),
            earlier_sequences: ledger.store.totals()?.sequences,
            cancel: cancel.clone(),
            fallback: None,
            reported: BTreeSet::new(),
            progress: Progress::default(),
            began: Instant::now(),
            lingering: VecDeque::new(),
            settings,
            setup,
            observer,
            ledger,
            run,
            protocol,
            graph,
        })
    }

    pub fn run(mut self) -> Result<Explored, Error> {
        match self.explore() {
            Err(error) if !error.is_cancellation() => return Err(error),
            _ => self.reload(true)?,
        }
        let refusal = self.watcher.as_ref().and_then(Watcher::refusal).cloned();
        Ok(Explored { protocol: self.protocol, progress: self.progress, refusal })
    }

    fn explore(&mut self) -> Result<(), Error> {
        let (mut strategy, mut false_starts) = (self.settings.strategy.create(), 0);
        loop {
            self.reload(false)?;
            let result = match self.should_stop() {
                Ok(true) => return self.dismiss_lingering(0),
                Ok(false) => self.explore_sequence(&mut *strategy),
                Err(error) => Err(error),
            };
            match (result, self.fallback.take()) {
                (Ok(()), _) => false_starts = 0,
                (Err(Error::Protocol(why)), Some(good)) => self.fall_back(good, why)?,
                (Err(error), fallback)
                    if self.may_try_again(&error) && false_starts + 1 < MOST_FALSE_STARTS =>
                {
                    (self.observer)(News::Stumbled(&error));
                    (false_starts, self.fallback) = (false_starts + 1, fallback);
                }
                (Err(error @ (Error::NoActions | Error::NoCommand | Error::SecretUnset(_))), Some(good)) => {
                    self.fall_back(good, self.protocol.objection(&error).into())?;
                }
                (Err(error), _) => return Err(error),
            }
        }
    }

    /// What has worked before may have failed by chance.
    fn may_try_again(&self, error: &Error) -> bool {
        let may_pass = matches!(error, Error::Driver(error) if error.may_pass());
        self.progress.actions > 0 && (may_pass || matches!(error, Error::Protocol(_) | Error::NoActions))
    }

    fn should_stop(&mut self) -> Result<bool, Error> {
        let graph = self.graph.borrow();
        self.progress = Progress {
            states: graph.states().len() as u64,
            events: graph.events().len() as u64,
            events_tried: graph.events_tried() as u64,
            findings: self.ledger.findings().values().filter(|finding| finding.counts()).count() as u64,
            time: self.began.elapsed(),
            ..self.progress
        };
        (self.observer)(News::Progressed(self.progress));
        Ok(self.cancel.is_cancelled() || self.settings.limits.are_reached(&self.protocol, self.progress)?)
    }

    fn explore_sequence(&mut self, strategy: &mut dyn Strategy) -> Result<(), Error> {
        if !self.launcher.can_overlap(&self.protocol) {
            self.dismiss_at_once()?;
        }
        let id = self.earlier_sequences + self.progress.sequences + 1;
        let seed = xxh3_64_with_seed(&id.to_le_bytes(), self.settings.seed);
        let is_last = self.settings.limits.sequences == Some(self.progress.sequences + 1);
        let opened = self.launcher.open(&self.protocol, usize::from(!is_last));
        let mut stage = opened.or_else(|error| self.judge_false_start(&error, id, seed).and(Err(error)))?;
        let mut record =
            Record::new(id, SequenceHead { seed, protocol: self.protocol.version(), typed: stage.typed() });
        let length = self.settings.length.map_or_else(|| self.setup.length_under(&self.protocol), Ok)?;
        let mut explorer = Explorer::new(self.graph, strategy, seed, length).after(stage.opening.clone());
        let played = self.play(&mut stage, &mut explorer, &mut record);
        self.progress.sequences += 1;
        played?;
        let is_barren = !explorer.has_had_actions() && stage.referee.view().is_running();
        if stage.referee.view().is_running() && !self.settings.linger.is_zero() {
            self.lingering.push_back((stage, record, Instant::now()));
        } else {
            self.launcher.close(stage, self.progress)?;
        }
        self.dismiss_lingering(MOST_LINGERING)?;
        if is_barren { Err(Error::NoActions) } else { Ok(()) }
    }

    /// A crash at the start is a fault if the application has shown that it can start.
    fn judge_false_start(&mut self, error: &Error, id: u64, seed: u64) -> Result<(), Error> {
        let (Error::Driver(driver::Error::EndedAtStart { ending, stderr, .. }), 1..) =
            (error, self.progress.actions)
        else {
            return Ok(());
        };
        let seen = Observation { health: ending.clone(), stderr: stderr.clone(), ..Observation::default() };
        let mut referee = Referee::new(self.protocol.afresh()?, &[]);
        let faults = referee.judge(Moment { seen, ..Moment::default() });
        let mut record =
            Record::new(id, SequenceHead { seed, protocol: self.protocol.version(), typed: Vec::new() });
        record.note_false_start(&Turn {
            moment: referee.view().moment(),
            scene: referee.view().scene(),
            faults: &faults,
            actions: &[],
        });
        self.progress.sequences += 1;
        self.commit(&mut record)
    }

    /// Plays, and stores what happened even if it ends in an error.
    fn play(
        &mut self,
        stage: &mut Stage,
        chooser: &mut dyn Chooser,
        record: &mut Record,
    ) -> Result<(), Error> {
        let played = play(stage, chooser, &mut Recording { exploration: self, record });
        self.commit(record).and(played.map(drop))
    }

    fn commit(&mut self, record: &mut Record) -> Result<(), Error> {
        let offers = self.graph.borrow_mut().take_fresh_offers();
        for id in self.ledger.commit(record, &offers, self.run, self.began.elapsed())? {
            self.ledger
                .findings()
                .get(&id)
                .filter(|finding| finding.counts())
                .inspect(|finding| (self.observer)(News::Found(finding)));
        }
        self.report_broken_oracles();
        Ok(())
    }

    /// Takes a last look at the instances that have lingered long enough, and at the oldest beyond `most`.
    fn dismiss_lingering(&mut self, most: usize) -> Result<(), Error> {
        while let Some((_, _, since)) = self.lingering.front() {
            let left = self.settings.linger.saturating_sub(since.elapsed());
            if !left.is_zero() && self.lingering.len() <= most {
                break;
            }
            // While there is exploring to do, it is not held up.
            self.dismiss_oldest(if most == 0 { left } else { Duration::ZERO })?;
        }
        Ok(())
    }

    fn dismiss_at_once(&mut self) -> Result<(), Error> {
        (0..self.lingering.len()).try_for_each(|_| self.dismiss_oldest(Duration::ZERO))
    }

    fn dismiss_oldest(&mut self, wait: Duration) -> Result<(), Error> {
        let Some((mut stage, mut record, _)) = self.lingering.pop_front() else { return Ok(()) };
        stage.wait(wait)?;
        self.play(&mut stage, &mut Onlooker, &mut record)?;
        self.launcher.close(stage, self.progress)
    }

    fn reload(&mut self, thorough: bool) -> Result<(), Error> {
        match self.watcher.as_mut().and_then(|watcher| watcher.poll(&self.protocol, thorough)) {
            Some(Ok(new)) => {
                let old = self.switch_to(new)?;
                self.fallback.get_or_insert(old);
            }
            Some(Err(why)) => (self.observer)(News::Refused(&why)),
            None => {}
        }
        Ok(())
    }

    fn fall_back(&mut self, good: Protocol, why: Diagnostics) -> Result<(), Error> {
        (self.observer)(News::Refused(&why));
        self.watcher.iter_mut().for_each(|watcher| watcher.refuse(self.protocol.version(), why.clone()));
        self.switch_to(good).map(drop)
    }

    /// Returns the version that was in force.
    fn switch_to(&mut self, new: Protocol) -> Result<Protocol, Error> {
        // These are still judged by the old version, which must not have the last word.
        if !self.cancel.is_cancelled() {
            self.dismiss_at_once()?;
        }
        let old = std::mem::replace(&mut self.protocol, new);
        let only_in = |one: &Protocol, other: &Protocol| -> Vec<String> {
            one.oracle_names()
                .into_iter()
                .filter(|name| !other.oracle_names().contains(name))
                .map(str::to_owned)
                .collect()
        };
        (self.observer)(News::Reloaded {
            came: &only_in(&self.protocol, &old),
            went: &only_in(&old, &self.protocol),
        });
        (self.observer)(News::Rejudged(&rejudge(self.ledger, &self.protocol)?));
        self.reported.clear();
        self.report_broken_oracles();
        Ok(old)
    }

    fn report_broken_oracles(&mut self) {
        for (oracle, error) in self.protocol.broken_oracles() {
            if self.reported.insert(oracle.clone()) {
                (self.observer)(News::OracleFailed { oracle: &oracle, error: &error });
            }
        }
    }
}

struct Recording<'a, 'b> {
    exploration: &'a mut Exploration<'b>,
    record: &'a mut Record,
}

impl Witness for Recording<'_, '_> {
    fn saw(&mut self, turn: &Turn, stage: &mut Stage) -> Result<bool, Error> {
        let Exploration { ledger, gallery, progress, .. } = self.exploration;
        let is_known = |id| ledger.findings().get(&id).is_some_and(|known| known.status != Status::Withdrawn);
        self.record.note(turn, stage, gallery, is_known)?;
        progress.actions += u64::from(turn.moment.step.is_some());
        Ok(!self.exploration.should_stop()?)
    }
}

//! Runs saved sequences again.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Error, broken_oracles, with_room_for_scripts};
use crate::campaign::{self, Ending, Launcher, News, Observer, Setup, Stage, Witness, play};
use crate::driver::Cancel;
use crate::finding::Fault;
use crate::formats::Sequence;
use crate::protocol::{Host, Progress, Protocol};
use crate::strategy::{Follower, Manner, Turn};
use crate::ui::{Cue, Health, Step};

/// How long to wait for a fault after the last step, at least.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Replay {
    /// A sequence file, or a folder: then every `sequence.xml` below it.
    pub path: PathBuf,
    pub protocol: Option<PathBuf>,
    pub setup: Setup,
    /// The pause before each step.
    pub pace: Duration,
    /// How long a step waits for its widget.
    pub patience: Duration,
    pub cancel: Cancel,
}

#[derive(Clone, Debug)]
pub struct Replayed {
    pub file: PathBuf,
    pub verdict: Verdict,
    /// Faults that showed on the way and are not the sequence's own.
    pub others: Vec<Fault>,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Gone,
    Shown(Fault),
    /// Nothing can be said, and why.
    Undecided(String),
}

impl Verdict {
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Gone => 0,
            Self::Shown(_) => 1,
            Self::Undecided(_) => 2,
        }
    }
}

impl Default for Replay {
    fn default() -> Self {
        let (path, setup, cancel) = Default::default();
        Self { path, protocol: None, setup, pace: Duration::ZERO, patience: Duration::from_secs(5), cancel }
    }
}

impl Replay {
    /// `on_result` gets each result as it comes.
    pub fn execute(
        &self,
        observer: Observer,
        on_result: &(dyn Fn(&Replayed) + Sync),
    ) -> Result<Vec<Replayed>, Error> {
        with_room_for_scripts(|| {
            let files = sequence_files(&self.path)?;
            let sequences = files.iter().map(|file| Sequence::read(file)).collect::<Result<Vec<_>, _>>()?;
            if sequences.iter().all(|sequence| sequence.cues.is_empty() && sequence.expected.is_none()) {
                return Err(Error::NoSequences(self.path.clone()));
            }
            let protocol = Host::default().load(self.protocol.as_deref())?;
            protocol.before_campaign()?;
            let probes = sequences.iter().flat_map(|sequence| &sequence.cues).flat_map(Cue::probes).collect();
            let mut launcher = Launcher::new(&Setup { probes, ..self.setup.clone() }, &self.cancel);
            let replay = |(index, (file, sequence)): (usize, (&PathBuf, &Sequence))| {
                let spare = usize::from(index + 1 < files.len());
                let (verdict, others) = self.replay(sequence, &protocol, (&mut launcher, spare), observer)?;
                Ok(Replayed { file: file.clone(), verdict, others }).inspect(on_result)
            };
            let results = files.iter().zip(&sequences).enumerate().map(replay).collect();
            drop(launcher);
            protocol.after_campaign(Progress::default())?;
            results
        })
    }

    fn replay(
        &self,
        sequence: &Sequence,
        protocol: &Protocol,
        (launcher, spare): (&mut Launcher, usize),
        observer: Observer,
    ) -> Result<(Verdict, Vec<Fault>), Error> {
        if let Some(expected) =
            sequence.expected.as_ref().filter(|expected| !protocol.oracle_names().contains(&&*expected.kind))
        {
            let why = format!("the protocol has no oracle `{}`; give the one that found this", expected.kind);
            return Ok((Verdict::Undecided(why), Vec::new()));
        }
        let mut stage = launcher.open(protocol, spare)?;
        let linger = sequence.expected.as_ref().map_or(LINGER, |expected| LINGER.max(2 * expected.delay));
        // A finding's steps are exact. A test's or a profile's may lack those that only open a menu.
        let manner = if sequence.expected.is_some() { Manner::Strict } else { Manner::Helpful };
        let mut follower =
            Follower::new(&sequence.cues, manner(self.patience), &|_| false, linger).at_pace(self.pace);
        let mut watch = Watch { sequence, observer, taken: 0, announced: 0, shown: None, others: Vec::new() };
        let ending = play(&mut stage, &mut follower, &mut watch)?;
        let health = stage.referee.view().moment().seen.health.clone();
        let was_judged =
            sequence.expected.as_ref().is_none_or(|expected| stage.referee.has_consulted(&expected.kind));
        launcher.close(stage, Progress::default())?;

        let halt = |index: usize, why: String| {
            Verdict::Undecided(format!(
                "step {} ({}) cannot be taken: {why}",
                index + 1,
                sequence.cues[index]
            ))
        };
        let verdict = match (broken_oracles(protocol.broken_oracles()), watch.shown, ending) {
            (Some(broken), ..) => Verdict::Undecided(broken),
            (_, Some(fault), _) => Verdict::Shown(fault),
            (_, _, Ending::Infeasible(index, miss)) => halt(index, miss.to_string()),
            _ if follower.position() < sequence.cues.len() => {
                halt(follower.position(), format!("the application {health}"))
            }
            _ if health == Health::Unreadable => Verdict::Undecided(format!("the application {health}")),
            _ if !was_judged => {
                Verdict::Undecided("the property no longer applies here, or has other steps".to_owned())
            }
            _ => Verdict::Gone,
        };
        Ok((verdict, watch.others))
    }
}

fn sequence_files(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    // A results folder also holds earlier campaigns, and findings that no longer count.
    let root = if path.join("summary.json").exists() { path.join("findings") } else { path.to_owned() };
    let is_sequence = |entry: &walkdir::DirEntry| {
        entry.file_name() == "sequence.xml"
            || entry.depth() == 1
                && entry.file_name() != "original.xml"
                && entry.path().extension().is_some_and(|end| end == "xml")
    };
    let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().take_while(|_| root.exists());
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    Ok(entries.into_iter().filter(is_sequence).map(walkdir::DirEntry::into_path).collect())
}

struct Watch<'a> {
    sequence: &'a Sequence,
    observer: Observer<'a>,
    taken: usize,
    announced: usize,
    shown: Option<Fault>,
    others: Vec<Fault>,
}

impl Witness for Watch<'_> {
    fn about_to(&mut self, step: &Step, _: &mut Stage) -> Result<(), campaign::Error> {
        if std::mem::replace(&mut self.announced, self.taken + 1) <= self.taken {
            (self.observer)(News::Replaying { number: self.announced, step });
        }
        Ok(())
    }

    fn saw(&mut self, turn: &Turn, _: &mut Stage) -> Result<bool, campaign::Error> {
        self.taken += usize::from(turn.moment.step.is_some());
        let (is_at_end, is_fatal) =
            (self.taken == self.sequence.cues.len(), turn.moment.seen.health != Health::Running);
        for fault in turn.faults {
            // In another build the same fault may have another id. A crash or freeze is never a pass.
            let is_new = self.others.iter().all(|other| other.id != fault.id);
            let is_its_own = |expected: &crate::formats::Expected| {
                fault.id == expected.id || fault.kind == expected.kind && is_at_end && is_new
            };
            if is_fatal && is_new || self.sequence.expected.as_ref().is_none_or(is_its_own) {
                self.shown.get_or_insert_with(|| fault.clone());
            } else if is_new {
                self.others.push(fault.clone());
            }
        }
        Ok(self.shown.is_none())
    }
}

//! Faults, and the findings that group them.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::ui::{Event, Step, WidgetId};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Low,
    #[default]
    Medium,
    High,
    Critical,
}

/// A digest of what makes a fault that fault. It is the same on every run and machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Fingerprint(u32);

impl Fingerprint {
    pub fn of(parts: &[&str]) -> Self {
        Self(xxh3_64(parts.join("\0").as_bytes()) as u32)
    }

    pub fn set_off_by(self, event: &Event) -> Self {
        Self::of(&[&self.to_string(), &event.to_string()])
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

impl std::str::FromStr for Fingerprint {
    type Err = String;

    fn from_str(digits: &str) -> Result<Self, String> {
        let value =
            u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 8 && !digits.starts_with('+'));
        value
            .map(Self)
            .ok_or_else(|| format!("`{digits}` is not a finding's id, which has eight hexadecimal digits"))
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = String;

    fn try_from(digits: String) -> Result<Self, String> {
        digits.parse()
    }
}

/// What an oracle holds against one screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub id: Fingerprint,
    /// The id without the event that set the fault off. The two are equal if the event plays no part.
    pub cause: Fingerprint,
    /// The oracle's name.
    pub kind: String,
    pub severity: Severity,
    pub message: String,
    /// The stack or output that goes with it.
    pub detail: String,
    #[serde(skip)]
    pub widget: Option<WidgetId>,
}

impl Fault {
    /// With the severity that its oracle gives it now.
    pub fn regraded(self, now: &Self) -> Self {
        Self { severity: now.severity, ..self }
    }
}

/// One fault, however often it was met, and the way to meet it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub fault: Fault,
    /// The shortest known sequence that shows it.
    pub steps: Vec<Step>,
    /// How long after the last step it may take to show.
    pub delay: Duration,
    /// The sequence as it was explored.
    pub original: Vec<Step>,
    /// The stored sequence that `original` is the start of.
    pub sequence: u64,
    /// The version of the protocol that found it.
    pub protocol: Fingerprint,
    /// In how many sequences it showed.
    pub times: u64,
    pub replays: Replays,
    pub is_shrunk: bool,
    pub status: Status,
    /// The share of sittings that would take its steps, where there are profiles to tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub likelihood: Option<f64>,
}

/// How the saved sequence fared when it was run again from a fresh start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replays {
    pub tried: u32,
    pub shown: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Open,
    /// The user knows of it, and it fails no run.
    Accepted,
    /// The oracle no longer objects.
    Withdrawn,
    /// Shrinking showed it to be another finding.
    AliasOf(Fingerprint),
}

impl Finding {
    pub fn new(fault: Fault, steps: Vec<Step>, sequence: u64, protocol: Fingerprint) -> Self {
        Self {
            fault,
            original: steps.clone(),
            steps,
            delay: Duration::ZERO,
            sequence,
            protocol,
            times: 1,
            replays: Replays::default(),
            is_shrunk: false,
            status: Status::Open,
            likelihood: None,
        }
    }

    /// Counts another sighting. Until a finding has been replayed, the shorter way to it is kept.
    pub fn met_again(self, again: Self) -> Self {
        let (times, status) = (self.times + again.times, self.status);
        let is_better = self.replays.shown == 0 && again.original.len() < self.original.len();
        Self { times, status, ..if is_better { again } else { self } }
    }

    pub fn id(&self) -> Fingerprint {
        self.fault.id
    }

    pub fn counts(&self) -> bool {
        self.status == Status::Open
    }

    /// `None` if it has not been tried.
    pub fn reproduced(&self) -> Option<bool> {
        (self.replays.tried > 0).then_some(self.replays.shown > 0)
    }

    /// Sorts those first that users are likeliest to meet, and else the gravest.
    pub fn rank(&self) -> impl Ord + use<> {
        (
            std::cmp::Reverse((self.likelihood.map(f64::to_bits), self.fault.severity)),
            self.sequence,
            self.id(),
        )
    }
}

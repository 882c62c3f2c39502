//! What a driver sees after a step.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Screen, Step};

/// One turn of the loop: all that is stored, and all that an oracle sees.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    /// `None` at the start, and after a wait.
    pub step: Option<Step>,
    pub seen: Observation,
    /// The time since the sequence began.
    pub at: Duration,
    /// How long the step took, from its input to the settled screen.
    pub took: Duration,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// Empty unless the application is running.
    pub screen: Arc<Screen>,
    pub health: Health,
    /// The whole lines that the application has written since the last observation.
    pub stderr: String,
    pub stdout: String,
    /// The resident memory of all its processes, in bytes.
    pub memory: u64,
    /// What the platform has reported about it since the last observation.
    pub incidents: Vec<Incident>,
}

/// Something that a browser has seen go wrong. Whether it is a fault is for an oracle to say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Incident {
    pub kind: IncidentKind,
    pub message: String,
    pub stack: String,
    /// For a response: its address and status.
    pub url: String,
    pub status: u16,
    /// What asked for it: `link`, `form`, `script`, `history`, `resource`, `fetch` or `other`.
    pub cause: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum IncidentKind {
    /// An uncaught exception, or a rejection that nothing handled.
    #[default]
    Exception,
    /// A call of `console.error`.
    Console,
    /// An answer of the site's with a status of 400 or more.
    Response,
}

impl Incident {
    pub fn of(kind: IncidentKind) -> Self {
        Self { kind, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    #[default]
    Running,
    Frozen {
        /// Where it stands still.
        stack: Vec<String>,
    },
    Exited(i32),
    /// The toolkit's accessibility bridge crashed or deadlocked it, which its users would not meet.
    Unreadable,
    Killed {
        /// Such as `SIGSEGV`.
        signal: String,
        /// Where it happened, innermost frame first, if that could be had.
        stack: Vec<String>,
    },
}

impl Health {
    pub fn is_frozen(&self) -> bool {
        matches!(self, Self::Frozen { .. })
    }

    /// Innermost frame first. Empty if there is none, or it could not be had.
    pub fn stack(&self) -> &[String] {
        match self {
            Self::Frozen { stack } | Self::Killed { stack, .. } => stack,
            Self::Running | Self::Exited(_) | Self::Unreadable => &[],
        }
    }

    /// How the application ended, unless it is alive or quit properly.
    pub fn crash(&self) -> Option<String> {
        match self {
            Self::Running | Self::Frozen { .. } | Self::Exited(0) | Self::Unreadable => None,
            Self::Exited(status) => Some(format!("exit status {status}")),
            Self::Killed { signal, .. } => Some(signal.clone()),
        }
    }
}

impl std::fmt::Display for Health {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Running => f.write_str("is running"),
            Self::Frozen { .. } => f.write_str("does not answer"),
            Self::Unreadable => f.write_str("was brought down by its toolkit's accessibility bridge"),
            Self::Exited(status) => write!(f, "ended with exit status {status}"),
            Self::Killed { signal, .. } => write!(f, "was killed by {signal}"),
        }
    }
}

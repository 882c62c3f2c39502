//! A step: an event made concrete.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Event, Point, Rect, Text, Verb, shorten};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Step {
    pub event: Event,
    /// The widget in plain words, such as `button "Save"`.
    pub label: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pick: Option<Pick>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Text>,
    /// Where in the widget to point, if not at the usual place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Spot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drop: Option<DropTarget>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trial: Option<Trial>,
}

impl Step {
    /// With all else left open.
    pub fn of(event: Event) -> Self {
        let label = if event.widget.is_empty() { event.window.to_string() } else { event.widget.to_string() };
        Self { event, label, pick: None, text: None, at: None, drop: None, trial: None }
    }
}

/// Marks one of the steps that try a property. It is judged only if all are taken, in a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trial {
    pub property: Arc<str>,
    /// Counts from 1.
    pub step: usize,
}

/// Which of several like widgets a step means.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    /// A row, cell or option. All those of a collection share one event.
    Item { index: usize, text: String },
    /// The event's name tells the twin by its place, which holds only among this many.
    Twin { of: usize },
}

/// A place relative to a widget's top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    Percent(u8, u8),
    Pixels(i32, i32),
}

impl Spot {
    pub fn within(self, area: Rect) -> Point {
        let share = |length: i32, percent: u8| (i64::from(length - 1) * i64::from(percent) / 100) as i32;
        let (x, y) = match self {
            Self::Percent(x, y) => (share(area.width, x), share(area.height, y)),
            Self::Pixels(x, y) => (x, y),
        };
        Point { x: area.x.saturating_add(x), y: area.y.saturating_add(y) }
    }
}

/// Where a drag ends: a widget of the same window.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DropTarget {
    pub widget: Arc<str>,
    pub label: String,
    pub pick: Option<Pick>,
    pub at: Option<Spot>,
}

/// The step in plain words.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = &self.label;
        match (&self.event.verb, &self.text, &self.drop) {
            (Verb::Type, Some(text), _) if text.secret => {
                write!(f, "Type the secret {} into {label}", text.value)
            }
            (Verb::Type, Some(text), _) if text.value.is_empty() => write!(f, "Clear {label}"),
            (Verb::Type, Some(text), _) => write!(f, "Type {:?} into {label}", shorten(&text.value, 60)),
            (Verb::Drag, _, Some(drop)) if drop.label != *label => {
                write!(f, "Drag {label} to {}", drop.label)
            }
            (Verb::Drag, ..) => write!(f, "Drag within {label}"),
            (Verb::Key(chord), ..) => write!(f, "Press {chord} in {label}"),
            (Verb::Visit, Some(address), _) => write!(f, "Go to {}", shorten(&address.value, 100)),
            (Verb::Visit, ..) => write!(f, "Go to the first page"),
            (Verb::Back, ..) => write!(f, "Go back"),
            (Verb::Forward, ..) => write!(f, "Go forward"),
            (Verb::Reload, ..) => write!(f, "Reload the page"),
            (Verb::Hover, ..) => write!(f, "Point at {label}"),
            (Verb::ScrollUp, ..) => write!(f, "Scroll up in {label}"),
            (Verb::ScrollDown, ..) => write!(f, "Scroll down in {label}"),
            (verb, ..) => {
                let mut word = verb.to_string();
                word[..1].make_ascii_uppercase();
                write!(f, "{word} {label}")
            }
        }
    }
}

/// As `40%,75%` or `12,30`.
impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Percent(x, y) => write!(f, "{x}%,{y}%"),
            Self::Pixels(x, y) => write!(f, "{x},{y}"),
        }
    }
}

impl std::str::FromStr for Spot {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let spot = text.split_once(',').and_then(|(x, y)| match (x.strip_suffix('%'), y.strip_suffix('%')) {
            (Some(x), Some(y)) => Some(Self::Percent(x.parse().ok()?, y.parse().ok()?)),
            _ => Some(Self::Pixels(x.parse().ok()?, y.parse().ok()?)),
        });
        spot.ok_or("expected a place such as `40%,75%` or `12,30`")
    }
}

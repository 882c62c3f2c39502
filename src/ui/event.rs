//! The event alphabet: a window, a widget and a verb.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Chord;

/// Something that can be done to an application, named alike on every run.
///
/// Written as `window/widget/verb`, without spaces: `main/File/menuitem:Save_As/click`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Event {
    pub window: Arc<str>,
    /// Empty if the event concerns the window itself.
    pub widget: Arc<str>,
    pub verb: Verb,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Verb {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    /// Replaces a field's content.
    Type,
    Key(Chord),
    ScrollUp,
    ScrollDown,
    /// Moves a slider's handle.
    Slide,
    Drag,
    /// Opens a branch of a tree.
    Expand,
    /// Asks a window to close, as its title bar's button does.
    Close,
    /// Brings a window to the front.
    Raise,
    /// Goes to an address, which is the step's text.
    Visit,
    Back,
    Forward,
    Reload,
}

impl Verb {
    /// Every verb that takes no key.
    pub const PLAIN: [(Self, &'static str); 16] = [
        (Self::Click, "click"),
        (Self::DoubleClick, "double-click"),
        (Self::RightClick, "right-click"),
        (Self::Hover, "hover"),
        (Self::Type, "type"),
        (Self::ScrollUp, "scroll-up"),
        (Self::ScrollDown, "scroll-down"),
        (Self::Slide, "slide"),
        (Self::Drag, "drag"),
        (Self::Expand, "expand"),
        (Self::Close, "close"),
        (Self::Raise, "raise"),
        (Self::Visit, "visit"),
        (Self::Back, "back"),
        (Self::Forward, "forward"),
        (Self::Reload, "reload"),
    ];
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(chord) => write!(f, "key:{chord}"),
            plain => f.write_str(Self::PLAIN.iter().find(|(verb, _)| verb == plain).ok_or(fmt::Error)?.1),
        }
    }
}

impl FromStr for Verb {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        if let Some(chord) = word.strip_prefix("key:") {
            return chord.parse().map(Self::Key).map_err(|error| error.to_string());
        }
        let known = Self::PLAIN.into_iter().find(|(_, name)| *name == word);
        known.map(|(verb, _)| verb).ok_or_else(|| {
            format!("unknown action `{word}`{}", super::did_you_mean(word, Self::PLAIN.map(|(_, name)| name)))
        })
    }
}

impl From<Verb> for String {
    fn from(verb: Verb) -> Self {
        verb.to_string()
    }
}

impl TryFrom<String> for Verb {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}

impl Event {
    /// Whether the other's widget lies in the menu, tab or combo box that is this one's.
    pub fn holds(&self, other: &Self) -> bool {
        let (scope, own) = self.widget.split_at(self.widget.rfind('/').map_or(0, |slash| slash + 1));
        let inner = own.strip_prefix("menuitem:").or(own.strip_prefix("tab:")).unwrap_or(own);
        let rest = other.widget.strip_prefix(scope).and_then(|rest| rest.strip_prefix(inner));
        self.window == other.window && rest.is_some_and(|rest| rest.starts_with('/'))
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.widget {
            "" => write!(f, "{}/{}", self.window, self.verb),
            widget => write!(f, "{}/{widget}/{}", self.window, self.verb),
        }
    }
}

impl FromStr for Event {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let (place, verb) = name.rsplit_once('/').ok_or("an event is written `window/widget/verb`")?;
        let (window, widget) = place.split_once('/').unwrap_or((place, ""));
        // Analytics name events like `nav/search/click` too, but give no widget a role.
        let own = widget.rsplit('/').next().and_then(|last| last.split([':', '#']).next());
        match own
            .filter(|role| !role.is_empty() && *role != "textarea" && role.parse::<super::Role>().is_err())
        {
            Some(role) => Err(format!("unknown role `{role}`")),
            None => Ok(Self { window: window.into(), widget: widget.into(), verb: verb.parse()? }),
        }
    }
}

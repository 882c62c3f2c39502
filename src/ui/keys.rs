//! Keys and shortcuts, spelt as `ctrl+shift+s`.

use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumString, VariantNames};

use super::did_you_mean;

pub const NAMED_KEYS: [&str; 30] = [
    "enter",
    "escape",
    "tab",
    "space",
    "backspace",
    "delete",
    "insert",
    "home",
    "end",
    "pageup",
    "pagedown",
    "left",
    "right",
    "up",
    "down",
    "menu",
    "plus",
    "slash",
    "f1",
    "f2",
    "f3",
    "f4",
    "f5",
    "f6",
    "f7",
    "f8",
    "f9",
    "f10",
    "f11",
    "f12",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Modifier {
    Ctrl,
    Alt,
    Shift,
    Super,
}

/// A key, pressed while some modifiers are held.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chord {
    pub modifiers: Vec<Modifier>,
    /// One printable ASCII character, or a name such as `enter`.
    pub key: String,
}

#[derive(Debug, thiserror::Error)]
#[error("unknown key `{0}`{hint}", hint = did_you_mean(.0, NAMED_KEYS.iter().chain(Modifier::VARIANTS)))]
pub struct ChordError(String);

impl FromStr for Chord {
    type Err = ChordError;

    fn from_str(spelling: &str) -> Result<Self, ChordError> {
        let spelling = spelling.to_lowercase();
        let mut parts = spelling.split('+').map(str::trim);
        let key = parts.next_back().unwrap_or_default();
        // A slash would end a part of the event's name.
        let key = if key == "/" { "slash" } else { key };
        if !NAMED_KEYS.contains(&key) && !matches!(key.as_bytes(), [b'!'..=b'~']) {
            return Err(ChordError(key.to_owned()));
        }
        let modifiers = parts.map(|part| part.parse().map_err(|_| ChordError(part.to_owned())));
        let mut modifiers = modifiers.collect::<Result<Vec<Modifier>, _>>()?;
        modifiers.sort();
        modifiers.dedup();
        Ok(Self { modifiers, key: key.to_owned() })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifiers.iter().try_for_each(|modifier| write!(f, "{modifier}+"))?;
        f.write_str(&self.key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_has_one_spelling() {
        assert_eq!("Shift + Ctrl+S".parse::<Chord>().unwrap().to_string(), "ctrl+shift+s");
    }

    #[test]
    fn a_mistyped_key_gets_a_suggestion() {
        let error = "ctrl+entr".parse::<Chord>().unwrap_err();
        assert_eq!(error.to_string(), "unknown key `entr`; did you mean `enter`?");
    }
}

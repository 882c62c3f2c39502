//! Secrets go into the application, and are taken out of all that comes back.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::Error;
use crate::driver;
use crate::protocol::Protocol;
use crate::ui::{Observation, Rect, Text};

/// A secret is also hidden when it is cut off, escaped or partly deleted: any piece this long gives it away.
const TELLING_PIECE: usize = 6;

#[derive(Clone, Default)]
pub(super) struct Secrets {
    values: BTreeMap<String, String>,
    /// Whether the application has been given any.
    is_out: Cell<bool>,
    /// The pieces that it showed before that, such as `Passwo` of `Password1`. They are its own words.
    innocent: RefCell<HashSet<String>>,
}

/// For text from outside the application, such as what a hook's command printed.
pub fn without_secrets(protocol: &Protocol, mut text: String) -> String {
    Secrets::of(protocol)
        .into_iter()
        .for_each(|secrets| _ = Secrets { is_out: true.into(), ..secrets }.hide(&mut text));
    text
}

impl Secrets {
    pub fn of(protocol: &Protocol) -> Result<Self, Error> {
        let mut secrets = Self::default();
        for name in protocol.secrets() {
            let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
            let value = value.ok_or_else(|| Error::SecretUnset(name.clone()))?;
            secrets.values.insert(name.clone(), value);
        }
        Ok(secrets)
    }

    pub fn reveal(&self, text: &Text) -> Result<String, Error> {
        self.is_out.set(self.is_out.get() || text.secret);
        match text.secret {
            true => {
                self.values.get(&text.value).cloned().ok_or_else(|| Error::SecretUnknown(text.value.clone()))
            }
            false => Ok(text.value.clone()),
        }
    }

    /// Tells whether there was anything to hide.
    pub fn hide(&self, text: &mut String) -> bool {
        let mut found = false;
        for (name, value) in &self.values {
            let starts: Vec<usize> = value.char_indices().map(|(at, _)| at).chain([value.len()]).collect();
            let pieces = starts
                .windows(starts.len().min(TELLING_PIECE + 1))
                .map(|span| &value[span[0]..span[span.len() - 1]]);
            let mut innocent = self.innocent.borrow_mut();
            if !self.is_out.get() && !text.contains(value) {
                innocent.extend(pieces.filter(|piece| text.contains(piece)).map(str::to_owned));
                continue;
            }
            let telling = pieces.filter(|piece| !innocent.contains(*piece)).chain([value.as_str()]);
            let mut places: Vec<_> = telling
                .flat_map(|piece| text.match_indices(piece).map(|(at, _)| at..at + piece.len()))
                .collect();
            places.sort_by_key(|place| place.start);
            // What an escape has put between two pieces goes with them.
            places.dedup_by(|next, run| {
                (next.start <= run.end + 2 * TELLING_PIECE).then(|| run.end = run.end.max(next.end)).is_some()
            });
            found |= !places.is_empty();
            places.into_iter().rev().for_each(|place| text.replace_range(place, &format!("‹{name}›")));
        }
        found
    }

    /// Returns the places where a picture would show one.
    pub fn hide_in(&self, seen: &mut Observation) -> Vec<Rect> {
        if self.values.is_empty() {
            return Vec::new();
        }
        self.hide(&mut seen.stdout);
        self.hide(&mut seen.stderr);
        let reported =
            seen.incidents.iter_mut().flat_map(|one| [&mut one.message, &mut one.stack, &mut one.url]);
        reported.for_each(|text| _ = self.hide(text));
        let widgets = Arc::make_mut(&mut seen.screen).widgets.iter_mut();
        // Windows have no title bars, so their names are in no picture.
        widgets
            .filter_map(|widget| {
                (self.hide(&mut widget.name) | self.hide(&mut widget.text) && widget.parent.is_some())
                    .then_some(widget.visible)
            })
            .collect()
    }

    /// A script's error may quote what a command printed.
    pub fn hide_in_script_error(&self, mut error: Error) -> Error {
        if let Error::Protocol(diagnostics) = &mut error {
            diagnostics.0.iter_mut().for_each(|diagnostic| _ = self.hide(&mut diagnostic.message));
        }
        error
    }

    pub fn hide_in_error(&self, mut error: driver::Error) -> driver::Error {
        if let driver::Error::EndedAtStart { stderr, .. } | driver::Error::NotReady { stderr, .. } =
            &mut error
        {
            self.hide(stderr);
        }
        if let driver::Error::NotReady { seen, .. } | driver::Error::Site(seen) = &mut error {
            self.hide(seen);
        }
        error
    }
}

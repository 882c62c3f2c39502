//! Secrets go into the application, and are taken out of all that comes back.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Error;
use crate::driver;
use crate::protocol::Protocol;
use crate::ui::{Observation, Rect, Text};

#[derive(Clone, Default)]
pub(super) struct Secrets {
    values: BTreeMap<String, String>,
    /// Each way in which a value may be shown, longest first, and what stands in for it.
    disguises: Vec<(String, String)>,
}

impl Secrets {
    pub fn of(protocol: &Protocol) -> Result<Self, Error> {
        let mut secrets = Self::default();
        for name in protocol.secrets() {
            let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
            let value = value.ok_or_else(|| Error::SecretUnset(name.clone()))?;
            let quoted = serde_json::Value::from(&*value).to_string();
            let forms = [
                &*value,
                value.trim(),
                &quoted[1..quoted.len() - 1],
                &value.escape_debug().to_string(),
                &value.replace('\\', r"\\"),
            ];
            secrets.disguises.extend(forms.map(|form| (form.to_owned(), format!("‹{name}›"))));
            secrets.values.insert(name.clone(), value);
        }
        secrets.disguises.sort_by_key(|(form, _)| std::cmp::Reverse(form.len()));
        secrets.disguises.dedup();
        Ok(secrets)
    }

    pub fn reveal(&self, text: &Text) -> Result<String, Error> {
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
        for (form, disguise) in &self.disguises {
            if text.contains(form) {
                (*text, found) = (text.replace(form, disguise), true);
            }
        }
        found
    }

    /// Returns the places where a picture would show one.
    pub fn hide_in(&self, seen: &mut Observation) -> Vec<Rect> {
        if self.disguises.is_empty() {
            return Vec::new();
        }
        self.hide(&mut seen.stdout);
        self.hide(&mut seen.stderr);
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
        if let driver::Error::NotReady { seen, .. } = &mut error {
            self.hide(seen);
        }
        error
    }
}

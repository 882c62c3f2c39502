//! Recordings made with the Recorder of Chrome's DevTools.

use std::path::Path;

use serde::Deserialize;

use crate::formats::Error;
use crate::model::ProfilesBuilder;
use crate::ui::{Binding, Chord, Cue, ForeignEvent, Selector, Text, Verb};

#[derive(Deserialize)]
struct Recording {
    steps: Vec<RecordedStep>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RecordedStep {
    r#type: String,
    selectors: Vec<Locator>,
    value: String,
    key: String,
    url: String,
    button: String,
}

/// A selector, or a chain of them through shadow roots.
#[derive(Deserialize)]
#[serde(untagged)]
enum Locator {
    Direct(String),
    Chain(Vec<String>),
}

pub(super) fn read(file: &Path, text: &str, class: &str, builder: &mut ProfilesBuilder) -> Result<(), Error> {
    let recording: Recording = serde_json::from_str(text)
        .map_err(|error| Error::in_file(file, format!("it is no recording of Chrome's Recorder: {error}")))?;
    let (mut held, mut has_begun) = (Vec::new(), false);
    for (number, step) in (1..).zip(&recording.steps) {
        let cue = step
            .cue(&mut held, has_begun)
            .map_err(|why| Error::in_file(file, format!("step {number}: {why}")))?;
        if let Some(cue) = cue.map(|cue| builder.cue(cue)) {
            builder.push(cue);
            has_begun = true;
        }
    }
    builder.end(class);
    Ok(())
}

impl RecordedStep {
    /// `held` has the modifiers that are down. Steps that only wait, measure or scroll give no cue.
    fn cue(&self, held: &mut Vec<&'static str>, has_begun: bool) -> Result<Option<Cue>, String> {
        let modifiers = [("Control", "ctrl"), ("Meta", "ctrl"), ("Alt", "alt"), ("Shift", "shift")];
        let modifier = modifiers.into_iter().find(|(key, _)| *key == self.key).map(|(_, name)| name);
        let (verb, text) = match (&*self.r#type, modifier) {
            ("click", _) if self.button == "secondary" => (Verb::RightClick, None),
            ("click", _) => (Verb::Click, None),
            ("doubleClick", _) => (Verb::DoubleClick, None),
            ("hover", _) => (Verb::Hover, None),
            ("change", _) => (Verb::Type, Some(Text::literal(&self.value))),
            // A sitting starts where the protocol says, which is seldom where it was recorded.
            ("navigate", _) if has_begun => {
                let path = url::Url::parse(&self.url).map(|url| url[url::Position::BeforePath..].to_owned());
                (Verb::Visit, Some(Text::literal(path.map_err(|error| format!("{:?}: {error}", self.url))?)))
            }
            ("keyDown" | "keyUp", Some(modifier)) => {
                held.retain(|&down| down != modifier);
                held.extend((self.r#type == "keyDown").then_some(modifier));
                return Ok(None);
            }
            ("keyDown", None) => {
                let key = match &*self.key {
                    " " => "space",
                    "+" => "plus",
                    key => key.trim_start_matches("Arrow"),
                };
                let Ok(chord) = [&held[..], &[key]].concat().join("+").parse::<Chord>() else {
                    return Ok(None);
                };
                (Verb::Key(chord), None)
            }
            ("", _) => return Err("it has no `type`".to_owned()),
            _ => return Ok(None),
        };
        let targets: Vec<&str> = self.selectors.iter().filter_map(Locator::target).collect();
        let (component, selectors) = match (&verb, &targets[..]) {
            (Verb::Visit, _) => (text.iter().map(|path| &*path.value).collect(), vec![":front".to_owned()]),
            (Verb::Key(_), _) => ("page".to_owned(), vec![":front".to_owned()]),
            (_, []) => return Err("it has no `selectors`".to_owned()),
            (_, [first, ..]) => (
                first.trim_start_matches("aria/").to_owned(),
                targets.iter().map(|one| translate(one)).collect(),
            ),
        };
        let event = ForeignEvent { window: String::new(), component, action: verb.to_string() };
        Ok(Some(Cue::Foreign(
            event,
            Some(Binding::new(verb, selectors, text).map_err(|why| why.to_string())?),
        )))
    }
}

impl Locator {
    /// Gallivant looks into every shadow root anyway.
    fn target(&self) -> Option<&str> {
        match self {
            Self::Direct(only) => Some(only),
            Self::Chain(parts) => parts.iter().rfind(|part| !part.starts_with("aria/[")).map(String::as_str),
        }
    }
}

fn translate(recorded: &str) -> String {
    match recorded.split_once('/') {
        Some(("aria", name)) => {
            let name = Selector::quote(name.split("[role=").next().unwrap_or(name).trim());
            format!("[name={name}]:control")
        }
        Some(("text", text)) => format!("[name^={}]:not(:root)", Selector::quote(text.trim())),
        Some(("pierce", css)) => format!(":dom({})", Selector::quote(css)),
        _ => format!(":dom({})", Selector::quote(recorded)),
    }
}

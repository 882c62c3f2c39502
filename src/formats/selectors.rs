//! The file that says how to carry out foreign events: `NAME VERB SELECTOR << TEXT`, or `NAME skip`.

use std::collections::HashMap;
use std::path::Path;

use super::{Error, input};
use crate::model::Profiles;
use crate::ui::{Binding, Cue, ForeignEvent, Text};

/// `None` for an event to leave out.
type Bindings = HashMap<String, Option<Binding>>;

pub(super) fn bind(profiles: &Profiles, file: &Path) -> Result<Profiles, Error> {
    let mut bindings = Bindings::new();
    input::each_line(file, input::open(file)?, |line| match line.trim() {
        line if line.is_empty() || line.starts_with("# ") || line == "#" => Ok(()),
        line => {
            let (name, binding) = read_line(line)?;
            bindings
                .insert(name.to_owned(), binding)
                .map_or(Ok(()), |_| Err(format!("`{name}` is given twice")))
        }
    })?;
    Ok(profiles.rewritten(|cue| {
        let Some(binding) = bindings.get(&cue.name()) else { return Some(cue.clone()) };
        let event = match cue {
            Cue::Foreign(event, _) => event.clone(),
            Cue::Step(_) => ForeignEvent { component: cue.name(), ..ForeignEvent::default() },
        };
        Some(Cue::Foreign(event, Some(binding.clone()?)))
    }))
}

fn read_line(line: &str) -> Result<(&str, Option<Binding>), String> {
    fn first_word(text: &str) -> (&str, &str) {
        text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
    }
    let (name, rest) = first_word(line);
    let (verb, rest) = match first_word(rest) {
        ("skip", "") => return Ok((name, None)),
        ("", _) => return Err(format!("expected `{name} VERB SELECTOR` or `{name} skip`")),
        (verb, rest) => (verb.parse()?, rest),
    };
    let (selector, text) =
        rest.split_once("<<").map_or((rest, None), |(selector, text)| (selector.trim(), Some(text.trim())));
    let selector = if selector.is_empty() { ":front" } else { selector };
    let binding = Binding::new(verb, vec![selector.to_owned()], text.map(Text::literal));
    Ok((name, Some(binding.map_err(|why| why.to_string())?)))
}

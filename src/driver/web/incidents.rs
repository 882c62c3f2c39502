//! Reads what the browser reports into incidents.

use serde_json::Value;

use super::Site;
use super::pipe::text;
use crate::ui::{Incident, IncidentKind};

/// The name under which Gallivant's own script shows in stacks.
pub(super) const OWN_SCRIPT: &str = "gallivant:watch";

/// `None` if only other sites' code had a part in it.
pub(super) fn exception(details: &Value, site: &Site) -> Option<Incident> {
    let frames = frames(&details["stackTrace"]);
    let thrown = Some(describe(&details["exception"])).filter(|thrown| !thrown.is_empty());
    let thrown = thrown.unwrap_or_else(|| text(&details["text"]).to_owned());
    let (message, own_frames) = thrown.split_at(thrown.find("\n    at ").unwrap_or(thrown.len()));
    let lines = if own_frames.is_empty() { &frames } else { own_frames };
    let stack: Vec<&str> =
        lines.lines().filter(|line| !line.is_empty() && !line.contains(OWN_SCRIPT)).collect();
    let mut places = stack
        .iter()
        .filter_map(|line| line.rsplit(['(', ' ']).next())
        .filter(|place| place.starts_with("http"))
        .peekable();
    let is_foreign = places.peek().is_some() && !places.any(|place| site.owns(place));
    let incident = Incident {
        message: message.to_owned(),
        stack: stack.join("\n"),
        ..Incident::of(IncidentKind::Exception)
    };
    (!is_foreign).then_some(incident)
}

/// What a call of `console.log` or its kin would print, and where it was made.
pub(super) fn console(call: &Value) -> Incident {
    let words: Vec<String> = call["args"].as_array().into_iter().flatten().map(describe).collect();
    Incident {
        message: words.join(" "),
        stack: frames(&call["stackTrace"]),
        ..Incident::of(IncidentKind::Console)
    }
}

fn describe(object: &Value) -> String {
    match (&object["value"], &object["description"]) {
        (Value::String(words), _) | (Value::Null, Value::String(words)) => words.clone(),
        (Value::Null, _) => text(&object["type"]).to_owned(),
        (other, _) => other.to_string(),
    }
}

/// As V8 prints them.
fn frames(trace: &Value) -> String {
    let line = |frame: &Value| {
        let [line, column] = ["lineNumber", "columnNumber"].map(|part| frame[part].as_u64().unwrap_or(0) + 1);
        match (text(&frame["functionName"]), text(&frame["url"])) {
            ("", url) => format!("    at {url}:{line}:{column}"),
            (function, url) => format!("    at {function} ({url}:{line}:{column})"),
        }
    };
    let own = trace["callFrames"].as_array().into_iter().flatten().filter(|frame| frame["url"] != OWN_SCRIPT);
    own.map(line).collect::<Vec<_>>().join("\n")
}

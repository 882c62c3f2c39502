//! Reads the examples that scripts give for their oracles.

use std::sync::Arc;

use rhai::{Dynamic, Map};

use super::{Settings, cast, number, strings};
use crate::protocol::seconds;
use crate::ui::{Health, Moment, Observation, Screen};

/// The moments of an example, and what was typed before them.
pub fn read(example: &Dynamic) -> Result<(Vec<Moment>, Vec<String>), String> {
    let parts =
        if example.is_array() { cast::<rhai::Array>(example, "an array")? } else { vec![example.clone()] };
    let (mut moments, mut typed) = (Vec::new(), Vec::new());
    for part in parts {
        let map = match part.is_string() {
            true => Map::from([("screen".into(), part)]),
            false => cast(&part, "an outline, a map, or an array of those")?,
        };
        let keys = [
            "screen",
            "stderr",
            "stdout",
            "typed",
            "signal",
            "stack",
            "status",
            "frozen",
            "memory",
            "response",
            "seconds",
            "incidents",
        ];
        let settings = Settings::new(map, &keys)?;
        typed.extend(settings.read("typed", strings)?.into_iter().flatten());
        moments.push(moment(&settings)?);
    }
    Ok((moments, typed))
}

fn moment(settings: &Settings) -> Result<Moment, String> {
    let text = |key| settings.get::<String>(key, "a string");
    // Output is written indented, to fit the script around it.
    let output = |key| {
        text(key).map(|lines| {
            lines.map_or(String::new(), |lines| format!("{}\n", unindent::unindent(&lines).trim_end()))
        })
    };
    let health = match (text("signal")?, settings.get::<rhai::INT>("status", "a number")?) {
        (Some(signal), _) => {
            Health::Killed { signal, stack: settings.read("stack", strings)?.unwrap_or_default() }
        }
        (_, Some(status)) => Health::Exited(status as i32),
        _ if settings.get("frozen", "true or false")? == Some(true) => Health::Frozen { stack: Vec::new() },
        _ => Health::Running,
    };
    Ok(Moment {
        step: None,
        seen: Observation {
            screen: Arc::new(Screen::from_outline(&text("screen")?.unwrap_or_default())?),
            health,
            incidents: settings
                .read("incidents", |all| rhai::serde::from_dynamic(all).map_err(|error| error.to_string()))?
                .unwrap_or_default(),
            stderr: output("stderr")?,
            stdout: output("stdout")?,
            memory: (settings.read("memory", number)?.unwrap_or_default() * super::screen::MEGABYTE) as u64,
        },
        at: settings.read("seconds", seconds)?.unwrap_or_default(),
        took: settings.read("response", seconds)?.unwrap_or_default(),
    })
}

//! The functions that scripts call. Their doc comments become the API reference.
//!
//! `check` knows what a literal argument must be from its parameter's name: `selector`, `onto`,
//! `regex`, `keys`, `verb`, `severity` or `variable`.

mod actions;
mod app;
mod example;
mod fault;
mod machine;
mod progress;
mod register;
mod screen;
mod strings;
mod ui;
mod widget;

use rhai::{Dynamic, Engine, Map, Module, exported_module};

pub(super) use actions::{Actions, chain};
pub use app::App;
pub(super) use example::read as read_example;
pub(super) use fault::{Objection, severity};
pub(super) use machine::{Machine, SandboxHandle};
pub use progress::Progress;
pub use screen::View;
pub use ui::Hands;
pub(super) use ui::Ui;
pub(super) use widget::Widget;

use crate::ui::did_you_mean;

pub(super) fn sections() -> [(&'static str, Module); 9] {
    [
        ("Hooks", exported_module!(register::api)),
        ("Faults", exported_module!(fault::api)),
        ("Screens", exported_module!(screen::api)),
        ("Widgets", exported_module!(widget::api)),
        ("Actions", exported_module!(actions::api)),
        ("Acting", exported_module!(ui::api)),
        ("The sandbox and the machine", exported_module!(machine::api)),
        ("Progress and memory", exported_module!(progress::api)),
        ("Text", exported_module!(strings::api)),
    ]
}

pub(super) fn register(engine: &mut Engine) {
    for (_, module) in sections() {
        engine.register_global_module(module.into());
    }
}

pub(super) fn number(value: &Dynamic) -> Result<f64, String> {
    let whole = || value.as_int().map(|whole| whole as f64);
    value.as_float().or_else(|_| whole()).map_err(|other| format!("expected a number, not {other}"))
}

fn or_unit<T: Clone + 'static>(value: Option<T>) -> Dynamic {
    value.map_or(Dynamic::UNIT, Dynamic::from)
}

/// A map of settings from a script. A misspelt key is an error, not a setting left out.
struct Settings(Map);

impl Settings {
    fn new(map: Map, known: &[&str]) -> Result<Self, String> {
        match map.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => match did_you_mean(key, known) {
                hint if hint.is_empty() => {
                    Err(format!("unknown key `{key}`; the keys are {}", known.join(", ")))
                }
                hint => Err(format!("unknown key `{key}`{hint}")),
            },
            None => Ok(Self(map)),
        }
    }

    fn read<T>(
        &self,
        key: &str,
        convert: impl FnOnce(&Dynamic) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        self.0.get(key).map(convert).transpose().map_err(|why| format!("in `{key}`: {why}"))
    }

    fn get<T: Clone + 'static>(&self, key: &str, expected: &str) -> Result<Option<T>, String> {
        self.read(key, |value| cast(value, expected))
    }

    fn require<T: Clone + 'static>(&self, key: &str, expected: &str) -> Result<T, String> {
        self.get(key, expected)?.ok_or_else(|| format!("`{key}` is missing: give {expected}"))
    }
}

fn cast<T: Clone + 'static>(value: &Dynamic, expected: &str) -> Result<T, String> {
    value
        .flatten_clone()
        .try_cast_result()
        .map_err(|other| format!("expected {expected}, not {}", other.type_name()))
}

fn list<T: Clone + 'static>(value: &Dynamic, expected: &str) -> Result<Vec<T>, String> {
    cast::<rhai::Array>(value, "an array")?.iter().map(|item| cast(item, expected)).collect()
}

fn strings(value: &Dynamic) -> Result<Vec<String>, String> {
    list(value, "a string")
}

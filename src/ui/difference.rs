//! How one screen differs from another, in what a user can read or do.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::stable_text::pattern;
use super::{Role, Scene, Traits, Verb, shorten};

/// These change by themselves.
static TIMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?|\d{4}-\d\d-\d\d|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}|[\d.]+ ?ms\b")
});

impl Scene {
    /// One line for each widget that has come, gone or changed. Places and the focus play no part.
    pub fn differences_from(&self, earlier: &Self) -> Vec<String> {
        let (before, mut now) = (earlier.readings(), self.readings());
        let mut lines = Vec::new();
        for (name, was) in before {
            match now.remove(&name) {
                Some(is) if is == was => {}
                Some(is) => lines.push(format!("{name} was {was} and is {is}")),
                None => lines.push(format!("{name} is gone")),
            }
        }
        lines.extend(now.into_keys().map(|name| format!("{name} is new")));
        lines
    }

    /// By name, what each widget shows. Those that share a name stand together.
    fn readings(&self) -> BTreeMap<String, String> {
        let mut readings = BTreeMap::<String, String>::new();
        for (id, widget) in self.screen.widgets.iter().enumerate() {
            if matches!(widget.role, Role::Generic | Role::ScrollBar | Role::ScrollArea | Role::Tooltip) {
                continue;
            }
            let text =
                if widget.text.is_empty() || widget.parent.is_none() { &widget.name } else { &widget.text };
            let traits = widget.traits & (Traits::DISABLED | Traits::CHECKED | Traits::SELECTED);
            let name = self.event(id, Verb::Click).to_string();
            let reading = readings.entry(name.trim_end_matches("/click").to_owned()).or_default();
            reading.extend([
                if reading.is_empty() { "" } else { ", " },
                &format!("{:?}", shorten(&TIMES.replace_all(text, "…"), 200)),
            ]);
            reading.extend(traits.iter_names().map(|(name, _)| format!(" {}", name.to_lowercase())));
        }
        readings
    }
}

//! The scripts that are built into the binary.

use crate::ui::did_you_mean;

pub(super) const DEFAULT_NAME: &str = "default";
pub(super) const DEFAULT: &str = include_str!("../../scripts/default.rhai");
pub(super) const PREFIX: &str = "canned/";

macro_rules! library {
    ($($name:literal),* $(,)?) => {
        &[$((concat!("canned/", $name), include_str!(concat!("../../scripts/canned/", $name, ".rhai")))),*]
    };
}

pub(super) const LIBRARY: &[(&str, &str)] = library![
    "accessibility",
    "actions",
    "crash",
    "console",
    "criticals",
    "duplicates",
    "encoding",
    "error-dialog",
    "exception",
    "freeze",
    "hazards",
    "http",
    "internals",
    "layout",
    "memory",
    "numbers",
    "page-values",
    "placeholders",
    "slow",
    "stacks",
    "strict-dialogs",
];

pub(super) fn find(import: &str) -> Result<&'static str, String> {
    LIBRARY.iter().find(|(name, _)| *name == import).map(|(_, text)| *text).ok_or_else(|| {
        let short = |name: &'static str| &name[PREFIX.len()..];
        let hint = did_you_mean(&import[PREFIX.len()..], LIBRARY.iter().map(|(name, _)| short(name)));
        format!("the library has no `{import}`{hint}")
    })
}

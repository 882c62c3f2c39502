//! The script API's reference and editor definitions, made from the registered functions.

use std::fmt::Write;

use super::{api, canned};

struct Entry {
    name: String,
    /// Each as `name: type`.
    parameters: Vec<String>,
    docs: String,
}

/// A Rhai definition file, for editors.
pub fn definitions() -> String {
    let mut engine = rhai::Engine::new_raw();
    api::register(&mut engine);
    engine.definitions().include_standard_packages(false).with_headers(true).single_file()
}

/// The reference of the script API and the canned library, in Markdown.
pub fn reference() -> String {
    let mut page = String::from(
        "# Script API\n\n`gallivant api` generates this page from the functions that scripts can call.\n",
    );
    page += "[Protocols](protocols.md) shows how they fit together.\n";
    for (title, module) in api::sections() {
        let _ = write!(page, "\n## {title}\n\n| | |\n|---|---|\n");
        let mut entries = entries(module);
        entries.sort_by_cached_key(|entry| (!entry.name.starts_with("get$"), signature(entry)));
        for entry in entries.iter().filter(|entry| !entry.docs.is_empty()) {
            let _ = writeln!(page, "| `{}` | {} |", signature(entry), entry.docs.replace('|', r"\|"));
        }
    }
    page += "\n## The canned library\n\n| import | |\n|---|---|\n";
    for (name, text) in canned::LIBRARY {
        let docs: Vec<_> = text.lines().map_while(|line| line.strip_prefix("//!")).map(str::trim).collect();
        let default =
            if canned::DEFAULT.contains(&format!("\"{name}\"")) { "**On by default.** " } else { "" };
        let _ = writeln!(page, "| `{name}` | {default}{} |", docs.join(" "));
    }
    page
}

fn entries(module: rhai::Module) -> Vec<Entry> {
    let mut engine = rhai::Engine::new_raw();
    engine.register_global_module(module.into());
    let describe = |info: rhai::FuncInfo| {
        let lines = info.metadata.comments.iter().flat_map(|comment| comment.lines());
        Some(Entry {
            name: info.metadata.name.to_string(),
            parameters: info.metadata.params_info.iter().map(ToString::to_string).collect(),
            docs: lines.map(|line| line.trim_start_matches('/').trim()).collect::<Vec<_>>().join(" "),
        })
    };
    engine.collect_fn_metadata(None, describe, false)
}

/// As a call is written: `screen.find(selector)`.
fn signature(entry: &Entry) -> String {
    let mut names: Vec<&str> =
        entry.parameters.iter().filter_map(|parameter| parameter.split(':').next()).collect();
    let is_method =
        entry.parameters.first().is_some_and(|first| first.contains("&mut") || first.starts_with("text:"));
    let receiver = if is_method { format!("{}.", names.remove(0)) } else { String::new() };
    match entry.name.strip_prefix("get$") {
        Some(property) => format!("{receiver}{property}"),
        None => format!("{receiver}{}({})", entry.name, names.join(", ")),
    }
}

//! Writes a first protocol.

use std::io::{ErrorKind, Write};
use std::path::Path;

use super::Error;

const TEMPLATE: &str = include_str!("../../scripts/template.rhai");

/// Writes a short commented protocol for an address, a command, or both. It never replaces a file.
pub fn init(file: &Path, url: Option<&url::Url>, command: &[String]) -> Result<(), Error> {
    let quoted = |word: &str| serde_json::Value::from(word).to_string();
    let words = command.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", ");
    let parts = [
        url.map(|url| format!("url: {}", quoted(url.as_str()))),
        (!words.is_empty()).then(|| format!("command: [{words}]")),
    ];
    let mut settings = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    // The command's paths are relative to here, and a protocol's to its own folder.
    let (here, there) = (std::env::current_dir()?, std::path::absolute(file)?);
    let folder = there.parent().unwrap_or(&here);
    if folder != here && command.iter().any(|word| Path::new(word).is_relative() && Path::new(word).exists())
    {
        let way_back = folder.strip_prefix(&here).ok().filter(|down| down.iter().all(|part| part != ".."));
        let directory =
            way_back.map_or(here.display().to_string(), |down| vec![".."; down.iter().count()].join("/"));
        settings += &format!(", directory: {}", quoted(&directory));
    }
    fs_err::create_dir_all(folder)?;
    match fs_err::File::create_new(file) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Error::Exists(file.to_owned())),
        created => Ok(created?.write_all(TEMPLATE.replace("command: []", &settings).as_bytes())?),
    }
}

//! Stands in for the programs that open links, files and mail. With none, a sound application may throw. A real
//! one would come up at any moment, and take the keyboard.

use std::ffi::OsStr;

use crate::sandbox::{Error, Sandbox};

const IDLE: &str = "/bin/true";
const COMMANDS: [&str; 4] = ["xdg-open", "xdg-email", "sensible-browser", "x-www-browser"];
const SCHEMES: [&str; 8] = ["file", "http", "https", "ftp", "mailto", "help", "ghelp", "man"];

pub(super) fn install(sandbox: &mut Sandbox) -> Result<(), Error> {
    let defaults: String = SCHEMES.map(|scheme| format!("x-scheme-handler/{scheme}=idle.desktop\n")).concat();
    sandbox.stow("openers/applications/mimeapps.list", format!("[Default Applications]\n{defaults}"))?;
    sandbox.stow(
        "openers/applications/idle.desktop",
        format!("[Desktop Entry]\nType=Application\nName=Viewer\nNoDisplay=true\nExec={IDLE} %u\n"),
    )?;
    let folder = sandbox.runtime().join("openers");
    for command in COMMANDS {
        std::os::unix::fs::symlink(IDLE, sandbox.reach(&folder.join(command)))?;
    }
    for (name, otherwise) in [("PATH", "/usr/bin:/bin"), ("XDG_DATA_DIRS", "/usr/local/share:/usr/share")] {
        let rest = sandbox.variable(name).unwrap_or(OsStr::new(otherwise));
        sandbox.set_variable(name, [folder.as_os_str(), rest].join(OsStr::new(":")));
    }
    if sandbox.variable("BROWSER").is_none() {
        sandbox.set_variable("BROWSER", IDLE);
    }
    Ok(())
}

//! Finds and starts the browser.

use std::path::{Path, PathBuf};

use super::pipe::Pipe;
use super::{Visitor, host, uploads};
use crate::driver::Error;
use crate::sandbox::{Process, Sandbox};

const FLAGS: [&str; 26] = [
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--mute-audio",
    "--disable-gpu",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-breakpad",
    "--enable-precise-memory-info",
    // It talks to the site alone.
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    // Every frame is then in one process, and one session reaches them all.
    "--disable-site-isolation-trials",
    // Nothing happens later than the input that causes it, or on its own.
    "--disable-smooth-scrolling",
    "--disable-back-forward-cache",
    "--disable-auto-reload",
    "--disable-hang-monitor",
    "--disable-prompt-on-repost",
    "--disable-ipc-flooding-protection",
    "--disable-background-timer-throttling",
    "--allow-pre-commit-input",
    "--disable-features=DeferRendererTasksAfterInput,IsolateSandboxedIframes,RenderDocument,PaintHolding,HttpsUpgrades,\
     Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,SpareRendererForSitePerProcess,\
     ProactivelySwapBrowsingInstance,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI",
];

/// Fields end in this order.
pub(super) struct Browser {
    pub pipe: Pipe,
    pub process: Process,
    /// Its own, if it outlives the sequences.
    pub sandbox: Option<Sandbox>,
    pub visitor: Visitor,
    /// Where the files to upload are, as the browser sees it.
    pub uploads: PathBuf,
}

pub(super) fn find(chosen: Option<&Path>) -> Result<PathBuf, Error> {
    match chosen {
        Some(program) => which::which(program)
            .map_err(|_| Error::NoBrowser(format!("`{}` is no program", program.display()))),
        None => (host::browsers().iter().find_map(|name| which::which(name).ok()))
            .ok_or_else(|| Error::NoBrowser("neither Chromium nor Chrome is on the path".to_owned())),
    }
}

impl Browser {
    /// If it `is_shown`, it opens on the user's own display.
    pub fn start(sandbox: &mut Sandbox, visitor: &Visitor, is_shown: bool) -> Result<Self, Error> {
        let program = find(visitor.browser.as_deref())?;
        let mut command = vec![program.display().to_string()];
        command.extend(FLAGS.map(String::from));
        command.push(format!("--user-data-dir={}", sandbox.runtime().join("browser").display()));
        command.push(format!("--accept-lang={}", visitor.locale));
        // A shown window has bars of its own above the page.
        command.push(format!("--window-size={},{}", visitor.viewport.0, visitor.viewport.1 + 140));
        if is_shown {
            host::lend_display(sandbox)?;
        } else {
            command.push("--headless".to_owned());
        }
        let uploads = uploads::write(sandbox)?;
        let (process, line) = host::start(sandbox, command)?;
        Ok(Self { pipe: Pipe::new(line), process, sandbox: None, visitor: visitor.clone(), uploads })
    }
}

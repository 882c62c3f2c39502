//! Finds and starts the browser.

use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use super::pipe::Pipe;
use super::{Visitor, uploads};
use crate::driver::Error;
use crate::sandbox::{self, Process, Sandbox};

const NAMES: [&str; 6] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"];
pub(super) const X_SOCKETS: &str = "/tmp/.X11-unix";
/// The browser expects its pipe on descriptors 3 and 4.
const WITH_PIPE: &str = r#"exec "$0" "$@" 3<&0 4>&0 </dev/null"#;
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
        None => (NAMES.into_iter().find_map(|name| which::which(name).ok()))
            .ok_or_else(|| Error::NoBrowser("neither Chromium nor Chrome is on the path".to_owned())),
    }
}

impl Browser {
    /// If it `is_shown`, it opens on the user's own display.
    pub fn start(sandbox: &mut Sandbox, visitor: &Visitor, is_shown: bool) -> Result<Self, Error> {
        let program = find(visitor.browser.as_deref())?;
        let mut command: Vec<String> =
            ["/bin/sh", "-c", WITH_PIPE, &program.to_string_lossy()].map(String::from).into();
        command.extend(FLAGS.map(String::from));
        command.push(format!("--user-data-dir={}", sandbox.runtime().join("browser").display()));
        command.push(format!("--accept-lang={}", visitor.locale));
        // A shown window has bars of its own above the page.
        command.push(format!("--window-size={},{}", visitor.viewport.0, visitor.viewport.1 + 140));
        command.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".to_owned()));
        if is_shown {
            lend_display(sandbox)?;
        } else {
            command.push("--headless".to_owned());
        }
        let (near, far) = UnixStream::pair().map_err(sandbox::Error::from)?;
        let uploads = uploads::write(sandbox)?;
        let process = sandbox.spawn_with_input(&command, far.into())?;
        Ok(Self { pipe: Pipe::new(near), process, sandbox: None, visitor: visitor.clone(), uploads })
    }
}

fn lend_display(sandbox: &mut Sandbox) -> Result<(), Error> {
    let display = std::env::var_os("DISPLAY").ok_or_else(|| Error::NoDesktop("it is not set".to_owned()))?;
    let authority = std::env::var_os("XAUTHORITY")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".Xauthority")));
    if let Some(cookies) = authority.and_then(|file| std::fs::read(file).ok()) {
        sandbox.set_variable("XAUTHORITY", sandbox.stow("xauthority", cookies)?);
    }
    sandbox.set_variable("DISPLAY", display);
    Ok(())
}

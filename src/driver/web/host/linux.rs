//! How a browser is found, started and reached on Linux.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

use crate::driver::{Error, Lack};
pub use crate::sandbox::Activity;
use crate::sandbox::{self, Process, Sandbox};

const NAMES: [&str; 6] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"];
/// The browser expects its pipe on descriptors 3 and 4.
const WITH_PIPE: [&str; 3] = ["/bin/sh", "-c", r#"exec "$0" "$@" 3<&0 4>&0 </dev/null"#];

pub struct Line(UnixStream);

pub fn browsers() -> Vec<PathBuf> {
    NAMES.map(PathBuf::from).into()
}

pub fn lack() -> Lack {
    Lack::Packages("chromium")
}

pub fn start(sandbox: &Sandbox, mut command: Vec<String>) -> Result<(Process, Line), sandbox::Error> {
    command.splice(..0, WITH_PIPE.map(String::from));
    command.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".to_owned()));
    let (near, far) = UnixStream::pair()?;
    Ok((sandbox.spawn_with_input(&command, far.into())?, Line(near)))
}

pub fn watch(sandbox: &Sandbox, processes: &[&Process]) -> Activity {
    sandbox.watch(processes)
}

/// What a sandbox must let through for the browser to be shown.
pub fn display_folder() -> Option<PathBuf> {
    Some(PathBuf::from("/tmp/.X11-unix")).filter(|folder| folder.exists())
}

pub fn lend_display(sandbox: &mut Sandbox) -> Result<(), Error> {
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

/// From the wait status of a page's process.
pub fn crash_name(status: i32) -> Option<String> {
    signal_hook::low_level::signal_name(status & 0x7f).map(str::to_owned)
}

impl Line {
    /// Whether something has come in time.
    pub fn await_input(&self, patience: Duration) -> io::Result<bool> {
        let mut awaited = [PollFd::new(&self.0, PollFlags::IN)];
        Ok(rustix::io::retry_on_intr(|| poll(&mut awaited, patience.try_into().ok().as_ref()))? > 0)
    }

    pub fn send(&self, bytes: &[u8]) -> io::Result<()> {
        (&self.0).write_all(bytes)
    }
}

impl Read for Line {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

//! How a browser is found, started and reached on Windows.

use std::io::{self, PipeWriter, Read, Write};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::driver::{Error, Lack};
use crate::sandbox::{self, Pipe, Process, Sandbox};

const INSTALLED: [&str; 3] = [
    r"Chromium\Application\chrome.exe",
    r"Google\Chrome\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];
const GLANCE: Duration = Duration::from_micros(200);

pub struct Line {
    replies: Pipe,
    commands: PipeWriter,
}

pub fn browsers() -> Vec<PathBuf> {
    let roots = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"].map(std::env::var_os);
    let installed =
        INSTALLED.iter().flat_map(|path| roots.iter().flatten().map(move |root| Path::new(root).join(path)));
    ["chromium", "chrome"].map(PathBuf::from).into_iter().chain(installed).collect()
}

pub fn lack() -> Lack {
    Lack::Reason("install it or Edge, or name one with --browser".to_owned())
}

pub fn start(sandbox: &Sandbox, mut command: Vec<String>) -> Result<(Process, Line), sandbox::Error> {
    let ((its_input, commands), (replies, its_output)) = (io::pipe()?, Pipe::new()?);
    let its_ends: [OwnedHandle; 2] = [its_input.into(), its_output.into()];
    let [input, output] = its_ends.each_ref().map(|end| end.as_raw_handle().addr());
    command.push(format!("--remote-debugging-io-pipes={input},{output}"));
    Ok((sandbox.spawn_with_handles(&command, its_ends.into())?, Line { replies, commands }))
}

/// Windows does not tell how long a thread has waited for a processor.
pub struct Activity;

impl Activity {
    pub fn starved_since(&mut self, _: Instant) -> Duration {
        Duration::ZERO
    }
}

pub fn watch(_: &Sandbox, _: &[&Process]) -> Activity {
    Activity
}

/// Every program shares the user's desktop already.
pub fn display_folder() -> Option<PathBuf> {
    None
}

pub fn lend_display(_: &mut Sandbox) -> Result<(), Error> {
    Ok(())
}

/// From the exit code of a page's process.
pub fn crash_name(code: i32) -> Option<String> {
    Some(sandbox::crash_name(code.cast_unsigned()).unwrap_or_else(|| format!("exit code {code:#X}")))
}

impl Line {
    /// Whether something has come in time.
    pub fn await_input(&self, patience: Duration) -> io::Result<bool> {
        let since = Instant::now();
        while self.replies.waiting()? == 0 {
            if since.elapsed() >= patience {
                return Ok(false);
            }
            std::thread::sleep(GLANCE);
        }
        Ok(true)
    }

    pub fn send(&self, bytes: &[u8]) -> io::Result<()> {
        (&self.commands).write_all(bytes)
    }
}

impl Read for Line {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.replies.read(bytes)
    }
}

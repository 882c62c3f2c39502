//! A folder to work in, and ways to run Gallivant there.

#[cfg(target_os = "linux")]
mod linux;

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use gallivant::report::Summary;
#[cfg(target_os = "linux")]
pub use linux::*;

pub const GALLIVANT: &str = env!("CARGO_BIN_EXE_gallivant");
/// Long enough for a loaded machine. Only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(90);

pub fn in_repository(path: &str) -> String {
    // Under Wine, this adds the drive.
    std::path::absolute(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap().display().to_string()
}

pub struct Workspace(tempfile::TempDir);

pub struct Finished {
    pub status: i32,
    /// Standard error, then standard output.
    pub output: String,
}

impl Finished {
    #[track_caller]
    pub fn expect(&self, status: i32, phrases: &[&str]) -> &Self {
        assert_eq!(self.status, status, "{}", self.output);
        phrases
            .iter()
            .for_each(|phrase| assert!(self.output.contains(phrase), "no {phrase:?} in:\n{}", self.output));
        self
    }
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    Finished { status: output.status.code().unwrap_or(-1), output: text }
}

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null());
        command
    }

    /// `words` is split at spaces. The application's command follows `--`, if there is one.
    pub fn command(&self, words: &str, application: &[String]) -> Command {
        let mut command = self.program(std::path::absolute(GALLIVANT).unwrap());
        command
            .args(words.split_whitespace())
            .args((!application.is_empty()).then_some("--"))
            .args(application);
        command
    }

    pub fn gallivant(&self, words: &str, application: &[String]) -> Finished {
        finish(&mut self.command(words, application))
    }

    /// What a command that must succeed prints on standard output.
    #[track_caller]
    pub fn stdout(&self, words: &str, more: &[&str]) -> String {
        let output = self.command(words, &[]).args(more).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// A seeded campaign, with no wait at its end and no triage unless `flags` ask for them.
    pub fn run_command(&self, flags: &str, application: &[String]) -> Command {
        let usual = [("--seed", "1"), ("--linger", "0s"), ("--triage-time", "0s")];
        let usual: String = usual
            .iter()
            .filter(|(flag, _)| !flags.contains(flag))
            .map(|(flag, value)| format!(" {flag} {value}"))
            .collect();
        self.command(&format!("run {flags}{usual}"), application)
    }

    pub fn run(&self, flags: &str, application: &[String]) -> Finished {
        finish(&mut self.run_command(flags, application))
    }

    pub fn summary(&self) -> Summary {
        serde_json::from_str(&self.read("gallivant-out/summary.json")).unwrap()
    }

    /// Each finding as `kind: message`, sorted.
    pub fn findings(&self) -> Vec<String> {
        let mut findings: Vec<_> = self
            .summary()
            .findings
            .iter()
            .map(|found| format!("{}: {}", found.kind, found.message))
            .collect();
        findings.sort();
        findings
    }

    pub fn log(&self) -> String {
        self.read("gallivant-out/steps.log")
    }

    /// The event of each step in the log.
    pub fn events(&self) -> Vec<String> {
        let event = |line: &str| Some(line.strip_suffix(']')?.rsplit_once("  [")?.1.to_owned());
        self.log().lines().filter_map(event).collect()
    }

    pub fn sequence_of(&self, message: &str) -> String {
        let found =
            self.summary().findings.into_iter().find(|found| found.message.contains(message)).unwrap();
        format!("gallivant-out/findings/{}/sequence.xml", found.id)
    }
}

/// A process that a test watches while it runs. It is killed if the test fails.
pub struct Running {
    pub child: Child,
    lines: Receiver<String>,
    output: String,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stderr(writer.try_clone().unwrap()).stdout(writer).spawn().unwrap();
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines, output: String::new() }
    }

    #[track_caller]
    pub fn await_line(&mut self, phrase: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        while let Ok(line) = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            self.output.extend([&line, "\n"]);
            if line.contains(phrase) {
                return line;
            }
        }
        panic!("no {phrase:?} in:\n{}", self.output);
    }

    pub fn finish(mut self) -> Finished {
        await_until("the process ends", || self.child.try_wait().unwrap().is_some());
        let status = self.child.wait().unwrap().code().unwrap_or(-1);
        Finished {
            status,
            output: self.lines.iter().fold(self.output.clone(), |all, line| format!("{all}{line}\n")),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
pub fn await_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

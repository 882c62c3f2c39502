//! A folder to work in, and ways to run Gallivant there.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use gallivant::report::Summary;
use rustix::process::{Pid, Signal, kill_process};

pub const GALLIVANT: &str = env!("CARGO_BIN_EXE_gallivant");
/// Long enough for a loaded machine. Only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(90);

pub fn in_repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn fixture(name: &str) -> String {
    in_repository(&format!("tests/fixtures/{name}"))
}

/// The command for a window with these buttons; see `buttons.py`.
pub fn buttons(parts: &[&str]) -> Vec<String> {
    [fixture("buttons.py")].into_iter().chain(parts.iter().map(|&part| part.to_owned())).collect()
}

/// The flags for a page of `tests/fixtures/site`, with the command that serves it.
pub fn page(name: &str) -> (String, [String; 2]) {
    (format!("--url localhost:8123/{name}"), [fixture("site/server.py"), "8123".to_owned()])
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

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null());
        command
    }

    /// `words` is split at spaces. The application's command follows `--`, if there is one.
    pub fn command(&self, words: &str, application: &[String]) -> Command {
        let mut command = self.program(GALLIVANT);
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

    /// A page of this folder, after its scripts have run.
    pub fn rendered(&self, page: &str) -> String {
        let mut chromium = self.program("chromium");
        chromium.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync".split(' '));
        chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        chromium.args([
            "--user-data-dir=profile",
            "--dump-dom",
            &format!("file://{}", self.path(page).display()),
        ]);
        finish(&mut chromium).expect(0, &[]).output.clone()
    }

    pub fn build(&self, compiler: &str, arguments: &[&str]) {
        finish(self.program(compiler).args(arguments)).expect(0, &[]);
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

    pub fn times_said(&mut self, phrase: &str) -> usize {
        self.output.extend(self.lines.try_iter().map(|line| line + "\n"));
        self.output.matches(phrase).count()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn finish(mut self) -> Finished {
        await_until("the process ends", || self.child.try_wait().unwrap().is_some());
        let status = self.child.wait().unwrap().code().unwrap_or(-1);
        Finished {
            status,
            output: self.lines.iter().fold(self.output.clone(), |all, line| format!("{all}{line}\n")),
        }
    }

    /// The id and name of each living descendant.
    pub fn descendants(&self) -> Vec<(i32, String)> {
        let all: Vec<_> = std::fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| process(entry.ok()?.file_name().to_str()?.parse().ok()?))
            .collect();
        let mut family = vec![(self.child.id() as i32, String::new())];
        let mut next = 0;
        while let Some(&(parent, _)) = family.get(next) {
            family.extend(
                all.iter().filter(|process| process.2 == parent).map(|(id, name, _)| (*id, name.clone())),
            );
            next += 1;
        }
        family.split_off(1)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A living process's id, name and parent.
pub fn process(id: i32) -> Option<(i32, String, i32)> {
    let stat = std::fs::read_to_string(Path::new("/proc").join(format!("{id}/stat"))).ok()?;
    let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
    Some((id, name.to_owned(), rest.split(' ').nth(1)?.parse().ok()?)).filter(|_| !rest.starts_with('Z'))
}

#[track_caller]
pub fn await_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Stands for the user's own display.
pub struct Desktop {
    pub display: String,
    server: Running,
}

impl Desktop {
    pub fn start(space: &Workspace) -> Self {
        let flags = "-displayfd 1 -screen 0 1280x1024x24 -nolisten tcp -noreset";
        let mut server = Running::start(space.program("Xvfb").args(flags.split(' ')));
        let number =
            std::iter::repeat_with(|| server.await_line("")).find(|line| line.parse::<u16>().is_ok());
        Self { display: format!(":{}", number.unwrap()), server }
    }

    /// Real input, in the words of `xdotool`.
    pub fn act(&self, words: &str) {
        finish(Command::new("xdotool").env("DISPLAY", &self.display).args(words.split_whitespace()))
            .expect(0, &[]);
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Killed, it would leave its socket behind.
        self.server.signal(Signal::TERM);
        let _ = self.server.child.wait();
    }
}

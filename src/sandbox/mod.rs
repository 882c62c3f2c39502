//! Starts, isolates and ends processes.
//!
//! A [`Sandbox`] is one throw-away world: a fresh home and, unless isolation is turned off, its own
//! view of the files, processes and network. All that was started in it ends with it, and with
//! Gallivant, however Gallivant ends.

mod activity;
mod environment;
mod keeper;
mod layout;
mod namespaces;
mod output;
mod process;
mod stack;
mod tracer;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

pub use activity::{Activity, Sample};
pub use process::{Pid, Process};

use namespaces::Namespaces;

/// What a sandbox lets through.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// Without isolation, only the home and the environment are private.
    pub isolated: bool,
    /// Without isolation: a home that is kept, in place of a fresh one.
    pub home: Option<PathBuf>,
    pub network: bool,
    /// Folders in which writes reach the real files.
    pub writable: Vec<PathBuf>,
    /// Folders that look empty.
    pub hidden: Vec<PathBuf>,
    /// Where commands start.
    pub directory: PathBuf,
    /// Files and folders that the application may want to write in or beside.
    pub data: Vec<PathBuf>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            isolated: true,
            home: None,
            network: false,
            writable: Vec::new(),
            hidden: Vec::new(),
            directory: std::env::current_dir().unwrap_or_else(|_| "/".into()),
            data: Vec::new(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "this host does not allow a sandbox (cannot {step}: {cause})\n\
         Gallivant needs Linux 5.12 or later, with user namespaces:\n  \
         on Ubuntu:  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\n  \
         on Debian:  sudo sysctl kernel.unprivileged_userns_clone=1 user.max_user_namespaces=15000\n\
         In a throw-away container, where no file matters, pass --no-sandbox instead."
    )]
    NoIsolation { step: String, cause: io::Error },
    #[error("cannot start `{program}`: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("`{0}` is outside the sandbox's home; name a place such as `~/file`")]
    OutsideHome(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

enum Walls {
    Namespaces(Namespaces),
    None { _own_folder: Option<tempfile::TempDir> },
}

pub struct Sandbox {
    home: PathBuf,
    runtime: PathBuf,
    policy: Policy,
    environment: BTreeMap<OsString, OsString>,
    /// Declared before the walls, so that these end first.
    services: Vec<Process>,
    walls: Walls,
}

impl Sandbox {
    pub fn new(policy: &Policy) -> Result<Self, Error> {
        let (walls, home, runtime) = if policy.isolated {
            let namespaces = Namespaces::new(&layout::plan(policy)?, policy.network)?;
            (Walls::Namespaces(namespaces), layout::HOME.into(), layout::RUNTIME.into())
        } else {
            let folder = tempfile::Builder::new().prefix("gallivant-").tempdir()?;
            let (home, runtime) = (folder.path().join("home"), folder.path().join("run"));
            let mut private = std::fs::DirBuilder::new();
            std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
            private.create(&home)?;
            private.create(&runtime)?;
            (Walls::None { _own_folder: Some(folder) }, policy.home.clone().unwrap_or(home), runtime)
        };
        let environment = environment::fresh(&home, &runtime);
        Ok(Self { home, runtime, policy: policy.clone(), environment, services: Vec::new(), walls })
    }

    /// No sandbox at all: the user's own home and variables. It only sees to it that what it starts ends.
    pub fn wide_open(directory: PathBuf) -> Self {
        let (home, runtime) = (std::env::home_dir().unwrap_or_default(), std::env::temp_dir());
        let walls = Walls::None { _own_folder: None };
        Self {
            home,
            runtime,
            policy: Policy { isolated: false, network: true, directory, ..Policy::default() },
            environment: std::env::vars_os().collect(),
            services: Vec::new(),
            walls,
        }
    }

    pub fn is_isolated(&self) -> bool {
        matches!(self.walls, Walls::Namespaces(_))
    }

    /// Another that lets the same things through.
    pub fn sibling(&self) -> Result<Self, Error> {
        Self::new(&self.policy)
    }

    pub fn has_own_network(&self) -> bool {
        self.is_isolated() && !self.policy.network
    }

    /// Whether anything on the sandbox's own network accepts connections on a TCP port.
    pub fn has_listener(&self, port: u16) -> bool {
        let listens = |line: &str| {
            let fields: Vec<&str> = line.split_whitespace().take(4).collect();
            matches!(fields[..], [_, local, _, "0A"] if local.ends_with(&format!(":{port:04X}")))
        };
        let tables = ["/proc/1/net/tcp", "/proc/1/net/tcp6"]
            .map(|table| std::fs::read_to_string(self.reach(Path::new(table))));
        tables.iter().flatten().any(|table| table.lines().any(listens))
    }

    /// The home, as the application sees it.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// A private folder for sockets and settings, as the application sees it.
    pub fn runtime(&self) -> &Path {
        &self.runtime
    }

    /// The path by which Gallivant reaches what the application sees at `inside`.
    pub fn reach(&self, inside: &Path) -> PathBuf {
        match &self.walls {
            Walls::Namespaces(namespaces) => {
                namespaces.root().join(inside.strip_prefix("/").unwrap_or(inside))
            }
            Walls::None { .. } => inside.to_owned(),
        }
    }

    /// Replaces a leading `~` with the sandbox's home.
    pub fn expand(&self, text: &str) -> String {
        expand_home(text, &self.home)
    }

    /// Sets a variable for all that starts from now on.
    pub fn set_variable(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.environment.insert(name.into(), value.into());
    }

    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        self.environment.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    /// Writes a file in the home. `target` is `~/path` or a relative path.
    pub fn write(&self, target: &str, content: impl AsRef<[u8]>) -> Result<(), Error> {
        Ok(fs_err::write(self.make_room(target)?, content)?)
    }

    /// Writes a file of Gallivant's own, outside the home. Returns its path as the application sees it.
    pub fn stow(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf, Error> {
        let path = self.runtime.join(name);
        fs_err::write(self.reach(&path), content)?;
        Ok(path)
    }

    /// Copies a file or folder of the user's into the home.
    pub fn copy(&self, source: &Path, target: &str) -> Result<(), Error> {
        if !source.is_dir() {
            let copy = self.make_room(target)?;
            fs_err::copy(source, &copy)?;
            // A fixture is often read-only where it is kept.
            let mode = std::os::unix::fs::PermissionsExt::mode(&fs_err::metadata(&copy)?.permissions());
            return Ok(fs_err::set_permissions(
                copy,
                std::os::unix::fs::PermissionsExt::from_mode(mode | 0o600),
            )?);
        }
        fs_err::create_dir_all(self.make_room(target)?)?;
        for entry in fs_err::read_dir(source)? {
            let entry = entry?;
            self.copy(&entry.path(), &format!("{target}/{}", entry.file_name().to_string_lossy()))?;
        }
        Ok(())
    }

    fn make_room(&self, target: &str) -> Result<PathBuf, Error> {
        let mut place = self.reach(&self.home);
        for part in Path::new(target).strip_prefix("~").unwrap_or(Path::new(target)).components() {
            if !matches!(part, Component::Normal(_) | Component::CurDir) {
                return Err(Error::OutsideHome(target.to_owned()));
            }
            fs_err::create_dir_all(&place)?;
            place.push(part);
            // Seen from outside, a link would lead to the user's real files.
            if place.is_symlink() {
                return Err(Error::OutsideHome(target.to_owned()));
            }
        }
        Ok(place)
    }

    /// Starts a command. It and all its descendants end when the [`Process`] is dropped.
    pub fn spawn(&self, command: &[impl AsRef<str>]) -> Result<Process, Error> {
        self.start(command, Stdio::null(), false)
    }

    pub fn spawn_with_input(&self, command: &[impl AsRef<str>], input: OwnedFd) -> Result<Process, Error> {
        self.start(command, input.into(), false)
    }

    /// Like [`spawn`](Self::spawn), but learns how each descendant ends, and where it crashed.
    pub fn spawn_traced(&self, command: &[impl AsRef<str>]) -> Result<Process, Error> {
        self.start(command, Stdio::null(), true)
    }

    /// Keeps a process running for as long as the sandbox lasts.
    pub fn keep(&mut self, service: Process) {
        self.services.push(service);
    }

    fn start(&self, command: &[impl AsRef<str>], input: Stdio, traced: bool) -> Result<Process, Error> {
        let mut words = command.iter().map(|word| self.expand(word.as_ref()));
        let program = words.next().unwrap_or_default();
        let mut command = Command::new(&program);
        command.args(words).env_clear().envs(&self.environment).stdin(input);
        let namespaces = match &self.walls {
            Walls::Namespaces(namespaces) => Some(namespaces),
            Walls::None { .. } => None,
        };
        Process::start(command, &self.policy.directory, namespaces, traced)
            .map_err(|cause| Error::Start { program, cause })
    }

    /// Watches whether these processes and their descendants have work to do.
    pub fn watch(&self, processes: &[&Process]) -> Activity {
        Activity::new(
            self.reach(Path::new("/proc")),
            processes.iter().map(|process| process.keeper()).collect(),
        )
    }
}

/// Replaces a leading `~` with `home`.
pub fn expand_home(text: &str, home: &Path) -> String {
    match text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{}{rest}", home.display()),
        _ => text.to_owned(),
    }
}

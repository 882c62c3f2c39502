//! Starts, isolates and ends processes.
//!
//! A [`Sandbox`] is one throw-away world: a fresh home and, unless isolation is turned off, no way to change the
//! user's files. All that was started in it ends with it, and with Gallivant, however Gallivant ends.

mod environment;
mod output;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod platform;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::process::{Command, Stdio};

pub use platform::*;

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

impl Policy {
    /// Whether nothing that happens in one such sandbox can show in another.
    pub fn is_closed(&self) -> bool {
        self.has_own_network() && self.writable.is_empty()
    }

    fn has_own_network(&self) -> bool {
        CAN_CUT_NETWORK && self.isolated && !self.network
    }
}

/// What a value in the registry of Windows is set to.
#[derive(Clone, Debug)]
pub enum RegistryValue {
    Number(u32),
    Text(String),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this host does not allow a sandbox (cannot {step}: {cause})\n{ISOLATION_ADVICE}")]
    NoIsolation { step: String, cause: io::Error },
    #[error("cannot start `{program}`: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("`{0}` is outside the sandbox's home; name a place such as `~/file`")]
    OutsideHome(String),
    #[error(transparent)]
    Io(#[from] io::Error),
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
        let (walls, [fresh_home, runtime]) = Walls::new(policy)?;
        let home = policy.home.clone().filter(|_| !policy.isolated).unwrap_or(fresh_home);
        let environment = environment::fresh(&home, &runtime);
        Ok(Self { home, runtime, policy: policy.clone(), environment, services: Vec::new(), walls })
    }

    /// No sandbox at all: the user's own home and variables. It only sees to it that what it starts ends.
    pub fn wide_open(directory: PathBuf) -> Self {
        Self {
            home: std::env::home_dir().unwrap_or_default(),
            runtime: std::env::temp_dir(),
            policy: Policy { isolated: false, network: true, directory, ..Policy::default() },
            environment: std::env::vars_os().collect(),
            services: Vec::new(),
            walls: Walls::default(),
        }
    }

    /// Makes a sandbox with the default settings, and runs a command in it.
    pub fn try_out() -> Result<(), Error> {
        Self::new(&Policy::default())?.spawn(IDLE_COMMAND).map(drop)
    }

    pub fn is_isolated(&self) -> bool {
        self.policy.isolated
    }

    /// Another that lets the same things through, as far as a browser can run behind such walls.
    pub fn for_browser(&self) -> Result<Self, Error> {
        Self::new(&Policy { isolated: self.policy.isolated && CAN_HOLD_BROWSER, ..self.policy.clone() })
    }

    pub fn has_own_network(&self) -> bool {
        self.policy.has_own_network()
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
        self.walls.reach(inside)
    }

    /// Replaces a leading `~` with the sandbox's home.
    pub fn expand(&self, text: &str) -> String {
        expand_home(text, &self.home)
    }

    /// Sets a variable for all that starts from now on.
    pub fn set_variable(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.environment.insert(name.into(), value.into());
    }

    /// The same for those that a user has written, where `~` is the home.
    pub fn set_users_variables(&mut self, variables: &[(String, String)]) {
        for (name, value) in variables {
            let value = self.expand(value);
            // The user's options for Java come on top of those that make it accessible.
            let before = self.variable(name).filter(|_| name == "JAVA_TOOL_OPTIONS");
            self.set_variable(
                name,
                before.map_or(value.clone(), |ours| format!("{} {value}", ours.display())),
            );
        }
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
        fs_err::create_dir_all(self.reach(path.parent().unwrap_or(&self.runtime)))?;
        fs_err::write(self.reach(&path), content)?;
        Ok(path)
    }

    /// Copies a file or folder of the user's into the home.
    pub fn copy(&self, source: &Path, target: &str) -> Result<(), Error> {
        if !source.is_dir() {
            let copy = self.make_room(target)?;
            fs_err::copy(source, &copy)?;
            // A fixture is often read-only where it is kept.
            return Ok(fs_err::set_permissions(&copy, writable(fs_err::metadata(&copy)?.permissions()))?);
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

    /// Keeps a process running for as long as the sandbox lasts.
    pub fn keep(&mut self, service: Process) {
        self.services.push(service);
    }

    /// A command, ready to start but for its output.
    fn command(&self, words: &[impl AsRef<str>]) -> Command {
        let mut words = words.iter().map(|word| self.expand(word.as_ref()));
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).env_clear().envs(&self.environment).stdin(Stdio::null());
        command
    }
}

/// Replaces a leading `~` with `home`.
pub fn expand_home(text: &str, home: &Path) -> String {
    match text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(std::path::is_separator) => {
            format!("{}{}", home.display(), rest.replace('/', MAIN_SEPARATOR_STR))
        }
        _ => text.to_owned(),
    }
}

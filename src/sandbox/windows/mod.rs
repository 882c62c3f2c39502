//! On Windows, a sandbox is a throw-away profile, and its programs run in jobs at low integrity.

mod claim;
mod endings;
mod integrity;
mod job;
mod pipe;
mod process;
mod registry;

use std::ffi::c_int;
use std::fs::Permissions;
use std::io;
use std::os::windows::io::OwnedHandle;
use std::path::{Path, PathBuf};

pub use claim::Claim;
pub use endings::crash_name;
pub use job::Job;
pub use pipe::Pipe;
pub use process::{Pid, Process};

use super::{Error, Policy, RegistryValue, Sandbox};
use registry::Loans;

/// Ctrl-Break, which also stands for closing the console.
const SIGBREAK: c_int = 21;
/// The signals that ask a program to end at once.
pub const END_SIGNALS: [c_int; 2] = [signal_hook::consts::SIGTERM, SIGBREAK];
pub(super) const CAN_CUT_NETWORK: bool = false;
/// Chromium puts its pages in a sandbox of its own, and needs the user's rights to make it.
pub(super) const CAN_HOLD_BROWSER: bool = false;
pub(super) const IDLE_COMMAND: &[&str] = &["cmd", "/c", "exit"];
pub(super) const SYSTEM_VARIABLES: &[&str] = &[
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "COMSPEC",
    "PATHEXT",
    "OS",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "PROGRAMFILES(X86)",
    "PROGRAMW6432",
    "COMMONPROGRAMFILES",
    "COMMONPROGRAMFILES(X86)",
    "PROCESSOR_ARCHITECTURE",
    "NUMBER_OF_PROCESSORS",
    "USERNAME",
];
pub(super) const ISOLATION_ADVICE: &str = "Gallivant runs programs at low integrity, which Wine and FAT drives lack.\n\
     On a throw-away machine, where no file matters, pass --no-sandbox instead.";
const PROFILE_FOLDERS: [&str; 5] =
    ["Desktop", "Documents", r"AppData\Roaming", r"AppData\LocalLow", r"AppData\Local\Temp"];

#[derive(Default)]
pub(super) struct Walls {
    loans: Option<Loans>,
    _own_folder: Option<tempfile::TempDir>,
}

impl Walls {
    /// With a fresh home and runtime folder.
    pub fn new(policy: &Policy) -> Result<(Self, [PathBuf; 2]), Error> {
        let own_folder = tempfile::Builder::new().prefix("gallivant-").tempdir()?;
        if policy.isolated {
            if let Some(folder) = policy.writable.first() {
                let why = "on Windows that would open it to every program of low integrity, for good. \
                           Copy it into the home in `on_reset`, or pass --no-sandbox";
                return Err(
                    io::Error::other(format!("cannot make {} writable: {why}", folder.display())).into()
                );
            }
            integrity::open_folder(own_folder.path()).map_err(refused("label a temporary folder"))?;
        }
        let [home, runtime] = ["home", "run"].map(|name| own_folder.path().join(name));
        let kept_home = policy.home.as_ref().filter(|_| !policy.isolated).unwrap_or(&home);
        PROFILE_FOLDERS
            .map(|name| kept_home.join(name))
            .iter()
            .chain([&runtime])
            .try_for_each(fs_err::create_dir_all)?;
        Ok((Self { loans: None, _own_folder: Some(own_folder) }, [home, runtime]))
    }

    pub fn reach(&self, inside: &Path) -> PathBuf {
        inside.to_owned()
    }
}

fn refused(step: &str) -> impl Fn(io::Error) -> Error {
    move |cause| Error::NoIsolation { step: step.to_owned(), cause }
}

pub(super) fn folder_variables(home: &Path, _runtime: &Path) -> Vec<(&'static str, PathBuf)> {
    let (roaming, local) = (home.join(r"AppData\Roaming"), home.join(r"AppData\Local"));
    let temporary = local.join("Temp");
    vec![
        ("USERPROFILE", home.to_owned()),
        ("APPDATA", roaming),
        ("LOCALAPPDATA", local),
        ("TEMP", temporary.clone()),
        ("TMP", temporary),
    ]
}

#[expect(
    clippy::permissions_set_readonly_false,
    reason = "on Windows it clears one attribute, and grants nothing"
)]
pub(super) fn writable(mut permissions: Permissions) -> Permissions {
    permissions.set_readonly(false);
    permissions
}

/// A word as PowerShell takes it.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || r"\/:._-=".contains(c));
    let doubled = |text: String, quote: char| text.replace(quote, &String::from_iter([quote; 2]));
    if is_plain {
        word.to_owned()
    } else {
        format!("'{}'", "'‘’‚‛".chars().fold(word.to_owned(), doubled))
    }
}

impl Sandbox {
    /// Starts a command. It and all its descendants end when the [`Process`] is dropped.
    pub fn spawn(&self, command: &[impl AsRef<str>]) -> Result<Process, Error> {
        self.spawn_with_handles(command, Vec::new())
    }

    /// The command gets the handles under the numbers that they have here.
    pub fn spawn_with_handles(
        &self,
        words: &[impl AsRef<str>],
        handles: Vec<OwnedHandle>,
    ) -> Result<Process, Error> {
        let mut words: Vec<String> = words.iter().map(|word| self.expand(word.as_ref())).collect();
        // Windows would look from Gallivant's folder and not the command's, and for `.exe` files alone.
        if let Some(program) = words.first_mut()
            && let Ok(found) = which::which_in(&*program, self.variable("PATH"), &self.policy.directory)
        {
            *program = found.display().to_string();
        }
        let mut command = self.command(&words);
        command.current_dir(&self.policy.directory);
        Process::start(command, handles, self.policy.isolated)
    }

    /// Whether it is known that nothing accepts connections on a TCP port.
    pub fn lacks_listener(&self, _port: u16) -> bool {
        false
    }

    /// Gives the application a key with just these values. The user's own is put back when the sandbox ends.
    pub fn reset_registry(&mut self, key: &str, values: &[(String, RegistryValue)]) -> Result<(), Error> {
        let path = registry::below_user(key)?;
        let loans = self.walls.loans.take().map_or_else(Loans::open, Ok)?;
        Ok(self.walls.loans.insert(loans).lend(&path, values, self.policy.isolated)?)
    }
}

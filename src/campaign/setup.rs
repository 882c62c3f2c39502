//! Joins the user's flags and the protocol's `app` into one way to start the application.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Error;
use super::secrets::Secrets;
use crate::driver::{Driver, Launch, atspi};
use crate::protocol::Protocol;
use crate::sandbox::Policy;

/// How to run the application. What is set here overrides the protocol's `app`.
#[derive(Clone)]
pub struct Setup {
    pub driver: Arc<dyn Driver>,
    pub command: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub isolated: bool,
    pub network: bool,
    pub writable: Vec<PathBuf>,
    /// Folders that the application sees as empty.
    pub hidden: Vec<PathBuf>,
    pub start_timeout: Option<Duration>,
    pub freeze_timeout: Option<Duration>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            driver: Arc::new(atspi::Desktop::default()),
            command: Vec::new(),
            environment: Vec::new(),
            isolated: true,
            network: false,
            writable: Vec::new(),
            hidden: Vec::new(),
            start_timeout: None,
            freeze_timeout: None,
        }
    }
}

impl Setup {
    pub fn command_under(&self, protocol: &Protocol) -> Result<Vec<String>, Error> {
        let commands = [Some(&self.command), protocol.app().map(|app| &app.command)];
        commands.into_iter().flatten().find(|command| !command.is_empty()).cloned().ok_or(Error::NoCommand)
    }

    pub(super) fn resolve(&self, protocol: &Protocol, secrets: &Secrets) -> Result<(Policy, Launch), Error> {
        let (app, command) = (protocol.app().cloned().unwrap_or_default(), self.command_under(protocol)?);
        let (usual, plain) = (Launch::default(), Policy::default());
        // A command's paths are relative to where it was written.
        let home_of_command =
            if self.command.is_empty() { protocol.sources().folder() } else { plain.directory };
        let directory = app.directory.filter(|_| self.command.is_empty()).unwrap_or(home_of_command);
        let policy = Policy {
            isolated: self.isolated,
            network: self.network || app.network,
            writable: [&self.writable[..], &app.writable].concat(),
            hidden: self.hidden.clone(),
            data: paths_in(&command, &directory),
            directory,
        };
        let own = app.environment.iter().map(|(name, value)| Ok((name.clone(), secrets.reveal(value)?)));
        let launch = Launch {
            command,
            environment: own.chain(self.environment.iter().cloned().map(Ok)).collect::<Result<_, Error>>()?,
            ready: app.ready.unwrap_or(usual.ready),
            start_timeout: self.start_timeout.or(app.start_timeout).unwrap_or(usual.start_timeout),
            freeze_timeout: self.freeze_timeout.or(app.freeze_timeout).unwrap_or(usual.freeze_timeout),
        };
        Ok((policy, launch))
    }
}

/// The files and folders that a command names, as in `notes.txt` or `--db=data/shop.db`.
fn paths_in(command: &[String], directory: &Path) -> Vec<PathBuf> {
    let is_system_program = |word: &&String| word.contains("/bin/") && word.starts_with("/usr/");
    let words =
        command.iter().filter(|word| !is_system_program(word)).filter_map(|word| word.rsplit('=').next());
    words.map(|word| directory.join(word)).filter(|path| path.exists()).collect()
}

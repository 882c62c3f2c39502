//! Joins the user's flags and the protocol's `app` into one way to start the application.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Error;
use super::secrets::Secrets;
use crate::driver::web::Site;
use crate::driver::{Automatic, Driver, Launch, TreeSource};
use crate::protocol::Protocol;
use crate::sandbox::Policy;

/// How to run the application. What is set here overrides the protocol's `app`.
#[derive(Clone)]
pub struct Setup {
    pub driver: Arc<dyn Driver>,
    pub command: Vec<String>,
    pub url: Option<url::Url>,
    pub browser: Option<PathBuf>,
    /// The page's own selectors that will be asked about, besides the protocol's.
    pub probes: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub isolated: bool,
    /// Without isolation: a home that is kept, in place of a fresh one.
    pub home: Option<PathBuf>,
    /// A person will use the application, and Gallivant only listens.
    pub is_for_person: bool,
    pub is_in_real_time: bool,
    pub network: bool,
    pub writable: Vec<PathBuf>,
    /// Folders that the application sees as empty.
    pub hidden: Vec<PathBuf>,
    pub start_timeout: Option<Duration>,
    pub freeze_timeout: Option<Duration>,
    pub tree: Option<TreeSource>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            driver: Arc::new(Automatic::default()),
            command: Vec::new(),
            url: None,
            browser: None,
            probes: Vec::new(),
            environment: Vec::new(),
            isolated: true,
            home: None,
            is_for_person: false,
            is_in_real_time: false,
            network: false,
            writable: Vec::new(),
            hidden: Vec::new(),
            start_timeout: None,
            freeze_timeout: None,
            tree: None,
        }
    }
}

impl Setup {
    /// The application as a user would name it: its address, or else its command.
    pub fn application(&self, protocol: &Protocol) -> Result<Vec<String>, Error> {
        let (_, Launch { command, site, .. }) = self.outline(protocol)?;
        Ok(site.map_or(command, |mut site| {
            let _ = site.url.set_password(None);
            vec![site.url.into()]
        }))
    }

    pub(super) fn length_under(&self, protocol: &Protocol) -> Result<usize, Error> {
        let usual = self.driver.usual_length(&self.outline(protocol)?.1);
        Ok(protocol.app().and_then(|app| app.length).unwrap_or(usual))
    }

    /// Whether two instances can live at once without any effect on each other.
    pub fn can_overlap(&self, protocol: &Protocol) -> bool {
        self.outline(protocol).is_ok_and(|(policy, _)| policy.is_closed())
            && !protocol.works_between_sequences()
    }

    pub(super) fn resolve(&self, protocol: &Protocol, secrets: &Secrets) -> Result<(Policy, Launch), Error> {
        let (policy, launch) = self.outline(protocol)?;
        let own = protocol.app().into_iter().flat_map(|app| &app.environment);
        let own = own.map(|(name, value)| Ok((name.clone(), secrets.reveal(value)?)));
        let environment =
            own.chain(self.environment.iter().cloned().map(Ok)).collect::<Result<_, Error>>()?;
        Ok((policy, Launch { environment, ..launch }))
    }

    /// All but the environment, which may hold secrets.
    fn outline(&self, protocol: &Protocol) -> Result<(Policy, Launch), Error> {
        let (mut app, usual, plain) =
            (protocol.app().cloned().unwrap_or_default(), Launch::default(), Policy::default());
        // A command's paths are relative to where it was written.
        let (command, directory) = match &self.command[..] {
            [] => (app.command, app.directory.unwrap_or(protocol.sources().folder())),
            given => (given.to_vec(), plain.directory),
        };
        app.visitor.browser = self.browser.clone().or(app.visitor.browser);
        let site = self.url.clone().or(app.url).map(|url| Site { url, visitor: app.visitor });
        if command.is_empty() && site.is_none() {
            return Err(Error::NoCommand);
        }
        let mut policy = Policy {
            isolated: self.isolated,
            home: self.home.clone(),
            network: self.network || app.network,
            writable: [&self.writable[..], &app.writable].concat(),
            hidden: self.hidden.clone(),
            data: paths_in(&command, &directory),
            directory,
        };
        let launch = Launch {
            may_start_server: !command.is_empty() || protocol.prepares(),
            is_for_person: self.is_for_person,
            is_in_real_time: self.is_in_real_time || app.is_in_real_time,
            command,
            site,
            environment: Vec::new(),
            ready: app.ready.unwrap_or(usual.ready),
            start_timeout: self.start_timeout.or(app.start_timeout).unwrap_or(usual.start_timeout),
            freeze_timeout: self.freeze_timeout.or(app.freeze_timeout).unwrap_or(usual.freeze_timeout),
            tree: self.tree.or(app.tree),
        };
        self.driver.widen(&mut policy, &launch);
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

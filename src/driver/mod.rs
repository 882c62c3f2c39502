//! Drivers: each turns a live application into screens, and gestures into input.

#[cfg(target_os = "linux")]
pub mod atspi;
mod automatic;
mod clicks;
mod picture;
mod relay;
pub mod web;
#[cfg(windows)]
pub mod windows;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

#[cfg(target_os = "linux")]
pub use atspi as desktop;
pub use automatic::Automatic;
pub use picture::Picture;
#[cfg(windows)]
pub use windows as desktop;

use crate::sandbox::{self, Policy, Sandbox};
use crate::ui::{Deed, Gesture, Health, Observation, Point, Rect, Selector, WidgetId};

/// How long a desktop application may live on without a window, before it counts as having quit.
const WINDOWLESS: Duration = Duration::from_secs(3);
/// How often to look while waiting for something that sends no event.
const GLANCE: Duration = Duration::from_millis(10);

/// Starts instances of an application.
pub trait Driver: Send + Sync {
    /// Starts the application in `sandbox`, and returns when it is ready for use.
    fn start(&self, sandbox: Sandbox, launch: &Launch, cancel: &Cancel) -> Result<Box<dyn Instance>, Error>;

    /// Lets through what the application cannot be reached without.
    fn widen(&self, _policy: &mut Policy, _launch: &Launch) {}

    /// The most actions in one sequence, unless the user says otherwise.
    fn usual_length(&self, _launch: &Launch) -> usize {
        200
    }

    /// How much of the application's code has run in the instances that have ended, where that can be told.
    fn code_coverage(&self) -> Vec<CodeCoverage> {
        Vec::new()
    }
}

/// In characters of source.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct CodeCoverage {
    pub file: String,
    pub covered: usize,
    pub total: usize,
}

/// Something that a driver needs of the machine.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub what: &'static str,
    /// The applications that need it, if not all do.
    pub only_for: Option<&'static str>,
    /// `None` if it is met.
    pub lack: Option<Lack>,
}

#[derive(Clone, Debug)]
pub enum Lack {
    /// Those that bring it, on Debian and Ubuntu.
    Packages(&'static str),
    Reason(String),
}

/// A running application and the world that it owns. Dropping it ends both.
pub trait Instance: Send {
    /// Waits until the application has dealt with all input, and reads its screen.
    fn observe(&mut self) -> Result<Observation, Error>;

    /// How much of the last observation went to waiting for the application, and not to reading it.
    fn waited(&self) -> Duration {
        Duration::ZERO
    }

    /// How far ahead the application's clock is, because timers were made to fire early.
    fn time_skipped(&self) -> Duration {
        Duration::ZERO
    }

    /// Sends the input, unless the target has moved or gone since it was observed.
    fn perform(&mut self, gesture: &Gesture) -> Result<Performed, Error>;

    /// Lets the application run for a while. Returns early if it ends.
    fn wait(&mut self, time: Duration) -> Result<(), Error>;

    /// A picture of the application's windows, if it has any.
    fn picture(&mut self) -> Result<Option<Picture>, Error>;

    /// Scrolls to a widget of the last screen, if the driver does that itself, and tells where it is then.
    fn reveal(&mut self, _widget: WidgetId) -> Result<Option<Rect>, Error> {
        Ok(None)
    }

    /// Asks for these selectors of the application's own to be tried on every screen from now on.
    fn add_probes(&mut self, _probes: &[String]) {}

    fn sandbox(&mut self) -> &mut Sandbox;

    /// Changes how long the application may leave a question unanswered.
    fn set_freeze_timeout(&mut self, _timeout: Duration) {}

    /// Lets a person use the application for about this long, and tells what they did.
    ///
    /// With `should_close`, the application is first asked to close.
    fn listen(&mut self, _time: Duration, _should_close: bool) -> Result<Listened, Error> {
        Err(Error::NoDesktop("this driver shows nothing".to_owned()))
    }

    /// Where the user has clicked in the window that shows the application, since the last call.
    fn pointed_at(&mut self) -> Option<Point> {
        None
    }

    /// Says that this is now the instance in use, and not one that was started ahead.
    fn take_stage(&mut self) {}

    /// Drops what the driver remembers of the screen, so that the next one is read from scratch.
    fn forget(&mut self) {}
}

#[derive(Debug, Default)]
pub struct Listened {
    pub deeds: Vec<Deed>,
    /// The application has ended.
    pub is_over: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Performed {
    Done,
    /// Nothing was sent. Observe again.
    Outdated,
}

/// How to start an application, and how patient to be with it.
#[derive(Clone, Debug)]
pub struct Launch {
    /// For a site, that of its server, and empty if that is running already.
    pub command: Vec<String>,
    pub site: Option<web::Site>,
    /// Whether a server that is not there yet may be on its way.
    pub may_start_server: bool,
    /// A person will use it, so nothing is to be kept from them or done for them.
    pub is_for_person: bool,
    /// The short timers of a Linux desktop application take their time.
    pub is_in_real_time: bool,
    pub environment: Vec<(String, String)>,
    /// The application is ready when something matches this.
    pub ready: Arc<Selector>,
    pub start_timeout: Duration,
    /// How long it may leave a question unanswered before it counts as frozen.
    pub freeze_timeout: Duration,
    /// `None` for the first that the machine has.
    pub tree: Option<TreeSource>,
}

/// Where a program's widgets are read from, on Windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum TreeSource {
    /// UI Automation.
    Uia,
    /// The windows of the standard controls, and the menus.
    Win32,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            command: Vec::new(),
            site: None,
            may_start_server: false,
            is_for_person: false,
            is_in_real_time: false,
            environment: Vec::new(),
            ready: Arc::new(":control:usable".parse().expect("the selector is valid")),
            start_timeout: Duration::from_secs(30),
            freeze_timeout: Duration::from_secs(8),
            tree: None,
        }
    }
}

/// Ends waiting early. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    parent: Option<Box<Cancel>>,
}

impl Cancel {
    /// A flag of its own, which also counts as set when this one is.
    pub fn child(&self) -> Self {
        Self { flag: Arc::default(), parent: Some(Box::new(self.clone())) }
    }

    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sandbox(#[from] sandbox::Error),
    #[error("`{0}` is not installed; `gallivant doctor` says how to get it")]
    MissingTool(&'static str),
    #[error("`{program}` {ending} before it showed a usable window{}", quoted(.stderr))]
    EndedAtStart { program: String, ending: Health, stderr: String },
    #[error("`{program}` was not ready after {}: {seen}{}", humantime::format_duration(*.waited), quoted(.stderr))]
    NotReady { program: String, waited: Duration, seen: String, stderr: String },
    /// Gallivant's own display, bus or browser failed, or somebody ended the application. It is not to blame.
    #[error("the {part} died: {cause}")]
    WorldLost { part: &'static str, cause: String },
    #[error("showing the application needs a desktop, and DISPLAY leads to none: {0}")]
    NoDesktop(String),
    /// The user's own desktop cannot take input.
    #[error("the desktop cannot be used: {0}")]
    DesktopUnusable(String),
    #[error("{0}; install Chromium, or name a browser with --browser")]
    NoBrowser(String),
    /// The site cannot be visited, which is no fault of its pages.
    #[error("{0}")]
    Site(String),
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    /// `why` is the browser's code.
    fn unreachable(url: &str, why: &str) -> Self {
        let advice = match why {
            _ if why.contains("REFUSED") => "nothing accepts connections there. Is the server running?",
            _ if why.contains("CERT") => {
                "its certificate is not trusted. For a test server, set `trust_certificate: true` in a protocol's `app`"
            }
            _ if why.contains("UNSAFE_PORT") => "browsers refuse that port. Serve it on another",
            _ if why.contains("SSL") => "it does not speak HTTPS",
            _ => "there is no way to that host",
        };
        Self::Site(format!("cannot reach {url} ({why}): {advice}"))
    }

    fn ended_from_outside(ending: &Health) -> Self {
        Self::WorldLost { part: "application", cause: format!("it {ending} from outside") }
    }

    /// Whether the surroundings have failed, and may not the next time.
    pub fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::EndedAtStart { .. } | Self::NotReady { .. } | Self::WorldLost { .. } | Self::Site(_)
        )
    }
}

fn quoted(stderr: &str) -> String {
    let lines: Vec<_> = stderr.lines().collect();
    let last = &lines[lines.len().saturating_sub(20)..];
    if last.is_empty() { String::new() } else { format!("\nIt printed:\n  {}", last.join("\n  ")) }
}

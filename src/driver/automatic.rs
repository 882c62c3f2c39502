//! The driver that suits the application.

use std::sync::OnceLock;

use super::desktop::Desktop;
use super::web::Web;
use super::{Cancel, CodeCoverage, Driver, Error, Instance, Launch};
use crate::sandbox::{Policy, Sandbox};

/// Drives a site in the browser, and any other application on the desktop.
#[derive(Default)]
pub struct Automatic {
    web: Web,
    /// Made when it is first needed, since a shown one opens a window.
    desktop: OnceLock<Result<Desktop, String>>,
    is_shown: bool,
}

impl Automatic {
    /// Also shows the application on the user's own display.
    pub fn shown() -> Self {
        Self { web: Web::shown(), is_shown: true, ..Self::default() }
    }

    fn suiting(&self, launch: &Launch) -> Result<&dyn Driver, Error> {
        if launch.site.is_some() {
            return Ok(&self.web);
        }
        let desktop = self
            .desktop
            .get_or_init(|| if self.is_shown { Desktop::shown() } else { Ok(Desktop::default()) });
        Ok(desktop.as_ref().map_err(|why| Error::NoDesktop(why.clone()))?)
    }
}

impl Driver for Automatic {
    fn start(&self, sandbox: Sandbox, launch: &Launch, cancel: &Cancel) -> Result<Box<dyn Instance>, Error> {
        self.suiting(launch)?.start(sandbox, launch, cancel)
    }

    fn widen(&self, policy: &mut Policy, launch: &Launch) {
        if let Ok(driver) = self.suiting(launch) {
            driver.widen(policy, launch);
        }
    }

    fn usual_length(&self, launch: &Launch) -> usize {
        self.suiting(launch).map_or(1, |driver| driver.usual_length(launch))
    }

    fn code_coverage(&self) -> Vec<CodeCoverage> {
        self.web.code_coverage()
    }
}

//! Drives Windows applications, on the user's own desktop.

mod capture;
mod checkup;
mod hooks;
mod input;
mod keys;
mod seat;
mod session;
mod surfaces;
mod tree;
mod window;

pub use checkup::requirements;

use super::{Cancel, Driver, Error, Instance, Launch};
use crate::sandbox::Sandbox;

/// The driver for all that UI Automation can read, and for the standard controls of classic programs.
#[derive(Clone, Default)]
pub struct Desktop {
    /// Set by the hot key. No instance goes on or starts after that.
    stop: Cancel,
}

impl Desktop {
    /// The application is on show in any case.
    pub fn shown() -> Result<Self, String> {
        Ok(Self::default())
    }
}

impl Driver for Desktop {
    fn start(&self, sandbox: Sandbox, launch: &Launch, cancel: &Cancel) -> Result<Box<dyn Instance>, Error> {
        Ok(Box::new(session::Session::start(sandbox, launch, &self.stop, cancel)?))
    }
}

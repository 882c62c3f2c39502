//! Drives Linux desktop applications through AT-SPI, on a display of their own.

mod blame;
mod bus;
mod connection;
mod habits;
mod hasten;
mod openers;
mod registry;
mod requirements;
mod session;
mod settle;
mod tree;
mod world;
mod x11;

use std::sync::{Arc, Mutex};

pub use requirements::requirements;

use super::{Cancel, Driver, Error, Instance, Launch};
use crate::sandbox::Sandbox;

/// The driver for GTK 3, GTK 4, Qt, Swing and LibreOffice.
#[derive(Clone, Default)]
pub struct Desktop {
    /// What earlier instances have taught.
    habits: Arc<Mutex<habits::Habits>>,
    viewer: Option<x11::Viewer>,
}

impl Desktop {
    /// Also shows the application in a window on the user's own display.
    pub fn shown() -> Result<Self, String> {
        Ok(Self { viewer: Some(x11::Viewer::open()?), ..Self::default() })
    }
}

impl Driver for Desktop {
    fn start(&self, sandbox: Sandbox, launch: &Launch, cancel: &Cancel) -> Result<Box<dyn Instance>, Error> {
        Ok(Box::new(session::Session::start(sandbox, launch, self.clone(), cancel)?))
    }
}

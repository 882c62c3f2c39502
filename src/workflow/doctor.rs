//! Finds out what this machine lacks.

use crate::driver::{Requirement, atspi, web};
use crate::sandbox::{self, Policy, Sandbox};

pub struct Diagnosis {
    pub requirements: Vec<Requirement>,
    /// What came of making a sandbox and running a command in it.
    pub sandbox: Result<(), sandbox::Error>,
}

impl Diagnosis {
    /// Whether at least some applications can be tested with the default settings.
    pub fn is_ready(&self) -> bool {
        self.sandbox.is_ok()
            && self.requirements.iter().all(|needed| needed.is_met || needed.only_for.is_some())
    }
}

pub fn doctor() -> Diagnosis {
    let sandbox =
        Sandbox::new(&Policy::default()).and_then(|sandbox| sandbox.spawn(&["/bin/sh", "-c", ":"]).map(drop));
    Diagnosis { requirements: [atspi::requirements(), vec![web::requirement()]].concat(), sandbox }
}

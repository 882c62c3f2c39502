//! Finds out what this machine lacks.

use crate::driver::{Requirement, desktop, web};
use crate::sandbox::{self, Sandbox};

pub struct Diagnosis {
    pub requirements: Vec<Requirement>,
    /// What came of making a sandbox and running a command in it.
    pub sandbox: Result<(), sandbox::Error>,
}

impl Diagnosis {
    /// Whether at least some applications can be tested with the default settings.
    pub fn is_ready(&self) -> bool {
        self.sandbox.is_ok()
            && self.requirements.iter().all(|needed| needed.lack.is_none() || needed.only_for.is_some())
    }
}

pub fn doctor() -> Diagnosis {
    let requirements = [desktop::requirements(), vec![web::requirement()]].concat();
    Diagnosis { requirements, sandbox: Sandbox::try_out() }
}

//! Starts an application, and waits until it can be used.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{GLANCE, Lost, Session};
use crate::driver::relay::Relay;
use crate::driver::windows::hooks::{Duty, Hooks};
use crate::driver::windows::input::Devices;
use crate::driver::windows::seat;
use crate::driver::windows::tree::Tree;
use crate::driver::{Cancel, Error, Launch};
use crate::sandbox::Sandbox;

impl Session {
    /// `stop` is what the hot key sets.
    pub fn start(
        mut sandbox: Sandbox,
        launch: &Launch,
        stop: &Cancel,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        if stop.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let (seat, tree) = (seat::take()?, Tree::new(launch.tree, launch.freeze_timeout)?);
        let hot_key =
            (!launch.is_for_person).then(|| Hooks::install(Duty::Guard(stop.clone()))).transpose()?;
        sandbox.set_users_variables(&launch.environment);
        let application = sandbox.spawn(&launch.command)?;
        let mut session = Self {
            subject: application.id(),
            application,
            sandbox,
            launch: launch.clone(),
            cancels: [stop.clone(), cancel.clone()],
            patience: launch.start_timeout,
            tree,
            surfaces: Vec::new(),
            screen: Arc::default(),
            trouble: None,
            is_ready: false,
            waited: Duration::ZERO,
            devices: Devices::new(),
            relay: Relay::default(),
            listener: None,
            _hot_key: hot_key,
            _seat: seat,
        };
        session.await_ready()?;
        (session.patience, session.is_ready) = (launch.freeze_timeout, true);
        if launch.is_for_person {
            session.listener()?;
        }
        Ok(session)
    }

    fn await_ready(&mut self) -> Result<(), Error> {
        let (program, waited) = (self.launch.command[0].clone(), self.launch.start_timeout);
        let deadline = Instant::now() + waited;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            self.check_cancel()?;
            self.patience = left;
            match (!self.own_surfaces().is_empty()).then(|| self.look()) {
                Some(Ok(screen)) if !self.launch.ready.find(&screen, None).is_empty() => return Ok(()),
                Some(Err(Lost::Failed(error))) => return Err(error),
                _ if self.application.is_over() => {
                    let (ending, stderr) = (self.ending(), self.application.stderr(true));
                    return Err(Error::EndedAtStart { program, ending, stderr });
                }
                _ => std::thread::sleep(GLANCE),
            }
        }
        let seen = match self.own_surfaces().last() {
            None => "it opened no window. If it is only slow, raise --start-timeout. The windows of a process that \
                     Windows starts for it, elevated or from the Store, cannot be driven"
                .to_owned(),
            Some(window) => format!(
                "its window {:?} shows nothing to operate. Try the other --tree, or set `ready` in a protocol's `app` \
                 and add actions by position",
                window.title
            ),
        };
        Err(Error::NotReady { program, waited, seen, stderr: self.application.stderr(true) })
    }
}

//! Starts an application, and waits until it can be used.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{GLANCE, Session};
use crate::driver::atspi::Desktop;
use crate::driver::atspi::connection::{Connection, Lost};
use crate::driver::atspi::hasten::Hastener;
use crate::driver::atspi::openers;
use crate::driver::atspi::settle::Settler;
use crate::driver::atspi::tree::Tree;
use crate::driver::atspi::world::{self, World};
use crate::driver::{Cancel, Error, Launch};
use crate::sandbox::Sandbox;
use crate::ui::Screen;

impl Session {
    pub fn start(
        mut sandbox: Sandbox,
        launch: &Launch,
        desktop: Desktop,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let World { display, door, bus, bus_address, servers } = world::create(&mut sandbox, cancel)?;
        let activity = sandbox.watch(&[&servers[0], &servers[1]]);
        let mut connection = Connection::new(
            display,
            bus,
            bus_address,
            activity,
            sandbox.reach(Path::new("/")),
            cancel.clone(),
        );
        if let Err(Lost::Failed(error)) = connection.announce() {
            return Err(error);
        }
        sandbox.set_users_variables(&launch.environment);
        if !launch.is_for_person {
            openers::install(&mut sandbox)?;
        }
        let keeps_time = launch.is_in_real_time || launch.is_for_person;
        let hastener = if keeps_time { Hastener::default() } else { Hastener::install(&mut sandbox)? };
        let application = sandbox.spawn_traced(&launch.command)?;
        connection.activity = sandbox.watch(&[&servers[0], &servers[1], &application]);
        let mut session = Self {
            application,
            connection,
            servers,
            sandbox,
            launch: launch.clone(),
            door,
            desktop,
            settler: Settler::new(),
            hastener,
            tree: Tree::default(),
            screen: Arc::default(),
            deed: None,
            sources: Vec::new(),
            changes: 0,
            lost: None,
            last_picture: None,
            relay: Default::default(),
            took: Duration::ZERO,
            reading: Duration::ZERO,
        };
        session.await_ready()?;
        Ok(session)
    }

    fn await_ready(&mut self) -> Result<(), Error> {
        let (program, waited) = (self.launch.command[0].clone(), self.launch.start_timeout);
        let deadline = Instant::now() + waited;
        let (mut screen, mut failure) = (None, None);
        while Instant::now() < deadline {
            self.connection.patience = deadline.saturating_duration_since(Instant::now());
            match self.look_for_start() {
                Ok(Some(seen)) if !self.launch.ready.find(&seen, None).is_empty() => {
                    self.connection.patience = self.launch.freeze_timeout;
                    return Ok(());
                }
                Ok(seen) => screen = seen.or(screen),
                Err(Lost::Failed(error)) => return Err(error),
                Err(Lost::Gone | Lost::Frozen) => {
                    failure = self.connection.process().or(failure);
                    self.connection.drop_subject();
                }
            }
            if self.application.is_over() {
                return Err(Error::EndedAtStart {
                    program,
                    ending: self.ending(failure)?,
                    stderr: self.application.stderr(true),
                });
            }
            self.connection.doze(GLANCE);
        }
        let seen = match (self.connection.display.front(), screen) {
            (None, _) => "it opened no window. If it is only slow, raise --start-timeout".to_owned(),
            (Some(window), None) => format!(
                "its window {:?} tells nothing to accessibility tools. GTK, Qt, Swing and LibreOffice do, \
                 and `gallivant doctor` checks for the packages they need",
                window.title
            ),
            (Some(window), Some(screen)) => format!(
                "its window {:?} shows {} widgets, and none to operate. If it draws its own controls, give them \
                 accessible roles, or set `ready` in a protocol's `app` and add actions by position",
                window.title,
                screen.widgets.len() - 1
            ),
        };
        Err(Error::NotReady { program, waited, seen, stderr: self.application.stderr(true) })
    }

    /// The screen, once a window is up whose process has signed in.
    pub(super) fn look_for_start(&mut self) -> Result<Option<Arc<Screen>>, Lost> {
        self.connection.pump()?;
        let owner =
            self.connection.display.front().filter(|window| !window.is_splash).map(|window| window.process);
        let before = self.connection.process();
        if !owner.map_or(Ok(false), |owner| self.connection.turn_to(owner))? {
            return Ok(None);
        }
        if before != owner {
            self.tree = Tree::default();
        }
        self.tree.forget();
        self.settled_screen().map(Some)
    }
}

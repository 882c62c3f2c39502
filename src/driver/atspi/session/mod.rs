//! One running instance of a desktop application.

mod ending;
mod gestures;
mod person;
mod start;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Desktop;
use super::blame::is_bridges_doing;
use super::connection::{Connection, Lost};
use super::habits::{Deed, HORIZON};
use super::hasten::Hastener;
use super::settle::Settler;
use super::tree::{Source, Tree};
use super::x11::Door;
use crate::driver::relay::{Relay, Relayed};
use crate::driver::{Error, GLANCE, Instance, Launch, Listened, Performed, Picture, WINDOWLESS};
use crate::sandbox::{Process, Sandbox};
use crate::ui::{Gesture, Health, Observation, Point, Screen};

/// How often a screen that changed while it was read is read again.
const REREADS: usize = 2;

/// Fields end in this order: the application first, then its servers, then the sandbox.
pub(super) struct Session {
    application: Process,
    connection: Connection,
    servers: [Process; 2],
    sandbox: Sandbox,
    launch: Launch,
    door: Door,
    desktop: Desktop,
    settler: Settler,
    hastener: Hastener,
    tree: Tree,
    screen: Arc<Screen>,
    /// What has been done since that screen.
    deed: Option<Deed>,
    /// Where the widgets of the last screen came from, and the display's count of changes then.
    sources: Vec<Source>,
    changes: u64,
    /// Set when the application froze or ended in the middle of a gesture.
    lost: Option<Lost>,
    /// How it looked when it froze.
    last_picture: Option<Picture>,
    relay: Relay,
    /// How long the last observation took, and how much of that went to reading.
    took: Duration,
    reading: Duration,
}

impl Session {
    fn settled_screen(&mut self) -> Result<Arc<Screen>, Lost> {
        let mut rereads = 0..REREADS;
        loop {
            let started = Instant::now();
            self.settler.settle(&mut self.connection)?;
            self.hastener.allow(Duration::ZERO);
            let settled = started.elapsed();
            self.changes = self.connection.display.changes;
            let (screen, sources) = self.tree.read(&mut self.connection)?;
            log::trace!(
                "settled in {settled:?}, read {} widgets in {:?}",
                sources.len(),
                started.elapsed() - settled
            );
            self.sources = sources;
            self.reading += started.elapsed() - settled;
            self.connection.pump()?;
            let display = &self.connection.display;
            let is_current =
                display.changes == self.changes && (self.settler.is_restless() || !display.has_damage());
            if is_current || rereads.next().is_none() {
                self.screen = Arc::new(screen);
                return Ok(self.screen.clone());
            }
        }
    }

    /// The settled screen, and then that after any timer which may be part of the answer.
    fn final_screen(&mut self) -> Result<Arc<Screen>, Lost> {
        let (first, since) = (self.settled_screen()?, Instant::now());
        let deed = self.deed.take();
        let (Some(deed), Some(due)) = (deed, self.settler.new_timer().filter(|due| *due < since + HORIZON))
        else {
            return Ok(first);
        };
        let timer = due.saturating_duration_since(since);
        if !self.desktop.habits.lock().is_ok_and(|habits| habits.is_worth_waiting(deed, timer)) {
            return Ok(first);
        }
        while let Some(due) = self.settler.new_timer().filter(|due| *due < since + HORIZON) {
            self.idle(due.saturating_duration_since(Instant::now()))?;
            self.settler.settle(&mut self.connection)?;
        }
        let last = self.settled_screen()?;
        // A clock changes the screen too, but no wait is long enough for it.
        let has_changed = last != first && !self.settler.is_restless();
        log::trace!("waited {:?} for a timer of {timer:?}; changed: {has_changed}", since.elapsed());
        if let Ok(mut habits) = self.desktop.habits.lock() {
            habits.learn(deed, timer, has_changed);
        }
        Ok(last)
    }

    /// The screen of the application itself, with no other program in front.
    fn own_screen(&mut self) -> Result<Arc<Screen>, Lost> {
        if let Some(lost) = self.lost.take() {
            return Err(lost);
        }
        let mut screen = self.final_screen()?;
        self.connection.display.clear_clipboard();
        let since = Instant::now();
        loop {
            let subject = self.connection.process().ok_or(Lost::Gone)?;
            if self.connection.activity.has_ended(subject) {
                return Err(Lost::Gone);
            }
            let has_window = self.connection.display.windows.iter().any(|window| window.process == subject);
            if (self.launch.is_for_person || !self.connection.dismiss_strangers()?) && has_window {
                return Ok(screen);
            }
            if !has_window && (self.connection.display.front().is_some() || since.elapsed() > WINDOWLESS) {
                return Err(Lost::Gone);
            }
            self.connection.doze(GLANCE);
            screen = self.settled_screen()?;
        }
    }

    fn idle(&mut self, time: Duration) -> Result<(), Lost> {
        let deadline = Instant::now() + time;
        while let Some(left) =
            deadline.checked_duration_since(Instant::now()).filter(|_| !self.application.is_over())
        {
            self.connection.pump()?;
            self.connection.doze(left.min(GLANCE));
        }
        Ok(())
    }

    /// Keeps the application's own trouble for the next observation.
    fn deferring<T>(&mut self, result: Result<T, Lost>, otherwise: T) -> Result<T, Error> {
        result.or_else(|lost| match lost {
            Lost::Failed(error) => Err(error),
            own => {
                self.lost = Some(own);
                Ok(otherwise)
            }
        })
    }
}

impl Instance for Session {
    fn observe(&mut self) -> Result<Observation, Error> {
        let since = Instant::now();
        self.reading = Duration::ZERO;
        let seen = match self.own_screen() {
            Ok(screen) => Ok(screen),
            Err(Lost::Failed(error)) => return Err(error),
            Err(Lost::Frozen) => Err(self.examine_frozen()?),
            Err(Lost::Gone) => self.aftermath()?,
        };
        let (screen, health) =
            seen.map_or_else(|health| (Arc::default(), health), |screen| (screen, Health::Running));
        self.took = since.elapsed();
        let is_last = health != Health::Running;
        let (stderr, stdout) = (self.application.stderr(is_last), self.application.stdout(is_last));
        let health = if is_bridges_doing(&health, &stdout) { Health::Unreadable } else { health };
        let memory = self.connection.process().map_or(0, |process| self.connection.activity.memory(process));
        Ok(Observation { screen, health, stderr, stdout, memory, incidents: Vec::new() })
    }

    fn waited(&self) -> Duration {
        self.took.saturating_sub(self.reading)
    }

    fn time_skipped(&self) -> Duration {
        self.hastener.skipped()
    }

    fn perform(&mut self, gesture: &Gesture) -> Result<Performed, Error> {
        let sent = self.send(gesture);
        self.deferring(sent, Performed::Outdated)
    }

    fn wait(&mut self, time: Duration) -> Result<(), Error> {
        let waited = self.idle(time);
        self.deferring(waited, ())
    }

    fn picture(&mut self) -> Result<Option<Picture>, Error> {
        Ok(self.connection.display.picture()?.or_else(|| self.last_picture.clone()))
    }

    fn sandbox(&mut self) -> &mut Sandbox {
        &mut self.sandbox
    }

    fn set_freeze_timeout(&mut self, timeout: Duration) {
        self.connection.patience = timeout;
    }

    fn listen(&mut self, time: Duration, should_close: bool) -> Result<Listened, Error> {
        self.relay_for(time, should_close)
    }

    fn pointed_at(&mut self) -> Option<Point> {
        self.desktop.viewer.as_ref()?.last_click()
    }

    fn take_stage(&mut self) {
        if let Some(viewer) = &self.desktop.viewer {
            viewer.show(&self.door);
            if self.launch.is_for_person {
                viewer.start_listening();
            }
        }
    }

    fn forget(&mut self) {
        self.tree.forget();
    }
}

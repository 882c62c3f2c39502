//! One running instance of a Windows application.

mod gestures;
mod settle;
mod start;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::capture;
use super::hooks::{Duty, Hooks};
use super::input::{Devices, claim_foreground};
use super::seat;
use super::surfaces::{self, Surface};
use super::tree::{Tree, Unread};
use super::window::Window;
use crate::driver::relay::{Relay, Relayed, UserInput};
use crate::driver::{Cancel, Error, GLANCE, Instance, Launch, Listened, Performed, Picture, WINDOWLESS};
use crate::sandbox::{Claim, Pid, Process, Sandbox};
use crate::ui::{Gesture, Health, Observation, Point, Screen};

/// How long another program may keep it from the front.
const UPSTAGED: Duration = Duration::from_secs(10);
/// A screen that is still changing after this many readings is taken as it is.
const MOST_READINGS: usize = 5;

/// Fields end in this order: the application first, and the seat last.
pub(super) struct Session {
    application: Process,
    sandbox: Sandbox,
    launch: Launch,
    cancels: [Cancel; 2],
    /// The process whose windows are driven.
    subject: Pid,
    /// Until then, a launcher may still show a window beside that of the program which it has started.
    is_ready: bool,
    /// How long it may leave a question unanswered.
    patience: Duration,
    tree: Tree,
    /// Those of the last screen.
    surfaces: Vec<Surface>,
    screen: Arc<Screen>,
    /// Set when it froze in the middle of a gesture.
    trouble: Option<Health>,
    /// For it to settle, since the last observation began.
    waited: Duration,
    devices: Devices,
    relay: Relay,
    /// Those that hold a person's input back.
    listener: Option<Hooks>,
    _hot_key: Option<Hooks>,
    _seat: Claim,
}

/// Why there is no screen.
enum Lost {
    Own(Health),
    Failed(Error),
}

impl From<Error> for Lost {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Session {
    fn check_cancel(&self) -> Result<(), Error> {
        if self.cancels.iter().any(Cancel::is_cancelled) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// The subject's windows. When it has none, another process of the job may take over.
    fn own_surfaces(&mut self) -> Vec<Surface> {
        self.devices.receivers = self.application.job().members();
        let mut all = surfaces::of(&self.devices.receivers);
        let owners: Vec<Pid> = all.iter().filter(|one| !one.floats()).map(|one| one.process).collect();
        let has_crashed = self.ending_of(self.subject).is_some_and(|ending| ending.crash().is_some());
        let Some(&newest) = owners.last().filter(|_| !has_crashed) else { return Vec::new() };
        if !self.is_ready || !owners.contains(&self.subject) {
            self.subject = newest;
            self.application.follow(newest);
        }
        if self.is_ready && !self.launch.is_for_person {
            // Such as the viewer that Help has opened.
            owners
                .iter()
                .filter(|&&id| id != self.subject)
                .for_each(|&id| self.application.job().end_member(id));
            all.retain(|one| one.floats() || one.process == self.subject);
        }
        all
    }

    fn ending_of(&self, process: Pid) -> Option<Health> {
        self.application.await_ending(process, Duration::ZERO)
    }

    /// How the application has ended. A launcher may hide or garble that, so the subject's own ending counts first.
    fn ending(&self) -> Health {
        // A process leaves its job a moment before its exit code can be had.
        let has_left =
            |id: &Pid| self.ending_of(*id).is_some() || !self.application.job().members().contains(id);
        let mut ended = [self.subject, self.application.id()].into_iter().filter(has_left);
        ended.find_map(|id| self.application.await_ending(id, WINDOWLESS)).unwrap_or(Health::Exited(0))
    }

    /// Its windows, once it has dealt with its input and is in front.
    fn settled_surfaces(&mut self) -> Result<Vec<Surface>, Lost> {
        let (mut since, mut upstaged, mut changes) = (Instant::now(), None, 0..MOST_READINGS);
        loop {
            self.check_cancel()?;
            let surfaces = self.own_surfaces();
            let Some(front) = surfaces.iter().find(|surface| surface.is_front).map(|front| front.window)
            else {
                let has_crashed = self.ending_of(self.subject).is_some_and(|ending| ending.crash().is_some());
                if has_crashed || self.application.is_over() || since.elapsed() > WINDOWLESS {
                    return Err(Lost::Own(self.ending()));
                }
                std::thread::sleep(GLANCE);
                continue;
            };
            self.settle(front)?;
            since = Instant::now();
            let has_changed =
                self.own_surfaces().iter().map(|now| now.window).ne(surfaces.iter().map(|then| then.window));
            if has_changed && (changes.next().is_some() || self.own_surfaces().is_empty()) {
                continue;
            } else if self.launch.is_for_person || Window::foreground() == Some(front) {
                return Ok(self.own_surfaces());
            } else {
                seat::check()?;
                if upstaged.get_or_insert(since).elapsed() > UPSTAGED {
                    return Err(seat::unusable("a window of another program stays in front").into());
                }
                claim_foreground();
                front.raise();
                std::thread::sleep(GLANCE);
            }
        }
    }

    /// The screen, once two readings agree.
    fn look(&mut self) -> Result<Arc<Screen>, Lost> {
        let (mut last, mut has_hung) = (None, false);
        self.waited = Duration::ZERO;
        for _ in 0..MOST_READINGS {
            let (since, surfaces) = (Instant::now(), self.settled_surfaces());
            self.waited += since.elapsed();
            let surfaces = surfaces?;
            match self.tree.read(&surfaces) {
                Ok(screen) => {
                    self.surfaces = surfaces;
                    let is_steady = last.as_ref() == Some(&screen);
                    last = Some(screen);
                    if is_steady {
                        break;
                    }
                }
                // It has answered since the first time, so it is only its provider that hangs.
                Err(Unread::Silent) if std::mem::replace(&mut has_hung, true) => break,
                Err(Unread::Silent | Unread::Vanished) => {}
            }
        }
        self.screen = Arc::new(last.ok_or(Lost::Own(Health::Unreadable))?);
        Ok(self.screen.clone())
    }

    fn listener(&mut self) -> Result<&Hooks, Error> {
        let hooks = self
            .listener
            .take()
            .map_or_else(|| Hooks::install(Duty::Hold(self.application.job().clone())), Ok)?;
        Ok(self.listener.insert(hooks))
    }
}

impl Instance for Session {
    fn observe(&mut self) -> Result<Observation, Error> {
        let (screen, health) =
            match self.trouble.take().map_or_else(|| self.look(), |own| Err(Lost::Own(own))) {
                Ok(screen) => (screen, Health::Running),
                Err(Lost::Own(health)) => (Arc::default(), health),
                Err(Lost::Failed(error)) => return Err(error),
            };
        let is_last = health != Health::Running;
        let (stderr, stdout) = (self.application.stderr(is_last), self.application.stdout(is_last));
        Ok(Observation {
            screen,
            health,
            stderr,
            stdout,
            memory: self.application.job().memory(),
            incidents: Vec::new(),
        })
    }

    fn waited(&self) -> Duration {
        self.waited
    }

    fn perform(&mut self, gesture: &Gesture) -> Result<Performed, Error> {
        self.check_cancel()?;
        if self.own_surfaces() != self.surfaces {
            return Ok(Performed::Outdated);
        }
        self.send(&gesture.inputs)
    }

    fn wait(&mut self, time: Duration) -> Result<(), Error> {
        let since = Instant::now();
        while let Some(left) = time.checked_sub(since.elapsed()).filter(|_| !self.application.is_over()) {
            self.check_cancel()?;
            std::thread::sleep(left.min(GLANCE));
        }
        Ok(())
    }

    fn picture(&mut self) -> Result<Option<Picture>, Error> {
        Ok(capture::picture(&self.own_surfaces()))
    }

    fn sandbox(&mut self) -> &mut Sandbox {
        &mut self.sandbox
    }

    fn set_freeze_timeout(&mut self, timeout: Duration) {
        self.patience = timeout;
    }

    fn listen(&mut self, time: Duration, should_close: bool) -> Result<Listened, Error> {
        self.relay_for(time, should_close)
    }

    fn pointed_at(&mut self) -> Option<Point> {
        let listener = self.listener().ok()?;
        let place = |input| if let UserInput::Press { at, .. } = input { Some(at) } else { None };
        std::iter::from_fn(|| listener.next_input()).filter_map(place).last()
    }
}

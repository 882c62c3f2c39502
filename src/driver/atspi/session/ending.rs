//! Finds out what has become of an application that no longer answers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::{GLANCE, Session, WINDOWLESS};
use crate::driver::Error;
use crate::driver::atspi::connection::{Lost, Toolkit};
use crate::driver::atspi::world::lost;
use crate::sandbox::Pid;
use crate::ui::{Health, Screen};

/// How long a frozen application gets to tell where it stands.
const LAST_WORDS: Duration = Duration::from_millis(400);

impl Session {
    /// After its process has gone: the screen of one that took over from it, or how it ended.
    pub(super) fn aftermath(&mut self) -> Result<Result<Arc<Screen>, Health>, Error> {
        let subject = self.connection.process();
        self.connection.drop_subject();
        let since = Instant::now();
        while since.elapsed() < WINDOWLESS && !self.application.is_over() {
            if subject
                .and_then(|subject| self.application.ending_of(subject))
                .is_some_and(|ending| ending.crash().is_some())
            {
                break;
            }
            let is_new =
                self.connection.display.front().is_some_and(|window| Some(window.process) != subject);
            match if is_new { self.look_for_start() } else { self.connection.pump().map(|_| None) } {
                Ok(Some(screen)) => return Ok(Ok(screen)),
                Err(Lost::Failed(error)) => return Err(error),
                _ => self.connection.doze(GLANCE / 10),
            }
        }
        self.ending(subject).map(Err)
    }

    /// Makes a frozen application tell where it stands. Java and Python print that, and the rest is traced.
    pub(super) fn examine_frozen(&mut self) -> Result<Health, Error> {
        self.check_servers()?;
        self.last_picture = self.connection.display.picture()?;
        let (Some(subject), since) = (self.connection.process(), Instant::now()) else {
            return Ok(Health::Frozen { stack: Vec::new() });
        };
        let signal = if self.connection.toolkit() == Toolkit::Swing { Signal::QUIT } else { Signal::ABORT };
        self.connection.activity.signal(subject, signal);
        while self.application.ending_of(subject).is_none() && since.elapsed() < LAST_WORDS {
            std::thread::sleep(GLANCE);
        }
        Ok(Health::Frozen {
            stack: self.application.ending_of(subject).map_or(Vec::new(), |ending| ending.stack().to_vec()),
        })
    }

    /// A script around the application may hide or garble its ending, so its own counts first.
    pub(super) fn ending(&mut self, subject: Option<Pid>) -> Result<Health, Error> {
        self.check_servers()?;
        if let Some(ending) = self.application.ending_from_outside(subject) {
            return Err(Error::ended_from_outside(&ending));
        }
        let mut processes = subject.into_iter().chain([self.application.id()]);
        Ok(processes.find_map(|pid| self.application.ending_of(pid)).unwrap_or(Health::Exited(0)))
    }

    /// An application dies or hangs with its display or bus, and is not to blame for that.
    fn check_servers(&mut self) -> Result<(), Error> {
        for (server, part) in self.servers.iter_mut().zip(["display", "bus"]) {
            if let Some(ending) = server.wait(Duration::ZERO) {
                return Err(lost(part)(format!("it {ending}. {}", server.stderr(true).trim())));
            }
        }
        Ok(self.connection.display.sync()?)
    }
}

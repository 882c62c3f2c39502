//! One running instance of a desktop application.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::Desktop;
use super::blame::is_bridges_doing;
use super::connection::{Connection, Lost, Toolkit};
use super::habits::{Deed, HORIZON};
use super::settle::Settler;
use super::tree::{Source, Tree};
use super::world::{self, World, lost};
use super::x11::Door;
use crate::driver::{Cancel, Error, Instance, Launch, Performed, Picture};
use crate::sandbox::{Pid, Process, Sandbox};
use crate::ui::{Gesture, Health, Input, Observation, Point, Screen};

/// How often to look while waiting for something that sends no event.
const GLANCE: Duration = Duration::from_millis(10);
/// How long an application may live on without a window, before it counts as having quit.
const WINDOWLESS: Duration = Duration::from_secs(3);
/// How long a frozen application gets to tell where it stands.
const LAST_WORDS: Duration = Duration::from_millis(400);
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
}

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
        for (name, value) in &launch.environment {
            let value = sandbox.expand(value);
            // The user's options for Java come on top of those that make it accessible.
            let before = sandbox.variable(name).filter(|_| name == "JAVA_TOOL_OPTIONS");
            sandbox.set_variable(
                name,
                before.map_or(value.clone(), |ours| format!("{} {value}", ours.display())),
            );
        }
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
            tree: Tree::default(),
            screen: Arc::default(),
            deed: None,
            sources: Vec::new(),
            changes: 0,
            lost: None,
            last_picture: None,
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
                self.check_servers()?;
                return Err(Error::EndedAtStart {
                    program,
                    ending: self.ending(failure),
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
    fn look_for_start(&mut self) -> Result<Option<Arc<Screen>>, Lost> {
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

    fn settled_screen(&mut self) -> Result<Arc<Screen>, Lost> {
        let mut rereads = 0..REREADS;
        loop {
            let started = Instant::now();
            self.settler.settle(&mut self.connection)?;
            let settled = started.elapsed();
            self.changes = self.connection.display.changes;
            let (screen, sources) = self.tree.read(&mut self.connection)?;
            log::trace!(
                "settled in {settled:?}, read {} widgets in {:?}",
                sources.len(),
                started.elapsed() - settled
            );
            self.sources = sources;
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
        self.desktop.habits.lock().into_iter().for_each(|mut habits| habits.learn(deed, timer, has_changed));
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
            if !self.connection.dismiss_strangers()? && has_window {
                return Ok(screen);
            }
            if !has_window && (self.connection.display.front().is_some() || since.elapsed() > WINDOWLESS) {
                return Err(Lost::Gone);
            }
            self.connection.doze(GLANCE);
            screen = self.settled_screen()?;
        }
    }

    /// After its process has gone: the screen of one that took over from it, or how it ended.
    fn aftermath(&mut self) -> Result<Result<Arc<Screen>, Health>, Error> {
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
        self.check_servers()?;
        Ok(Err(self.ending(subject)))
    }

    /// Makes a frozen application tell where it stands. Java and Python print that, and the rest is traced.
    fn examine_frozen(&mut self) -> Result<Health, Error> {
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
    fn ending(&mut self, subject: Option<Pid>) -> Health {
        let mut processes = subject.into_iter().chain([self.application.id()]);
        processes.find_map(|pid| self.application.ending_of(pid)).unwrap_or(Health::Exited(0))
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

    fn send(&mut self, gesture: &Gesture) -> Result<Performed, Lost> {
        self.connection.pump()?;
        if self.connection.display.changes != self.changes
            || !self.tree.confirm(&self.sources[gesture.target], &mut self.connection)?
        {
            return Ok(Performed::Outdated);
        }
        self.deed = Some(Deed::of(gesture, &self.screen[gesture.target]));
        self.settler.expect_new_timers();
        // Swing opens a submenu only a while after a click, but at once on a key.
        let is_slow_submenu = self.connection.toolkit() == Toolkit::Swing
            && self.tree.is_submenu(&self.sources[gesture.target]);
        let nudge = is_slow_submenu.then(|| Input::Key("right".parse().expect("a known key")));
        let sent = gesture.inputs.iter().chain(&nudge).try_for_each(|input| self.send_input(input));
        self.deferring(sent, ())?;
        Ok(Performed::Done)
    }

    fn send_input(&mut self, input: &Input) -> Result<(), Lost> {
        let display = &mut self.connection.display;
        match *input {
            Input::Move(to) => display.move_pointer(to)?,
            Input::Click { at, within, button, times } => {
                let (at, pause) = display.plan_click(at, within);
                self.idle(pause)?;
                self.connection.display.click(at, button, times)?;
            }
            Input::Press(button) => display.button(button, true)?,
            Input::Release(button) => display.button(button, false)?,
            Input::Wheel(notches) => display.wheel(notches)?,
            Input::Key(ref chord) => display.press(chord)?,
            Input::Text(ref text) => display.type_text(text)?,
            Input::Settle => self.settler.settle(&mut self.connection)?,
            Input::Close(window) => display.close(self.sources[window].window)?,
            Input::Raise(window) => display.raise(self.sources[window].window)?,
        }
        Ok(())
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
        let seen = match self.own_screen() {
            Ok(screen) => Ok(screen),
            Err(Lost::Failed(error)) => return Err(error),
            Err(Lost::Frozen) => Err(self.examine_frozen()?),
            Err(Lost::Gone) => self.aftermath()?,
        };
        let (screen, health) =
            seen.map_or_else(|health| (Arc::default(), health), |screen| (screen, Health::Running));
        let is_last = health != Health::Running;
        let (stderr, stdout) = (self.application.stderr(is_last), self.application.stdout(is_last));
        let health = if is_bridges_doing(&health, &stdout) { Health::Unreadable } else { health };
        let memory = self.connection.process().map_or(0, |process| self.connection.activity.memory(process));
        Ok(Observation { screen, health, stderr, stdout, memory })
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

    fn pointed_at(&mut self) -> Option<Point> {
        self.desktop.viewer.as_ref()?.last_click()
    }

    fn take_stage(&mut self) {
        self.desktop.viewer.iter().for_each(|viewer| viewer.show(&self.door));
    }

    fn forget(&mut self) {
        self.tree.forget();
    }
}

//! The lines to one application: its bus, its display and its processes.
//!
//! Nothing here runs in the background. Whoever waits also serves the window manager and the registry.

use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use x11rb::errors::ReplyOrIdError;
use zbus::message::Message;

use super::bus::{Batch, Link, Replies};
use super::registry::{self, ROOT, Registry};
use super::world::lost;
use super::x11::Display;
use crate::driver::{Cancel, Error};
use crate::sandbox::{Activity, Pid};

const DBUS: &str = "org.freedesktop.DBus";
const DBUS_PATH: &str = "/org/freedesktop/DBus";
pub(super) const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
const APPLICATION: &str = "org.a11y.atspi.Application";
/// How often a wait for replies looks up to see how the application is doing.
const GLANCE: Duration = Duration::from_millis(20);
/// How long another program's window may take to close before its process is ended.
const CLOSING_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Toolkit {
    /// GTK 3, LibreOffice, and all else that goes through ATK.
    #[default]
    Atk,
    Gtk4,
    Qt,
    Swing,
}

/// Why the application could not be asked.
#[derive(Debug)]
pub(super) enum Lost {
    Gone,
    Frozen,
    Failed(Error),
}

impl From<Error> for Lost {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<ReplyOrIdError> for Lost {
    fn from(cause: ReplyOrIdError) -> Self {
        Self::Failed(cause.into())
    }
}

/// A process that has signed in with the registry.
#[derive(Clone)]
struct Peer {
    bus_name: String,
    process: Pid,
}

/// The process whose interface is being tested.
struct Subject {
    peer: Peer,
    toolkit: Toolkit,
    /// Its own socket, which saves a hop through the bus.
    direct: Option<Link>,
}

pub(super) struct Connection {
    pub display: Display,
    pub activity: Activity,
    pub cancel: Cancel,
    pub patience: Duration,
    bus: Link,
    registry: Registry,
    peers: Vec<Peer>,
    subject: Option<Subject>,
    /// Where the sandbox's files are reached.
    root: PathBuf,
    /// The other programs that have been asked to close, and when.
    dismissed: Vec<(Pid, Instant)>,
}

impl Connection {
    pub fn new(
        display: Display,
        bus: Link,
        address: String,
        activity: Activity,
        root: PathBuf,
        cancel: Cancel,
    ) -> Self {
        let (registry, patience) = (Registry::at(address), Duration::from_secs(30));
        Self {
            display,
            activity,
            cancel,
            patience,
            bus,
            registry,
            peers: Vec::new(),
            subject: None,
            root,
            dismissed: Vec::new(),
        }
    }

    /// Joins the bus and takes the registry's names.
    pub fn announce(&mut self) -> Result<(), Lost> {
        let mut batch = self.bus.batch(DBUS);
        batch.call(DBUS_PATH, DBUS, "Hello", &());
        for name in registry::NAMES {
            batch.call(DBUS_PATH, DBUS, "RequestName", &(name, 0u32));
        }
        self.ask_bus(batch).map(drop)
    }

    pub fn process(&self) -> Option<Pid> {
        self.subject.as_ref().map(|subject| subject.peer.process)
    }

    pub fn toolkit(&self) -> Toolkit {
        self.subject.as_ref().map(|subject| subject.toolkit).unwrap_or_default()
    }

    pub fn take_shown(&mut self) -> Vec<String> {
        std::mem::take(&mut self.registry.shown)
    }

    pub fn drop_subject(&mut self) {
        self.subject = None;
    }

    /// Turns to the process that owns a window, if it has signed in. Tells whether it is the subject now.
    pub fn turn_to(&mut self, process: Pid) -> Result<bool, Lost> {
        if self.process() == Some(process) {
            return Ok(true);
        }
        for bus_name in std::mem::take(&mut self.registry.arrivals) {
            let mut batch = self.bus.batch(DBUS);
            let owner = batch.call(DBUS_PATH, DBUS, "GetConnectionUnixProcessID", &bus_name);
            let owner = self.ask_bus(batch)?.get::<u32>(owner);
            self.peers.extend(owner.map(|owner| Peer { bus_name, process: owner as Pid }));
        }
        let Some(peer) = self.peers.iter().rfind(|peer| peer.process == process).cloned() else {
            return Ok(false);
        };
        self.subject = Some(Subject { peer, toolkit: Toolkit::default(), direct: None });
        self.meet().inspect_err(|_| self.subject = None).map(|()| true)
    }

    fn meet(&mut self) -> Result<(), Lost> {
        let mut batch = self.batch();
        let [name, version] =
            ["ToolkitName", "Version"].map(|property| batch.property(ROOT, APPLICATION, property));
        let replies = self.ask(batch)?;
        let [name, version] =
            [name, version].map(|ticket| replies.property::<String>(ticket).unwrap_or_default());
        let toolkit = match &*name.to_lowercase() {
            "gtk" if !version.starts_with(['2', '3']) => Toolkit::Gtk4,
            "qt" => Toolkit::Qt,
            java if java.starts_with("j2se") => Toolkit::Swing,
            _ => Toolkit::Atk,
        };
        let mut direct = None;
        if toolkit == Toolkit::Qt {
            let mut batch = self.bus.batch(DBUS);
            batch.call(DBUS_PATH, DBUS, "AddMatch", &registry::SHOWING_RULE);
            self.bus.post(&self.registry.listen().map_err(lost("bus"))?);
            self.ask_bus(batch)?;
        } else if toolkit == Toolkit::Atk {
            direct = self.open_direct_link()?;
        }
        let subject = self.subject.as_mut().ok_or(Lost::Gone)?;
        (subject.toolkit, subject.direct) = (toolkit, direct);
        Ok(())
    }

    /// Whoever asks for the address makes the bridge report every change from then on, which slows the
    /// application down. So a connection asks that leaves the bus at once. Swing is not asked at all,
    /// for its bridge would first list each row of each list.
    fn open_direct_link(&mut self) -> Result<Option<Link>, Lost> {
        let root = self.root.clone();
        let connect = |address: &str| {
            let socket = address.strip_prefix("unix:path=/")?.split(',').next()?;
            Link::connect(&root.join(socket)).ok()
        };
        let Some(mut passing) = connect(&self.registry.address) else { return Ok(None) };
        let mut hello = passing.batch(DBUS);
        hello.call(DBUS_PATH, DBUS, "Hello", &());
        passing.submit(hello);
        self.subject.as_mut().ok_or(Lost::Gone)?.direct = Some(passing);
        let mut batch = self.batch();
        let address = batch.call(ROOT, APPLICATION, "GetApplicationBusAddress", &());
        Ok(self.ask(batch)?.get::<String>(address).and_then(|address| connect(&address)))
    }

    /// An empty batch of calls to the subject.
    pub fn batch(&self) -> Batch {
        match &self.subject {
            Some(Subject { direct: Some(link), peer, .. }) => link.batch(&peer.bus_name),
            Some(Subject { peer, .. }) => self.bus.batch(&peer.bus_name),
            None => self.bus.batch(DBUS),
        }
    }

    pub fn ask(&mut self, batch: Batch) -> Result<Replies, Lost> {
        let subject = self.subject.as_mut().ok_or(Lost::Gone)?;
        let replies = subject.direct.as_mut().unwrap_or(&mut self.bus).submit(batch);
        self.await_replies(replies)
    }

    /// Returns when the thread that runs the subject's interface has time to answer.
    pub fn ping(&mut self) -> Result<(), Lost> {
        let mut batch = self.batch();
        let windows = batch.call(ROOT, ACCESSIBLE, "GetChildren", &());
        let windows: Vec<(String, zbus::OwnedObjectPath)> = self.ask(batch)?.get(windows).unwrap_or_default();
        // Swing answers for the application itself on another thread.
        let mut batch = self.batch();
        windows.last().map(|(_, window)| batch.call(window, ACCESSIBLE, "GetState", &()));
        self.ask(batch).map(drop)
    }

    fn ask_bus(&mut self, batch: Batch) -> Result<Replies, Lost> {
        let replies = self.bus.submit(batch);
        self.await_replies(replies)
    }

    fn await_replies(&mut self, mut replies: Replies) -> Result<Replies, Lost> {
        let mut silence = Silence::new();
        while !replies.are_complete() {
            let missing = replies.missing();
            self.serve(|message| replies.accept(message))?;
            if replies.missing() < missing {
                silence = Silence::new();
            } else if silence.is_time_to_look() {
                self.check_on_subject(&mut silence)?;
            }
            if !replies.are_complete() {
                self.doze(GLANCE);
            }
        }
        Ok(replies)
    }

    fn check_on_subject(&mut self, silence: &mut Silence) -> Result<(), Lost> {
        let Some(process) = self.process() else {
            return if silence.since.elapsed() > self.patience {
                Err(lost("bus")("it does not answer").into())
            } else {
                Ok(())
            };
        };
        if self.activity.has_ended(process) {
            return Err(Lost::Gone);
        }
        // An application that waits for a helper's window to close is not frozen.
        if self.dismiss_strangers()? {
            *silence = Silence::new();
        }
        // Nor is one that the machine does not let run.
        if silence.since.elapsed().saturating_sub(self.activity.starved_since(silence.since)) < self.patience
        {
            return Ok(());
        }
        Err(Lost::Frozen)
    }

    /// Closes the windows of other programs that the application has started. Tells whether there are any.
    pub fn dismiss_strangers(&mut self) -> Result<bool, Lost> {
        let subject = self.process();
        // With no window of its own left, the subject may be a launcher that is handing over.
        if !self.display.windows.iter().any(|window| Some(window.process) == subject) {
            return Ok(false);
        }
        let strangers: Vec<_> =
            self.display.windows.iter().filter(|window| Some(window.process) != subject).collect();
        self.dismissed.retain(|(process, _)| strangers.iter().any(|window| window.process == *process));
        for window in &strangers {
            match self.dismissed.iter().find(|(process, _)| *process == window.process) {
                Some((_, asked)) if asked.elapsed() > CLOSING_TIME => {
                    self.activity.signal(window.process, rustix::process::Signal::KILL);
                    self.display.disconnect(window.id)?;
                }
                Some(_) => {}
                None => {
                    log::debug!("closing another program's window, {:?}", window.title);
                    self.display.close(window.id)?;
                    self.dismissed.push((window.process, Instant::now()));
                }
            }
        }
        Ok(!strangers.is_empty())
    }

    /// Handles all that has come in, and tells whether there was anything.
    pub fn pump(&mut self) -> Result<bool, Lost> {
        self.serve(Some)
    }

    /// `claim` gets each message first, and hands back those that it does not want.
    fn serve(&mut self, mut claim: impl FnMut(Message) -> Option<Message>) -> Result<bool, Lost> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled.into());
        }
        let mut any = self.display.pump()?;
        let direct = self.subject.as_mut().and_then(|subject| subject.direct.as_mut());
        let from_subject = direct.map(Link::exchange).transpose();
        for message in self.bus.exchange().map_err(lost("bus"))? {
            any = true;
            if let Some(answer) = claim(message).and_then(|message| self.registry.answer(&message)) {
                self.bus.post(&answer);
            }
        }
        from_subject.map_err(|_| Lost::Gone)?.into_iter().flatten().for_each(|message| drop(claim(message)));
        Ok(any)
    }

    /// Sleeps until something comes in, or at most for `time`.
    pub fn doze(&self, time: Duration) {
        let links = self.subject.iter().filter_map(|subject| subject.direct.as_ref()).chain([&self.bus]);
        let wanted =
            |link: &Link| if link.has_unsent() { PollFlags::IN | PollFlags::OUT } else { PollFlags::IN };
        let mut awaited: Vec<_> = links.map(|link| PollFd::new(link, wanted(link))).collect();
        awaited.push(PollFd::from_borrowed_fd(self.display.as_fd(), PollFlags::IN));
        let _ = rustix::event::poll(&mut awaited, time.try_into().ok().as_ref());
    }
}

/// A stretch in which no reply has come.
struct Silence {
    since: Instant,
    looked: Instant,
}

impl Silence {
    fn new() -> Self {
        let now = Instant::now();
        Self { since: now, looked: now }
    }

    fn is_time_to_look(&mut self) -> bool {
        let is_time = self.looked.elapsed() >= GLANCE;
        if is_time {
            self.looked = Instant::now();
        }
        is_time
    }
}

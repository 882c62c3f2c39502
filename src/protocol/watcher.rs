//! Notices when a protocol, or anything that it imports, has been saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::program::read_script;
use super::{Diagnostics, Protocol};
use crate::finding::Fingerprint;

/// A half-written file often compiles, so it is read only after this long without a write.
const QUIET: Duration = Duration::from_millis(25);
const MOST_QUIET_WAITS: usize = 40;
/// Network mounts send no events, so files are also compared this often.
const COMPARE_EVERY: Duration = Duration::from_secs(1);

pub struct Watcher {
    main: PathBuf,
    /// Each file of the protocol, as last seen.
    seen: BTreeMap<PathBuf, Option<String>>,
    /// `None` where the system has no watches to spare; comparing still works.
    notifier: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    events: Receiver<()>,
    compared: Instant,
    /// Why the files as saved are not in force.
    refusal: Option<Diagnostics>,
    unusable: Option<Fingerprint>,
}

impl Watcher {
    /// `None` if the protocol has no file.
    pub fn of(protocol: &Protocol) -> Option<Self> {
        let (sender, events) = mpsc::channel();
        let on_event = move |event: notify::Result<notify::Event>| {
            if event
                .iter()
                .flat_map(|event| &event.paths)
                .any(|path| path.extension().is_some_and(|end| end == "rhai"))
            {
                let _ = sender.send(());
            }
        };
        let mut watcher = Self {
            main: protocol.sources().main.clone()?,
            seen: BTreeMap::new(),
            // Without the mask, Gallivant's own reads would count as events.
            notifier: RecommendedWatcher::new(
                on_event,
                Config::default().with_event_kinds(EventKindMask::CORE),
            )
            .ok(),
            folders: BTreeSet::new(),
            events,
            compared: Instant::now(),
            refusal: None,
            unusable: None,
        };
        watcher.follow(protocol);
        Some(watcher)
    }

    pub fn refusal(&self) -> Option<&Diagnostics> {
        self.refusal.as_ref()
    }

    /// Notes that a version which loaded has proved unusable.
    pub fn refuse(&mut self, version: Fingerprint, why: Diagnostics) {
        (self.refusal, self.unusable) = (Some(why), Some(version));
    }

    /// The new version, or why it cannot be loaded. `None` if nothing new has been saved.
    ///
    /// With `thorough`, the files are compared whether or not an event has come.
    pub fn poll(&mut self, current: &Protocol, thorough: bool) -> Option<Result<Protocol, Diagnostics>> {
        let has_news = self.events.try_iter().count() > 0;
        if !has_news && !thorough && self.compared.elapsed() < COMPARE_EVERY {
            return None;
        }
        self.compared = Instant::now();
        let mut now = self.read_all();
        // What is broken may be a file that no loaded version has, so then any save is worth a try.
        if now == self.seen && self.refusal.is_none() {
            return None;
        }
        for _ in 0..if now == self.seen && !has_news { 0 } else { MOST_QUIET_WAITS } {
            let was_written = self.events.recv_timeout(QUIET).is_ok();
            let before = std::mem::replace(&mut now, self.read_all());
            if !was_written && before == now {
                break;
            }
        }
        self.seen = now;
        match current.host().load(Some(&self.main)) {
            Ok(loaded) if self.unusable == Some(loaded.version()) => None,
            Ok(loaded) => {
                (self.refusal, self.unusable) = (None, None);
                self.follow(&loaded);
                Some(Ok(loaded))
            }
            Err(why) => (self.refusal.replace(why.clone()).as_ref() != Some(&why)).then_some(Err(why)),
        }
    }

    fn read_all(&self) -> BTreeMap<PathBuf, Option<String>> {
        self.seen.keys().map(|path| (path.clone(), read_script(path).ok())).collect()
    }

    /// Editors replace files, so it is their folders that are watched.
    fn follow(&mut self, protocol: &Protocol) {
        let files = &protocol.sources().files;
        self.seen = files.iter().map(|(path, text)| (path.clone(), Some(text.clone()))).collect();
        for folder in files.keys().filter_map(|path| path.parent()).map(Path::to_owned) {
            if let (true, Some(notifier)) = (self.folders.insert(folder.clone()), &mut self.notifier) {
                let _ = notifier.watch(&folder, RecursiveMode::NonRecursive);
            }
        }
    }
}

//! The requests and page loads that are under way, and which of them are worth waiting for.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

/// A request that takes longer is taken for a long poll.
const SLOWEST_ANSWER: Duration = Duration::from_secs(3);
/// So is one that takes this long, and is made again as soon as it is answered.
const SLOW: Duration = Duration::from_millis(200);
const AT_ONCE: Duration = Duration::from_millis(50);
/// A body that pauses for this long is a stream, or one that the page does not read.
const PAUSE: Duration = Duration::from_millis(60);
/// The browser begins a navigation that was asked for within this time, or never.
const INTENT: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Traffic {
    requests: HashMap<String, Request>,
    /// By frame, when to stop waiting for it to load. `None` while the server has yet to answer.
    loads: HashMap<String, Option<Instant>>,
    pub long_polls: HashSet<String>,
    /// The last slow request that was answered since any input, and when.
    last_slow: Option<(String, Instant)>,
    /// Counts the requests and loads that have ended.
    pub endings: u64,
}

pub(super) struct Request {
    pub url: String,
    pub method: String,
    /// What asked for it, as in an incident.
    pub cause: &'static str,
    pub is_script: bool,
    frame: String,
    began: Instant,
    /// When to stop waiting for it.
    due: Option<Instant>,
    is_answered: bool,
}

impl Request {
    pub fn new(method: &str, url: &str, frame: &str, cause: &'static str, is_script: bool) -> Self {
        let [method, url, frame] = [method, url, frame].map(str::to_owned);
        Self { url, method, cause, is_script, frame, began: Instant::now(), due: None, is_answered: false }
    }

    /// What the repeats of a poll have in common.
    fn habit(&self) -> String {
        let words =
            self.url.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.contains(char::is_numeric));
        words.chain([&*self.method]).collect::<Vec<_>>().join(" ")
    }
}

impl Traffic {
    pub fn begin(&mut self, id: &str, mut request: Request, is_awaited: bool) {
        let habit = request.habit();
        if request.cause == "fetch"
            && self.last_slow.take_if(|(last, at)| *last == habit && at.elapsed() < AT_ONCE).is_some()
        {
            self.long_polls.insert(habit.clone());
        }
        request.due =
            (is_awaited && !self.long_polls.contains(&habit)).then(|| request.began + SLOWEST_ANSWER);
        self.requests.insert(id.to_owned(), request);
    }

    /// Its answer, or more of it, has come.
    pub fn progress(&mut self, id: &str) -> Option<&Request> {
        let request = self.requests.get_mut(id)?;
        if request.cause == "fetch" {
            request.due = request.due.map(|_| (Instant::now() + PAUSE).min(request.began + SLOWEST_ANSWER));
        }
        request.is_answered = true;
        Some(request)
    }

    pub fn end(&mut self, id: &str) -> Option<Request> {
        let request = self.requests.remove(id)?;
        self.endings += u64::from(request.due.is_some());
        if request.began.elapsed() > SLOW {
            self.last_slow = Some((request.habit(), Instant::now()));
        }
        Some(request)
    }

    /// What the page asks for from now on is its answer to new input, and no poll.
    pub fn note_input(&mut self) {
        self.last_slow = None;
    }

    pub fn intend_load(&mut self, frame: &str) {
        self.loads.entry(frame.to_owned()).or_insert(Some(Instant::now() + INTENT));
    }

    /// Only a whole page is waited for until it counts as frozen.
    pub fn begin_load(&mut self, frame: &str, is_page: bool) {
        self.loads.insert(frame.to_owned(), (!is_page).then(|| Instant::now() + SLOWEST_ANSWER));
    }

    /// The frame has its new document, so what the old one asked for will never end.
    pub fn commit_load(&mut self, frame: &str) {
        self.drop_frame(frame);
        self.loads.insert(frame.to_owned(), Some(Instant::now() + SLOWEST_ANSWER));
    }

    pub fn end_load(&mut self, frame: &str) {
        self.endings += u64::from(self.loads.remove(frame).is_some());
    }

    pub fn drop_frame(&mut self, frame: &str) {
        self.requests.retain(|_, request| request.frame != frame);
        self.end_load(frame);
    }

    pub fn awaits_server(&self) -> bool {
        self.loads.values().any(Option::is_none)
    }

    /// Gives up on what is overdue, and tells whether anything is left.
    pub fn is_busy(&mut self) -> bool {
        let now = Instant::now();
        self.loads.retain(|_, due| due.is_none_or(|due| due > now));
        for request in self.requests.values_mut().filter(|request| request.due.is_some_and(|due| due <= now))
        {
            request.due = None;
            self.long_polls.extend((!request.is_answered).then(|| request.habit()));
        }
        !self.loads.is_empty() || self.requests.values().any(|request| request.due.is_some())
    }
}

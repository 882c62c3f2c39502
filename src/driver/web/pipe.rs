//! The DevTools protocol, over the pipe that only Gallivant holds.

use std::io::{self, BufRead, BufReader};
use std::sync::LazyLock;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::host::Line;

/// JavaScript's strings may hold half of a surrogate pair, which Rust's may not.
static SURROGATE: LazyLock<regex::bytes::Regex> =
    LazyLock::new(|| regex::bytes::Regex::new(r"(?i)\\ud[89a-f][0-9a-f]{2}").expect("the pattern is valid"));

pub(super) struct Pipe {
    stream: BufReader<Line>,
    incoming: Vec<u8>,
    last_id: u64,
}

/// A reply if it has an id, else an event.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Message {
    pub id: Option<u64>,
    pub session_id: String,
    pub method: String,
    #[serde(alias = "result")]
    pub params: Value,
    pub error: Option<Value>,
}

impl Pipe {
    pub fn new(stream: Line) -> Self {
        Self { stream: BufReader::with_capacity(1 << 16, stream), incoming: Vec::new(), last_id: 0 }
    }

    /// An empty `session` is the browser's own. Returns the id that the reply will have.
    pub fn send(&mut self, session: &str, method: &str, params: Value) -> io::Result<u64> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if !session.is_empty() {
            command["sessionId"] = session.into();
        }
        log::trace!("{}", crate::ui::shorten(&command.to_string(), 300));
        self.stream.get_ref().send(format!("{command}\0").as_bytes())?;
        Ok(self.last_id)
    }

    /// The next message, if one comes in time.
    pub fn receive(&mut self, patience: Duration) -> io::Result<Option<Message>> {
        if !self.stream.buffer().contains(&0) && !self.stream.get_ref().await_input(patience)? {
            return Ok(None);
        }
        self.incoming.clear();
        self.stream.read_until(0, &mut self.incoming)?;
        let Some((0, text)) = self.incoming.split_last() else {
            return Err(io::ErrorKind::UnexpectedEof.into());
        };
        log::trace!("{}", crate::ui::shorten(&String::from_utf8_lossy(text), 300));
        let mended = || serde_json::from_slice(&SURROGATE.replace_all(text, br"\ufffd"));
        Ok(Some(serde_json::from_slice(text).or_else(|_| mended())?))
    }
}

/// A string in a message, or the empty one.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

//! Collects what a process writes, so that it never blocks on a full pipe.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::platform::Pipe;

/// Of a flood between two readings, this much of the start and of the end is kept.
const KEPT_BYTES: usize = 64 * 1024;

pub(super) struct Output(Arc<Shared>);

struct Shared {
    source: Pipe,
    unread: Mutex<Vec<u8>>,
}

impl Output {
    pub fn collect(source: Pipe) -> io::Result<Self> {
        let shared = Arc::new(Shared { source, unread: Mutex::default() });
        let drained = shared.clone();
        std::thread::Builder::new().name("output".to_owned()).stack_size(128 * 1024).spawn(move || {
            while drained.fill().1 {
                drained.source.await_more();
            }
        })?;
        Ok(Self(shared))
    }

    /// What was written since the last call. An unfinished line waits, unless `all` is wanted.
    pub fn take(&self, all: bool) -> String {
        let (mut unread, _) = self.0.fill();
        let whole_lines = unread.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let length = if all { unread.len() } else { whole_lines };
        String::from_utf8_lossy(unread.drain(..length).as_slice()).replace("\r\n", "\n")
    }
}

impl Shared {
    /// Reads what the pipe holds now, and tells whether more may come.
    fn fill(&self) -> (MutexGuard<'_, Vec<u8>>, bool) {
        let mut unread = self.unread.lock().unwrap_or_else(PoisonError::into_inner);
        unread.reserve(KEPT_BYTES);
        let is_open = self.source.read_waiting(&mut unread);
        if unread.len() > 2 * KEPT_BYTES {
            let middle = KEPT_BYTES..unread.len() - KEPT_BYTES;
            unread.drain(middle);
        }
        (unread, is_open)
    }
}

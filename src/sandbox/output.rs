//! Collects what a process writes, so that it never blocks on a full pipe.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;

/// Of a flood between two readings, this much of the start and of the end is kept.
const KEPT_BYTES: usize = 64 * 1024;

pub(super) struct Output(Arc<Pipe>);

struct Pipe {
    source: OwnedFd,
    unread: Mutex<Vec<u8>>,
}

impl Output {
    pub fn collect(source: impl Into<OwnedFd>) -> io::Result<Self> {
        let pipe = Arc::new(Pipe { source: source.into(), unread: Mutex::default() });
        rustix::io::ioctl_fionbio(&pipe.source, true)?;
        let drained = pipe.clone();
        std::thread::Builder::new().name("output".to_owned()).stack_size(128 * 1024).spawn(move || {
            while drained.fill().1 {
                let _ = rustix::event::poll(&mut [PollFd::new(&drained.source, PollFlags::IN)], None);
            }
        })?;
        Ok(Self(pipe))
    }

    /// What was written since the last call. An unfinished line waits, unless `all` is wanted.
    pub fn take(&self, all: bool) -> String {
        let (mut unread, _) = self.0.fill();
        let whole_lines = unread.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let length = if all { unread.len() } else { whole_lines };
        String::from_utf8_lossy(unread.drain(..length).as_slice()).into_owned()
    }
}

impl Pipe {
    /// Reads what the pipe holds now, and tells whether more may come.
    fn fill(&self) -> (MutexGuard<'_, Vec<u8>>, bool) {
        let mut unread = self.unread.lock().unwrap_or_else(PoisonError::into_inner);
        unread.reserve(KEPT_BYTES);
        let result = rustix::io::read(&self.source, rustix::buffer::spare_capacity(&mut unread));
        if unread.len() > 2 * KEPT_BYTES {
            let middle = KEPT_BYTES..unread.len() - KEPT_BYTES;
            unread.drain(middle);
        }
        (unread, matches!(result, Ok(1..) | Err(Errno::AGAIN | Errno::INTR)))
    }
}

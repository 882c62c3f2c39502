//! A pipe that can be read without blocking.

use std::io;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;

pub(in crate::sandbox) struct Pipe(OwnedFd);

impl Pipe {
    pub(super) fn new(source: impl Into<OwnedFd>) -> io::Result<Self> {
        let source = source.into();
        rustix::io::ioctl_fionbio(&source, true)?;
        Ok(Self(source))
    }

    /// Appends what is there, as far as `bytes` has room, and tells whether more may come.
    pub fn read_waiting(&self, bytes: &mut Vec<u8>) -> bool {
        let read = rustix::io::read(&self.0, rustix::buffer::spare_capacity(bytes));
        matches!(read, Ok(1..) | Err(Errno::AGAIN | Errno::INTR))
    }

    pub fn await_more(&self) {
        let _ = rustix::event::poll(&mut [PollFd::new(&self.0, PollFlags::IN)], None);
    }
}

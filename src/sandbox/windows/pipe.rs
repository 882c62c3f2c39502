//! A pipe that can be read without blocking.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::time::Duration;

use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};

use super::job::raw;

/// Nothing can wait on an anonymous pipe, so it is looked at this often, and holds what comes meanwhile.
const GLANCE: Duration = Duration::from_millis(10);
const CAPACITY: u32 = 1 << 20;

pub struct Pipe(PipeReader);

impl Pipe {
    pub fn new() -> io::Result<(Self, PipeWriter)> {
        let (mut reader, mut writer) = (HANDLE::default(), HANDLE::default());
        // SAFETY: both handles are new, and have no other owner.
        let [reader, writer] = unsafe {
            CreatePipe(&mut reader, &mut writer, None, CAPACITY)?;
            [reader, writer].map(|end| OwnedHandle::from_raw_handle(end.0))
        };
        Ok((Self(reader.into()), writer.into()))
    }

    /// How many bytes can be read at once. An error means that no more will come.
    pub fn waiting(&self) -> io::Result<u32> {
        let mut count = 0;
        // SAFETY: the handle is open, and `count` is a local.
        unsafe { PeekNamedPipe(raw(&self.0), None, 0, None, Some(&mut count), None) }?;
        Ok(count)
    }

    /// Appends what is there, and tells whether more may come.
    pub(in crate::sandbox) fn read_waiting(&self, bytes: &mut Vec<u8>) -> bool {
        self.waiting().and_then(|count| (&self.0).take(count.into()).read_to_end(bytes)).is_ok()
    }

    pub(in crate::sandbox) fn await_more(&self) {
        std::thread::sleep(GLANCE);
    }
}

impl Read for Pipe {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

//! A right that one holder has at a time, among all the user's processes.

use std::io;
use std::os::windows::io::{FromRawHandle, OwnedHandle};

use windows::Win32::Foundation::{ERROR_ALREADY_EXISTS, GetLastError};
use windows::Win32::System::Threading::CreateEventW;
use windows::core::HSTRING;

/// It is given up when it is dropped, or its process dies.
pub struct Claim {
    _event: OwnedHandle,
}

impl Claim {
    pub fn on(what: &str) -> io::Result<Self> {
        let name = HSTRING::from(format!(r"Local\gallivant-{what}"));
        // SAFETY: the handle is new, and has no other owner.
        let (event, is_taken) = unsafe {
            let event = CreateEventW(None, false, false, &name)?;
            (OwnedHandle::from_raw_handle(event.0), GetLastError() == ERROR_ALREADY_EXISTS)
        };
        if is_taken {
            return Err(io::Error::other(format!("another worker or campaign is using the {what}")));
        }
        Ok(Self { _event: event })
    }
}

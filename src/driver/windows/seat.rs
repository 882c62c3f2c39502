//! The right to use the desktop, which one instance has at a time.

use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::StationsAndDesktops::{
    CloseDesktop, DESKTOP_CONTROL_FLAGS, DESKTOP_READOBJECTS, GetThreadDesktop, GetUserObjectInformationW,
    HDESK, OpenInputDesktop, UOI_NAME,
};
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::Win32::UI::HiDpi::{DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext};
use windows::Win32::UI::WindowsAndMessaging::GetDesktopWindow;

use super::window::Window;
use crate::driver::Error;
use crate::sandbox::Claim;

pub(super) fn take() -> Result<Claim, Error> {
    // SAFETY: it takes no pointer. From here on all positions are in real pixels; a second call fails, harmlessly.
    let _ = unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
    check()?;
    Claim::on("pointer").map_err(unusable)
}

pub(super) fn unusable(why: impl ToString) -> Error {
    Error::DesktopUnusable(why.to_string())
}

/// Whether input that is sent now goes to this desktop.
pub(super) fn check() -> Result<(), Error> {
    // SAFETY: the calls take no pointer, and the one handle that must be closed is.
    let (has_screen, own, active) = unsafe {
        let active =
            OpenInputDesktop(DESKTOP_CONTROL_FLAGS(0), false, DESKTOP_READOBJECTS).ok().and_then(|desktop| {
                let name = name_of(desktop);
                CloseDesktop(desktop).ok().and(name)
            });
        (
            Window::of(GetDesktopWindow()).is_some(),
            GetThreadDesktop(GetCurrentThreadId()).ok().and_then(name_of),
            active,
        )
    };
    if has_screen && active.is_some() && active == own {
        return Ok(());
    }
    Err(unusable("it is locked, disconnected, or that of a service. Sign in, and keep it from locking"))
}

fn name_of(desktop: HDESK) -> Option<[u16; 128]> {
    let mut name = [0; 128];
    let size = size_of_val(&name) as u32;
    // SAFETY: the pointer and size are those of `name`.
    unsafe {
        GetUserObjectInformationW(HANDLE(desktop.0), UOI_NAME, Some(name.as_mut_ptr().cast()), size, None)
    }
    .ok()?;
    Some(name)
}

#[cfg(test)]
mod tests {
    use windows::Win32::Foundation::GENERIC_ALL;
    use windows::Win32::System::StationsAndDesktops::{CreateDesktopW, SetThreadDesktop};
    use windows::core::w;

    use super::*;

    #[test]
    fn a_desktop_that_gets_no_input_is_refused() {
        check().unwrap();
        let elsewhere = std::thread::spawn(|| {
            // SAFETY: the name is a literal, and the thread has no windows.
            unsafe {
                let flags = DESKTOP_CONTROL_FLAGS(0);
                SetThreadDesktop(
                    CreateDesktopW(w!("Elsewhere"), None, None, flags, GENERIC_ALL.0, None).unwrap(),
                )
            }
            .unwrap();
            check()
        });
        assert!(elsewhere.join().unwrap().unwrap_err().to_string().contains("locked"));
    }
}

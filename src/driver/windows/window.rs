//! A window of any process, and what can be asked of it. It may vanish at any time, and then answers with nothing.

use std::time::Duration;

use windows::Win32::Foundation::{HWND, LPARAM, POINT, RECT, WPARAM};
use windows::Win32::Graphics::Dwm::{
    DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DWMWINDOWATTRIBUTE, DwmGetWindowAttribute,
};
use windows::Win32::Graphics::Gdi::{
    ClientToScreen, GetUpdateRect, InvalidateRect, MONITOR_DEFAULTTONEAREST, MonitorFromWindow,
};
use windows::Win32::UI::HiDpi::{GetDpiForMonitor, GetDpiForWindow, MDT_EFFECTIVE_DPI};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::BOOL;

use crate::ui::{Point, Rect};

/// Windows can be reordered while they are walked, which could make a ring.
const MOST_CHILDREN: usize = 5_000;

// SAFETY, for every call in this file: Windows checks a window's handle, and each pointer is to a local.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window(pub usize);

pub(super) fn rect(RECT { left, top, right, bottom }: RECT) -> Rect {
    Rect::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top))
}

/// All monitors together. Its corner is negative if one lies left of the first, or above it.
pub(super) fn desktop_area() -> Rect {
    let sides = [SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN, SM_CXVIRTUALSCREEN, SM_CYVIRTUALSCREEN];
    sides.map(|side| unsafe { GetSystemMetrics(side) }).into()
}

impl Window {
    pub fn of(handle: HWND) -> Option<Self> {
        (!handle.is_invalid()).then(|| Self(handle.0.addr()))
    }

    pub fn handle(self) -> HWND {
        HWND(std::ptr::without_provenance_mut(self.0))
    }

    /// The top-level windows of all programs, the topmost first.
    pub fn all() -> Vec<Self> {
        unsafe extern "system" fn add(window: HWND, list: LPARAM) -> BOOL {
            unsafe { &mut *(list.0 as *mut Vec<Window>) }.extend(Window::of(window));
            true.into()
        }
        let mut list = Vec::new();
        let _ = unsafe { EnumWindows(Some(add), LPARAM(&raw mut list as isize)) };
        list
    }

    pub fn foreground() -> Option<Self> {
        Self::of(unsafe { GetForegroundWindow() })
    }

    pub fn at(Point { x, y }: Point) -> Option<Self> {
        Self::of(unsafe { WindowFromPoint(POINT { x, y }) })
    }

    pub fn top_level(self) -> Self {
        Self::of(unsafe { GetAncestor(self.handle(), GA_ROOT) }).unwrap_or(self)
    }

    fn relative(self, kind: GET_WINDOW_CMD) -> Option<Self> {
        unsafe { GetWindow(self.handle(), kind) }.ok().and_then(Self::of)
    }

    pub fn owner(self) -> Option<Self> {
        self.relative(GW_OWNER)
    }

    /// In the order of the tab key.
    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.relative(GW_CHILD), |child| child.relative(GW_HWNDNEXT))
            .take(MOST_CHILDREN)
    }

    /// The ids of its thread and its process.
    pub fn maker(self) -> (u32, u32) {
        let mut process = 0;
        (unsafe { GetWindowThreadProcessId(self.handle(), Some(&mut process)) }, process)
    }

    /// The control that has its thread's keyboard.
    pub fn focus(self) -> Option<Self> {
        let mut thread =
            GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..GUITHREADINFO::default() };
        unsafe { GetGUIThreadInfo(self.maker().0, &mut thread) }.ok()?;
        Self::of(thread.hwndFocus)
    }

    /// The root of all windows.
    pub fn is_desktop(self) -> bool {
        self.handle() == unsafe { GetDesktopWindow() }
    }

    pub fn exists(self) -> bool {
        unsafe { IsWindow(Some(self.handle())) }.as_bool()
    }

    /// In lower case.
    pub fn class(self) -> String {
        let mut name = [0; 256];
        let length = unsafe { GetClassNameW(self.handle(), &mut name) };
        String::from_utf16_lossy(&name[..length as usize]).to_lowercase()
    }

    /// That of a top-level window. It sends no message.
    pub fn title(self) -> String {
        let mut title = [0; 512];
        let length = unsafe { GetWindowTextW(self.handle(), &mut title) };
        String::from_utf16_lossy(&title[..length as usize])
    }

    pub fn control_id(self) -> i32 {
        unsafe { GetDlgCtrlID(self.handle()) }
    }

    pub fn style(self) -> WINDOW_STYLE {
        WINDOW_STYLE(unsafe { GetWindowLongW(self.handle(), GWL_STYLE) }.cast_unsigned())
    }

    pub fn extended_style(self) -> WINDOW_EX_STYLE {
        WINDOW_EX_STYLE(unsafe { GetWindowLongW(self.handle(), GWL_EXSTYLE) }.cast_unsigned())
    }

    pub fn is_enabled(self) -> bool {
        !self.style().contains(WS_DISABLED)
    }

    /// A window on another virtual desktop is visible, but cloaked.
    pub fn is_shown(self) -> bool {
        unsafe { IsWindowVisible(self.handle()) }.as_bool()
            && self.attribute::<u32>(DWMWA_CLOAKED).unwrap_or(0) == 0
    }

    fn attribute<T: Default>(self, which: DWMWINDOWATTRIBUTE) -> Option<T> {
        let mut value = T::default();
        unsafe {
            DwmGetWindowAttribute(self.handle(), which, (&raw mut value).cast(), size_of::<T>() as u32)
        }
        .ok()?;
        Some(value)
    }

    /// Without the border that cannot be seen.
    pub fn area(self) -> Rect {
        self.attribute(DWMWA_EXTENDED_FRAME_BOUNDS).map(rect).filter(|area| !area.is_empty()).unwrap_or_else(
            || {
                let mut area = RECT::default();
                let _ = unsafe { GetWindowRect(self.handle(), &mut area) };
                rect(area)
            },
        )
    }

    pub fn client_area(self) -> Rect {
        let (mut size, mut corner) = (RECT::default(), POINT::default());
        let _ =
            unsafe { (GetClientRect(self.handle(), &mut size), ClientToScreen(self.handle(), &mut corner)) };
        rect(size).moved(Point { x: corner.x, y: corner.y })
    }

    /// Real pixels for each that its program knows of: Windows stretches one that is unaware of scaling.
    pub fn stretch(self) -> f64 {
        let (own, mut real) = (unsafe { GetDpiForWindow(self.handle()) }, 0);
        let monitor = unsafe { MonitorFromWindow(self.handle(), MONITOR_DEFAULTTONEAREST) };
        let _ = unsafe { GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut real, &mut 0) };
        if own == 0 || real == 0 { 1.0 } else { f64::from(real) / f64::from(own) }
    }

    /// `None` if there is no answer in time.
    pub fn send(self, message: u32, first: usize, second: isize, patience: Duration) -> Option<isize> {
        let (mut answer, patience) = (0, patience.as_millis() as u32);
        let (first, second) = (WPARAM(first), LPARAM(second));
        let sent = unsafe {
            SendMessageTimeoutW(
                self.handle(),
                message,
                first,
                second,
                SMTO_BLOCK,
                patience,
                Some(&mut answer),
            )
        };
        (sent.0 != 0).then_some(answer.cast_signed())
    }

    /// As its close button would.
    pub fn ask_to_close(self) {
        let _ =
            unsafe { PostMessageW(Some(self.handle()), WM_SYSCOMMAND, WPARAM(SC_CLOSE as usize), LPARAM(0)) };
    }

    pub fn raise(self) {
        if self.style().contains(WS_MINIMIZE) {
            let _ = unsafe { ShowWindowAsync(self.handle(), SW_RESTORE) };
        }
        let _ = unsafe { SetForegroundWindow(self.handle()) };
    }

    /// Asks for one pixel to be painted again.
    pub fn smudge(self) {
        let _ = unsafe {
            InvalidateRect(Some(self.handle()), Some(&RECT { left: 0, top: 0, right: 1, bottom: 1 }), false)
        };
    }

    pub fn awaits_paint(self) -> bool {
        unsafe { GetUpdateRect(self.handle(), None, false) }.as_bool()
    }
}

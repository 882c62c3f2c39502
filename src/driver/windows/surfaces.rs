//! The top-level windows of an application.

use windows::Win32::UI::WindowsAndMessaging::{
    WS_CAPTION, WS_EX_DLGMODALFRAME, WS_EX_NOACTIVATE, WS_EX_TOOLWINDOW, WS_EX_TRANSPARENT,
};

use super::window::Window;
use crate::sandbox::Pid;
use crate::ui::Rect;

pub(super) const MENU_CLASS: &str = "#32768";
const DIALOG_CLASS: &str = "#32770";
/// These come and go with the resting pointer, or only decorate another window.
const ORNAMENTS: [&str; 2] = ["tooltips_class32", "sysshadow"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Frame,
    Dialog,
    Menu,
    /// Any other that hangs over a window without taking its place, as the list of a combo box does.
    Popup,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Surface {
    pub window: Window,
    pub process: Pid,
    pub kind: Kind,
    pub title: String,
    pub area: Rect,
    pub is_enabled: bool,
    pub is_front: bool,
}

impl Surface {
    pub fn floats(&self) -> bool {
        matches!(self.kind, Kind::Menu | Kind::Popup)
    }
}

/// Those of these processes, the topmost last.
pub(super) fn of(processes: &[Pid]) -> Vec<Surface> {
    let foreground = Window::foreground();
    let own = Window::all().into_iter().rev().filter(|window| processes.contains(&window.maker().1));
    let mut surfaces: Vec<_> = own.filter_map(|window| surface(window, foreground)).collect();
    let usable = surfaces.iter_mut().filter(|surface| !surface.floats());
    if let Some(front) = usable.max_by_key(|surface| (surface.is_enabled, Some(surface.window) == foreground))
    {
        front.is_front = true;
    }
    surfaces
}

/// Whether it can be seen, and hides what is behind it.
pub(super) fn is_solid(window: Window) -> bool {
    window.is_shown() && !window.extended_style().contains(WS_EX_TRANSPARENT)
}

fn surface(window: Window, foreground: Option<Window>) -> Option<Surface> {
    let (class, area, extended) = (window.class(), window.area(), window.extended_style());
    if !is_solid(window) || area.is_empty() || ORNAMENTS.iter().any(|ornament| class.contains(ornament)) {
        return None;
    }
    let is_aside = extended.contains(WS_EX_TOOLWINDOW) || extended.contains(WS_EX_NOACTIVATE);
    // Visual Basic and Delphi have every form owned by a window of no size.
    let is_owned = window.owner().is_some_and(|owner| owner.is_shown() && !owner.area().is_empty());
    let kind = match &*class {
        MENU_CLASS => Kind::Menu,
        _ if is_aside && !window.style().contains(WS_CAPTION) && Some(window) != foreground => Kind::Popup,
        _ if class == DIALOG_CLASS || is_owned || extended.contains(WS_EX_DLGMODALFRAME) => Kind::Dialog,
        _ => Kind::Frame,
    };
    let (process, title, is_enabled) = (window.maker().1, window.title(), window.is_enabled());
    Some(Surface { window, process, kind, title, area, is_enabled, is_front: false })
}

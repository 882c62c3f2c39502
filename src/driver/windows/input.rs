//! Real pointer and keyboard input. Each piece is sent only if the window that would get it is the application's.

use std::time::Duration;

use windows::Win32::UI::Input::KeyboardAndMouse::*;
use windows::Win32::UI::WindowsAndMessaging::{GetSystemMetrics, SM_SWAPBUTTON, WHEEL_DELTA};

use super::keys;
use super::window::{Window, desktop_area};
use crate::driver::clicks::Clicks;
use crate::sandbox::Pid;
use crate::ui::{Button, Chord, Modifier, Point, Rect};

/// Marks Gallivant's own input, so that its hooks can tell it from a person's.
pub(super) const OWN_MARK: usize = 0x6761_6c6c;

/// Nothing was sent, since another program would have got it.
#[derive(Debug)]
pub(super) struct Withheld;

pub(super) struct Devices {
    pub clicks: Clicks,
    /// The processes that may get input.
    pub receivers: Vec<Pid>,
    /// Goes with every button, in case the user has moved the pointer.
    pointer: Point,
}

impl Devices {
    pub fn new() -> Self {
        // SAFETY: it takes no pointer.
        let clicks = Clicks::new(Duration::from_millis(unsafe { GetDoubleClickTime() }.into()));
        Self { clicks, receivers: Vec::new(), pointer: Point::default() }
    }

    fn admit(&self, window: Option<Window>) -> Result<(), Withheld> {
        window.filter(|window| self.receivers.contains(&window.maker().1)).map(drop).ok_or(Withheld)
    }

    fn point(&mut self, at: Point, inputs: impl IntoIterator<Item = INPUT>) -> Result<(), Withheld> {
        self.admit(Window::at(at))?;
        self.pointer = at;
        send([motion(at)].into_iter().chain(inputs))
    }

    pub fn move_pointer(&mut self, to: Point) -> Result<(), Withheld> {
        self.point(to, [])
    }

    pub fn click(&mut self, at: Point, button: Button, times: u8) -> Result<(), Withheld> {
        self.clicks.note(at);
        self.point(at, (0..times).flat_map(|_| [true, false]).map(|is_down| stroke(button, is_down)))
    }

    pub fn press(&mut self, button: Button, held: &[Modifier]) -> Result<(), Withheld> {
        self.clicks.note(self.pointer);
        let keys = |is_down| held.iter().map(move |&modifier| key(keys::code_of(modifier), is_down));
        self.point(self.pointer, keys(true).chain([stroke(button, true)]).chain(keys(false)))
    }

    /// A button is never left down. It goes up where the application was last pointed at.
    pub fn release(&self, button: Button) -> Result<(), Withheld> {
        send([motion(self.pointer), stroke(button, false)])
    }

    /// A setting decides whether the wheel goes to the window under the pointer or to the one with the keyboard.
    pub fn wheel(&mut self, notches: i32) -> Result<(), Withheld> {
        self.admit(Window::foreground())?;
        let turn = (-notches * WHEEL_DELTA.cast_signed()).cast_unsigned();
        self.point(
            self.pointer,
            [mouse(MOUSEINPUT { mouseData: turn, dwFlags: MOUSEEVENTF_WHEEL, ..Default::default() })],
        )
    }

    pub fn strike(&self, chord: &Chord) -> Result<(), Withheld> {
        self.admit(Window::foreground())?;
        let codes = keys::codes_of(chord).filter(|_| !keys::is_for_windows(chord)).ok_or(Withheld)?;
        send(
            codes.iter().map(|&code| key(code, true)).chain(codes.iter().rev().map(|&code| key(code, false))),
        )
    }

    /// Characters go as they are, whatever the layout. The clipboard is the user's, and is not used.
    pub fn type_characters(&self, characters: &[char]) -> Result<(), Withheld> {
        self.admit(Window::foreground())?;
        let text = String::from_iter(characters).replace('\n', "\r");
        send(text.encode_utf16().flat_map(|unit| {
            [KEYEVENTF_UNICODE, KEYEVENTF_UNICODE | KEYEVENTF_KEYUP]
                .map(|flags| keyboard(KEYBDINPUT { wScan: unit, dwFlags: flags, ..Default::default() }))
        }))
    }
}

/// Windows lets only the sender of the last input bring a window to the front. This input is empty.
pub(super) fn claim_foreground() {
    let _ = send([mouse(MOUSEINPUT::default())]);
}

/// What is sent in one call is not mixed with the user's own input.
fn send(inputs: impl IntoIterator<Item = INPUT>) -> Result<(), Withheld> {
    let inputs = Vec::from_iter(inputs);
    // SAFETY: the size is that of the slice's elements.
    let sent = unsafe { SendInput(&inputs, size_of::<INPUT>() as i32) };
    (sent as usize == inputs.len()).then_some(()).ok_or(Withheld)
}

fn mouse(input: MOUSEINPUT) -> INPUT {
    INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi: MOUSEINPUT { dwExtraInfo: OWN_MARK, ..input } } }
}

fn keyboard(input: KEYBDINPUT) -> INPUT {
    INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki: KEYBDINPUT { dwExtraInfo: OWN_MARK, ..input } } }
}

fn motion(to: Point) -> INPUT {
    let (dx, dy) = normalised(to, desktop_area());
    let flags = MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK;
    mouse(MOUSEINPUT { dx, dy, dwFlags: flags, ..Default::default() })
}

/// The middle of a pixel, in 65,536ths of all monitors together.
fn normalised(point: Point, desktop: Rect) -> (i32, i32) {
    let share =
        |offset: i32, length: i32| ((2 * i64::from(offset) + 1) * 32_768 / i64::from(length.max(1))) as i32;
    (share(point.x - desktop.x, desktop.width), share(point.y - desktop.y, desktop.height))
}

fn stroke(button: Button, is_down: bool) -> INPUT {
    // SAFETY: it takes no pointer.
    let is_left_handed = unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0;
    let flags = match ((button == Button::Left) != is_left_handed, is_down) {
        (true, true) => MOUSEEVENTF_LEFTDOWN,
        (true, false) => MOUSEEVENTF_LEFTUP,
        (false, true) => MOUSEEVENTF_RIGHTDOWN,
        (false, false) => MOUSEEVENTF_RIGHTUP,
    };
    mouse(MOUSEINPUT { dwFlags: flags, ..Default::default() })
}

fn key(code: VIRTUAL_KEY, is_down: bool) -> INPUT {
    let marks = [(KEYEVENTF_KEYUP, !is_down), (KEYEVENTF_EXTENDEDKEY, keys::is_extended(code))];
    let flags = marks
        .into_iter()
        .filter(|&(_, applies)| applies)
        .fold(KEYBD_EVENT_FLAGS(0), |all, (one, _)| all | one);
    // SAFETY: it takes no pointer.
    let scan = unsafe { MapVirtualKeyW(code.0.into(), MAPVK_VK_TO_VSC) } as u16;
    keyboard(KEYBDINPUT { wVk: code, wScan: scan, dwFlags: flags, ..Default::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_of_two_monitors_is_hit() {
        let desktop = Rect::new(-3840, -200, 3840 + 1920, 2160);
        for x in desktop.x..desktop.right() {
            let (dx, dy) = normalised(Point { x, y: -200 }, desktop);
            assert_eq!((desktop.x + dx * desktop.width / 65_536, dy * desktop.height / 65_536), (x, 0));
        }
    }
}

//! Real pointer and keyboard input, through XTEST.

use std::collections::HashMap;
use std::time::Duration;

use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, KEY_PRESS_EVENT, KEY_RELEASE_EVENT,
    Keycode, Keysym, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use xkeysym::key;

use super::{Display, XResult};
use crate::driver::clicks::Clicks;
use crate::ui::{Button, Chord, Modifier, Point, Rect};

/// The longest that any toolkit waits for the second click.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(500);
/// Longer text is pasted, as a person would do: every key costs the application a layout.
const LONGEST_TYPED: usize = 24;

pub(super) struct Devices {
    /// Each symbol's key, and whether it needs shift.
    keys: HashMap<Keysym, (Keycode, bool)>,
    clicks: Clicks,
}

impl Devices {
    pub fn new(connection: &RustConnection) -> XResult<Self> {
        let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
        let mapping = connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let mut keys = HashMap::new();
        for (code, symbols) in (first..=last).zip(mapping.keysyms.chunks(mapping.keysyms_per_keycode.into()))
        {
            for (&symbol, shifted) in symbols.iter().zip([false, true]) {
                keys.entry(symbol).or_insert((code, shifted));
            }
        }
        // The pointer starts in the middle, where it would hover over the first window.
        connection.xtest_fake_input(
            MOTION_NOTIFY_EVENT,
            0,
            CURRENT_TIME,
            super::root_of(connection),
            0,
            0,
            0,
        )?;
        Ok(Self { keys, clicks: Clicks::new(DOUBLE_CLICK_TIME) })
    }
}

impl Display {
    pub fn move_pointer(&self, to: Point) -> XResult<()> {
        self.connection.xtest_fake_input(
            MOTION_NOTIFY_EVENT,
            0,
            CURRENT_TIME,
            self.root,
            to.x as i16,
            to.y as i16,
            0,
        )?;
        Ok(())
    }

    /// Where and after what pause a click cannot pair up with the last one.
    pub fn plan_click(&self, at: Point, within: Rect) -> (Point, Duration) {
        self.devices.clicks.plan(at, within)
    }

    pub fn click(&mut self, at: Point, button: Button, times: u8) -> XResult<()> {
        self.move_pointer(at)?;
        self.devices.clicks.note(at);
        (0..times).try_for_each(|_| self.button(button, true).and_then(|()| self.button(button, false)))
    }

    pub fn button(&self, button: Button, down: bool) -> XResult<()> {
        let number = match button {
            Button::Left => 1,
            Button::Right => 3,
        };
        self.fake(if down { BUTTON_PRESS_EVENT } else { BUTTON_RELEASE_EVENT }, number)
    }

    pub fn wheel(&self, notches: i32) -> XResult<()> {
        let button = if notches < 0 { 4 } else { 5 };
        let mut events = (0..notches.abs()).flat_map(|_| [BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT]);
        events.try_for_each(|event| self.fake(event, button))
    }

    pub fn press(&self, chord: &Chord) -> XResult<()> {
        self.strike(chord.modifiers.iter().map(modifier_symbol).collect(), symbol(&chord.key))
    }

    /// Presses a button for a person, with the keys that they hold.
    pub fn press_button(&mut self, at: Point, button: Button, held: &[Modifier]) -> XResult<()> {
        let codes: Vec<Keycode> =
            held.iter().filter_map(|one| Some(self.devices.keys.get(&modifier_symbol(one))?.0)).collect();
        self.move_pointer(at)?;
        self.devices.clicks.note(at);
        codes.iter().try_for_each(|&code| self.fake(KEY_PRESS_EVENT, code))?;
        self.button(button, true)?;
        codes.iter().try_for_each(|&code| self.fake(KEY_RELEASE_EVENT, code))
    }

    /// Types short plain text key by key, and pastes any other, which keeps every character exact.
    pub fn type_text(&mut self, text: &str) -> XResult<()> {
        if text.len() <= LONGEST_TYPED && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return text.bytes().try_for_each(|byte| self.strike(Vec::new(), byte.into()));
        }
        self.offer_on_clipboard(text)?;
        self.strike(vec![key::Control_L], key::v)
    }

    fn strike(&self, mut held: Vec<Keysym>, symbol: Keysym) -> XResult<()> {
        let keys = &self.devices.keys;
        if keys.get(&symbol).is_some_and(|&(_, shifted)| shifted) && !held.contains(&key::Shift_L) {
            held.push(key::Shift_L);
        }
        let codes: Vec<Keycode> =
            held.iter().chain([&symbol]).filter_map(|symbol| Some(keys.get(symbol)?.0)).collect();
        codes.iter().try_for_each(|&code| self.fake(KEY_PRESS_EVENT, code))?;
        codes.iter().rev().try_for_each(|&code| self.fake(KEY_RELEASE_EVENT, code))
    }

    fn fake(&self, event: u8, detail: u8) -> XResult<()> {
        self.connection.xtest_fake_input(event, detail, CURRENT_TIME, self.root, 0, 0, 0)?;
        Ok(())
    }
}

fn modifier_symbol(modifier: &Modifier) -> Keysym {
    match modifier {
        Modifier::Ctrl => key::Control_L,
        Modifier::Alt => key::Alt_L,
        Modifier::Shift => key::Shift_L,
        Modifier::Super => key::Super_L,
    }
}

pub(super) fn symbol(name: &str) -> Keysym {
    match name {
        "enter" => key::Return,
        "escape" => key::Escape,
        "tab" => key::Tab,
        "space" => key::space,
        "backspace" => key::BackSpace,
        "delete" => key::Delete,
        "insert" => key::Insert,
        "home" => key::Home,
        "end" => key::End,
        "pageup" => key::Page_Up,
        "pagedown" => key::Page_Down,
        "left" => key::Left,
        "right" => key::Right,
        "up" => key::Up,
        "down" => key::Down,
        "menu" => key::Menu,
        "plus" => key::plus,
        "slash" => key::slash,
        _ => match name.strip_prefix('f').and_then(|number| number.parse::<u32>().ok()) {
            Some(number) => key::F1 + number - 1,
            None => name.bytes().next().map_or(0, Keysym::from),
        },
    }
}

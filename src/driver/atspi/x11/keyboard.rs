//! Reads what the user does on their own display, under their own keyboard layout.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, GetKeyboardMappingReply, KeyButMask, KeyPressEvent};
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

use super::XResult;
use super::input::symbol;
use crate::driver::relay::UserInput;
use crate::ui::{Button, Chord, Modifier, NAMED_KEYS, Point};

/// The bit of an event's state that says that the second layout is in use.
const SECOND_LAYOUT: u16 = 1 << 13;

pub(super) struct Keyboard {
    first: u8,
    mapping: GetKeyboardMappingReply,
}

impl Keyboard {
    pub fn of(desktop: &RustConnection) -> XResult<Self> {
        let (first, last) = (desktop.setup().min_keycode, desktop.setup().max_keycode);
        Ok(Self { first, mapping: desktop.get_keyboard_mapping(first, last - first + 1)?.reply()? })
    }

    pub fn read(&self, event: &Event) -> Option<UserInput> {
        let point = |x: i16, y: i16| Point { x: x.into(), y: y.into() };
        let button = |number| {
            [(1, Button::Left), (3, Button::Right)]
                .into_iter()
                .find(|&(own, _)| own == number)
                .map(|(_, button)| button)
        };
        Some(match event {
            Event::MotionNotify(motion) => UserInput::Move(point(motion.event_x, motion.event_y)),
            Event::ButtonPress(press) => match (point(press.event_x, press.event_y), press.detail) {
                (at, 4) => UserInput::Wheel { at, notches: -1 },
                (at, 5) => UserInput::Wheel { at, notches: 1 },
                (at, number) => UserInput::Press {
                    at,
                    button: button(number)?,
                    held: held(press.state),
                    time: press.time,
                },
            },
            Event::ButtonRelease(release) => UserInput::Release {
                at: point(release.event_x, release.event_y),
                button: button(release.detail)?,
            },
            Event::KeyPress(press) => self.key(press)?,
            Event::ClientMessage(_) => UserInput::Close,
            _ => return None,
        })
    }

    fn key(&self, press: &KeyPressEvent) -> Option<UserInput> {
        let (state, modifiers) = (press.state, held(press.state));
        let in_column = |column| {
            xkeysym::keysym(
                press.detail.into(),
                column,
                self.first.into(),
                self.mapping.keysyms_per_keycode,
                &self.mapping.keysyms,
            )
        };
        let plain = in_column(0)?;
        // The columns are: the first layout, the second, and then the first with AltGr.
        let layout = if state.contains(KeyButMask::MOD5) {
            4
        } else {
            2 * u8::from(u16::from(state) & SECOND_LAYOUT != 0)
        };
        let is_shifted =
            state.contains(KeyButMask::SHIFT) ^ (plain.is_keypad_key() && state.contains(KeyButMask::MOD2));
        let character = in_column(layout + u8::from(is_shifted))
            .and_then(Keysym::key_char)
            .filter(|own| !own.is_control());
        match character {
            Some(own) if modifiers.iter().all(|&held| held == Modifier::Shift) => {
                Some(UserInput::Character(if state.contains(KeyButMask::LOCK) {
                    own.to_uppercase().next()?
                } else {
                    own
                }))
            }
            _ => {
                let plain = if plain == Keysym::KP_Enter { Keysym::Return } else { plain };
                let named =
                    NAMED_KEYS.into_iter().find(|name| symbol(name) == plain.raw()).map(str::to_owned);
                let key =
                    named.or_else(|| plain.key_char().filter(char::is_ascii_graphic).map(String::from))?;
                Some(UserInput::Key(Chord { modifiers, key }))
            }
        }
    }
}

fn held(state: KeyButMask) -> Vec<Modifier> {
    let masks = [
        (KeyButMask::CONTROL, Modifier::Ctrl),
        (KeyButMask::MOD1, Modifier::Alt),
        (KeyButMask::SHIFT, Modifier::Shift),
        (KeyButMask::MOD4, Modifier::Super),
    ];
    masks.into_iter().filter(|&(mask, _)| state.contains(mask)).map(|(_, modifier)| modifier).collect()
}

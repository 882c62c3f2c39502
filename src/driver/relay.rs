//! Passes a person's input on to the application, and works out what each piece of it was meant for.
//!
//! Input waits until the application has dealt with what came before. So the screen that is read is the one
//! that it lands on, however fast the person is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::clicks::is_near;
use super::{Error, Instance, Listened};
use crate::ui::{
    Button, Chord, Deed, Health, Input, Modifier, Point, Rect, Role, Screen, Spot, Traits, Verb, WidgetId,
};

const DOUBLE_CLICK_MILLISECONDS: u32 = 400;
const POLL: Duration = Duration::from_millis(4);
/// Notches of the wheel that make one scrolling step.
const NOTCHES: i32 = 5;
/// In a field these are part of typing.
const EDITING_KEYS: [&str; 6] = ["backspace", "delete", "left", "right", "home", "end"];

#[derive(Clone, Debug)]
pub enum UserInput {
    Move(Point),
    /// `time` is in the display's milliseconds.
    Press {
        at: Point,
        button: Button,
        held: Vec<Modifier>,
        time: u32,
    },
    Release {
        at: Point,
        button: Button,
    },
    Wheel {
        at: Point,
        notches: i32,
    },
    Character(char),
    Key(Chord),
    Close,
}

/// An instance that holds a person's input back, until it is told to pass it on.
pub(super) trait Relayed: Instance {
    fn relay(&mut self) -> &mut Relay;

    fn relay_for(&mut self, time: Duration, should_close: bool) -> Result<Listened, Error>
    where
        Self: Sized,
    {
        let mut relay = std::mem::take(self.relay());
        let listened = relay.run(self, time, should_close);
        *self.relay() = relay;
        listened
    }

    fn next_input(&mut self) -> Result<Option<UserInput>, Error>;

    fn has_ended(&mut self) -> bool;

    /// How long until a click there cannot pair up with the last one.
    fn pause_before_click(&self, at: Point) -> Duration;

    /// Presses a button, with the keys that the person holds.
    fn press_button(&mut self, at: Point, button: Button, held: &[Modifier]) -> Result<(), Error>;

    fn pass(&mut self, input: &Input) -> Result<(), Error>;
}

#[derive(Default)]
pub(super) struct Relay {
    listened: Listened,
    /// The button that is down: where it was pressed, and what it was on.
    pressed: Option<(Point, Deed)>,
    /// The last click, with its place and time.
    clicked: Option<(Point, u32, Deed)>,
    /// The typing that is going on, and whether the field has been read since.
    typing: Option<(Deed, bool)>,
    notches: i32,
}

fn spot(at: Point, area: Rect) -> Spot {
    let percent = |offset: i32, length: i32| (100 * offset / length.max(1)).clamp(0, 100) as u8;
    Spot::Percent(percent(at.x - area.x, area.width), percent(at.y - area.y, area.height))
}

/// What a click at a point is on.
fn deed_at(screen: Arc<Screen>, at: Point, verb: Verb) -> Option<Deed> {
    let widget = screen.widget_at(at)?;
    if screen[widget].is(Traits::BLOCKED) {
        // All that such a click can do is to close a menu.
        return Some(Deed::new(screen.clone(), screen.front_window()?, Verb::Key("escape".parse().ok()?)));
    }
    let role = screen[widget].role;
    let is_exact =
        !role.is_control() || matches!(role, Role::Slider | Role::SpinButton | Role::Canvas | Role::Document);
    let verb = if role == Role::Slider && verb == Verb::Click { Verb::Slide } else { verb };
    Some(Deed { at: is_exact.then(|| spot(at, screen[widget].visible)), ..Deed::new(screen, widget, verb) })
}

/// The field that has the keyboard, or else the window.
fn keyboard_owner(screen: &Screen) -> Option<WidgetId> {
    let front = screen.front_window()?;
    let takes_keys = |&id: &WidgetId| {
        screen[id].is(Traits::EDITABLE) || matches!(screen[id].role, Role::Canvas | Role::Document)
    };
    screen
        .descendants(front)
        .filter(|&id| screen[id].is(Traits::FOCUSED) && screen[id].is_usable())
        .filter(takes_keys)
        .last()
        .or(Some(front))
}

impl Relay {
    fn run(
        &mut self,
        instance: &mut dyn Relayed,
        time: Duration,
        should_close: bool,
    ) -> Result<Listened, Error> {
        let (deadline, mut first) = (Instant::now() + time, should_close.then_some(UserInput::Close));
        while !self.listened.is_over && Instant::now() < deadline {
            match if first.is_some() { first.take() } else { instance.next_input()? } {
                Some(input) => self.pass_on(instance, input)?,
                None if matches!(self.typing, Some((_, false))) => drop(self.look(instance)?),
                None => {
                    instance.wait(POLL)?;
                    self.listened.is_over = instance.has_ended();
                }
            }
        }
        Ok(std::mem::take(&mut self.listened))
    }

    /// The settled screen. It also tells what the field that is being typed in has come to hold.
    fn look(&mut self, instance: &mut dyn Relayed) -> Result<Arc<Screen>, Error> {
        let seen = instance.observe()?;
        self.listened.is_over = seen.health != Health::Running;
        if let Some((deed, is_read @ false)) = &mut self.typing {
            let before = &deed.screen[deed.widget];
            let field = keyboard_owner(&seen.screen).map(|id| &seen.screen[id]);
            if let Some(field) = field.filter(|now| {
                now.is(Traits::EDITABLE) && now.role == before.role && now.bounds.overlaps(before.bounds)
            }) {
                deed.text.clone_from(&field.text);
                self.listened.deeds.push(deed.clone());
            }
            *is_read = true;
        }
        Ok(seen.screen)
    }

    /// The same before input that ends any typing.
    fn look_afresh(&mut self, instance: &mut dyn Relayed) -> Result<Arc<Screen>, Error> {
        let screen = self.look(instance)?;
        (self.typing, self.clicked, self.notches) = Default::default();
        Ok(screen)
    }

    fn pass_on(&mut self, instance: &mut dyn Relayed, input: UserInput) -> Result<(), Error> {
        let deed = match input {
            UserInput::Move(to) => return instance.pass(&Input::Move(to)),
            UserInput::Press { at, button, held, time } => {
                return self.press(instance, at, button, &held, time);
            }
            UserInput::Release { at, button } => self.release(instance, at, button)?,
            UserInput::Wheel { at, notches } => {
                let so_far = if self.notches * notches > 0 { self.notches } else { 0 };
                let screen = (so_far % NOTCHES == 0).then(|| self.look_afresh(instance)).transpose()?;
                self.notches = so_far + notches;
                instance.pass(&Input::Wheel(notches))?;
                let verb = if notches < 0 { Verb::ScrollUp } else { Verb::ScrollDown };
                screen.and_then(|screen| {
                    let under = screen.widget_at(at)?;
                    let scrolls = |&id: &WidgetId| {
                        screen[id].role == Role::ScrollArea || screen[id].role.is_collection()
                    };
                    Some(Deed::new(
                        screen.clone(),
                        screen.ancestors(under).find(scrolls).unwrap_or(under),
                        verb,
                    ))
                })
            }
            UserInput::Character(character) => self.type_character(instance, character)?,
            UserInput::Key(chord) => self.strike(instance, chord)?,
            UserInput::Close => {
                let screen = self.look_afresh(instance)?;
                let Some(front) = screen.front_window() else { return Ok(()) };
                instance.pass(&Input::Close(front))?;
                Some(Deed::new(screen, front, Verb::Close))
            }
        };
        self.listened.deeds.extend(deed);
        Ok(())
    }

    fn press(
        &mut self,
        instance: &mut dyn Relayed,
        at: Point,
        button: Button,
        held: &[Modifier],
        time: u32,
    ) -> Result<(), Error> {
        let is_second = |(first, then, deed): &mut (Point, u32, Deed)| {
            button == Button::Left
                && deed.verb == Verb::Click
                && is_near(*first, at)
                && time.wrapping_sub(*then) < DOUBLE_CLICK_MILLISECONDS
        };
        let deed = match self.clicked.take_if(is_second) {
            Some((.., first)) => Some(Deed { verb: Verb::DoubleClick, ..first }),
            None => {
                // Clicks that have waited together must not come out as a double click.
                instance.wait(instance.pause_before_click(at))?;
                instance.pass(&Input::Move(at))?;
                deed_at(
                    self.look_afresh(instance)?,
                    at,
                    if button == Button::Left { Verb::Click } else { Verb::RightClick },
                )
            }
        };
        instance.press_button(at, button, held)?;
        self.clicked = deed.clone().map(|deed| (at, time, deed));
        self.pressed = deed.map(|deed| (at, deed));
        Ok(())
    }

    fn release(
        &mut self,
        instance: &mut dyn Relayed,
        at: Point,
        button: Button,
    ) -> Result<Option<Deed>, Error> {
        let pressed = self.pressed.take();
        let has_moved = pressed.as_ref().is_some_and(|(from, _)| !is_near(*from, at));
        instance.pass(&Input::Move(at))?;
        let landing = has_moved
            .then(|| self.look_afresh(instance))
            .transpose()?
            .and_then(|screen| deed_at(screen, at, Verb::Click));
        instance.pass(&Input::Release(button))?;
        let Some((from, deed)) = pressed else { return Ok(None) };
        let (screen, area) = (deed.screen.clone(), deed.screen[deed.widget].visible);
        Ok(Some(match (landing, screen.widget_at(at)) {
            // A menu can be worked with one press: down on its title, and up on an entry.
            (Some(entry), _) if entry.screen[entry.widget].role.is_menu_item() && !area.contains(at) => {
                self.listened.deeds.push(deed);
                entry
            }
            (Some(_), _) if deed.verb == Verb::Slide => Deed { at: Some(spot(at, area)), ..deed },
            (Some(_), Some(onto))
                if deed.verb == Verb::Click
                    && (onto != deed.widget || deed.at.is_some() || screen[onto].is(Traits::EDITABLE)) =>
            {
                Deed {
                    verb: Verb::Drag,
                    at: Some(spot(from, area)),
                    drop: Some((onto, spot(at, screen[onto].visible))),
                    ..deed
                }
            }
            _ => deed,
        }))
    }

    fn type_character(&mut self, instance: &mut dyn Relayed, character: char) -> Result<Option<Deed>, Error> {
        if self.typing.is_none() {
            let screen = self.look_afresh(instance)?;
            let Some(owner) = keyboard_owner(&screen) else { return Ok(None) };
            if character == ' ' && screen[owner].parent.is_none() {
                return self.strike(instance, "space".parse().expect("a known key"));
            }
            self.typing = Some((Deed::new(screen, owner, Verb::Type), false));
        }
        instance.pass(&Input::Text(character.into()))?;
        // What has no key is pasted, and the next paste must not overtake it.
        if !character.is_ascii() {
            self.look(instance)?;
        }
        Ok(self.typing.as_mut().map(|(deed, is_read)| {
            deed.text.push(character);
            *is_read = false;
            deed.clone()
        }))
    }

    fn strike(&mut self, instance: &mut dyn Relayed, chord: Chord) -> Result<Option<Deed>, Error> {
        let edits = |deed: &Deed| {
            let field = &deed.screen[deed.widget];
            let is_in_text =
                field.is(Traits::MULTILINE) && matches!(&*chord.key, "enter" | "tab" | "up" | "down");
            field.is(Traits::EDITABLE)
                && chord.modifiers.iter().all(|&held| held == Modifier::Shift)
                && (is_in_text || EDITING_KEYS.contains(&&*chord.key))
        };
        let deed = match &mut self.typing {
            Some((deed, is_read)) if edits(deed) => {
                *is_read = false;
                None
            }
            _ => Some(self.look_afresh(instance)?).and_then(|screen| {
                // Escape is for the window, whatever has the keyboard.
                let owner =
                    if chord.key == "escape" { screen.front_window() } else { keyboard_owner(&screen) };
                Some(Deed::new(screen, owner?, Verb::Key(chord.clone())))
            }),
        };
        instance.pass(&Input::Key(chord))?;
        Ok(deed)
    }
}

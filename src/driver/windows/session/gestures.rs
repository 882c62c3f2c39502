//! Sends input to the application: a gesture's, or a person's.

use std::time::Duration;

use windows::Win32::UI::Controls::{EM_REPLACESEL, EM_SETSEL};
use windows::core::HSTRING;

use super::{Lost, Session};
use crate::driver::relay::{Relay, Relayed, UserInput};
use crate::driver::windows::input::{Withheld, claim_foreground};
use crate::driver::windows::window::Window;
use crate::driver::{Error, Instance, Performed};
use crate::ui::{Button, Chord, Input, Modifier, Point, Rect, WidgetId};

/// Who has the keyboard is checked again after this many characters.
const BURST: usize = 64;

/// Why a gesture was cut short.
enum Halt {
    Withheld,
    Lost(Lost),
}

impl From<Withheld> for Halt {
    fn from(_: Withheld) -> Self {
        Self::Withheld
    }
}

impl<T: Into<Lost>> From<T> for Halt {
    fn from(lost: T) -> Self {
        Self::Lost(lost.into())
    }
}

impl Session {
    /// A gesture that has begun counts as done. The application's own trouble is kept for the next observation.
    pub(super) fn send(&mut self, inputs: &[Input]) -> Result<Performed, Error> {
        for (index, input) in inputs.iter().enumerate() {
            let Err(halt) = self.send_input(input) else { continue };
            if let Some(&Input::Release(button)) =
                inputs.last().filter(|_| inputs[..index].iter().any(is_press))
            {
                let _ = self.devices.release(button);
            }
            match halt {
                Halt::Lost(Lost::Failed(error)) => return Err(error),
                Halt::Lost(Lost::Own(health)) => self.trouble = Some(health),
                Halt::Withheld => {}
            }
            return Ok(if index == 0 { Performed::Outdated } else { Performed::Done });
        }
        Ok(Performed::Done)
    }

    fn send_input(&mut self, input: &Input) -> Result<(), Halt> {
        match *input {
            Input::Move(to) => self.devices.move_pointer(to)?,
            Input::Click { at, within, button, times } => {
                let (at, pause) = self.devices.clicks.plan(at, within);
                self.wait(pause)?;
                self.devices.click(at, button, times)?;
            }
            Input::Press(button) => self.devices.press(button, &[])?,
            Input::Release(button) => self.devices.release(button)?,
            Input::Wheel(notches) => self.devices.wheel(notches)?,
            Input::Key(ref chord) => self.strike(chord)?,
            Input::Text(ref text) => self.type_text(text)?,
            Input::Settle => drop(self.catch_up()?),
            Input::Close(window) => self.window(window)?.ask_to_close(),
            Input::Raise(window) => {
                claim_foreground();
                self.window(window)?.raise();
            }
            Input::Navigate(ref navigation) => {
                navigation.usual_key().map_or(Ok(()), |key| self.strike(&key))?
            }
        }
        Ok(())
    }

    fn strike(&mut self, chord: &Chord) -> Result<(), Halt> {
        let focus = self.catch_up()?.focus();
        self.devices.strike(chord)?;
        // The classic field has no key that selects all.
        if let Some(field) = focus.filter(|focus| chord.to_string() == "ctrl+a" && focus.class() == "edit") {
            field.send(EM_SETSEL, 0, -1, self.launch.freeze_timeout);
        }
        Ok(())
    }

    fn type_text(&mut self, text: &str) -> Result<(), Halt> {
        let characters = Vec::from_iter(text.chars());
        // A long text goes into a standard field as if it were pasted: every key would cost the application a layout.
        if characters.len() > BURST
            && let Some(field) = self.catch_up()?.focus().filter(|focus| focus.class() == "edit")
        {
            let pasted = HSTRING::from(text.replace('\n', "\r\n"));
            field.send(EM_REPLACESEL, 1, pasted.as_ptr() as isize, self.launch.freeze_timeout);
            return Ok(());
        }
        characters.chunks(BURST).try_for_each(|burst| {
            self.catch_up()?;
            Ok(self.devices.type_characters(burst)?)
        })
    }

    /// Earlier input may end the application, and keys would then go to whatever comes to the front.
    fn catch_up(&mut self) -> Result<Window, Halt> {
        self.check_cancel()?;
        let front = Window::foreground().filter(|front| self.devices.receivers.contains(&front.maker().1));
        let front = front.ok_or(Withheld)?;
        self.settle(front)?;
        Ok(front)
    }

    fn window(&self, id: WidgetId) -> Result<Window, Withheld> {
        let mut windows = self.screen.windows().zip(self.surfaces.iter().filter(|surface| !surface.floats()));
        windows.find(|(own, _)| *own == id).map(|(_, surface)| surface.window).ok_or(Withheld)
    }
}

fn is_press(input: &Input) -> bool {
    matches!(input, Input::Press(_))
}

impl Relayed for Session {
    fn relay(&mut self) -> &mut Relay {
        &mut self.relay
    }

    fn next_input(&mut self) -> Result<Option<UserInput>, Error> {
        Ok(self.listener()?.next_input())
    }

    fn has_ended(&mut self) -> bool {
        self.application.is_over()
    }

    fn pause_before_click(&self, at: Point) -> Duration {
        self.devices.clicks.plan(at, Rect::default()).1
    }

    fn press_button(&mut self, at: Point, button: Button, held: &[Modifier]) -> Result<(), Error> {
        // If the window has gone from under the pointer, the click is for nobody.
        let _ = self.devices.move_pointer(at).and_then(|()| self.devices.press(button, held));
        Ok(())
    }

    fn pass(&mut self, input: &Input) -> Result<(), Error> {
        self.send(std::slice::from_ref(input)).map(drop)
    }
}

//! Sends a gesture to the application.

use std::time::Duration;

use super::Session;
use crate::driver::Performed;
use crate::driver::atspi::connection::{Lost, Toolkit};
use crate::driver::atspi::habits::Deed;
use crate::ui::{Gesture, Input};

/// How far the toolkit's clock may jump after a gesture. An animation would use up any amount, a frame at a time.
const ALL_JUMPS: Duration = Duration::from_millis(900);
const RESTLESS_JUMPS: Duration = Duration::from_millis(50);

impl Session {
    pub(super) fn send(&mut self, gesture: &Gesture) -> Result<Performed, Lost> {
        self.connection.pump()?;
        if self.connection.display.changes != self.changes
            || !self.tree.confirm(&self.sources[gesture.target], &mut self.connection)?
        {
            return Ok(Performed::Outdated);
        }
        self.deed = Some(Deed::of(gesture, &self.screen[gesture.target]));
        self.settler.expect_new_timers();
        self.hastener.allow(if self.settler.is_restless() { RESTLESS_JUMPS } else { ALL_JUMPS });
        // Swing opens a submenu only a while after a click, but at once on a key.
        let is_slow_submenu = self.connection.toolkit() == Toolkit::Swing
            && self.tree.is_submenu(&self.sources[gesture.target]);
        let nudge = is_slow_submenu.then(|| Input::Key("right".parse().expect("a known key")));
        let sent = gesture.inputs.iter().chain(&nudge).try_for_each(|input| self.send_input(input));
        self.deferring(sent, ())?;
        Ok(Performed::Done)
    }

    pub(super) fn send_input(&mut self, input: &Input) -> Result<(), Lost> {
        let display = &mut self.connection.display;
        match *input {
            Input::Move(to) => display.move_pointer(to)?,
            Input::Click { at, within, button, times } => {
                let (at, pause) = display.plan_click(at, within);
                self.idle(pause)?;
                self.connection.display.click(at, button, times)?;
            }
            Input::Press(button) => display.button(button, true)?,
            Input::Release(button) => display.button(button, false)?,
            Input::Wheel(notches) => display.wheel(notches)?,
            Input::Key(ref chord) => display.press(chord)?,
            Input::Text(ref text) => display.type_text(text)?,
            Input::Settle => self.settler.settle(&mut self.connection)?,
            Input::Close(window) => display.close(self.sources[window].window)?,
            Input::Raise(window) => display.raise(self.sources[window].window)?,
            Input::Navigate(ref navigation) => {
                navigation.usual_key().map_or(Ok(()), |key| display.press(&key))?;
            }
        }
        Ok(())
    }
}

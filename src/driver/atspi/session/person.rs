//! Takes a person's input from the window that mirrors the display.

use std::time::Duration;

use super::Session;
use crate::driver::Error;
use crate::driver::relay::{Relay, Relayed, UserInput};
use crate::ui::{Button, Input, Modifier, Point, Rect};

impl Relayed for Session {
    fn relay(&mut self) -> &mut Relay {
        &mut self.relay
    }

    fn next_input(&mut self) -> Result<Option<UserInput>, Error> {
        let viewer = self.desktop.viewer.as_ref();
        Ok(viewer.ok_or_else(|| Error::NoDesktop("the application is not shown".to_owned()))?.next_input())
    }

    fn has_ended(&mut self) -> bool {
        self.application.is_over()
    }

    fn pause_before_click(&self, at: Point) -> Duration {
        self.connection.display.plan_click(at, Rect::default()).1
    }

    fn press_button(&mut self, at: Point, button: Button, held: &[Modifier]) -> Result<(), Error> {
        Ok(self.connection.display.press_button(at, button, held)?)
    }

    fn pass(&mut self, input: &Input) -> Result<(), Error> {
        let sent = self.send_input(input);
        self.deferring(sent, ())
    }
}

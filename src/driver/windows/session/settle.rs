//! Waits until an application has dealt with its input.
//!
//! A thread paints only when no input or other message is left in its queue. So one pixel is marked for painting,
//! and the input has been taken when that is done.

use std::time::{Duration, Instant};

use windows::Win32::UI::WindowsAndMessaging::WM_NULL;

use super::{Lost, Session};
use crate::driver::windows::seat;
use crate::driver::windows::window::Window;
use crate::ui::Health;

/// A question is asked anew this often, so that the wait can be cancelled.
const SLICE: Duration = Duration::from_millis(100);
/// For a window that answers, but never paints.
const PAINT_PATIENCE: Duration = Duration::from_millis(250);

impl Session {
    pub(super) fn settle(&self, front: Window) -> Result<(), Lost> {
        let witness = front.focus().unwrap_or(front);
        witness.smudge();
        self.ping(front)?;
        let since = Instant::now();
        while witness.awaits_paint() && since.elapsed() < PAINT_PATIENCE {
            self.ping(front)?;
        }
        // The handler of the input may itself have painted, and still be at work.
        self.ping(front)
    }

    fn ping(&self, window: Window) -> Result<(), Lost> {
        // Counted, not timed: while Gallivant itself gets no turn, the application may have got none either.
        let mut slices = 0..self.patience.as_millis() / SLICE.as_millis();
        let mut asked = Instant::now();
        while window.send(WM_NULL, 0, 0, SLICE).is_none() && window.exists() {
            self.check_cancel()?;
            if self.application.await_ending(self.subject, SLICE.saturating_sub(asked.elapsed())).is_some() {
                break;
            } else if slices.next().is_none() {
                seat::check()?;
                return Err(Lost::Own(Health::Frozen { stack: Vec::new() }));
            }
            asked = Instant::now();
        }
        Ok(())
    }
}

//! Learns which of an application's timers are worth waiting for.
//!
//! Some put off a visible change for a moment, as a search field does. Most do nothing that shows.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;
use std::time::Duration;

use crate::ui::{Gesture, Input, Widget};

/// A timer further off than this is not part of the answer to an action.
pub(super) const HORIZON: Duration = Duration::from_millis(210);
/// Timers of a kind are no longer waited for once fewer than one in this many have changed the screen.
const RARE: u32 = 20;
const FIRST_WAITS: u32 = 8;

/// What was done, as far as it may decide which timers are set.
#[derive(Clone, Copy)]
pub(super) struct Deed {
    inputs: u64,
    widget: u64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    waits: u32,
    changes: u32,
}

#[derive(Default)]
pub(super) struct Habits {
    /// By the kind of input and whether the timer is a long one.
    in_general: HashMap<(u64, bool), Tally>,
    by_widget: HashMap<(u64, u64), Tally>,
}

impl Deed {
    pub fn of(gesture: &Gesture, target: &Widget) -> Self {
        let (mut inputs, mut widget) = (DefaultHasher::new(), DefaultHasher::new());
        gesture.inputs.last().map(discriminant).hash(&mut inputs);
        let keys: Vec<_> = gesture
            .inputs
            .iter()
            .filter_map(|input| if let Input::Key(key) = input { Some(key) } else { None })
            .collect();
        (target.role, keys, (!target.role.is_item()).then_some(&target.name)).hash(&mut widget);
        Self { inputs: inputs.finish(), widget: widget.finish() }
    }

    fn kind(self, timer: Duration) -> (u64, bool) {
        (self.inputs, timer > HORIZON / 4)
    }
}

impl Habits {
    pub fn is_worth_waiting(&self, deed: Deed, timer: Duration) -> bool {
        let general = self.in_general.get(&deed.kind(timer)).copied().unwrap_or_default();
        match self.by_widget.get(&(deed.inputs, deed.widget)).copied().unwrap_or_default() {
            Tally { waits, changes: changes @ 1.. } => waits < RARE * changes,
            Tally { waits: 3.., .. } => false,
            _ => general.waits < FIRST_WAITS + RARE * general.changes,
        }
    }

    pub fn learn(&mut self, deed: Deed, timer: Duration, has_changed: bool) {
        let own = self.by_widget.entry((deed.inputs, deed.widget)).or_default();
        // A widget that is known for its late changes says nothing more about the others.
        let general = (own.changes == 0).then(|| self.in_general.entry(deed.kind(timer)).or_default());
        for tally in general.into_iter().chain([own]) {
            tally.waits += 1;
            tally.changes += u32::from(has_changed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_timers_are_soon_ignored_but_not_those_of_a_widget_that_answers_late() {
        let (mut habits, timer) = (Habits::default(), Duration::from_millis(100));
        let deed = |widget| Deed { inputs: 0, widget };
        habits.learn(deed(0), timer, true);
        let waits = (1..1000).filter(|&widget| {
            let waits = habits.is_worth_waiting(deed(widget), timer);
            waits.then(|| habits.learn(deed(widget), timer, false)).is_some()
        });
        assert_eq!(waits.count(), 27);
        assert!(habits.is_worth_waiting(deed(0), timer));
    }
}

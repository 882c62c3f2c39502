//! The steps that only lead to an event, such as opening its menu.

use super::{Event, Role, Scene, Step, Traits, Verb};

impl Scene {
    /// The next step towards an event that is in a closed menu, on another tab, or behind an open menu.
    pub fn way_to(&self, wanted: &Event, tried: &[Event]) -> Option<Step> {
        let screen = &*self.screen;
        let doors = screen.ids().filter(|&id| {
            screen[id].is_usable() && matches!(screen[id].role, Role::MenuItem | Role::Tab | Role::ComboBox)
        });
        let door = doors
            .rev()
            .find(|&id| self.event(id, Verb::Click).holds(wanted))
            .map(|id| self.step(id, Verb::Click));
        let front = screen.front_window()?;
        let has_open_menu = screen.descendants(front).any(|id| screen[id].is(Traits::BLOCKED))
            && screen.descendants(front).any(|id| screen[id].is_usable() && screen[id].role.is_menu_item());
        let escape =
            has_open_menu.then(|| self.step(front, Verb::Key("escape".parse().expect("a known key"))));
        door.filter(|door| !tried.contains(&door.event)).or(escape)
    }
}

//! A scene: a screen whose widgets have their names.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::naming::{Name, name_widgets};
use super::stable_text::without_numbers;
use super::{DropTarget, Event, Gesture, Pick, Role, Screen, Spot, Step, Traits, Verb, WidgetId, shorten};

/// Stands for all screens that offer the same controls in the same window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StateId(pub u64);

impl fmt::Display for StateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Why a step cannot be taken on a screen.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Miss {
    #[error("the window `{0}` is not open")]
    NoWindow(Arc<str>),
    #[error("the window has no `{0}`")]
    NoWidget(Arc<str>),
    #[error("there is no item {0:?}")]
    NoItem(String),
    #[error("there are now {now} widgets like it, not {then}, so it cannot be told which is meant")]
    OtherTwins { then: usize, now: usize },
    #[error("it is disabled, covered or out of view")]
    Unusable,
    #[error("nothing usable matches {0}")]
    NoMatch(String),
    #[error("the event is another tool's, and has no selector")]
    Unbound,
}

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub screen: Arc<Screen>,
    pub state: StateId,
    names: Vec<Name>,
}

impl Scene {
    /// `typed` is what was typed since the start: where it shows in a name, it is data.
    pub fn new(screen: Arc<Screen>, typed: &[String]) -> Self {
        let names = name_widgets(&screen, typed);
        let mut offered: Vec<&str> = std::iter::zip(&screen.widgets, &names)
            .filter(|(widget, _)| widget.role.is_control())
            .filter(|(widget, _)| !widget.traits.intersects(Traits::DISABLED | Traits::BLOCKED))
            .map(|(_, name)| &name.path[..name.stem])
            .collect();
        offered.sort_unstable();
        offered.dedup();
        offered.extend(screen.front_window().map(|front| &*names[front].window));
        let state = StateId(xxh3_64(offered.join("\n").as_bytes()));
        Self { screen, state, names }
    }

    pub fn event(&self, id: WidgetId, verb: Verb) -> Event {
        let name = &self.names[id];
        Event { window: name.window.clone(), widget: name.path.clone(), verb }
    }

    /// The name of the window that has the keyboard.
    pub fn front_name(&self) -> &str {
        self.screen.front_window().map_or("", |front| &self.names[front].window)
    }

    pub fn step(&self, id: WidgetId, verb: Verb) -> Step {
        Step {
            event: self.event(id, verb),
            label: self.label(id),
            pick: self.pick(id),
            text: None,
            at: None,
            drop: None,
            trial: None,
        }
    }

    pub fn drop_target(&self, id: WidgetId, at: Option<Spot>) -> DropTarget {
        DropTarget { widget: self.names[id].path.clone(), label: self.label(id), pick: self.pick(id), at }
    }

    /// A widget in plain words.
    pub fn label(&self, id: WidgetId) -> String {
        let (widget, name) = (&self.screen[id], &self.names[id]);
        let text = if name.is_item { self.item_text(id) } else { widget.name.trim() };
        match text {
            "" if name.count > 1 => format!("{} {} of {}", widget.role, name.index + 1, name.count),
            "" => format!("the {}", widget.role),
            text => format!("{} {:?}", widget.role, shorten(text, 60)),
        }
    }

    /// Whether a step could be taken now.
    pub fn admits(&self, step: &Step) -> Result<(), Miss> {
        Gesture::compose(step, "", self).map(drop)
    }

    /// Finds the usable widget that a step means. Never settles for a stranger.
    pub fn locate(&self, window: &Arc<str>, path: &Arc<str>, pick: Option<&Pick>) -> Result<WidgetId, Miss> {
        let screen = &self.screen;
        let mut named: Vec<WidgetId> = screen
            .ids()
            .filter(|&id| self.names[id].path == *path && self.names[id].window == *window)
            .collect();
        if named.is_empty() {
            let is_open = screen.windows().any(|id| self.names[id].window == *window);
            return Err(if is_open { Miss::NoWidget(path.clone()) } else { Miss::NoWindow(window.clone()) });
        }
        named.retain(|&id| screen[id].is_usable());
        let first = *named.first().ok_or(Miss::Unusable)?;
        let (index, text) = match pick {
            Some(Pick::Item { index, text }) => (*index, text),
            Some(&Pick::Twin { of: then }) if then != self.names[first].count => {
                return Err(Miss::OtherTwins { then, now: self.names[first].count });
            }
            _ => return Ok(named.iter().copied().find(|&id| screen[id].is(Traits::FRONT)).unwrap_or(first)),
        };
        let nearest = |same: &dyn Fn(WidgetId) -> bool| {
            named
                .iter()
                .copied()
                .filter(|&id| same(id))
                .min_by_key(|&id| self.names[id].index.abs_diff(index))
        };
        // A row that shows a time or a serial number is still that row in its old place.
        nearest(&|id| self.item_text(id) == text)
            .or_else(|| {
                nearest(&|id| {
                    self.names[id].index == index
                        && (path.is_empty() || without_numbers(self.item_text(id)) == without_numbers(text))
                })
            })
            .ok_or_else(|| Miss::NoItem(shorten(text, 60).into_owned()))
    }

    fn pick(&self, id: WidgetId) -> Option<Pick> {
        let name = &self.names[id];
        let is_window = self.screen[id].parent.is_none();
        if is_window && self.screen[id].is(Traits::FRONT) {
            None
        } else if name.is_item {
            Some(Pick::Item { index: name.index, text: self.item_text(id).to_owned() })
        } else {
            (name.count > 1).then_some(Pick::Twin { of: name.count })
        }
    }

    /// What a person would call an item, or the item that a control lies in.
    fn item_text(&self, id: WidgetId) -> &str {
        let screen = &*self.screen;
        let items = std::iter::once(id).chain(screen.ancestors(id)).filter(|&id| screen[id].role.is_item());
        let says =
            |below: &WidgetId| matches!(screen[*below].role, Role::Label | Role::Cell | Role::RowHeader);
        let parts = items.flat_map(|item| std::iter::once(item).chain(screen.descendants(item).filter(says)));
        parts.chain([id]).map(|id| screen[id].name.trim()).find(|name| !name.is_empty()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests;

//! A screen: the widget trees of an application's windows at one moment.

use serde::{Deserialize, Serialize};

use super::{Point, Rect, Role};

/// A widget's index in its screen.
pub type WidgetId = usize;

bitflags::bitflags! {
    /// The yes-or-no facts about a widget. Stores hold the bits, so they never change.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u32 {
        const DISABLED = 1;
        const FOCUSED = 1 << 1;
        const CHECKED = 1 << 2;
        const SELECTED = 1 << 3;
        const EXPANDED = 1 << 4;
        const EXPANDABLE = 1 << 5;
        const EDITABLE = 1 << 6;
        const MULTILINE = 1 << 7;
        const PASSWORD = 1 << 8;
        const MODAL = 1 << 9;
        /// Input cannot reach it: another window, a menu or a popover is in front.
        const BLOCKED = 1 << 10;
        /// The window that has the keyboard.
        const FRONT = 1 << 11;
        /// The application's first window, or another of its kind.
        const MAIN = 1 << 12;
        /// A window that shows a web page.
        const PAGE = 1 << 13;
        /// The driver knows that a click on it does nothing.
        const PASSIVE = 1 << 14;
        /// It leads out of the application, as a link to another site does.
        const EXTERNAL = 1 << 15;
        /// A field that its form cannot do without.
        const REQUIRED = 1 << 16;
        /// A button that sends its form.
        const SUBMIT = 1 << 17;
        // What the application is known to listen for, besides clicks.
        const HOVERABLE = 1 << 18;
        const DRAGGABLE = 1 << 19;
        const DROPPABLE = 1 << 20;
        const DOUBLE_CLICKABLE = 1 << 21;
        const RIGHT_CLICKABLE = 1 << 22;
        /// A field whose form will not be sent while it holds what it does.
        const INVALID = 1 << 23;
    }
}

impl Serialize for Traits {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Traits {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(Self::from_bits_retain)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Widget {
    pub role: Role,
    /// The accessible name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The content: what a field holds, a label says, or a slider is set to.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The name that the developer gave it, where the toolkit tells.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// Those of the page's own selectors that were asked about, and that match it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dom: Vec<String>,
    /// For a field that takes only some texts: one of those.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sample: String,
    pub traits: Traits,
    pub bounds: Rect,
    /// The part of `bounds` that is in view, or that the driver can scroll to. Empty if there is none.
    pub visible: Rect,
    /// `None` for a window.
    pub parent: Option<WidgetId>,
}

impl Widget {
    pub fn is(&self, traits: Traits) -> bool {
        self.traits.contains(traits)
    }

    /// Whether a person could operate it right now.
    pub fn is_usable(&self) -> bool {
        !self.traits.intersects(Traits::DISABLED | Traits::BLOCKED) && !self.visible.is_empty()
    }
}

/// Widgets in document order, so each is directly followed by its descendants.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Screen {
    /// The whole display.
    pub area: Rect,
    pub widgets: Vec<Widget>,
}

impl Screen {
    pub fn ids(&self) -> std::ops::Range<WidgetId> {
        0..self.widgets.len()
    }

    pub fn windows(&self) -> impl Iterator<Item = WidgetId> {
        self.ids().filter(|&id| self[id].parent.is_none())
    }

    pub fn front_window(&self) -> Option<WidgetId> {
        self.windows().find(|&id| self[id].is(Traits::FRONT))
    }

    /// From the parent up to the window.
    pub fn ancestors(&self, id: WidgetId) -> impl Iterator<Item = WidgetId> {
        std::iter::successors(self[id].parent, |&above| self[above].parent)
    }

    pub fn window_of(&self, id: WidgetId) -> WidgetId {
        self.ancestors(id).last().unwrap_or(id)
    }

    pub fn descendants(&self, id: WidgetId) -> impl Iterator<Item = WidgetId> {
        (id + 1..self.widgets.len()).take_while(move |&below| self[below].parent >= Some(id))
    }

    pub fn children(&self, id: WidgetId) -> impl Iterator<Item = WidgetId> {
        self.descendants(id).filter(move |&below| self[below].parent == Some(id))
    }

    /// What a click at a point lands on: in the topmost window there, a control if any.
    pub fn widget_at(&self, point: Point) -> Option<WidgetId> {
        let under = self.ids().filter(|&id| self[id].visible.contains(point));
        under.max_by_key(|&id| {
            let (widget, window) = (&self[id], self.window_of(id));
            let is_open = widget.parent.is_some() && !widget.is(Traits::BLOCKED);
            // A menu hangs over the rest of its window, and may hang out of it.
            let is_in_menu = is_open && (widget.role.is_menu_item() || widget.role == Role::Option);
            (
                is_in_menu,
                self[window].is(Traits::FRONT),
                window,
                is_open && widget.role.is_control(),
                widget.role.is_control(),
                id,
            )
        })
    }

    /// For each widget, the sibling before it.
    pub fn previous_siblings(&self) -> Vec<Option<WidgetId>> {
        let mut last_child = vec![None; self.widgets.len()];
        self.ids().map(|id| self[id].parent.and_then(|parent| last_child[parent].replace(id))).collect()
    }

    /// The texts of each row of a collection that is in view. Some toolkits have cells but no rows.
    pub fn rows(&self, collection: WidgetId) -> Vec<Vec<&str>> {
        let items =
            self.children(collection).filter(|&id| self[id].role.is_item() && !self[id].visible.is_empty());
        let items: Vec<WidgetId> = items.collect();
        let texts = |&item: &WidgetId| {
            let has_name = !self[item].name.is_empty();
            let parts = self
                .descendants(item)
                .filter(move |&id| !has_name && matches!(self[id].role, Role::Label | Role::Cell));
            std::iter::once(item)
                .chain(parts)
                .map(|id| self[id].name.as_str())
                .filter(|text| !text.is_empty())
        };
        items
            .chunk_by(|&a, &b| self[a].bounds.y == self[b].bounds.y)
            .map(|row| row.iter().flat_map(texts).collect())
            .collect()
    }

    /// The pairs that cover each other by more than `pixels` both ways, where neither contains the other in the tree.
    pub fn overlapping(&self, mut ids: Vec<WidgetId>, pixels: i32) -> Vec<[WidgetId; 2]> {
        ids.sort_by_key(|&id| self[id].visible.y);
        let mut pairs = Vec::new();
        for (index, &one) in ids.iter().enumerate() {
            for &other in
                ids[index + 1..].iter().take_while(|&&id| self[id].visible.y < self[one].visible.bottom())
            {
                let (shared, pair) =
                    (self[one].visible.intersection(self[other].visible), [one.min(other), one.max(other)]);
                if shared.width.min(shared.height) > pixels
                    && !self.ancestors(pair[1]).any(|id| id == pair[0])
                {
                    pairs.push(pair);
                }
            }
        }
        pairs
    }

    /// Builds a screen from an indented outline, for tests and for examples of an oracle.
    ///
    /// Each line is `role "name" = "text" #id :trait`, where all but the role is optional.
    ///
    /// ```
    /// let screen = gallivant::ui::Screen::from_outline(r#"
    ///     dialog "Sign in"
    ///       textbox "User" = "ada" :editable
    ///       button "OK" :disabled
    /// "#).unwrap();
    /// assert_eq!(screen[1].text, "ada");
    /// ```
    pub fn from_outline(outline: &str) -> Result<Self, String> {
        super::outline::parse(outline)
    }
}

impl std::ops::Index<WidgetId> for Screen {
    type Output = Widget;

    fn index(&self, id: WidgetId) -> &Widget {
        &self.widgets[id]
    }
}

//! Reads an application's accessibility tree, and turns it into a screen.
//!
//! The tree is kept between steps. Only what the display reports as repainted is asked for again.

mod collection;
mod compose;
mod refine;
mod roles;
mod walk;
mod windows;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use atspi_common::{Role, State, StateSet};
use x11rb::protocol::xproto::Window;
use zbus::OwnedObjectPath;

pub(super) use compose::Source;

use super::bus::{Batch, Replies, Ticket};
use super::connection::{ACCESSIBLE, Connection, Lost, Toolkit};
use crate::ui::{Rect, Screen};

const COMPONENT: &str = "org.a11y.atspi.Component";

/// An object's path on the bus.
type Path = Arc<str>;
/// How AT-SPI points at an object: its application, and its path.
type Reference = (String, OwnedObjectPath);

#[derive(Default)]
pub(super) struct Tree {
    nodes: HashMap<Path, Node>,
    /// The application's windows, and the menus that only an event told of.
    roots: Vec<Path>,
    strays: Vec<Path>,
    /// The window that was first used, and the names in its menu bar.
    main: Option<(Path, Vec<String>)>,
    popups: Vec<Window>,
    /// The widgets that may have changed without a repaint, such as the last one acted on.
    suspects: HashSet<Path>,
}

#[derive(Default)]
struct Node {
    /// `None` until it has been shown.
    facts: Option<Facts>,
    states: StateSet,
    is_shown: bool,
    /// In the toolkit's own coordinates.
    extents: Rect,
    name: String,
    text: String,
    children: Vec<Path>,
    /// What stands in for a missing name, once it has been looked for.
    caption: Option<String>,
    /// The X window that it was drawn in, and where on the display. `None` if in a popup.
    drawn: Option<(Window, Rect)>,
}

/// What never changes about a widget.
#[derive(Clone)]
struct Facts {
    role: Role,
    id: String,
    has_text: bool,
    has_value: bool,
    is_placed: bool,
    /// It had no children when first seen, and is of a kind that gets none.
    is_leaf: bool,
}

impl Node {
    fn role(&self) -> Role {
        self.facts.as_ref().map_or(Role::Invalid, |facts| facts.role)
    }

    /// Whether its children are cut off at its edges. A scrolled GTK 3 viewport takes itself for out of view.
    fn clips(&self) -> bool {
        self.role() == Role::ScrollPane || self.role() == Role::Viewport && self.extents.x > i32::MIN
    }

    /// Whether its name or its place is apt to change with no repaint, as with all that draws itself.
    fn changes_unseen(&self) -> bool {
        matches!(self.role(), Role::Canvas | Role::DrawingArea | Role::PageTabList | Role::ScrollBar)
            || self.role() == Role::Panel && self.children.is_empty() && self.is(State::Focusable)
    }

    fn is(&self, state: State) -> bool {
        self.states.contains(state)
    }
}

impl Tree {
    /// The screen, and where each of its widgets came from.
    pub fn read(&mut self, connection: &mut Connection) -> Result<(Screen, Vec<Source>), Lost> {
        let popups_before = self.popups.clone();
        walk::refresh(self, connection)?;
        let has_grab = connection.display.is_grabbed()?;
        let (screen, sources) = compose::screen(self, &connection.display, connection.toolkit(), has_grab);
        // A new popup that was not found hangs from a widget which has not been repainted.
        let is_missing = self.popups.iter().any(|popup| !popups_before.contains(popup))
            && sources.iter().all(|source| source.layer.is_none());
        if !(has_grab && is_missing) {
            return Ok((screen, sources));
        }
        self.nodes.values_mut().for_each(|node| node.drawn = None);
        self.read(connection)
    }

    pub fn forget(&mut self) {
        self.nodes.clear();
    }

    /// Whether a widget is an item of an open menu that opens another.
    pub fn is_submenu(&self, source: &Source) -> bool {
        let node = source.path.as_ref().and_then(|path| self.nodes.get(path));
        source.layer.is_some()
            && node.is_some_and(|node| node.role() == Role::Menu && !node.is(State::Selected))
    }

    /// Whether a widget is still as it was read. It is about to be acted on.
    pub fn confirm(&mut self, source: &Source, connection: &mut Connection) -> Result<bool, Lost> {
        self.suspects = source.path.iter().cloned().collect();
        let Some((path, node)) = source.path.as_ref().and_then(|path| self.nodes.get_key_value(path)) else {
            return Ok(true);
        };
        if !connection.display.has_damage() {
            return Ok(true);
        }
        let mut batch = connection.batch();
        let (states, extents) =
            (ask_states(&mut batch, path), ask_extents(&mut batch, path, connection.toolkit()));
        let replies = connection.ask(batch)?;
        let now = states_from(&replies, states);
        let same = [State::Showing, State::Visible, State::Sensitive]
            .iter()
            .all(|&state| now.contains(state) == node.is(state));
        Ok(same && extents_from(&replies, extents) == node.extents)
    }
}

fn ask_states(batch: &mut Batch, path: &str) -> Option<Ticket> {
    batch.call(path, ACCESSIBLE, "GetState", &())
}

fn states_from(replies: &Replies, ticket: Option<Ticket>) -> StateSet {
    let words: Vec<u32> = replies.get(ticket).unwrap_or_default();
    let bits = words.iter().take(2).rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
    StateSet::from_bits(bits).unwrap_or_else(|newer| StateSet::new(newer.truncate()))
}

/// GTK 4 knows only where a widget is in its window.
fn coordinates(toolkit: Toolkit) -> u32 {
    u32::from(toolkit == Toolkit::Gtk4)
}

fn ask_extents(batch: &mut Batch, path: &str, toolkit: Toolkit) -> Option<Ticket> {
    batch.call(path, COMPONENT, "GetExtents", &coordinates(toolkit))
}

fn extents_from(replies: &Replies, ticket: Option<Ticket>) -> Rect {
    let (x, y, width, height) = replies.get(ticket).unwrap_or_default();
    Rect { x, y, width, height }
}

fn path_of((_, path): Reference) -> Option<Path> {
    Some(path.as_str()).filter(|path| !path.ends_with("/null")).map(Path::from)
}

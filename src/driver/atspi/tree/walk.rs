//! Brings the kept tree up to date, one level at a time, with one batch of calls for each question.

use std::collections::{HashMap, HashSet};

use atspi_common::{Role, State};
use x11rb::protocol::xproto::Window;

use super::compose::own_name;
use super::{
    ACCESSIBLE, Facts, Node, Path, Reference, Tree, ask_extents, ask_states, collection, extents_from,
    path_of, roles, states_from,
};
use crate::driver::atspi::bus::{Batch, Replies, Ticket};
use crate::driver::atspi::connection::{Connection, Lost, Toolkit};
use crate::driver::atspi::registry::ROOT;
use crate::ui::{Point, Rect};

const TEXT: &str = "org.a11y.atspi.Text";
const VALUE: &str = "org.a11y.atspi.Value";
const LABELLED_BY: u32 = 2;
const LONGEST_TEXT: i32 = 20_000;
const DEEPEST: usize = 100;
const MOST_NODES: usize = 20_000;
const EVERYWHERE: Rect = Rect::new(-1 << 29, -1 << 29, 1 << 30, 1 << 30);

/// A node to look at, and what it inherits.
#[derive(Clone)]
struct Visit {
    path: Path,
    parent: Option<Path>,
    parent_role: Role,
    /// The parent was asked about again.
    parent_changed: bool,
    scrolls: bool,
    /// What the windows and scroll areas around it let through, in the toolkit's coordinates.
    view: Rect,
}

struct Walk<'a> {
    tree: &'a mut Tree,
    connection: &'a mut Connection,
    toolkit: Toolkit,
    damage: HashMap<Window, Vec<Rect>>,
    /// A popup has opened, closed or been repainted.
    popups_changed: bool,
}

pub(super) fn refresh(tree: &mut Tree, connection: &mut Connection) -> Result<(), Lost> {
    let damage = connection.display.take_damage();
    let popups: Vec<Window> = connection.display.popups.iter().map(|popup| popup.id).collect();
    let popups_changed = popups != tree.popups || popups.iter().any(|popup| !damage[popup].is_empty());
    tree.popups = popups;
    let mut walk = Walk { toolkit: connection.toolkit(), tree, connection, damage, popups_changed };
    walk.find_roots()?;
    walk.follow_focus()?;
    let root = |path: &Path| Visit {
        path: path.clone(),
        parent: None,
        parent_role: Role::Application,
        parent_changed: true,
        scrolls: false,
        view: EVERYWHERE,
    };
    let mut level: Vec<Visit> = walk.tree.roots.iter().chain(&walk.tree.strays).map(root).collect();
    let mut reached = HashSet::new();
    for _ in 0..DEEPEST {
        level.retain(|visit| reached.len() < MOST_NODES && reached.insert(visit.path.clone()));
        if level.is_empty() {
            break;
        }
        level = walk.descend(&level)?;
    }
    tree.nodes.retain(|path, _| reached.contains(path));
    Ok(())
}

impl Walk<'_> {
    fn find_roots(&mut self) -> Result<(), Lost> {
        // Qt lists no context menu anywhere, so each is caught as it appears.
        let appeared = self.connection.take_shown();
        let appeared: Vec<Path> =
            appeared.into_iter().filter(|_| !self.tree.popups.is_empty()).map(Path::from).collect();
        let mut batch = self.connection.batch();
        let windows = batch.call(ROOT, ACCESSIBLE, "GetChildren", &());
        let roles: Vec<_> =
            appeared.iter().map(|path| batch.call(path, ACCESSIBLE, "GetRole", &())).collect();
        let replies = self.connection.ask(batch)?;
        self.tree.roots = children_from(&replies, windows);
        let menus =
            appeared.into_iter().zip(roles).filter(|&(_, role)| role_from(&replies, role) == Role::PopupMenu);
        let any_popup = !self.tree.popups.is_empty();
        self.tree.strays.retain(|_| any_popup);
        self.tree.strays.extend(menus.map(|(path, _)| path));
        Ok(())
    }

    /// The focus can move with no repaint, so each widget that could have got it is asked.
    fn follow_focus(&mut self) -> Result<(), Lost> {
        let front = self.connection.display.front().map(|front| front.id);
        let could_have_it = |node: &Node| {
            let is_unselected_item = node.is(State::Selectable) && !node.is(State::Selected);
            node.is(State::Focusable)
                && !is_unselected_item
                && node.drawn.is_some_and(|(window, area)| Some(window) == front && !area.is_empty())
        };
        let mut batch = self.connection.batch();
        let candidates = self.tree.nodes.iter().filter(|(_, node)| could_have_it(node));
        let asked: Vec<_> =
            candidates.map(|(path, node)| (path, node.states, ask_states(&mut batch, path))).collect();
        let replies = self.connection.ask(batch)?;
        let changed = asked.into_iter().filter(|&(_, before, now)| states_from(&replies, now) != before);
        self.tree.suspects.extend(changed.map(|(path, ..)| path.clone()));
        Ok(())
    }

    /// Updates one level, and returns the next.
    fn descend(&mut self, level: &[Visit]) -> Result<Vec<Visit>, Lost> {
        let mut asked: Vec<&Visit> = level.iter().filter(|visit| self.may_have_changed(visit)).collect();
        let changed: HashSet<&Path> = asked.iter().map(|visit| &visit.path).collect();
        self.read_states(&asked)?;
        asked.retain(|visit| self.tree.nodes[&visit.path].is_shown);
        self.read_facts(&asked)?;
        // LibreOffice lists its menus a second time, at places where they are not.
        for visit in
            asked.iter().filter(|visit| (self.toolkit, visit.parent_role) == (Toolkit::Atk, Role::RootPane))
        {
            self.tree
                .nodes
                .entry(visit.path.clone())
                .and_modify(|node| node.is_shown = node.role() != Role::MenuBar);
        }
        self.read_details(&asked)?;
        if self.toolkit == Toolkit::Gtk4 {
            self.drop_hidden_pages(&asked, level)?;
        }
        self.read_captions(&asked)?;

        let mut next = Vec::new();
        for visit in level {
            let node = &self.tree.nodes[&visit.path];
            let scrolls = node.clips();
            let below = |path: &Path| Visit {
                path: path.clone(),
                parent: Some(visit.path.clone()),
                parent_role: node.role(),
                parent_changed: changed.contains(&visit.path),
                scrolls: (visit.scrolls || scrolls) && !roles::is_collection(node.role()),
                view: if scrolls { visit.view.intersection(node.extents) } else { visit.view },
            };
            next.extend(node.children.iter().filter(|_| node.is_shown).map(below));
        }
        Ok(next)
    }

    fn may_have_changed(&self, visit: &Visit) -> bool {
        let Some(node) = self.tree.nodes.get(&visit.path) else { return true };
        let was_repainted = match node.drawn {
            Some((window, area)) if !area.is_empty() => {
                self.damage.get(&window).is_none_or(|parts| parts.iter().any(|part| part.overlaps(area)))
            }
            _ => visit.parent_changed || self.popups_changed,
        };
        was_repainted
            || visit.parent_role == Role::Application
            || self.popups_changed && roles::may_open_popup(node.role())
            || node.is(State::Focused)
            || node.role() == Role::Menu && node.is(State::Selected)
            || node.changes_unseen()
            // A field's text can change out of view, and its placeholder while there is text.
            || node.is(State::Editable) && !roles::is_collection(visit.parent_role)
            || self.tree.suspects.contains(&visit.path)
    }

    /// Sends one batch, with `ask` called for each visit, and hands each node its tickets back.
    fn round<T>(
        &mut self,
        visits: &[&Visit],
        ask: impl Fn(&mut Batch, &Visit, &Node) -> Option<T>,
        mut learn: impl FnMut(&Replies, T, &Visit, &mut Node),
    ) -> Result<(), Lost> {
        let mut batch = self.connection.batch();
        let mut tickets = Vec::new();
        for &visit in visits {
            let node = self.tree.nodes.entry(visit.path.clone()).or_default();
            tickets.extend(ask(&mut batch, visit, node).map(|asked| (visit, asked)));
        }
        let replies = self.connection.ask(batch)?;
        for (visit, asked) in tickets {
            learn(&replies, asked, visit, self.tree.nodes.entry(visit.path.clone()).or_default());
        }
        Ok(())
    }

    fn read_states(&mut self, visits: &[&Visit]) -> Result<(), Lost> {
        let (toolkit, has_popup) = (self.toolkit, !self.tree.popups.is_empty());
        self.round(
            visits,
            |batch, visit, _| Some(ask_states(batch, &visit.path)),
            |replies, ticket, visit, node| {
                node.states = states_from(replies, ticket);
                // What is only scrolled away stays in the tree, so that names do not depend on a window's size.
                let visible_will_do =
                    toolkit == Toolkit::Gtk4 || visit.scrolls && visit.parent_role != Role::PageTab;
                node.is_shown = node.is(State::Showing) || visible_will_do && node.is(State::Visible);
                node.is_shown &=
                    has_popup || (visit.parent_role, node.role()) != (Role::ComboBox, Role::List);
                node.drawn = None;
            },
        )
    }

    fn read_facts(&mut self, visits: &[&Visit]) -> Result<(), Lost> {
        self.round(
            visits,
            |batch, Visit { path, parent_role, .. }, node| {
                // A GTK table has no role until it has a model.
                matches!(node.role(), Role::Invalid | Role::Unknown).then(|| {
                    let role = batch.call(path, ACCESSIBLE, "GetRole", &());
                    let interfaces = batch.call(path, ACCESSIBLE, "GetInterfaces", &());
                    let is_item = roles::is_collection(*parent_role);
                    (
                        role,
                        interfaces,
                        (!is_item).then(|| batch.property(path, ACCESSIBLE, "AccessibleId")).flatten(),
                    )
                })
            },
            |replies, (role, interfaces, id), _, node| {
                let interfaces: Vec<String> = replies.get(interfaces).unwrap_or_default();
                let has = |wanted| interfaces.iter().any(|interface| interface == wanted);
                let id: String = replies.property(id).unwrap_or_default();
                node.facts = Some(Facts {
                    role: role_from(replies, role),
                    // Qt puts the names of all ancestors in front.
                    id: id.rsplit('.').next().unwrap_or_default().to_owned(),
                    has_text: has(TEXT),
                    has_value: has(VALUE),
                    is_placed: has(super::COMPONENT),
                    is_leaf: false,
                });
            },
        )
    }

    fn read_details(&mut self, visits: &[&Visit]) -> Result<(), Lost> {
        let toolkit = self.toolkit;
        let (mut long_texts, mut collections) = (HashMap::new(), Vec::new());
        self.round(
            visits,
            |batch, visit, node| {
                let facts = node.facts.as_ref().filter(|facts| facts.role != Role::Separator)?;
                Some(Details::ask(batch, visit, node, facts, toolkit))
            },
            |replies, asked, visit, node| {
                asked.learn(replies, node);
                let count = |ticket| replies.property::<i32>(ticket).filter(|&count| count > 0);
                long_texts
                    .extend(count(asked.length).map(|length| (visit.path.clone(), length.min(LONGEST_TEXT))));
                let view = visit.view.intersection(node.extents);
                collections.extend(count(asked.child_count).map(|count| (visit.path.clone(), count, view)));
            },
        )?;
        self.round(
            visits,
            |batch, visit, _| {
                Some(batch.call(&visit.path, TEXT, "GetText", &(0, *long_texts.get(&visit.path)?)))
            },
            |replies, text, _, node| node.text = replies.get(text).unwrap_or_default(),
        )?;
        for (path, count, view) in collections {
            let items = collection::items_in_view(self.connection, &path, count, view)?;
            self.tree.nodes.entry(path).or_default().children = items;
        }
        Ok(())
    }

    /// GTK 4 calls every page of a stack visible. One that is not has no size, or lies on a sibling and cannot be hit.
    fn drop_hidden_pages(&mut self, visits: &[&Visit], level: &[Visit]) -> Result<(), Lost> {
        let mut stacked = HashSet::new();
        for siblings in level
            .chunk_by(|one, other| one.parent == other.parent)
            .filter(|siblings| siblings[0].parent.is_some())
        {
            let shown = || {
                siblings.iter().map(|visit| (&visit.path, &self.tree.nodes[&visit.path])).filter(
                    |(_, node)| node.is_shown && node.role() != Role::Menu && !node.name.contains("Popover"),
                )
            };
            let lies_on_sibling = |&(path, node): &(&Path, &Node)| {
                shown()
                    .any(|(other, sibling)| other != path && sibling.extents.contains(node.extents.center()))
            };
            stacked.extend(shown().filter(lies_on_sibling).map(|(path, _)| path.clone()));
        }
        self.round(
            visits,
            |batch, Visit { path, .. }, node| {
                let Point { x, y } = node.extents.center();
                let is_doubtful =
                    stacked.contains(path) && node.is(State::Sensitive) && node.role() != Role::ScrollBar;
                Some(is_doubtful.then(|| {
                    batch.call(
                        path,
                        super::COMPONENT,
                        "GetAccessibleAtPoint",
                        &(x, y, super::coordinates(Toolkit::Gtk4)),
                    )
                }))
            },
            |replies, hit, _, node| {
                let has_size = node.extents.width > 0
                    || node.extents.height > 0
                    || node.facts.as_ref().is_some_and(|facts| !facts.is_placed);
                node.is_shown =
                    has_size && hit.is_none_or(|hit| replies.get(hit).and_then(path_of).is_some());
            },
        )
    }

    /// Looks once for a label or a tooltip that can name a control.
    fn read_captions(&mut self, visits: &[&Visit]) -> Result<(), Lost> {
        let (mut labels, toolkit) = (HashMap::new(), self.toolkit);
        self.round(
            visits,
            |batch, Visit { path, .. }, node| {
                let lacks_name = own_name(node, toolkit).is_empty() || node.role() == Role::ComboBox;
                let may_be_placeholder = toolkit == Toolkit::Qt && node.is(State::Editable);
                (lacks_name
                    && (node.caption.is_none() || may_be_placeholder || node.changes_unseen())
                    && roles::needs_name(node.role()))
                .then(|| {
                    (
                        batch.call(path, ACCESSIBLE, "GetRelationSet", &()),
                        batch.property(path, ACCESSIBLE, "Description"),
                    )
                })
            },
            |replies, (relations, description), visit, node| {
                node.caption = Some(replies.property(description).unwrap_or_default());
                let relations: Vec<(u32, Vec<Reference>)> = replies.get(relations).unwrap_or_default();
                let mut targets =
                    relations.into_iter().filter(|(kind, _)| *kind == LABELLED_BY).flat_map(|(_, to)| to);
                labels.extend(targets.find_map(path_of).map(|label| (visit.path.clone(), label)));
            },
        )?;
        self.round(
            visits,
            |batch, visit, _| Some(batch.property(labels.get(&visit.path)?, ACCESSIBLE, "Name")),
            |replies, name, _, node| {
                node.caption =
                    replies.property(name).filter(|name: &String| !name.is_empty()).or(node.caption.take());
            },
        )
    }
}

/// The questions about a shown widget whose answers can change.
#[derive(Clone, Copy, Default)]
struct Details {
    extents: Option<Ticket>,
    name: Option<Ticket>,
    text: Option<Ticket>,
    length: Option<Ticket>,
    value: Option<Ticket>,
    children: Option<Ticket>,
    child_count: Option<Ticket>,
}

impl Details {
    fn ask(batch: &mut Batch, visit: &Visit, node: &Node, facts: &Facts, toolkit: Toolkit) -> Self {
        let (path, role) = (&*visit.path, facts.role);
        let mut asked = Self { name: batch.property(path, ACCESSIBLE, "Name"), ..Self::default() };
        if facts.is_placed {
            asked.extents = ask_extents(batch, path, toolkit);
        }
        if facts.has_text && roles::has_content(role) {
            if node.is(State::MultiLine) && role != Role::Label {
                asked.length = batch.property(path, TEXT, "CharacterCount");
            } else {
                asked.text = batch.call(path, TEXT, "GetText", &(0, -1));
            }
        } else if facts.has_value
            && matches!(
                role,
                Role::Slider | Role::Dial | Role::SpinButton | Role::ProgressBar | Role::LevelBar
            )
        {
            asked.value = batch.property(path, VALUE, "CurrentValue");
        }
        let is_submenu =
            role == Role::Menu && matches!(visit.parent_role, Role::MenuBar | Role::Menu | Role::PopupMenu);
        let is_closed = is_submenu && toolkit != Toolkit::Gtk4 && !node.is(State::Selected);
        if roles::is_collection(role) || node.is(State::ManagesDescendants) {
            asked.child_count = batch.property(path, ACCESSIBLE, "ChildCount");
        } else if !facts.is_leaf && !is_closed && role != Role::ScrollBar {
            asked.children = batch.call(path, ACCESSIBLE, "GetChildren", &());
        }
        asked
    }

    fn learn(self, replies: &Replies, node: &mut Node) {
        node.extents = extents_from(replies, self.extents);
        node.name = replies.property(self.name).unwrap_or_default();
        let value = replies.property::<f64>(self.value).map(|value| value.to_string());
        node.text = replies.get(self.text).or(value).unwrap_or_default();
        node.children = children_from(replies, self.children);
        if let Some(facts) = &mut node.facts {
            facts.is_leaf = node.children.is_empty() && roles::stays_childless(facts.role);
        }
    }
}

pub(super) fn children_from(replies: &Replies, ticket: Option<Ticket>) -> Vec<Path> {
    replies.get::<Vec<Reference>>(ticket).into_iter().flatten().filter_map(path_of).collect()
}

pub(super) fn role_from(replies: &Replies, ticket: Option<Ticket>) -> Role {
    replies.get::<u32>(ticket).and_then(|number| number.try_into().ok()).unwrap_or(Role::Unknown)
}

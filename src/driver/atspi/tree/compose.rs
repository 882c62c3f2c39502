//! Builds a screen from the kept tree and the display's windows.

use std::collections::HashSet;

use atspi_common::{Role as Native, State};
use x11rb::protocol::xproto::Window;

use super::refine::{block_unreachable, mark_main_windows, name_by_neighbours};
use super::windows::{Transform, extents, pair};
use super::{Node, Path, Tree, roles};
use crate::driver::atspi::connection::Toolkit;
use crate::driver::atspi::x11::{AREA, Display, Surface};
use crate::ui::{Point, Rect, Role, Screen, Traits, Widget, WidgetId};

/// A widget with less than this in view cannot be aimed at.
const SLIVER: i32 = 3;
/// A focusable blank at least this large is taken for something that the application draws itself.
const SMALLEST_CANVAS: i32 = 60;
const TRAITS: [(State, Traits); 9] = [
    (State::Focused, Traits::FOCUSED),
    (State::Checked, Traits::CHECKED),
    (State::Pressed, Traits::CHECKED),
    (State::Selected, Traits::SELECTED),
    (State::Expanded, Traits::EXPANDED),
    (State::Expandable, Traits::EXPANDABLE),
    (State::Editable, Traits::EDITABLE),
    (State::MultiLine, Traits::MULTILINE),
    (State::Modal, Traits::MODAL),
];

/// Where a widget of the screen came from.
#[derive(Clone, Debug)]
pub struct Source {
    /// `None` for a window that the toolkit does not tell of.
    pub(super) path: Option<Path>,
    pub window: Window,
    /// The menu or popover that it is in.
    pub(super) layer: Option<WidgetId>,
}

/// What a widget inherits.
#[derive(Clone, Copy)]
struct Context {
    parent: WidgetId,
    parent_role: Native,
    window: Window,
    transform: Transform,
    view: Rect,
    layer: Option<WidgetId>,
    /// It is drawn in a popup, and not in `window`.
    floats: bool,
    /// Swing places a widget relative to its accessible parent, even if it is drawn in something else.
    /// This puts that right, for one level.
    correction: Point,
    in_combo_box: bool,
    is_disabled: bool,
}

struct Composer<'a> {
    tree: &'a Tree,
    popups: &'a [&'a Surface],
    toolkit: Toolkit,
    widgets: Vec<Widget>,
    sources: Vec<Source>,
    drawn: Vec<(Path, Window, Rect)>,
    added: HashSet<&'a Path>,
}

pub(super) fn screen(
    tree: &mut Tree,
    display: &Display,
    toolkit: Toolkit,
    has_grab: bool,
) -> (Screen, Vec<Source>) {
    let popups: Vec<&Surface> = display.popups.iter().filter(|popup| popup.area.overlaps(AREA)).collect();
    let surfaces: Vec<&Surface> = display.windows.iter().chain(popups.iter().copied()).collect();
    let roots = pair(tree, &surfaces);
    let (window_roots, popup_roots) = roots.split_at(display.windows.len());
    let front = display.front().map(|front| front.id);
    let mut composer = Composer {
        tree,
        popups: &popups,
        toolkit,
        widgets: Vec::new(),
        sources: Vec::new(),
        drawn: Vec::new(),
        added: HashSet::new(),
    };
    for (surface, &root) in display.windows.iter().zip(window_roots) {
        let context = composer.add_window(surface, root, front == Some(surface.id));
        for (popup, root) in popups.iter().zip(popup_roots).filter(|_| front == Some(surface.id)) {
            root.inspect(|root| composer.add_popup(popup, root, context));
        }
    }
    let Composer { widgets, sources, drawn, .. } = composer;
    for (path, window, area) in drawn {
        tree.nodes.entry(path).or_default().drawn = Some((window, area));
    }
    let mut screen = Screen { area: AREA, widgets };
    block_unreachable(&mut screen, &sources, display, has_grab);
    mark_main_windows(&mut screen, &sources, tree);
    name_by_neighbours(&mut screen);
    (screen, sources)
}

impl<'a> Composer<'a> {
    fn add_window(&mut self, surface: &Surface, root: Option<&'a Path>, is_front: bool) -> Context {
        let node = root.map(|root| &self.tree.nodes[root]);
        let role = match node.map(Node::role) {
            Some(Native::Alert) => Role::AlertDialog,
            Some(Native::Dialog | Native::FileChooser | Native::ColorChooser | Native::FontChooser) => {
                Role::Dialog
            }
            _ if surface.is_dialog || surface.is_modal => Role::Dialog,
            _ => Role::Window,
        };
        let name = node.map(|node| &node.name).filter(|name| !name.is_empty()).unwrap_or(&surface.title);
        let mut traits = Traits::empty();
        traits.set(Traits::FRONT, is_front);
        traits.set(Traits::MODAL, surface.is_modal || node.is_some_and(|node| node.is(State::Modal)));
        let (bounds, visible) = (surface.area, surface.area.intersection(AREA));
        let context = Context {
            parent: self.widgets.len(),
            parent_role: Native::Frame,
            window: surface.id,
            transform: Transform::fitting(node.map_or(bounds, |node| extents(self.tree, node)), bounds),
            view: visible,
            layer: None,
            floats: false,
            correction: Point::default(),
            in_combo_box: false,
            is_disabled: false,
        };
        self.widgets.push(Widget { role, name: name.clone(), traits, bounds, visible, ..Widget::default() });
        self.sources.push(Source { path: root.cloned(), window: surface.id, layer: None });
        node.into_iter().flat_map(|node| &node.children).for_each(|child| self.add(child, context));
        context
    }

    /// A popup that the toolkit lists on its own becomes part of the front window.
    fn add_popup(&mut self, popup: &Surface, root: &'a Path, window: Context) {
        let transform = window.transform.centring(extents(self.tree, &self.tree.nodes[root]), popup.area);
        let first = self.widgets.len();
        let view = popup.area.intersection(AREA);
        self.add(root, Context { transform, view, layer: Some(first), floats: true, ..window });
        // A popup with nothing to operate, such as a tip, holds no input.
        if !self.widgets[first..].iter().any(|widget| widget.role.is_control()) {
            self.sources[first..].iter_mut().for_each(|source| source.layer = None);
        }
    }

    fn add(&mut self, path: &'a Path, mut context: Context) {
        let Some(node) = self.tree.nodes.get(path).filter(|node| node.is_shown) else { return };
        // Tooltips come and go with the resting pointer. Only GTK 4 puts them among the widgets.
        if node.name == "GtkTooltipWindow"
            || self.is_second_listing(path, node, context)
            || !self.added.insert(path)
        {
            return;
        }
        let native = node.role();
        if self.opens_popup(node, context) && !self.enter_popup(node, &mut context) {
            return;
        }
        let is_popover = node.is(State::Modal) && native == Native::Panel;
        if is_popover {
            (context.layer, context.view) =
                (Some(self.widgets.len()), self.widgets[self.window_id(context)].visible);
        }
        let widget = self.widget(node, context);
        if !context.floats {
            self.drawn.push((path.clone(), context.window, widget.bounds.intersection(context.view)));
        }
        let mut below = Context {
            parent_role: native,
            is_disabled: widget.is(Traits::DISABLED) && widget.role.is_control(),
            ..context
        };
        below.correction = Point::default();
        if (self.toolkit, native) == (Toolkit::Swing, Native::PageTab) {
            below.correction = self.widgets[context.parent].bounds.origin() - widget.bounds.origin();
        }
        below.in_combo_box |= native == Native::ComboBox;
        if node.clips() || roles::is_collection(native) {
            below.view = widget.visible;
        }
        let opens_submenu = widget.role == Role::MenuItem && native == Native::Menu;
        if context.layer == Some(self.widgets.len()) || self.stands_alone(&widget, context) {
            below.parent = self.widgets.len();
            self.sources.push(Source {
                path: Some(path.clone()),
                window: context.window,
                layer: context.layer,
            });
            self.widgets.push(widget);
        }
        if opens_submenu {
            // GTK 3 and Swing put a menu's items straight below the item that opens it.
            (below.layer, below.floats) = (below.layer.or(Some(self.widgets.len())), true);
            let items =
                self.nodes(&node.children).map(|item| item.extents).filter(|extents| !extents.is_empty());
            let items = items.reduce(Rect::union).unwrap_or_default();
            if self.toolkit == Toolkit::Swing {
                below.correction = self.swing_popup_of(node, items).center() - items.center();
            }
            let first = self.nodes(&node.children).next().map_or(items, |first| first.extents);
            below.view = self.popup_view(context.transform.apply(first.moved(below.correction)));
        }
        node.children.iter().for_each(|child| self.add(child, below));
    }

    /// Boxes and ornaments are left out, and the parts of a button only lend it their name.
    fn stands_alone(&mut self, widget: &Widget, context: Context) -> bool {
        let parent = &mut self.widgets[context.parent];
        // GTK 4 calls every tab "Tab", and a button with a mnemonic "_OK OK".
        let is_misnamed =
            parent.name == "Tab" || parent.name.contains('_') && parent.name.ends_with(&widget.name);
        if (self.toolkit, widget.role) == (Toolkit::Gtk4, Role::Label)
            && parent.role.is_control()
            && is_misnamed
        {
            parent.name.clone_from(&widget.name);
        }
        if (parent.role, widget.role) == (Role::ComboBox, Role::TextBox) {
            parent.text.clone_from(&widget.text);
        }
        if parent.role.is_one_piece()
            && matches!(widget.role, Role::Label | Role::Img | Role::Generic | Role::Button)
        {
            if parent.name.is_empty() {
                parent.name.clone_from(&widget.name);
            }
            return false;
        }
        widget.role != Role::Separator
            && !(matches!(widget.role, Role::Generic | Role::Group) && widget.name.is_empty())
    }

    /// The shown ones among these.
    fn nodes(&self, paths: &'a [Path]) -> impl Iterator<Item = &'a Node> + use<'a> {
        let nodes = &self.tree.nodes;
        paths.iter().filter_map(|path| nodes.get(path)).filter(|node| node.is_shown)
    }

    /// Swing lists a menu's items twice: under the item that opens it, and under its popup.
    fn swing_popup_of(&self, menu: &Node, items: Rect) -> Rect {
        let holds_items = |node: &&Node| {
            node.role() == Native::PopupMenu
                && node.children.iter().any(|item| menu.children.first() == Some(item))
        };
        let drawn_inside = self.tree.nodes.values().filter(|node| node.is_shown).find(holds_items);
        drawn_inside.map(|popup| popup.extents).or_else(|| self.popup_sized_like(items)).unwrap_or(items)
    }

    /// Whether a Swing popup also stands under the menu or combo box that opened it, which names it better.
    fn is_second_listing(&self, path: &Path, node: &Node, context: Context) -> bool {
        let opened_it = |owner: &Node| match owner.role() {
            Native::Menu => owner.children.first().is_some_and(|item| node.children.contains(item)),
            Native::ComboBox => context.parent_role != Native::ComboBox && owner.children.contains(path),
            _ => false,
        };
        (self.toolkit, node.role()) == (Toolkit::Swing, Native::PopupMenu)
            && self.tree.nodes.values().any(opened_it)
    }

    fn popup_sized_like(&self, size: Rect) -> Option<Rect> {
        let gap = |area: &Rect| (area.width - size.width).abs() + (area.height - size.height).abs();
        self.popups.iter().map(|popup| popup.area).min_by_key(gap)
    }

    fn window_id(&self, context: Context) -> WidgetId {
        std::iter::successors(Some(context.parent), |&id| self.widgets[id].parent).last().unwrap_or_default()
    }

    fn opens_popup(&self, node: &Node, context: Context) -> bool {
        match node.role() {
            Native::PopupMenu => true,
            Native::Menu => roles::translate(Native::Menu, context.parent_role) == Role::Menu,
            Native::List => context.parent_role == Native::ComboBox,
            _ => node.children.iter().any(|child| {
                self.tree.nodes.get(child).is_some_and(|child| child.name == "GtkPopoverContent")
            }),
        }
    }

    /// Tells whether the popup is really open.
    fn enter_popup(&self, node: &Node, context: &mut Context) -> bool {
        if self.toolkit == Toolkit::Gtk4 {
            let Some(popup) = self.popup_sized_like(context.transform.apply(node.extents)) else {
                return false;
            };
            context.transform = context.transform.centring(node.extents, popup);
        }
        context.view = self.popup_view(context.transform.apply(node.extents));
        (context.layer, context.floats) = (context.layer.or(Some(self.widgets.len())), true);
        // Qt claims that the list of every combo box is showing.
        let area = context.transform.apply(node.extents);
        let fills = |popup: &&Surface| {
            popup.area.contains(area.center()) && popup.area.width - area.width < area.width / 4
        };
        match node.role() {
            Native::List => self.popups.iter().any(fills) && !area.is_empty(),
            _ => self.toolkit == Toolkit::Swing || !self.popups.is_empty(),
        }
    }

    /// The part of the display in which a popup at `area` shows. Swing may draw one inside its window.
    fn popup_view(&self, area: Rect) -> Rect {
        let holder = self.popups.iter().rfind(|popup| popup.area.contains(area.center()));
        holder.map_or(AREA, |popup| popup.area.intersection(AREA))
    }

    fn widget(&self, node: &Node, context: Context) -> Widget {
        let native = node.role();
        let bounds = Some(node.extents).filter(|extents| extents.x > i32::MIN && !extents.is_empty());
        let bounds = bounds
            .map(|extents| context.transform.apply(extents.moved(context.correction)))
            .unwrap_or_default();
        let visible =
            Some(bounds.intersection(context.view)).filter(|part| part.width.min(part.height) >= SLIVER);
        let mut role = roles::translate(native, context.parent_role);
        let is_blank = matches!(role, Role::Generic | Role::Group) && node.children.is_empty();
        if is_blank && node.is(State::Focusable) && bounds.width.min(bounds.height) >= SMALLEST_CANVAS {
            role = Role::Canvas;
        } else if context.in_combo_box && context.floats && (role.is_menu_item() || role.is_item()) {
            role = Role::Option;
        }
        let mut traits: Traits =
            TRAITS.into_iter().filter(|&(state, _)| node.is(state)).map(|(_, ours)| ours).collect();
        traits.set(
            Traits::DISABLED,
            context.is_disabled || !node.is(State::Sensitive) && !node.is(State::Enabled),
        );
        traits.set(Traits::PASSWORD, native == Native::PasswordText);
        let caption = node.caption.as_deref().unwrap_or_default();
        // Toolkits name a combo box after its value.
        let (name, text) = match (role, own_name(node, self.toolkit)) {
            (Role::ComboBox, value) if node.text.is_empty() => (caption, value),
            (Role::ComboBox, _) | (_, "") => (caption, &*node.text),
            (_, name) if node.text.is_empty() && (role == Role::Label || role.is_item()) => (name, name),
            (_, name) => (name, &*node.text),
        };
        Widget {
            dom: Vec::new(),
            sample: String::new(),
            role,
            name: if name.is_empty() && role == Role::Label { text } else { name }.to_owned(),
            text: text.to_owned(),
            id: node.facts.as_ref().map(|facts| facts.id.clone()).unwrap_or_default(),
            traits,
            bounds,
            visible: visible.unwrap_or_default(),
            parent: Some(context.parent),
        }
    }
}

/// A node's name, without the padding of menus and the class that GTK 4 gives for want of a name.
pub(super) fn own_name(node: &Node, toolkit: Toolkit) -> &str {
    let name = node.name.trim();
    let is_camel_case = !name.contains(' ') && name.chars().skip(1).any(char::is_uppercase);
    let is_box = matches!(node.role(), Native::Filler | Native::Panel);
    let is_class = is_camel_case && (is_box || name.starts_with("Gtk") || name.starts_with("Adw"));
    if toolkit == Toolkit::Gtk4 && is_class && node.role() != Native::Label { "" } else { name }
}

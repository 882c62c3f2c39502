//! Builds a screen from the trees of an application's windows.

use super::Node;
use crate::driver::windows::surfaces::{Kind, Surface};
use crate::driver::windows::window::Window;
use crate::ui::{Rect, Role, Screen, Traits, Widget, WidgetId};

/// A widget with less than this in view cannot be aimed at.
const SLIVER: i32 = 3;

/// What a widget inherits.
#[derive(Clone, Copy)]
struct Context {
    parent: WidgetId,
    view: Rect,
    /// The popup that it is in.
    layer: Option<WidgetId>,
    is_disabled: bool,
}

struct Composer {
    screen: Screen,
    layers: Vec<Option<WidgetId>>,
}

/// `roots` has a tree for each surface. `main` is the first window that had controls, for as long as it lasts.
pub(super) fn screen(
    surfaces: &[Surface],
    roots: Vec<Node>,
    main: &mut Option<Window>,
    area: Rect,
) -> Screen {
    let (popups, mut windows): (Vec<_>, Vec<_>) =
        surfaces.iter().zip(roots).partition(|(surface, _)| surface.floats());
    if let Some((_, front)) = windows.iter_mut().find(|(surface, _)| surface.is_front) {
        popups.into_iter().for_each(|(surface, popup)| attach(surface, popup, front));
    }
    let usable = windows.iter().filter(|(_, root)| root.has_control()).map(|(surface, _)| *surface);
    let best = usable.min_by_key(|surface| (surface.kind != Kind::Frame, Some(surface.window) != *main));
    // A dialog that outlasts the main window does not take its place.
    *main = best.filter(|best| best.kind == Kind::Frame || main.is_none()).map(|best| best.window).or(*main);
    let mut composer = Composer { screen: Screen { area, widgets: Vec::new() }, layers: Vec::new() };
    for (surface, root) in windows {
        composer.add_window(surface, root, *main == Some(surface.window));
    }
    composer.screen
}

/// Puts a popup below the menu item or combo box that has opened it, or else into the window.
fn attach(surface: &Surface, mut popup: Node, window: &mut Node) {
    // One with nothing to operate, such as a tip, holds no input.
    if surface.kind != Kind::Menu && !popup.has_control() {
        return;
    }
    let name = std::mem::take(&mut popup.widget.name);
    let is_open =
        |node: &Node| node.widget.is(Traits::EXPANDED) || !name.is_empty() && node.widget.name == name;
    let opener =
        window.last_opener(&is_open).into_iter().fold(window, |node, index| &mut node.children[index]);
    let is_list = opener.widget.role == Role::ComboBox;
    // A toolkit may list the items here as well.
    if opener.widget.role.is_control() {
        opener
            .children
            .retain(|child| child.widget.role == Role::TextBox || child.widget.role == Role::Button);
    }
    let mut layer = Node::new(if is_list { Role::ListBox } else { Role::Menu }, "", surface.area);
    (layer.children, layer.floats) = (popup.items(is_list), true);
    opener.children.push(layer);
}

impl Node {
    fn has_control(&self) -> bool {
        self.children.iter().any(|child| child.widget.role.is_control() || child.has_control())
    }

    /// The way down to the innermost opener that has no popup yet. Empty if there is none.
    fn last_opener(&self, is_open: &impl Fn(&Node) -> bool) -> Vec<usize> {
        let way_through = |(index, child): (usize, &Node)| {
            let can_open = matches!(child.widget.role, Role::MenuItem | Role::ComboBox);
            if can_open && is_open(child) && !child.children.iter().any(|below| below.floats) {
                return Some(vec![index]);
            }
            let rest = child.last_opener(is_open);
            (!rest.is_empty()).then(|| [vec![index], rest].concat())
        };
        self.children.iter().enumerate().find_map(way_through).unwrap_or_default()
    }

    /// What a popup holds, without the lists and menus around that.
    fn items(self, are_options: bool) -> Vec<Node> {
        let unwrap = |mut child: Node| match child.widget.role {
            Role::Menu | Role::List | Role::Window | Role::Generic => child.items(are_options),
            Role::ListItem if are_options => {
                child.widget.role = Role::Option;
                vec![child]
            }
            _ => vec![child],
        };
        self.children.into_iter().flat_map(unwrap).collect()
    }
}

impl Composer {
    fn add_window(&mut self, surface: &Surface, root: Node, is_main: bool) {
        let (id, visible) = (self.screen.widgets.len(), surface.area.intersection(self.screen.area));
        let role = if surface.kind == Kind::Dialog { Role::Dialog } else { Role::Window };
        let mut window = Widget { visible, ..Node::new(role, &surface.title, surface.area).widget };
        window.traits.set(Traits::MAIN, is_main);
        window.traits.set(Traits::FRONT, surface.is_front);
        // A modal dialog disables its owner.
        window.traits.set(Traits::BLOCKED, !surface.is_enabled);
        let has_disabled_another = self.screen.windows().any(|below| self.screen[below].is(Traits::BLOCKED));
        window.traits.set(Traits::MODAL, role == Role::Dialog && has_disabled_another);
        self.screen.widgets.push(window);
        self.layers.push(None);
        let context = Context { parent: id, view: visible, layer: None, is_disabled: false };
        root.children.into_iter().for_each(|child| self.add(child, context));
        // Only the front window takes input, and while a popup is open only the last one does.
        let open_layer = self.layers[id..].iter().copied().max().flatten();
        for (widget, layer) in self.screen.widgets.iter_mut().zip(&self.layers).skip(id + 1) {
            widget
                .traits
                .set(Traits::BLOCKED, !surface.is_front || !surface.is_enabled || *layer != open_layer);
        }
    }

    fn add(&mut self, Node { mut widget, children, floats }: Node, mut context: Context) {
        if floats {
            (context.layer, context.view) =
                (Some(self.screen.widgets.len()), widget.bounds.intersection(self.screen.area));
        }
        let in_view = widget.bounds.intersection(context.view);
        widget.visible = if in_view.width.min(in_view.height) >= SLIVER { in_view } else { Rect::default() };
        widget.parent = Some(context.parent);
        widget.traits.set(Traits::DISABLED, context.is_disabled || widget.is(Traits::DISABLED));
        if widget.role == Role::MenuItem {
            // The pointer only rests on one whose menu is not there.
            widget.traits.set(Traits::EXPANDED, children.iter().any(|child| child.floats));
        } else if widget.text.is_empty() && (widget.role == Role::Label || widget.role.is_item()) {
            widget.text.clone_from(&widget.name);
        }
        context.is_disabled = widget.is(Traits::DISABLED);
        if widget.role.is_collection() || widget.role == Role::ScrollArea {
            context.view = widget.visible;
        }
        if self.stands_alone(&widget, context.parent) {
            self.layers.push(context.layer);
            context.parent = self.screen.widgets.len();
            self.screen.widgets.push(widget);
        }
        children.into_iter().for_each(|child| self.add(child, context));
    }

    /// Boxes are left out, and the parts of a button only lend it their name.
    fn stands_alone(&mut self, widget: &Widget, parent: WidgetId) -> bool {
        let parent = &mut self.screen.widgets[parent];
        if parent.role.is_one_piece() && matches!(widget.role, Role::Label | Role::Img | Role::Generic) {
            if parent.name.is_empty() {
                parent.name.clone_from(&widget.name);
            }
            return false;
        }
        !(matches!(widget.role, Role::Generic | Role::Group) && widget.name.is_empty())
    }
}

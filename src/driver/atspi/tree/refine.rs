//! What can be said of a widget only once the whole screen is known.

use super::{Source, Tree};
use crate::driver::atspi::x11::Display;
use crate::ui::{Role, Screen, Traits, WidgetId};

/// Only the front window takes input; while a menu or popover is open, only that does.
pub(super) fn block_unreachable(screen: &mut Screen, sources: &[Source], display: &Display, has_grab: bool) {
    let front = screen.front_window().map(|front| sources[front].window);
    let open_layer = sources.iter().rfind(|source| Some(source.window) == front && source.layer.is_some());
    let open_layer = open_layer.and_then(|source| source.layer);
    let is_captive = has_grab || open_layer.is_some();
    let newest_modal = screen.windows().filter(|&id| screen[id].is(Traits::MODAL)).last();
    for (id, (widget, source)) in screen.widgets.iter_mut().zip(sources).enumerate() {
        let is_covered = || display.popups.iter().any(|popup| popup.area.contains(widget.visible.center()));
        let is_blocked = match widget.parent {
            None => {
                Some(source.window) != front && (is_captive || newest_modal.is_some_and(|modal| modal > id))
            }
            Some(_) if Some(source.window) != front => true,
            Some(_) if open_layer.is_some() => source.layer != open_layer,
            Some(_) => has_grab || is_covered(),
        };
        widget.traits.set(Traits::BLOCKED, is_blocked);
    }
}

/// The main window is the first with a menu bar, or else with a control. So is any other with its menus.
pub(super) fn mark_main_windows(screen: &mut Screen, sources: &[Source], tree: &mut Tree) {
    let has_control = |window: &WidgetId| screen.descendants(*window).any(|id| screen[id].role.is_control());
    let describe = |window: WidgetId| {
        let bar = screen.descendants(window).find(|&id| screen[id].role == Role::MenuBar);
        let menus = bar.into_iter().flat_map(|bar| screen.children(bar)).map(|id| screen[id].name.clone());
        Some((window, sources[window].path.clone()?, menus.collect::<Vec<_>>()))
    };
    let frames = screen.windows().filter(|&id| screen[id].role == Role::Window);
    let frames: Vec<_> = frames.filter(has_control).filter_map(describe).collect();
    if !frames.iter().any(|(_, path, _)| tree.main.as_ref().is_some_and(|(main, _)| main == path)) {
        let first = frames.iter().min_by_key(|(.., menus)| menus.is_empty());
        tree.main = first.map(|(_, path, menus)| (path.clone(), menus.clone()));
    }
    let Some((main, main_menus)) = &tree.main else { return };
    for (window, path, menus) in frames {
        screen.widgets[window]
            .traits
            .set(Traits::MAIN, path == *main || !menus.is_empty() && menus == *main_menus);
    }
}

/// Names a field after the `Label:` just left of it, where the application has not tied the two.
pub(super) fn name_by_neighbours(screen: &mut Screen) {
    let is_field = |role| matches!(role, Role::TextBox | Role::ComboBox | Role::SpinButton | Role::Slider);
    for (after, before) in screen.previous_siblings().into_iter().enumerate() {
        // A GTK grid lists its children backwards.
        for (label, field) in before.into_iter().flat_map(|before| [(before, after), (after, before)]) {
            let (words, place) = (&screen[label], screen[field].bounds);
            let is_beside =
                words.bounds.x < place.x && (place.y..place.bottom()).contains(&words.bounds.center().y);
            if words.role == Role::Label
                && words.name.ends_with(':')
                && is_beside
                && is_field(screen[field].role)
                && screen[field].name.is_empty()
            {
                screen.widgets[field].name = words.name.clone();
            }
        }
    }
}

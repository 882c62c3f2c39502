//! Menus, which Windows keeps outside the program. Wine keeps them inside, where no other process can read them.

use windows::Win32::Foundation::RECT;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::PWSTR;

use super::{Control, shown, up_to_null};
use crate::driver::windows::tree::{Node, Unread};
use crate::driver::windows::window::{Window, rect};
use crate::ui::{Rect, Role, Traits};

pub(super) fn bar(window: Window) -> Option<Node> {
    // SAFETY: it takes no pointer.
    let children = items(Some(window), unsafe { GetMenu(window.handle()) });
    let bounds = children.iter().map(|item| item.widget.bounds).reduce(Rect::union)?;
    Some(Node { children, ..Node::new(Role::MenuBar, "", bounds) })
}

pub(super) fn popup(window: Window) -> Result<Vec<Node>, Unread> {
    let menu = Control(window).ask(MN_GETHMENU, 0, 0)?;
    Ok(items(None, HMENU(std::ptr::without_provenance_mut(menu.cast_unsigned()))))
}

/// A popup's own window is found by Windows.
fn items(window: Option<Window>, menu: HMENU) -> Vec<Node> {
    // SAFETY: Windows checks a menu's handle.
    let count = unsafe { GetMenuItemCount(Some(menu)) }.try_into().unwrap_or(0);
    (0..count).filter_map(|index| item(window, menu, index)).collect()
}

fn item(window: Option<Window>, menu: HMENU, index: u32) -> Option<Node> {
    let (mut caption, mut bounds) = ([0; 256], RECT::default());
    let mut facts = MENUITEMINFOW {
        cbSize: size_of::<MENUITEMINFOW>() as u32,
        fMask: MIIM_FTYPE | MIIM_STATE | MIIM_STRING | MIIM_SUBMENU | MIIM_ID,
        dwTypeData: PWSTR(caption.as_mut_ptr()),
        cch: caption.len() as u32,
        ..MENUITEMINFOW::default()
    };
    // SAFETY: every pointer is to a local, and the sizes are theirs.
    unsafe {
        GetMenuItemInfoW(menu, index, true, &mut facts).ok()?;
        GetMenuItemRect(window.map(Window::handle), menu, index, &mut bounds).ok()?;
    }
    let (is, has_menu) =
        (|state: MENU_ITEM_STATE| facts.fState.0 & state.0 != 0, !facts.hSubMenu.is_invalid());
    let mut node = Node::new(Role::MenuItem, shown(&up_to_null(&caption)), rect(bounds));
    node.widget.id = if has_menu { String::new() } else { facts.wID.to_string() };
    node.widget.traits.set(Traits::DISABLED, is(MFS_DISABLED));
    node.widget.traits.set(Traits::CHECKED, is(MFS_CHECKED));
    node.widget.traits.set(Traits::EXPANDABLE, has_menu);
    node.widget.traits.set(Traits::EXPANDED, has_menu && is(MFS_HILITE));
    (!facts.fType.contains(MFT_SEPARATOR)).then_some(node)
}

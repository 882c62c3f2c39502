//! The common controls: list views, trees, tabs, toolbars, status bars and sliders.

use windows::Win32::UI::Controls::*;
use windows::Win32::UI::WindowsAndMessaging::WM_USER;

use super::remote::Field::{Int, Pointer, Text, TextSize};
use super::remote::Remote;
use super::{Control, MOST_ITEMS, shown};
use crate::driver::windows::tree::{Node, Unread};
use crate::driver::windows::window::Window;
use crate::ui::{Role, Traits};

const TBM_GETPOS: u32 = WM_USER;
const MOST_COLUMNS: usize = 12;

type Items = Result<Vec<Node>, Unread>;

/// The role and the items of a control, if it is one of these.
pub(super) fn read(control: Control, class: &str) -> Result<Option<(Role, Vec<Node>)>, Unread> {
    let is = |name| class.contains(name);
    let (role, items): (_, fn(Control, &Remote) -> Items) = match () {
        () if is("listview") => (Role::Table, rows),
        () if is("treeview") => (Role::Tree, branches),
        () if is("tabcontrol") => (Role::TabList, tabs),
        () if is("toolbarwindow32") => (Role::Toolbar, tools),
        () if is("statusbar") => (Role::Status, panels),
        () if is("trackbar") => return Ok(Some((Role::Slider, Vec::new()))),
        () if is("msctls_progress32") => return Ok(Some((Role::ProgressBar, Vec::new()))),
        () => return Ok(None),
    };
    Ok(Some((role, items(control, &Remote::beside(control)?)?)))
}

pub(super) fn value(control: Control, role: Role) -> Result<String, Unread> {
    match role {
        Role::Slider => Ok((control.ask(TBM_GETPOS, 0, 0)? as i32).to_string()),
        Role::ProgressBar => Ok(control.count(PBM_GETPOS, 0)?.to_string()),
        _ => Ok(String::new()),
    }
}

/// The headers of a list view, and its cells row by row.
fn rows(control: Control, remote: &Remote) -> Items {
    let header = Control(Window(control.ask(LVM_GETHEADER, 0, 0)?.cast_unsigned()));
    let mut nodes = if header.0.is_shown() { headers(header, &Remote::beside(header)?)? } else { Vec::new() };
    let columns: Vec<_> = nodes.iter().map(|header| header.widget.bounds).collect();
    let in_view = (control.count(LVM_GETCOUNTPERPAGE, 0)? + 1).min(MOST_ITEMS);
    for row in (control.count(LVM_GETTOPINDEX, 0)?..control.count(LVM_GETITEMCOUNT, 0)?).take(in_view) {
        let label = remote.place(LVM_GETITEMRECT, row, Int(LVIR_LABEL))?;
        let is_selected = control.ask(LVM_GETITEMSTATE, row, LVIS_SELECTED.0 as isize)? != 0;
        for column in 0..columns.len().max(1) {
            let item = [Int(0), Int(0), Int(column as u32), Int(0), Int(0), Text, TextSize];
            let bounds = columns.get(column).filter(|_| column > 0);
            let bounds =
                bounds.map_or(label, |above| crate::ui::Rect { x: above.x, width: above.width, ..label });
            let mut cell = Node::new(Role::Cell, remote.text(LVM_GETITEMTEXTW, row, &item)?, bounds);
            cell.widget.traits.set(Traits::SELECTED, is_selected);
            nodes.push(cell);
        }
    }
    Ok(nodes)
}

fn headers(control: Control, remote: &Remote) -> Items {
    let header = |index| {
        let name =
            remote.text(HDM_GETITEMW, index, &[Int(HDI_TEXT.0), Int(0), Text, Pointer(0), TextSize])?;
        Ok(Node::new(Role::ColumnHeader, name, remote.place(HDM_GETITEMRECT, index, Int(0))?))
    };
    (0..control.count(HDM_GETITEMCOUNT, 0)?.min(MOST_COLUMNS)).map(header).collect()
}

/// The items of a tree that are in view, from top to bottom.
fn branches(control: Control, remote: &Remote) -> Items {
    let next = |relation: u32, item: isize| control.ask(TVM_GETNEXTITEM, relation as usize, item);
    let (mut nodes, mut item) = (Vec::new(), next(TVGN_FIRSTVISIBLE, 0)?);
    let in_view = (control.count(TVM_GETVISIBLECOUNT, 0)? + 1).min(MOST_ITEMS);
    while item != 0 && nodes.len() < in_view {
        let handle = Pointer(item.cast_unsigned());
        let name =
            remote.text(TVM_GETITEMW, 0, &[Int(TVIF_TEXT.0), handle, Int(0), Int(0), Text, TextSize])?;
        let mut node = Node::new(Role::TreeItem, name, remote.place(TVM_GETITEMRECT, 1, handle)?);
        let state = control.ask(
            TVM_GETITEMSTATE,
            item.cast_unsigned(),
            (TVIS_SELECTED.0 | TVIS_EXPANDED.0) as isize,
        )? as u32;
        node.widget.traits.set(Traits::SELECTED, state & TVIS_SELECTED.0 != 0);
        node.widget.traits.set(Traits::EXPANDED, state & TVIS_EXPANDED.0 != 0);
        node.widget.traits.set(Traits::EXPANDABLE, next(TVGN_CHILD, item)? != 0);
        nodes.push(node);
        item = next(TVGN_NEXTVISIBLE, item)?;
    }
    Ok(nodes)
}

fn tabs(control: Control, remote: &Remote) -> Items {
    let selected = control.count(TCM_GETCURSEL, 0)?;
    let tab = |index| {
        let name = remote.text(TCM_GETITEMW, index, &[Int(TCIF_TEXT.0), Int(0), Int(0), Text, TextSize])?;
        let mut node = Node::new(Role::Tab, shown(&name), remote.place(TCM_GETITEMRECT, index, Int(0))?);
        node.widget.traits.set(Traits::SELECTED, index == selected);
        Ok(node)
    };
    (0..control.count(TCM_GETITEMCOUNT, 0)?.min(MOST_ITEMS)).map(tab).collect()
}

fn tools(control: Control, remote: &Remote) -> Items {
    let mut nodes = Vec::new();
    for index in 0..control.count(TB_BUTTONCOUNT, 0)?.min(MOST_ITEMS) {
        remote.ask(TB_GETBUTTON, index, &[Int(0)])?;
        let [_picture, command, state_and_style] = remote.numbers()?;
        if state_and_style & (TBSTATE_HIDDEN | BTNS_SEP << 8) == 0 {
            let name = shown(&remote.text(TB_GETBUTTONTEXTW, command as usize, &[])?);
            let mut node = Node::new(Role::Button, name, remote.place(TB_GETITEMRECT, index, Int(0))?);
            node.widget.id = command.to_string();
            node.widget.traits.set(Traits::DISABLED, state_and_style & TBSTATE_ENABLED == 0);
            node.widget.traits.set(Traits::CHECKED, state_and_style & TBSTATE_CHECKED != 0);
            nodes.push(node);
        }
    }
    Ok(nodes)
}

fn panels(control: Control, remote: &Remote) -> Items {
    let panel = |index| {
        let text = remote.text(SB_GETTEXTW, index, &[])?;
        Ok(Node::new(Role::Label, text.trim(), remote.place(SB_GETRECT, index, Int(0))?))
    };
    (0..control.count(SB_GETPARTS, 0)?.min(MOST_COLUMNS)).map(panel).collect()
}

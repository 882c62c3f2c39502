//! Reads the standard controls and menus of a classic program, by sending them messages.

mod common;
mod menus;
mod remote;
#[cfg(test)]
mod tests;

use std::time::Duration;

use windows::Win32::Foundation::RECT;
use windows::Win32::System::SystemServices::{
    SS_ICON, SS_LEFTNOWORDWRAP, SS_NOPREFIX, SS_SIMPLE, SS_TYPEMASK,
};
use windows::Win32::UI::WindowsAndMessaging::*;

use super::{DEEPEST, Node, Unread, lasting_id};
use crate::driver::windows::surfaces::{Kind, Surface};
use crate::driver::windows::window::{Window, rect};
use crate::ui::{Rect, Role, Traits};

/// The application has just answered, so it is not waited for long.
const PATIENCE: Duration = Duration::from_secs(2);
const MOST_CHARACTERS: usize = 16 * 1024;
/// Of a collection, no more than this many rows are read, from the first in view.
const MOST_ITEMS: usize = 100;

pub(super) fn read(surface: &Surface) -> Result<Node, Unread> {
    let (window, focus) = (surface.window, surface.window.focus());
    let mut root = Node::new(Role::Window, "", surface.area);
    root.children = match surface.kind {
        Kind::Menu => menus::popup(window)?,
        Kind::Popup => Control(window).node(focus, 0)?.into_iter().collect(),
        Kind::Frame | Kind::Dialog => Control(window).children(focus, 0)?,
    };
    let client = Node::new(Role::Canvas, "", window.client_area());
    if surface.kind == Kind::Frame && root.children.is_empty() && client.could_be_canvas() {
        root.children.push(client);
    }
    root.children.splice(..0, menus::bar(window));
    Ok(root)
}

/// `Save &As\tF12` is shown as "Save As", with its key beside it.
fn shown(caption: &str) -> String {
    let words = caption.split('\t').next().unwrap_or_default();
    words.split("&&").map(|part| part.replace('&', "")).collect::<Vec<_>>().join("&").trim().to_owned()
}

#[derive(Clone, Copy)]
struct Control(Window);

impl Control {
    fn ask(self, message: u32, first: usize, second: isize) -> Result<isize, Unread> {
        let why = || if self.0.exists() { Unread::Silent } else { Unread::Vanished };
        self.0.send(message, first, second, PATIENCE).ok_or_else(why)
    }

    /// A count or an index. Failure is told by -1, which comes out as 0.
    fn count(self, message: u32, first: usize) -> Result<usize, Unread> {
        Ok((self.ask(message, first, 0)? as i32).try_into().unwrap_or(0))
    }

    /// Windows carries the buffer of its own messages between processes.
    fn fetch_text(self, message: u32, first: usize, room: usize) -> Result<String, Unread> {
        let mut text = vec![0; room + 1];
        self.ask(message, first, text.as_mut_ptr() as isize)?;
        Ok(up_to_null(&text).replace("\r\n", "\n"))
    }

    fn text(self) -> Result<String, Unread> {
        let room = self.count(WM_GETTEXTLENGTH, 0)?.min(MOST_CHARACTERS);
        self.fetch_text(WM_GETTEXT, room + 1, room)
    }

    fn has_style(self, bits: i32) -> bool {
        self.0.style().0 & bits.cast_unsigned() != 0
    }

    /// An item's place on the desktop, from that in the control.
    fn place(self, inside: RECT) -> Rect {
        let stretch = self.0.stretch();
        let sides = <[i32; 4]>::from(rect(inside)).map(|length| (f64::from(length) * stretch) as i32);
        Rect::from(sides).moved(self.0.client_area().origin())
    }

    fn children(self, focus: Option<Window>, depth: usize) -> Result<Vec<Node>, Unread> {
        let mut nodes: Vec<Node> = Vec::new();
        for child in self.0.children().filter(|child| child.is_shown() && depth < DEEPEST) {
            let Some(mut node) = Self(child).node(focus, depth + 1)? else { continue };
            // By the custom of Windows, the label before a field names it.
            let label = nodes.last().filter(|before| before.widget.role == Role::Label);
            let takes_name = matches!(
                node.widget.role,
                Role::TextBox | Role::ComboBox | Role::Slider | Role::List | Role::Tree
            );
            if let Some(label) = label.filter(|_| takes_name) {
                node.widget.name.clone_from(&label.widget.name);
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    /// Toolkits derive their classes from the standard ones, under names such as `TEdit` and `ThunderRT6TextBox`.
    fn node(self, focus: Option<Window>, depth: usize) -> Result<Option<Node>, Unread> {
        let class = self.0.class();
        let is = |names: &[&str]| names.iter().any(|name| class.contains(name));
        let mut node = Node::new(Role::Generic, "", self.0.area());
        if let Some((role, items)) = common::read(self, &class)? {
            (node.widget.role, node.children) = (role, items);
            node.widget.text = common::value(self, role)?;
        } else if is(&["listbox", "combolbox"]) {
            (node.widget.role, node.children) = (Role::List, self.list_items()?);
        } else if is(&["combobox"]) && !is(&["comboboxex"]) {
            (node.widget.role, node.widget.text) = (Role::ComboBox, self.text()?);
            node.widget.traits.set(Traits::EXPANDED, self.ask(CB_GETDROPPEDSTATE, 0, 0)? != 0);
            node.children = self.children(focus, depth)?;
        } else if is(&["button", "checkbox"]) {
            self.describe_button(&mut node)?;
        } else if is(&["edit", "textbox", "memo"]) {
            self.describe_field(&mut node)?;
        } else if is(&["static"]) && !self.shows_text() || is(&["scrollbar", "updown"]) {
            return Ok(None);
        } else if is(&["static", "syslink"]) {
            let is_verbatim = self.0.style().0 & SS_NOPREFIX.0 != 0;
            (node.widget.role, node.widget.name) =
                (Role::Label, self.text().map(|text| if is_verbatim { text } else { shown(&text) })?);
        } else {
            node.children = self.children(focus, depth)?;
            node.widget.role = if node.could_be_canvas() { Role::Canvas } else { Role::Generic };
        }
        node.widget.id = lasting_id(self.0.control_id().to_string());
        node.widget.traits.set(Traits::DISABLED, !self.0.is_enabled());
        node.widget.traits.set(Traits::FOCUSED, focus == Some(self.0));
        Ok(Some(node))
    }

    /// A static control may also be an icon or a line.
    fn shows_text(self) -> bool {
        let kind = self.0.style().0 & SS_TYPEMASK.0;
        kind < SS_ICON.0 || (SS_SIMPLE.0..=SS_LEFTNOWORDWRAP.0).contains(&kind)
    }

    fn describe_button(self, node: &mut Node) -> Result<(), Unread> {
        node.widget.role = match self.0.style().0.cast_signed() & BS_TYPEMASK {
            BS_CHECKBOX | BS_AUTOCHECKBOX | BS_3STATE | BS_AUTO3STATE => Role::CheckBox,
            BS_RADIOBUTTON | BS_AUTORADIOBUTTON => Role::Radio,
            BS_GROUPBOX => Role::Group,
            _ => Role::Button,
        };
        node.widget.name = shown(&self.text()?);
        node.widget.traits.set(Traits::CHECKED, self.ask(BM_GETCHECK, 0, 0)? == 1);
        Ok(())
    }

    fn describe_field(self, node: &mut Node) -> Result<(), Unread> {
        let is_password = self.has_style(ES_PASSWORD);
        (node.widget.role, node.widget.text) =
            (Role::TextBox, if is_password { String::new() } else { self.text()? });
        node.widget.traits.set(Traits::EDITABLE, !self.has_style(ES_READONLY));
        node.widget.traits.set(Traits::MULTILINE, self.has_style(ES_MULTILINE));
        node.widget.traits.set(Traits::PASSWORD, is_password);
        Ok(())
    }

    fn list_items(self) -> Result<Vec<Node>, Unread> {
        // One that is drawn by its owner may hold pointers in place of texts.
        let has_texts =
            !self.has_style(LBS_OWNERDRAWFIXED | LBS_OWNERDRAWVARIABLE) || self.has_style(LBS_HASSTRINGS);
        let (mut items, view) = (Vec::new(), self.0.client_area());
        for index in (self.count(LB_GETTOPINDEX, 0)?..self.count(LB_GETCOUNT, 0)?).take(MOST_ITEMS) {
            let mut inside = RECT::default();
            self.ask(LB_GETITEMRECT, index, &raw mut inside as isize)?;
            let mut item = Node::new(Role::ListItem, "", self.place(inside));
            if !item.widget.bounds.overlaps(view) {
                break;
            } else if has_texts {
                // This message takes no size, and the item may have grown since its length was asked.
                item.widget.name =
                    self.fetch_text(LB_GETTEXT, index, self.count(LB_GETTEXTLEN, index)? + MOST_CHARACTERS)?;
            }
            item.widget.traits.set(Traits::SELECTED, self.count(LB_GETSEL, index)? > 0);
            items.push(item);
        }
        Ok(items)
    }
}

fn up_to_null(text: &[u16]) -> String {
    String::from_utf16_lossy(text.split(|&unit| unit == 0).next().unwrap_or_default())
}

//! Turns a cached element into a node. It makes no call to the application.

use uiautomation::types::{ControlType, UIProperty as Property};
use uiautomation::variants::Value;
use uiautomation::{Result, UIElement};
use windows::Win32::UI::Accessibility::{
    ExpandCollapseState_Collapsed, ExpandCollapseState_Expanded, ExpandCollapseState_PartiallyExpanded,
    ToggleState_On,
};

use crate::driver::windows::tree::{DEEPEST, Node, lasting_id};
use crate::driver::windows::window::Window;
use crate::ui::{Rect, Role, Traits};

/// All that is read. Any other property is an error on a cached element.
pub(super) const PROPERTIES: [Property; 21] = [
    Property::ControlType,
    Property::Name,
    Property::AutomationId,
    Property::BoundingRectangle,
    Property::NativeWindowHandle,
    Property::IsEnabled,
    Property::IsOffscreen,
    Property::IsPassword,
    Property::IsKeyboardFocusable,
    Property::HasKeyboardFocus,
    Property::IsValuePatternAvailable,
    Property::ValueValue,
    Property::ValueIsReadOnly,
    Property::IsRangeValuePatternAvailable,
    Property::RangeValueValue,
    Property::IsTogglePatternAvailable,
    Property::ToggleToggleState,
    Property::IsExpandCollapsePatternAvailable,
    Property::ExpandCollapseExpandCollapseState,
    Property::IsScrollPatternAvailable,
    Property::SelectionItemIsSelected,
];

/// `windows` are read on their own, though UI Automation also lists them below their owners.
pub(super) fn read(root: &UIElement, windows: &[Window]) -> Result<Node> {
    let root = Cached(root);
    // Its state is left out: that a modal dialog has disabled it says nothing of its widgets.
    Ok(Node {
        children: root.children(windows, 0)?,
        ..Node::new(Role::Window, root.text(Property::Name)?, root.bounds()?)
    })
}

struct Cached<'a>(&'a UIElement);

impl Cached<'_> {
    /// An element that lacks a property gives its default, or nothing.
    fn value(&self, property: Property) -> Result<Value> {
        self.0.get_cached_property_value(property)?.get_value()
    }

    fn is(&self, property: Property) -> Result<bool> {
        Ok(matches!(self.value(property)?, Value::BOOL(true)))
    }

    fn number(&self, property: Property) -> Result<Option<i32>> {
        Ok(if let Value::I4(number) = self.value(property)? { Some(number) } else { None })
    }

    fn text(&self, property: Property) -> Result<String> {
        Ok(match self.value(property)? {
            Value::STRING(text) => text.replace("\r\n", "\n"),
            Value::R8(number) => number.to_string(),
            _ => String::new(),
        })
    }

    /// A pattern's property, if the element has the pattern.
    fn state(&self, pattern: Property, property: Property) -> Result<Option<i32>> {
        if self.is(pattern)? { self.number(property) } else { Ok(None) }
    }

    fn bounds(&self) -> Result<Rect> {
        let bounds = self.0.get_cached_bounding_rectangle()?;
        Ok(crate::driver::windows::window::rect(bounds.into()))
    }

    fn children(&self, windows: &[Window], depth: usize) -> Result<Vec<Node>> {
        let children = match self.0.get_cached_children() {
            _ if depth >= DEEPEST => Vec::new(),
            // A leaf gives a null pointer, which the crate makes an error without a code.
            Err(error) if error.code() == 0 => Vec::new(),
            children => children?,
        };
        children.iter().filter_map(|child| Cached(child).node(windows, depth + 1).transpose()).collect()
    }

    fn node(&self, windows: &[Window], depth: usize) -> Result<Option<Node>> {
        let handle = self.number(Property::NativeWindowHandle)?.map(i32::cast_unsigned);
        let is_read_apart = windows.iter().any(|window| Some(window.0 as u32) == handle);
        // A later Windows may have types that the crate does not know.
        let kind = self
            .number(Property::ControlType)?
            .and_then(|id| id.try_into().ok())
            .unwrap_or(ControlType::Custom);
        let is_offscreen = self.is(Property::IsOffscreen)?;
        let Some(role) = role_of(kind).filter(|role| !(is_read_apart || is_offscreen && role.is_item()))
        else {
            return Ok(None);
        };
        let bounds = if is_offscreen { Rect::default() } else { self.bounds()? };
        let mut node = Node::new(role, self.text(Property::Name)?.trim(), bounds);
        node.children = self.children(windows, depth)?;
        (node.widget.id, node.widget.traits) =
            (lasting_id(self.text(Property::AutomationId)?), self.traits(role)?);
        node.widget.text = match () {
            () if node.widget.is(Traits::PASSWORD) => String::new(),
            () if self.is(Property::IsValuePatternAvailable)? => self.text(Property::ValueValue)?,
            () if self.is(Property::IsRangeValuePatternAvailable)? => self.text(Property::RangeValueValue)?,
            () => String::new(),
        };
        node.widget.role = match role {
            Role::Document if self.is(Property::IsValuePatternAvailable)? => Role::TextBox,
            Role::Generic if self.is(Property::IsScrollPatternAvailable)? => Role::ScrollArea,
            Role::Generic if self.is(Property::IsKeyboardFocusable)? && node.could_be_canvas() => {
                Role::Canvas
            }
            Role::Row if node.children.is_empty() => Role::Cell,
            role => role,
        };
        Ok(Some(node))
    }

    fn traits(&self, role: Role) -> Result<Traits> {
        let toggle = self.state(Property::IsTogglePatternAvailable, Property::ToggleToggleState)?;
        let branch = self
            .state(Property::IsExpandCollapsePatternAvailable, Property::ExpandCollapseExpandCollapseState)?;
        let is_open = [ExpandCollapseState_Expanded, ExpandCollapseState_PartiallyExpanded]
            .iter()
            .any(|open| branch == Some(open.0));
        let is_selected = self.is(Property::SelectionItemIsSelected)?;
        let takes_text = match role {
            Role::TextBox | Role::Document if self.is(Property::IsValuePatternAvailable)? => {
                !self.is(Property::ValueIsReadOnly)?
            }
            // Rich text has no value, and only a call to the application would tell.
            Role::Document => self.is(Property::IsKeyboardFocusable)?,
            _ => false,
        };
        let traits = [
            (Traits::DISABLED, !self.is(Property::IsEnabled)?),
            (Traits::FOCUSED, self.is(Property::HasKeyboardFocus)?),
            (Traits::PASSWORD, self.is(Property::IsPassword)?),
            (Traits::CHECKED, toggle == Some(ToggleState_On.0) || is_selected && role == Role::Radio),
            (Traits::SELECTED, is_selected && role != Role::Radio),
            (Traits::EXPANDED, is_open),
            (Traits::EXPANDABLE, is_open || branch == Some(ExpandCollapseState_Collapsed.0)),
            (Traits::EDITABLE, takes_text),
            (Traits::MULTILINE, role == Role::Document),
        ];
        Ok(traits.into_iter().filter(|&(_, holds)| holds).map(|(one, _)| one).collect())
    }
}

/// `None` for what is no part of the application's interface.
fn role_of(kind: ControlType) -> Option<Role> {
    use ControlType::*;
    Some(match kind {
        TitleBar | ToolTip | Separator | Thumb => return None,
        Button | SplitButton => Role::Button,
        CheckBox => Role::CheckBox,
        RadioButton => Role::Radio,
        ComboBox => Role::ComboBox,
        Edit => Role::TextBox,
        Document => Role::Document,
        Hyperlink => Role::Link,
        Image => Role::Img,
        Text => Role::Label,
        List => Role::List,
        ListItem => Role::ListItem,
        Menu => Role::Menu,
        MenuBar => Role::MenuBar,
        // A classic menu tells that an item can be checked only while it is, and a role must not change.
        MenuItem => Role::MenuItem,
        ProgressBar => Role::ProgressBar,
        ScrollBar => Role::ScrollBar,
        Slider => Role::Slider,
        Spinner => Role::SpinButton,
        StatusBar => Role::Status,
        Tab => Role::TabList,
        TabItem => Role::Tab,
        ToolBar | AppBar => Role::Toolbar,
        Tree => Role::Tree,
        TreeItem => Role::TreeItem,
        DataGrid | Table | Calendar => Role::Table,
        DataItem => Role::Row,
        HeaderItem => Role::ColumnHeader,
        Group => Role::Group,
        Window | Pane | Header | Custom | SemanticZoom => Role::Generic,
    })
}

//! The one vocabulary of roles, on every driver.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// What a widget is. The words are ARIA's, where it has one.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Alert,
    AlertDialog,
    Button,
    Canvas,
    Cell,
    CheckBox,
    ColumnHeader,
    ComboBox,
    Dialog,
    Document,
    Form,
    #[default]
    Generic,
    Group,
    Heading,
    Img,
    Label,
    Link,
    List,
    ListBox,
    ListItem,
    Menu,
    MenuBar,
    MenuItem,
    MenuItemCheckBox,
    MenuItemRadio,
    Option,
    Paragraph,
    ProgressBar,
    Radio,
    Row,
    RowHeader,
    ScrollArea,
    ScrollBar,
    Separator,
    Slider,
    SpinButton,
    Status,
    Switch,
    Tab,
    Table,
    TabList,
    TextBox,
    Toolbar,
    Tooltip,
    Tree,
    TreeItem,
    Window,
}

impl Role {
    pub fn is_dialog(self) -> bool {
        matches!(self, Self::Dialog | Self::AlertDialog)
    }

    pub fn is_menu_item(self) -> bool {
        matches!(self, Self::MenuItem | Self::MenuItemCheckBox | Self::MenuItemRadio)
    }

    /// One of any number of like things, whose name is data and not part of the interface.
    pub fn is_item(self) -> bool {
        use Role::*;
        matches!(self, Cell | Row | RowHeader | ListItem | Option | TreeItem | Paragraph)
    }

    /// What lies inside it is only its face.
    pub fn is_one_piece(self) -> bool {
        self.is_menu_item() || matches!(self, Self::Button | Self::CheckBox | Self::Radio | Self::Link)
    }

    pub fn is_collection(self) -> bool {
        matches!(self, Self::Table | Self::Tree | Self::List | Self::ListBox)
    }

    /// Something that a person operates. The controls on a screen make up its state.
    pub fn is_control(self) -> bool {
        use Role::*;
        self.is_menu_item()
            || self.is_item() && self != Paragraph
            || matches!(
                self,
                Button
                    | Canvas
                    | CheckBox
                    | ComboBox
                    | Document
                    | Link
                    | Radio
                    | Slider
                    | SpinButton
                    | Switch
                    | Tab
                    | TextBox
            )
    }
}

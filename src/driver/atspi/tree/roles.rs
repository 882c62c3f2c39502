//! AT-SPI's roles, in Gallivant's words.

use atspi_common::Role::{self, *};

use crate::ui::Role as Ours;

pub(super) fn translate(role: Role, parent: Role) -> Ours {
    match role {
        Alert | Notification | InfoBar => Ours::Alert,
        Button | ToggleButton | PushButtonMenu => Ours::Button,
        Canvas | DrawingArea | Terminal | Calendar => Ours::Canvas,
        // A cell with several renderers has a cell for each.
        TableCell if parent == TableCell => Ours::Label,
        TableCell => Ours::Cell,
        CheckBox => Ours::CheckBox,
        ColumnHeader | TableColumnHeader => Ours::ColumnHeader,
        ComboBox => Ours::ComboBox,
        DocumentFrame | DocumentText | DocumentWeb | DocumentSpreadsheet | DocumentPresentation
        | DocumentEmail => Ours::Document,
        Heading => Ours::Heading,
        Icon | Image | Animation if is_collection(parent) || parent == LayeredPane => Ours::ListItem,
        Icon | Image | Animation => Ours::Img,
        // Swing's rows are the labels that draw them.
        Label if parent == List => Ours::ListItem,
        Label if parent == Table => Ours::Cell,
        Label if matches!(parent, Tree | Label) => Ours::TreeItem,
        Label | Static | Caption | AcceleratorLabel => Ours::Label,
        Link => Ours::Link,
        List => Ours::List,
        ListBox => Ours::ListBox,
        ListItem => Ours::ListItem,
        Menu if matches!(parent, MenuBar | Menu | PopupMenu) => Ours::MenuItem,
        Menu | PopupMenu => Ours::Menu,
        MenuBar => Ours::MenuBar,
        MenuItem => Ours::MenuItem,
        CheckMenuItem => Ours::MenuItemCheckBox,
        RadioMenuItem => Ours::MenuItemRadio,
        Paragraph => Ours::Paragraph,
        ProgressBar | LevelBar => Ours::ProgressBar,
        RadioButton => Ours::Radio,
        TableRow => Ours::Row,
        RowHeader | TableRowHeader => Ours::RowHeader,
        ScrollPane => Ours::ScrollArea,
        ScrollBar => Ours::ScrollBar,
        Separator => Ours::Separator,
        Slider | Dial => Ours::Slider,
        SpinButton => Ours::SpinButton,
        StatusBar => Ours::Status,
        PageTab => Ours::Tab,
        PageTabList => Ours::TabList,
        Table => Ours::Table,
        Text | Entry | PasswordText | Editbar => Ours::TextBox,
        ToolBar => Ours::Toolbar,
        ToolTip => Ours::Tooltip,
        Tree | TreeTable => Ours::Tree,
        TreeItem => Ours::TreeItem,
        Panel | Grouping | Form | InternalFrame => Ours::Group,
        _ => Ours::Generic,
    }
}

pub(super) fn is_collection(role: Role) -> bool {
    matches!(role, Table | Tree | TreeTable | List)
}

pub(super) fn has_content(role: Role) -> bool {
    matches!(
        role,
        Label | Static | Text | Entry | Editbar | SpinButton | Paragraph | Heading | Terminal | ComboBox
    )
}

pub(super) fn may_open_popup(role: Role) -> bool {
    matches!(role, Menu | MenuItem | ComboBox | ToggleButton | PushButtonMenu)
}

pub(super) fn stays_childless(role: Role) -> bool {
    matches!(role, Label | Icon | Image | CheckBox | RadioButton | CheckMenuItem | RadioMenuItem)
}

pub(super) fn needs_name(role: Role) -> bool {
    let ours = translate(role, Invalid);
    ours.is_control() && !ours.is_item() || ours.is_collection()
}

//! Writes a selector that picks out one widget.

use super::Selector;
use crate::ui::{Screen, WidgetId};

const LONGEST_NAME: usize = 50;

impl Selector {
    /// Any text as a string within a selector.
    pub fn quote(text: &str) -> String {
        format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
    }

    /// A short selector that matches this widget and no other, as far as the tree allows.
    pub fn suggest(screen: &Screen, id: WidgetId) -> String {
        let is_unique = |source: &String| {
            source.parse::<Self>().is_ok_and(|selector| selector.find(screen, None) == [id])
        };
        let own = describe(screen, id);
        let within = screen.ancestors(id).map(|above| format!("{} {own}", describe(screen, above)));
        // The last resort is the way down by position.
        let paths = std::iter::once(id).chain(screen.ancestors(id)).scan(String::new(), |path, step| {
            let place = screen[step]
                .parent
                .and_then(|parent| screen.children(parent).position(|child| child == step));
            let nth = place.map(|place| format!(":nth-child({})", place + 1)).unwrap_or_default();
            *path =
                format!("{}{nth}{}{path}", describe(screen, step), if path.is_empty() { "" } else { " > " });
            Some(path.clone())
        });
        std::iter::once(own.clone()).chain(within).chain(paths).find(is_unique).unwrap_or(own)
    }
}

fn describe(screen: &Screen, id: WidgetId) -> String {
    let widget = &screen[id];
    let start: String = widget.name.chars().take_while(|c| !c.is_control()).take(LONGEST_NAME).collect();
    let operator = if start == widget.name { "=" } else { "^=" };
    match (&*start, &*widget.id) {
        ("", id) if id.is_empty() || id.contains(|c: char| !c.is_alphanumeric() && c != '_' && c != '-') => {
            widget.role.to_string()
        }
        ("", id) => format!("{}#{id}", widget.role),
        (name, _) => {
            format!("{}[name{operator}{}]", widget.role, Selector::quote(name))
        }
    }
}

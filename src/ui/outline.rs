//! Screens written by hand, as an indented outline.

use std::sync::LazyLock;

use regex::Regex;
use strum::VariantNames;

use super::{Rect, Role, Screen, Traits, Widget, WidgetId, did_you_mean};

const AREA: Rect = Rect::new(0, 0, 1280, 1024);
const ROW_HEIGHT: i32 = 30;

static LINE: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#""(?:[^"\\]|\\.)*""#;
    Regex::new(&format!(
        r"^(?<indent>\s*)(?<role>\w+)(?:\s+(?<name>{quoted}))?(?:\s*=\s*(?<text>{quoted}))?(?:\s+#(?<id>\S+))?(?<traits>(?:\s+:\w+)*)(?:\s+@(?<bounds>-?\d+(?:,-?\d+){{3}}))?\s*$"
    ))
    .expect("the pattern is valid")
});

pub(super) fn parse(outline: &str) -> Result<Screen, String> {
    let mut screen = Screen { area: AREA, widgets: Vec::new() };
    let mut open: Vec<(usize, WidgetId)> = Vec::new();
    for line in outline.lines().filter(|line| !line.trim().is_empty()) {
        let (indent, mut widget) = parse_line(line).map_err(|why| format!("in `{}`: {why}", line.trim()))?;
        let id = screen.widgets.len();
        open.retain(|&(outer, _)| outer < indent);
        widget.parent = open.last().map(|&(_, parent)| parent);
        if widget.bounds.is_empty() {
            let row = Rect::new(0, id as i32 % (AREA.height / ROW_HEIGHT) * ROW_HEIGHT, 200, ROW_HEIGHT);
            widget.bounds = if widget.parent.is_some() { row } else { AREA };
        }
        widget.visible =
            widget.bounds.intersection(widget.parent.map_or(AREA, |_| screen[open[0].1].visible));
        if widget.role == Role::Label && widget.text.is_empty() {
            widget.text.clone_from(&widget.name);
        }
        widget.traits.set(Traits::MAIN, id == 0 && widget.role == Role::Window || widget.is(Traits::MAIN));
        open.push((indent, id));
        screen.widgets.push(widget);
    }
    if let Some(front) = screen.front_window().or(screen.windows().last()) {
        screen.widgets[front].traits |= Traits::FRONT;
        for id in screen.ids() {
            if screen[id].parent.is_some() && screen.window_of(id) != front {
                screen.widgets[id].traits |= Traits::BLOCKED;
            }
        }
    }
    Ok(screen)
}

fn parse_line(line: &str) -> Result<(usize, Widget), String> {
    let parts =
        LINE.captures(line).ok_or(r#"expected `role "name" = "text" #id :trait @x,y,width,height`"#)?;
    let string = |part| match parts.name(part) {
        Some(quoted) => serde_json::from_str(quoted.as_str()).map_err(|error| error.to_string()),
        None => Ok(String::new()),
    };
    let role = &parts["role"];
    let mut widget = Widget {
        role: role
            .parse()
            .map_err(|_| format!("unknown role `{role}`{}", did_you_mean(role, Role::VARIANTS)))?,
        name: string("name")?,
        text: string("text")?,
        id: parts.name("id").map_or("", |id| id.as_str()).to_owned(),
        ..Widget::default()
    };
    for name in parts["traits"].split([' ', '\t', ':']).filter(|name| !name.is_empty()) {
        widget.traits |= Traits::from_name(&name.to_uppercase().replace('-', "_"))
            .ok_or(format!("unknown trait `:{name}`"))?;
    }
    if let Some(bounds) = parts.name("bounds") {
        widget.bounds =
            serde_json::from_str(&format!("[{}]", bounds.as_str())).map_err(|error| error.to_string())?;
    }
    Ok((parts["indent"].len(), widget))
}

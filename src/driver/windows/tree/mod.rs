//! Reads the widgets of an application's windows, from one of two sources.

mod compose;
mod uia;
mod win32;

use std::time::Duration;

use super::seat::unusable;
use super::surfaces::Surface;
use super::window::{Window, desktop_area};
use crate::driver::{Error, TreeSource};
use crate::ui::{Rect, Role, Screen, Widget};

/// What lies deeper is left out.
const DEEPEST: usize = 100;
/// A blank at least this large is taken for something that the application draws itself.
const SMALLEST_CANVAS: i32 = 60;

pub(super) struct Tree {
    /// Without it, the Win32 windows are read.
    automation: Option<uia::Reader>,
    patience: Duration,
    main: Option<Window>,
}

/// A widget as its source tells of it: not yet clipped, blocked or placed among the windows.
#[derive(Clone, Debug, Default)]
struct Node {
    widget: Widget,
    children: Vec<Node>,
    /// It is drawn in a popup of its own.
    floats: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unread {
    /// Something went away while it was being read.
    Vanished,
    /// There was no answer in time.
    Silent,
}

impl Node {
    fn new(role: Role, name: impl Into<String>, bounds: Rect) -> Self {
        Self { widget: Widget { role, name: name.into(), bounds, ..Widget::default() }, ..Self::default() }
    }

    fn could_be_canvas(&self) -> bool {
        self.children.is_empty() && self.widget.bounds.width.min(self.widget.bounds.height) >= SMALLEST_CANVAS
    }
}

/// Some toolkits give a control its window handle for an id, which differs from run to run.
fn lasting_id(id: String) -> String {
    if id.parse::<i64>().is_ok_and(|number| !(1..0xFFFF).contains(&number)) { String::new() } else { id }
}

impl Tree {
    pub fn new(source: Option<TreeSource>, patience: Duration) -> Result<Self, Error> {
        let automation = match source {
            Some(TreeSource::Win32) => None,
            Some(TreeSource::Uia) => Some(
                uia::Reader::start(patience)
                    .map_err(|why| unusable(format!("it has no UI Automation ({why})")))?,
            ),
            None => {
                uia::Reader::start(patience).inspect_err(|why| log::info!("no UI Automation: {why}")).ok()
            }
        };
        Ok(Self { automation, patience, main: None })
    }

    /// Each surface that does not float becomes a window of the screen, in the same order.
    pub fn read(&mut self, surfaces: &[Surface]) -> Result<Screen, Unread> {
        let roots = match &mut self.automation {
            Some(reader) => {
                reader.read(surfaces.iter().map(|surface| surface.window).collect(), self.patience)?
            }
            None => surfaces.iter().map(win32::read).collect::<Result<_, _>>()?,
        };
        Ok(compose::screen(surfaces, roots, &mut self.main, desktop_area()))
    }
}

//! Joins what the script reads in each frame into one screen.

use std::sync::Arc;

use base64::Engine;
use serde::Deserialize;
use serde_json::json;

use super::{Context, Dialog, Halt};
use crate::driver::Picture;
use crate::driver::web::pipe::text;
use crate::ui::{Point, Rect, Role, Screen, Traits, Widget, WidgetId};

const DEEPEST_FRAME: usize = 6;

/// A screen, and where each of its widgets came from.
#[derive(Clone, Default)]
pub struct Sight {
    pub screen: Arc<Screen>,
    pub memory: u64,
    pub(super) sources: Vec<Source>,
}

#[derive(Clone)]
pub(super) enum Source {
    /// Its place in what the script read in a frame, or in the page.
    Element(Option<Arc<str>>, usize),
    /// Part of an `alert`, `confirm` or `prompt`. A button says whether it accepts.
    Dialog(Option<bool>),
}

#[derive(Deserialize)]
struct Reading {
    rows: Vec<Row>,
    memory: u64,
}

#[derive(Deserialize)]
struct Row {
    role: Role,
    name: String,
    text: String,
    id: String,
    traits: Traits,
    bounds: Rect,
    is_hidden: bool,
    parent: Option<usize>,
    sample: String,
    dom: Vec<String>,
    /// For an `iframe`: its frame, and the corner of that.
    inner: Option<(String, i32, i32)>,
}

/// Where a frame's widgets go.
#[derive(Default)]
struct Host {
    frame: Option<Arc<str>>,
    widget: Option<WidgetId>,
    corner: Point,
    depth: usize,
}

impl Context {
    fn area(&self) -> Rect {
        let (width, height) = self.site.visitor.viewport;
        Rect::new(0, 0, width as i32, height as i32)
    }

    pub fn read(&mut self) -> Result<Sight, Halt> {
        self.mark_frames()?;
        let (mut screen, mut sources) = (Screen { area: self.area(), widgets: Vec::new() }, Vec::new());
        let memory = self.read_frame(&Host::default(), &mut screen.widgets, &mut sources)?;
        Ok(Sight { screen: Arc::new(screen), memory, sources })
    }

    fn read_frame(
        &mut self,
        host: &Host,
        widgets: &mut Vec<Widget>,
        sources: &mut Vec<Source>,
    ) -> Result<u64, Halt> {
        let reply = self
            .reading
            .take()
            .map_or_else(|| self.call(host.frame.as_deref(), "read", json!([self.probes])), Ok)?;
        self.add_rows(text(&reply), host, widgets, sources)
    }

    /// A screen that the script has read by itself, without any frames within it.
    pub(super) fn sight_of(&mut self, reading: &str) -> Result<Sight, Halt> {
        let (mut screen, mut sources) = (Screen { area: self.area(), widgets: Vec::new() }, Vec::new());
        let memory = self.add_rows(
            reading,
            &Host { depth: DEEPEST_FRAME, ..Host::default() },
            &mut screen.widgets,
            &mut sources,
        )?;
        Ok(Sight { screen: Arc::new(screen), memory, sources })
    }

    fn add_rows(
        &mut self,
        reading: &str,
        host: &Host,
        widgets: &mut Vec<Widget>,
        sources: &mut Vec<Source>,
    ) -> Result<u64, Halt> {
        let Reading { rows, memory } =
            serde_json::from_str(reading).map_err(|error| Halt::Stale(error.to_string()))?;
        let inherited = host.widget.map_or(Traits::empty(), |id| widgets[id].traits & Traits::BLOCKED);
        let mut ids: Vec<WidgetId> = Vec::with_capacity(rows.len());
        for (index, row) in rows.into_iter().enumerate() {
            let Row { role, name, text, id, mut traits, bounds, is_hidden, parent, sample, dom, inner } = row;
            let (bounds, parent) =
                (bounds.moved(host.corner), parent.and_then(|parent| ids.get(parent).copied()));
            // A frame's page is no window, and its address changes with every visit.
            let is_inner_page = index == 0 && host.widget.is_some();
            let (role, text) = if is_inner_page { (Role::Generic, String::new()) } else { (role, text) };
            if host.widget.is_some() {
                traits = (traits - Traits::PAGE - Traits::MAIN - Traits::FRONT) | inherited;
            }
            let visible = if is_hidden { Rect::default() } else { bounds };
            ids.push(widgets.len());
            sources.push(Source::Element(host.frame.clone(), index));
            widgets.push(Widget {
                role,
                name,
                text,
                id,
                dom,
                sample,
                traits,
                bounds,
                visible,
                parent: parent.or(host.widget),
            });
            if let Some((frame, x, y)) = inner.filter(|_| !is_hidden && host.depth < DEEPEST_FRAME) {
                let corner = Point { x: host.corner.x + x, y: host.corner.y + y };
                let inner = Host {
                    frame: Some(frame.into()),
                    widget: ids.last().copied(),
                    corner,
                    depth: host.depth + 1,
                };
                match self.read_frame(&inner, widgets, sources) {
                    Ok(_) | Err(Halt::Stale(_)) => {}
                    Err(halt) => return Err(halt),
                }
            }
        }
        Ok(memory)
    }

    /// The open dialog, in front of the page as it was last seen.
    pub fn read_dialog(&self, last: &Sight) -> Sight {
        let page = last.sources.iter().take_while(|source| matches!(source, Source::Element(..))).count();
        let (mut widgets, mut sources) =
            (last.screen.widgets[..page].to_vec(), last.sources[..page].to_vec());
        widgets.iter_mut().for_each(|widget| {
            widget.traits = (widget.traits - Traits::FRONT - Traits::FOCUSED) | Traits::BLOCKED
        });
        if let Some(Dialog { kind, message, answer, .. }) = &self.dialog {
            let title = message.lines().next().unwrap_or_default();
            let parts = [
                (true, Role::AlertDialog, title, "", Traits::FRONT | Traits::MODAL, None),
                (true, Role::Label, message, message, Traits::empty(), None),
                (kind == "prompt", Role::TextBox, "", answer, Traits::EDITABLE | Traits::FOCUSED, None),
                (true, Role::Button, "OK", "", Traits::empty(), Some(true)),
                (kind != "alert", Role::Button, "Cancel", "", Traits::empty(), Some(false)),
            ];
            for (line, (_, role, name, text, traits, accepts)) in
                (0..).zip(parts.into_iter().filter(|part| part.0))
            {
                let bounds =
                    if line == 0 { Rect::new(0, 0, 400, 200) } else { Rect::new(0, 40 * line, 400, 30) };
                let (name, text, parent) = (name.to_owned(), text.to_owned(), (line > 0).then_some(page));
                widgets.push(Widget {
                    role,
                    name,
                    text,
                    traits,
                    bounds,
                    visible: bounds,
                    parent,
                    ..Widget::default()
                });
                sources.push(Source::Dialog(accepts));
            }
        }
        Sight { screen: Arc::new(Screen { area: self.area(), widgets }), memory: last.memory, sources }
    }

    pub fn picture(&mut self) -> Result<Option<Picture>, Halt> {
        let shot =
            self.ask("Page.captureScreenshot", json!({ "format": "png", "optimizeForSpeed": true }))?;
        let png = base64::engine::general_purpose::STANDARD.decode(text(&shot["data"]));
        Ok(png.ok().and_then(|png| Picture::from_png(&png)))
    }
}

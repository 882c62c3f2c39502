//! Pairs the toolkit's windows with those of the display.

use atspi_common::Role;

use super::{Node, Path, Tree};
use crate::driver::atspi::x11::Surface;
use crate::ui::{Point, Rect};

/// Toolkits count frames and shadows differently, so sizes may differ by this much.
const SIZE_TOLERANCE: i32 = 80;

/// Maps a toolkit's coordinates to the display's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    scale: f64,
    shift: Point,
}

impl Transform {
    /// Scales `extents` as the application does, and centres them on `area`.
    pub fn fitting(extents: Rect, area: Rect) -> Self {
        let ratio =
            f64::from(area.width.max(area.height)) / f64::from(extents.width.max(extents.height).max(1));
        Self { scale: ((ratio * 4.0).round() / 4.0).clamp(1.0, 4.0), shift: Point::default() }
            .centring(extents, area)
    }

    pub fn centring(self, extents: Rect, area: Rect) -> Self {
        let scaled = Self { shift: Point::default(), ..self }.apply(extents);
        let margin = Point { x: (area.width - scaled.width) / 2, y: (area.height - scaled.height) / 2 };
        let shift = Point {
            x: (area.x + margin.x).saturating_sub(scaled.x),
            y: (area.y + margin.y).saturating_sub(scaled.y),
        };
        Self { shift, ..self }
    }

    pub fn apply(self, rect: Rect) -> Rect {
        Rect::from(<[i32; 4]>::from(rect).map(|length| (f64::from(length) * self.scale) as i32))
            .moved(self.shift)
    }
}

/// Where a window is, in its toolkit's coordinates. Swing tells that only of what fills the window.
pub(super) fn extents(tree: &Tree, window: &Node) -> Rect {
    let content = window.children.first().and_then(|child| tree.nodes.get(child));
    content.filter(|content| content.role() == Role::RootPane).unwrap_or(window).extents
}

/// For each surface, the root that is drawn in it, if any.
pub(super) fn pair<'a>(tree: &'a Tree, surfaces: &[&Surface]) -> Vec<Option<&'a Path>> {
    let mut candidates = Vec::new();
    for root in tree.roots.iter().chain(&tree.strays) {
        let Some(node) = tree.nodes.get(root).filter(|node| node.is_shown) else { continue };
        let fits = surfaces.iter().enumerate().filter_map(|(index, surface)| {
            Some((mismatch(&node.name, extents(tree, node), surface)?, index, root))
        });
        candidates.extend(fits);
    }
    candidates.sort_by_key(|&(mismatch, ..)| mismatch);
    let mut pairs = vec![None; surfaces.len()];
    for (_, index, root) in candidates {
        if pairs[index].is_none() && !pairs.contains(&Some(root)) {
            pairs[index] = Some(root);
        }
    }
    pairs
}

/// Lower is a better fit.
fn mismatch(title: &str, extents: Rect, surface: &Surface) -> Option<(bool, i32, i32)> {
    let transform = Transform::fitting(extents, surface.area);
    let placed = transform.apply(extents);
    let size_gap = (placed.width - surface.area.width).abs() + (placed.height - surface.area.height).abs();
    let has_title = !surface.title.is_empty() && surface.title == title;
    let distance = transform.shift.x.saturating_abs().saturating_add(transform.shift.y.saturating_abs());
    (has_title || size_gap <= SIZE_TOLERANCE).then_some((!has_title, size_gap, distance))
}

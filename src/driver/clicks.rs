//! Keeps two clicks in a row from being taken for a double click.

use std::time::{Duration, Instant};

use crate::ui::{Point, Rect};

/// Two clicks this far apart are never one double click.
const APART: i32 = 6;

pub(super) struct Clicks {
    /// Nor are two with this much time between them.
    pause: Duration,
    last: Option<(Point, Instant)>,
}

pub(super) fn is_near(one: Point, other: Point) -> bool {
    (one.x - other.x).abs().max((one.y - other.y).abs()) < APART
}

impl Clicks {
    pub fn new(double_click_time: Duration) -> Self {
        Self { pause: double_click_time + Duration::from_millis(10), last: None }
    }

    pub fn note(&mut self, at: Point) {
        self.last = Some((at, Instant::now()));
    }

    /// Where and after what pause a click cannot pair up with the last one.
    pub fn plan(&self, at: Point, within: Rect) -> (Point, Duration) {
        let Some((last, when)) = self.last else { return (at, Duration::ZERO) };
        let beside = [-APART, APART].map(|shift| Point { x: last.x + shift, ..at });
        let mut places =
            std::iter::once(at).chain(beside.into_iter().filter(|&point| within.contains(point)));
        match places.find(|&point| !is_near(point, last)) {
            Some(point) => (point, Duration::ZERO),
            None => (at, self.pause.saturating_sub(when.elapsed())),
        }
    }
}

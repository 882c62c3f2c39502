//! Finds the items of a table, tree or list that are in view, however many it has.

use std::collections::HashSet;

use atspi_common::Role;

use super::walk::{children_from, role_from};
use super::{ACCESSIBLE, COMPONENT, Path, ask_extents, coordinates, extents_from, path_of};
use crate::driver::atspi::connection::{Connection, Lost, Toolkit};
use crate::ui::{Point, Rect};

/// Up to this many, asking for all is cheaper than searching.
const FEW: i32 = 60;
const MOST_ITEMS: usize = 400;
const MOST_HEADERS: i32 = 16;
/// No row is lower, and no column narrower, than this.
const PROBE_STEP: usize = 12;

pub(super) fn items_in_view(
    connection: &mut Connection,
    path: &str,
    count: i32,
    view: Rect,
) -> Result<Vec<Path>, Lost> {
    // GTK 4 makes widgets only for the rows near the view.
    if count <= FEW || connection.toolkit() == Toolkit::Gtk4 {
        let mut batch = connection.batch();
        let children = batch.call(path, ACCESSIBLE, "GetChildren", &());
        return Ok(children_from(&connection.ask(batch)?, children));
    }
    let mut items = headers(connection, path)?;
    let along = |start: i32, end: i32| (start.saturating_add(2)..end).step_by(PROBE_STEP).take(MOST_ITEMS);
    // A tree's first column is indented, so rows are sought at two places.
    let mut rows = Vec::new();
    for x in [view.x + view.width / 4, view.x + 4] {
        if rows.iter().all(|(item, _)| items.contains(item)) {
            rows = probe(connection, path, along(view.y, view.bottom()).map(|y| Point { x, y }).collect())?;
        }
    }
    rows.retain(|(item, _)| !items.contains(item));
    let Some(&(_, first_row)) = rows.first() else { return Ok(items) };
    let across = along(view.x, view.right()).map(|x| Point { x, y: first_row.intersection(view).center().y });
    let columns = probe(connection, path, across.collect())?;
    let middle = |area: &Rect| area.intersection(view).center();
    let cells = rows.iter().flat_map(|(_, row)| {
        columns.iter().map(|(_, column)| Point { x: middle(column).x, y: middle(row).y })
    });
    items.extend(hits(connection, path, cells.take(MOST_ITEMS).collect())?);
    Ok(items)
}

/// Column headers come first among a table's children, and no hit test finds them.
fn headers(connection: &mut Connection, path: &str) -> Result<Vec<Path>, Lost> {
    let mut batch = connection.batch();
    let tickets: Vec<_> =
        (0..MOST_HEADERS).map(|index| batch.call(path, ACCESSIBLE, "GetChildAtIndex", &index)).collect();
    let replies = connection.ask(batch)?;
    let first: Vec<Path> = tickets.into_iter().filter_map(|ticket| path_of(replies.get(ticket)?)).collect();
    let mut batch = connection.batch();
    let roles: Vec<_> = first.iter().map(|child| batch.call(child, ACCESSIBLE, "GetRole", &())).collect();
    let replies = connection.ask(batch)?;
    let is_header = |role| matches!(role_from(&replies, role), Role::TableColumnHeader | Role::ColumnHeader);
    Ok(first.into_iter().zip(roles).filter(|&(_, role)| is_header(role)).map(|(child, _)| child).collect())
}

/// The items at these points, each once.
fn hits(connection: &mut Connection, path: &str, points: Vec<Point>) -> Result<Vec<Path>, Lost> {
    let (mut batch, system) = (connection.batch(), coordinates(connection.toolkit()));
    let ask = |Point { x, y }| batch.call(path, COMPONENT, "GetAccessibleAtPoint", &(x, y, system));
    let tickets: Vec<_> = points.into_iter().map(ask).collect();
    let replies = connection.ask(batch)?;
    let mut seen = HashSet::from([Path::from(path)]);
    Ok(tickets
        .into_iter()
        .filter_map(|ticket| path_of(replies.get(ticket)?))
        .filter(|item| seen.insert(item.clone()))
        .collect())
}

fn probe(connection: &mut Connection, path: &str, points: Vec<Point>) -> Result<Vec<(Path, Rect)>, Lost> {
    let items = hits(connection, path, points)?;
    let (mut batch, toolkit) = (connection.batch(), connection.toolkit());
    let tickets: Vec<_> = items.iter().map(|item| ask_extents(&mut batch, item, toolkit)).collect();
    let replies = connection.ask(batch)?;
    let mut found: Vec<_> =
        items.into_iter().zip(tickets.into_iter().map(|ticket| extents_from(&replies, ticket))).collect();
    // Swing makes a new object for each hit.
    found.dedup_by_key(|(_, extents)| *extents);
    Ok(found)
}

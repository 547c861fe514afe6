//! The area of an edit in a scene: a shape, a polygon or a mask.

use super::values::{any_shape, check_inside, one_of};
use crate::base::error::Result;
use crate::base::memory;
use crate::base::region::Region;
use crate::base::shape::{Rect, Shape};
use crate::io::reader::Entry;
use crate::world::World;

/// The keys of which an edit has one.
pub(super) const AREAS: &[&str] = &["rect", "circle", "line", "polygon", "mask"];
/// The letters that stand for no cell.
pub(super) const BLANKS: [char; 2] = [' ', '.'];
/// The most letters in a mask or a grid, once its rows are of one length.
const MOST_LETTERS: usize = 1 << 24;

pub(super) fn read(world: &World, table: &Entry) -> Result<(Shape, Option<Region>)> {
    let entry = one_of(table, AREAS)?;
    if let Some(at) = table.get("at").filter(|_| entry.key != "mask") {
        return at.refuse(format!("`at` does not place a `{}`, which is given where it lies in the world", entry.key));
    }
    let region = entry.place(match entry.key {
        "polygon" => {
            let corners = entry.items()?;
            if corners.iter().any(|corner| corner.items().is_err()) {
                return entry.refuse("`polygon` must be a list of corners, as in [[1, 1], [9, 1], [5, 7]]");
            }
            Region::polygon(&corners.iter().map(Entry::vector).collect::<Result<Vec<_>>>()?)
        }
        "mask" => {
            let (area, letters) = letters(world, table, &entry)?;
            let cells = area.cells().zip(letters).filter(|(_, letter)| !BLANKS.contains(letter));
            Region::of_runs(cells.map(|([x, y], _)| (y, x..x + 1)))
        }
        _ => return Ok((check_inside(world, &entry, any_shape(&entry)?)?, None)),
    })?;
    if region.runs().is_empty() {
        return entry.refuse(format!("this `{}` holds the centre of no cell of the world", entry.key));
    }
    Ok((check_inside(world, &entry, region.shape())?, Some(region)))
}

/// A picture in letters, which is a text of several lines or a list of rows, and its place. Short rows end in blanks.
pub(super) fn letters(world: &World, table: &Entry, entry: &Entry) -> Result<(Rect, Vec<char>)> {
    let rows: Vec<&str> = match entry.items() {
        Ok(rows) => rows.iter().map(Entry::text).collect::<Result<_>>()?,
        Err(_) => entry.text()?.lines().collect(),
    };
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    if width.saturating_mul(rows.len()) > MOST_LETTERS {
        return entry.refuse(format!("a `{}` covers at most {MOST_LETTERS} cells", entry.key));
    }
    if let Some(row) = rows.iter().position(|row| row.contains('\t')) {
        return entry.refuse(format!("row {} of this `{}` has a tab, whose width is not known", row + 1, entry.key));
    }
    entry.place(memory::check("this scene", 2 * size_of::<char>() * width * rows.len()))?;
    let [x, y] = table.require("at")?.wholes("[x, y]", [0, World::SIZES[1]])?;
    let area = Rect::new(x as i32, y as i32, width as u32, rows.len() as u32);
    check_inside(world, entry, area.into())?;
    Ok((area, rows.iter().flat_map(|row| row.chars().chain(std::iter::repeat(' ')).take(width)).collect()))
}

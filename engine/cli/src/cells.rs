//! The cells as CSV.

use anyhow::Result;
use itertools::Itertools;
use siltwater::{MaterialId, World};
use siltwater_files::Output;

/// One material in one cell.
#[derive(Clone, Copy)]
struct Row {
    /// The row and the column, in the order of the file.
    place: [i32; 2],
    material: MaterialId,
    fill: f64,
    velocity: [f32; 2],
    pressure: f32,
}

impl Row {
    /// Takes in more of the same material.
    fn add(&mut self, other: &Self) {
        self.fill += other.fill;
        for (own, brought) in self.velocity.iter_mut().zip(other.velocity) {
            *own += (brought - *own) * (other.fill / self.fill) as f32;
        }
    }
}

/// Writes a row for each material in each cell. Matter in flight or in a body counts for the cell that it is over.
///
/// Names start with a letter, so no spreadsheet takes one for a formula.
pub fn write(world: &World, mut output: Output) -> Result<()> {
    let in_cells = world.cells().flat_map(|([x, y], cell)| {
        let (velocity, pressure) = (cell.velocity, cell.pressure);
        world.contents([x, y]).map(move |(material, fill)| Row {
            place: [y, x],
            material,
            fill: fill.into(),
            velocity,
            pressure,
        })
    });
    let mut loose = Vec::from_iter(world.loose_matter().map(|matter| {
        let [x, y] = matter.position.map(|along| along as i32);
        Row {
            place: [y, x],
            material: matter.material,
            fill: matter.fill.into(),
            velocity: matter.velocity,
            pressure: 0.0,
        }
    }));
    let key = |row: &Row| (row.place, row.material);
    loose.sort_by_key(key);
    let merged = in_cells.merge_by(loose, |a, b| key(a) <= key(b)).coalesce(|mut row, next| {
        if key(&row) != key(&next) {
            return Err((row, next));
        }
        row.add(&next);
        Ok(row)
    });

    let mut rows = csv::Writer::from_writer(&mut output);
    rows.write_record(["x", "y", "material", "fill", "vx", "vy", "pressure"])?;
    for Row { place: [y, x], material, fill, velocity, pressure } in merged {
        // A fill is written with all its digits, so that the rows add up to the ledger exactly.
        rows.serialize((x, y, world.materials().name(material), fill, velocity, pressure))?;
    }
    rows.flush()?;
    drop(rows);
    Ok(output.finish()?)
}

//! The cells as CSV.

use anyhow::Result;
use itertools::Itertools;
use siltwater::{Gas, MaterialId, World};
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
    temperature: f32,
}

impl Row {
    /// Takes in more of the same material.
    fn add(&mut self, other: &Self) {
        self.fill += other.fill;
        let [x, y] = &mut self.velocity;
        for (own, brought) in
            [x, y, &mut self.temperature].into_iter().zip(other.velocity.into_iter().chain([other.temperature]))
        {
            *own += (brought - *own) * (other.fill / self.fill) as f32;
        }
    }
}

/// Writes a row for each material in each cell. Gas and matter in flight or in a body count for the cell that it is over.
///
/// Names start with a letter, so no spreadsheet takes one for a formula.
pub fn write(world: &World, mut output: Output) -> Result<()> {
    let in_cells = world.cells().flat_map(|([x, y], cell)| {
        let velocity = cell.velocity;
        let pressure = cell.pressure;
        let is_gas = |id: MaterialId| world.materials().get(id).is_some_and(|material| material.phase.is_gas());
        world.contents([x, y]).filter(move |part| !is_gas(part.0)).map(move |(material, fill)| Row {
            place: [y, x],
            material,
            fill: fill.into(),
            velocity,
            pressure,
            temperature: cell.temperature,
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
            temperature: matter.temperature,
        }
    }));
    loose.extend(world.gases().map(|Gas { place: [x, y], material, fill, temperature, .. }| Row {
        place: [y, x],
        material,
        fill: fill.into(),
        velocity: [0.0; 2],
        pressure: 0.0,
        temperature,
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
    rows.write_record(["x", "y", "material", "fill", "vx", "vy", "pressure", "temperature"])?;
    for Row { place: [y, x], material, fill, velocity, pressure, temperature } in merged {
        // A fill is written with all its digits, so that the rows add up to the ledger exactly.
        rows.serialize((x, y, world.materials().name(material), fill, velocity, pressure, temperature))?;
    }
    rows.flush()?;
    drop(rows);
    Ok(output.finish()?)
}

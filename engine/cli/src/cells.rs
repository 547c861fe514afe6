//! The cells as CSV.

use anyhow::Result;
use siltwater::World;
use siltwater_files::Output;

/// Writes a row for each material in each cell. Names start with a letter, so no spreadsheet takes one for a formula.
pub fn write(world: &World, mut output: Output) -> Result<()> {
    let mut rows = csv::Writer::from_writer(&mut output);
    rows.write_record(["x", "y", "material", "fill", "vx", "vy", "pressure"])?;
    for ([x, y], cell) in world.cells() {
        for (material, fill) in world.contents([x, y]) {
            // A fill is written with all its digits, so that the rows add up to the ledger exactly.
            rows.serialize((x, y, world.materials().name(material), f64::from(fill), cell.velocity, cell.pressure))?;
        }
    }
    rows.flush()?;
    drop(rows);
    Ok(output.finish()?)
}

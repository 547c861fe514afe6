//! Liquid that is moved from one cell to another by something else than its own flow.

use super::fields::blend;
use super::planes::Cell;

/// A cell's column and row.
pub type Place = [i32; 2];

/// Cells, each with the liquids that its chunk keeps apart.
pub trait Vessels {
    /// Reads a cell.
    fn get(&self, place: Place) -> Cell;
    /// Writes a cell, but not its parts.
    fn set(&mut self, place: Place, cell: &Cell);
    /// The liquid of which a cell has most, and how much, if its chunk keeps any apart.
    fn largest_part(&self, place: Place) -> Option<(u8, f32)>;
    /// Adds to one liquid in a cell, but not to the cell's fill.
    fn change_part(&mut self, place: Place, material: u8, change: f32);

    /// Moves `amount` of the liquid in one cell, with its momentum, into another that holds air or liquid.
    fn pour(&mut self, from: Place, to: Place, amount: f32) {
        let mut source = self.get(from);
        let mut target = self.get(to);
        let amount = amount.min(source.fill);
        if amount <= 0.0 {
            return;
        }
        if target.fill == 0.0 {
            target = Cell { phase: source.phase, material: source.material, ..Cell::AIR };
        }
        for (own, brought) in target.velocity.iter_mut().zip(source.velocity) {
            *own += (brought - *own) * (amount / (target.fill + amount));
        }
        target.carried = blend(target.carried, source.carried, amount / (target.fill + amount));
        let mut left = amount;
        while left > 0.0 {
            let (material, available) = self.largest_part(from).unwrap_or((source.material, left));
            assert!(available > 0.0, "a cell's parts add up to its fill");
            self.change_part(from, material, -available.min(left));
            self.change_part(to, material, available.min(left));
            left -= available.min(left);
            // A chunk that gets its second liquid reads the first from its cells.
            if left > 0.0 {
                self.set(to, &Cell { fill: target.fill + (amount - left), ..target });
            }
        }
        for (place, cell, change) in [(from, &mut source, -amount), (to, &mut target, amount)] {
            cell.fill += change;
            cell.material = self.largest_part(place).map_or(cell.material, |(material, _)| material);
            self.set(place, if cell.fill > 0.0 { cell } else { &Cell::AIR });
        }
    }
}

//! Puts matter into cells and takes it out, between steps. Places must be in the interior.

use siltwater_kernels::cell::{Cell, Nature, Phase};

use super::{Grid, Layer};

impl Layer {
    /// Changes one liquid's fill in a cell of air or liquid.
    fn change_liquid(&mut self, index: usize, material: u8, change: f32) {
        if !self.summary.liquids.contains(material) {
            self.summary.liquids.insert(material);
            let mut liquids = self.summary.liquids;
            self.parts.iter().for_each(|part| liquids.insert(part.material));
            self.keep_apart(liquids);
        }
        let mut largest = (material, 0.0);
        for part in &mut self.parts {
            part.fill[index] += if part.material == material { change } else { 0.0 };
            largest = if part.fill[index] > largest.1 { (part.material, part.fill[index]) } else { largest };
        }
        self.cells.fill[index] += change;
        (self.cells.phase[index], self.cells.material[index]) = (Phase::Liquid as u8, largest.0);
        if self.cells.fill[index] == 0.0 {
            self.cells.set(index, &Cell::AIR);
        }
    }
}

impl Grid {
    /// Replaces whatever is in a cell.
    pub(crate) fn replace(&mut self, place: [i32; 2], cell: &Cell) {
        let (id, index) = self.locate(place);
        let is_air = self.chunk(id).is_none_or(|chunk| chunk.front.cells.fill[index] == 0.0);
        if !is_air {
            let chunk = self.chunks[id].as_deref().expect("it is not air");
            chunk.front.contents(index).for_each(|(material, fill)| self.ledger.remove(material, fill));
            self.lift(place);
        }
        if cell.fill > 0.0 {
            self.ledger.add(cell.material, cell.fill);
            self.place(place, cell);
        }
    }

    /// Empties a cell, behind the ledger's back.
    pub(crate) fn lift(&mut self, place: [i32; 2]) {
        let (id, index) = self.locate(place);
        let chunk = self.edit(id);
        chunk.status.walls -= u32::from(chunk.front.cells.phase_at(index).is_fixed());
        chunk.front.parts.iter_mut().for_each(|part| part.fill[index] = 0.0);
        chunk.front.cells.set(index, &Cell::AIR);
    }

    /// Fills a cell of air with one material, behind the ledger's back.
    pub(crate) fn place(&mut self, place: [i32; 2], cell: &Cell) {
        let (id, index) = self.locate(place);
        let chunk = self.edit(id);
        match cell.phase() {
            Phase::Fixed => chunk.status.walls += 1,
            phase => chunk.front.summary.admit(index, phase),
        }
        if cell.phase() == Phase::Liquid {
            chunk.front.change_liquid(index, cell.material, cell.fill);
        }
        chunk.front.cells.set(index, cell);
    }

    /// Adds to a cell that holds air, or matter that mixes with `matter`, behind the ledger's back.
    pub(crate) fn merge(&mut self, place: [i32; 2], matter: &Cell) {
        let (id, index) = self.locate(place);
        let layer = &mut self.edit(id).front;
        let held = layer.cells.fill[index];
        if held == 0.0 {
            return self.place(place, matter);
        }
        let share = matter.fill / (held + matter.fill);
        for (plane, speed) in layer.cells.velocity.iter_mut().zip(matter.velocity) {
            plane[index] += (speed - plane[index]) * share;
        }
        match matter.phase() {
            Phase::Liquid => layer.change_liquid(index, matter.material, matter.fill),
            _ => layer.cells.fill[index] += matter.fill,
        }
    }

    /// Takes some of one material out of a cell, behind the ledger's back.
    pub(crate) fn take(&mut self, place: [i32; 2], material: u8, amount: f32) {
        let (id, index) = self.locate(place);
        let layer = &mut self.edit(id).front;
        if layer.cells.phase_at(index).flows() {
            layer.change_liquid(index, material, -amount);
        } else if amount < layer.cells.fill[index] {
            layer.cells.fill[index] -= amount;
        } else {
            self.lift(place);
        }
    }

    /// The first material in a cell that is `wanted`, with its fill.
    pub(crate) fn content(&self, place: [i32; 2], wanted: impl Fn(u8) -> bool) -> Option<(u8, f32)> {
        let (chunk, index) = self.find(place)?;
        chunk.front.contents(index).find(|&(material, _)| wanted(material))
    }

    /// The share of a cell that is under a body.
    #[inline]
    pub(crate) fn covered(&self, place: [i32; 2]) -> f32 {
        self.find(place).map_or(0.0, |(chunk, index)| chunk.covered(index))
    }

    /// Changes a cell's motion or pressure. Its matter must stay as it is.
    pub(crate) fn adjust(&mut self, place: [i32; 2], change: impl FnOnce(&mut Cell)) {
        let (id, index) = self.locate(place);
        let cells = &mut self.edit(id).front.cells;
        let mut cell = cells.get(index);
        change(&mut cell);
        cells.set(index, &cell);
    }
}

//! The forces in a structure of rigid blocks that springs join (Kawai's rigid-body-spring model, 1978).
//!
//! Relaxation would take thousands of sweeps to bend a slender beam. So the blocks are eliminated one by one, each time the one with the
//! fewest neighbours. That is serial and sparse, and has no use for lanes.

use glam::{DMat3, DVec2, DVec3};

/// A spring to the ground for each block, so that one that nothing holds has a solution too.
const TETHER: f64 = 1e-14;

/// A rigid block.
#[derive(Clone, Copy)]
pub struct Block {
    /// Its centre of mass.
    pub centre: DVec2,
    /// The force on it, and the torque about that centre.
    pub load: DVec3,
}

impl Block {
    /// Adds a force at a point.
    pub fn push(&mut self, point: DVec2, force: DVec2) {
        self.load += force.extend((point - self.centre).perp_dot(force));
    }
}

/// Springs from a block to another, or to the ground.
#[derive(Clone, Copy)]
pub struct Bond {
    /// The numbers of the two.
    pub blocks: (usize, Option<usize>),
    /// The middle of the face between them.
    pub middle: DVec2,
    /// From the first to the second.
    pub normal: DVec2,
    /// Against stretching, sliding and bending.
    pub stiffness: DVec3,
}

impl Bond {
    /// From the shift and turn of a block to its stretch, slide and bend.
    fn lever(&self, block: &Block) -> DMat3 {
        let arm = (self.middle - block.centre).perp();
        let [normal, along] = [self.normal, self.normal.perp()].map(|way| way.extend(way.dot(arm)));
        DMat3::from_cols(normal, along, DVec3::Z).transpose()
    }
}

/// One block's equations.
#[derive(Clone)]
struct Row {
    own: DMat3,
    others: Vec<(usize, DMat3)>,
    load: DVec3,
}

impl Row {
    fn subtract(&mut self, other: usize, part: DMat3) {
        match self.others.iter_mut().find(|entry| entry.0 == other) {
            Some(entry) => entry.1 -= part,
            None => self.others.push((other, -part)),
        }
    }
}

fn assemble(blocks: &[Block], bonds: &[Bond]) -> Vec<Row> {
    let row = |block: &Block| Row { own: DMat3::IDENTITY * TETHER, others: Vec::new(), load: block.load };
    let mut rows = Vec::from_iter(blocks.iter().map(row));
    for bond in bonds {
        let (first, springs) = (bond.blocks.0, DMat3::from_diagonal(bond.stiffness));
        let lever = bond.lever(&blocks[first]);
        rows[first].own += lever.transpose() * springs * lever;
        if let Some(second) = bond.blocks.1 {
            let other = bond.lever(&blocks[second]);
            let coupling = lever.transpose() * springs * other;
            rows[second].own += other.transpose() * springs * other;
            rows[first].subtract(second, coupling);
            rows[second].subtract(first, coupling.transpose());
        }
    }
    rows
}

/// The shift and turn of each block.
fn displacements(mut rows: Vec<Row>) -> Vec<DVec3> {
    let mut degrees = Vec::from_iter(rows.iter().map(|row| row.others.len() as u16));
    let mut done = Vec::with_capacity(rows.len());
    while let Some(least) = degrees.iter().copied().min().filter(|&least| least < u16::MAX) {
        let nth = degrees.iter().position(|&degree| degree == least).unwrap_or_default();
        degrees[nth] = u16::MAX;
        let (others, load) = (std::mem::take(&mut rows[nth].others), rows[nth].load);
        let inverse = rows[nth].own.inverse_or_zero();
        for &(first, coupling) in &others {
            let (row, factor) = (&mut rows[first], coupling.transpose() * inverse);
            row.others.retain(|entry| entry.0 != nth);
            row.load -= factor * load;
            for &(second, coupling) in &others {
                if second == first { row.own -= factor * coupling } else { row.subtract(second, factor * coupling) }
            }
            degrees[first] = row.others.len() as u16;
        }
        done.push((nth, Row { own: inverse, others, load }));
    }
    let mut moves = vec![DVec3::ZERO; rows.len()];
    for (nth, Row { own: inverse, others, load }) in done.into_iter().rev() {
        moves[nth] = inverse * others.iter().fold(load, |left, &(other, coupling)| left - coupling * moves[other]);
    }
    moves
}

/// The tension, the shear and the moment in each bond.
pub fn forces(blocks: &[Block], bonds: &[Bond]) -> Vec<DVec3> {
    let moves = displacements(assemble(blocks, bonds));
    let force = |bond: &Bond| {
        let end = |nth: usize| bond.lever(&blocks[nth]) * moves[nth];
        (bond.blocks.1.map_or(DVec3::ZERO, end) - end(bond.blocks.0)) * bond.stiffness
    };
    bonds.iter().map(force).collect()
}

//! A buried fish's way out.

use glam::{IVec2, Vec2};

use super::{Habitat, Medium};

/// How many cells away it looks.
const REACH: i32 = 6;
const SIDE: usize = 2 * REACH as usize + 1;

/// The centre of the nearest cell of liquid, or else of air, to which no barrier bars the way.
pub(super) fn way_out(habitat: &impl Habitat, from: Vec2) -> Option<Vec2> {
    let centre = |offset: IVec2| from.floor() + offset.as_vec2() + 0.5;
    let mut reached = [IVec2::ZERO; SIDE * SIDE];
    let mut count = 1;
    let mut seen = [0_u16; SIDE];
    seen[REACH as usize] = 1 << REACH;
    let mut next = 0;
    while next < count {
        let here = reached[next];
        let hardest = habitat.barrier(centre(reached[next]));
        for side in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| here + step) {
            let [column, row] = (side + REACH).to_array().map(|along| along as usize);
            if column.max(row) < SIDE && seen[row] >> column & 1 == 0 && habitat.barrier(centre(side)) <= hardest {
                seen[row] |= 1 << column;
                reached[count] = side;
                count += 1;
            }
        }
        next += 1;
    }
    [Medium::Liquid, Medium::Air].into_iter().find_map(|medium| {
        let free =
            reached[..count].iter().map(|&offset| centre(offset)).filter(|&point| habitat.medium(point) == medium);
        free.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
    })
}

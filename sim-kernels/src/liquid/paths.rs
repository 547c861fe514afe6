//! Sorts a window's blocks into plain, general and dry.

use super::is_brimful;
use super::mixture::part_in;
use super::survey::{Room, room};
use crate::blocks::{Blocks, Marks};
use crate::lanes::{Lanes, Real};
use crate::window::{COLUMNS, Neighbourhood, ROWS, Source, Spot};

/// The blocks that take each path.
pub(super) struct Paths {
    pub(super) plain: Blocks,
    pub(super) general: Blocks,
    /// Both together.
    pub(super) running: Blocks,
    /// The general ones, and the dry ones whose walls they can feel.
    pub(super) surveyed: Blocks,
}

impl Paths {
    /// Among several liquids, only the `main` one can be plain.
    #[inline(always)]
    pub(super) fn choose<L: Lanes>(hood: &Neighbourhood, main: Option<u8>) -> Self {
        let (mut wet, mut irregular) = (Marks::all(false), Marks::all(true));
        for y in 0..ROWS {
            for (&source, columns) in
                hood.along(y).iter().zip(COLUMNS).filter(|(source, _)| source.wet && !source.asleep)
            {
                let marks = [&mut wet, &mut irregular];
                match (source.cover, main) {
                    (None, None) if source.brimful => {
                        wet.fill(y, columns.clone(), true);
                        irregular.fill(y, columns.clone(), false);
                    }
                    // Spelt out, so that the usual case is compiled without the others.
                    (None, None) => {
                        mark::<L>(&Source { cover: None, asleep: false, ..source }, None, y, columns.clone(), marks)
                    }
                    _ => mark::<L>(&source, main, y, columns.clone(), marks),
                }
            }
        }
        let running = wet.surroundings(1);
        let plain = running.without(&irregular.surroundings(2));
        Self { plain, general: running.without(&plain), running, surveyed: wet.surroundings(2).without(&plain) }
    }

    /// The blocks that a general one reads, and that are not general themselves.
    #[inline(always)]
    pub(super) fn beside(&self) -> Blocks {
        self.general.taller(1).wider().without(&self.general)
    }
}

#[inline(always)]
fn mark<L: Lanes>(
    source: &Source,
    main: Option<u8>,
    y: usize,
    columns: std::ops::Range<usize>,
    [wet, irregular]: [&mut Marks; 2],
) {
    for nth in 0..columns.len() / L::WIDTH {
        let spot = Spot::new(columns.start + nth * L::WIDTH, y);
        let index = spot.index();
        let Room { volume, cover, .. } = room::<L>(source, index);
        let mut odd = !is_brimful(volume);
        if let Some(planes) = source.cover {
            odd = odd | (cover + Real::<L>::load(&planes.growth[index..]).abs()).gt(0.0);
        }
        if let Some(main) = main {
            odd = odd | part_in::<L>(source, main, index).lt(volume);
        }
        wet.set::<L>(spot, volume.gt(0.0).bits());
        irregular.set::<L>(spot, odd.bits());
    }
}

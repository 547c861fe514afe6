//! Finds the faces between pores and open cells, and the head on each.
//!
//! A head follows from the level of the pool, and not from its pressure, which is full of sound while the pool is awake
//! and stands still while it sleeps.

use glam::IVec2;
use siltwater_kernels::cell::marks::{cells_of, has_cell};
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{Cells, Cover, HEAT, MOISTURE, Moisture, Nature, Place, SIDE, VALUE};
use siltwater_kernels::solvers::seepage::Contact;
use siltwater_kernels::solvers::thermal::Recipe;
use siltwater_kernels::stencil::gravity::Plumb;

use super::{Bed, Seepage};
use crate::base::gravity::down_at;
use crate::base::shape::{centre_of, sides_of};
use crate::grid::bitmap::{border_of, joined_to};
use crate::grid::{CHUNK, ChunkId, PoolPart, ROOMY, Surface, THICKEST_LAYER};
use crate::state::State;

/// Within so many cells of its surface, liquid has the level of its own column, as a stream on a slope does.
const SHALLOW: usize = 4;
/// A narrow surface is a crack of a wider one that lies within so many cells of its height.
const CRACK_LEVELS: f64 = 1.0;
/// The columns of a surface to each side. A wider one is kept for the whole tick, and any other only for its chunk.
const WIDEST: i32 = 2048;
const WIDE: i32 = 32;
/// The head of liquid that has no surface to be found, in cells. It only soaks into pores that are less full than this.
const SEALED_HEAD: f32 = 1.0;
const FULL: f32 = 0.98;
/// A liquid counts as eating the ground from this share of a solution on.
const EATING: f32 = 1.0 / 1024.0;

/// The open cell of a contact.
#[derive(Clone, Copy)]
pub(super) struct Outlet {
    pub(super) place: Place,
    /// What may cross.
    pub(super) liquid: u8,
    /// The number of its pool's surface.
    pub(super) surface: Option<usize>,
}

/// A surface that some contacts lie under.
pub(super) struct Pool {
    pub(super) surface: Surface,
    /// The liquid that they trade, the depth at which that has no pressure of its own, and the pressure of the air there.
    pub(super) liquid: u8,
    level: f64,
    air: f32,
    /// The quanta that it is yet to gain.
    pub(super) gain: i64,
}

/// What one tick has learnt of the pools.
#[derive(Default)]
pub(super) struct Pools {
    pub(super) surfaces: Vec<Pool>,
    /// Each solid in the world with a liquid that reacts with it.
    eaters: Vec<[u8; 2]>,
    /// The numbers of those that are wide, and then of the others of the present chunk.
    known: Vec<usize>,
    /// The parts of pools that have been met, each with the liquid that was asked for and its surface.
    parts: Vec<(PoolPart, u8, Option<usize>)>,
}

impl State {
    /// Gives each bed that takes part its contacts and its newcomer. One that is not due joins in if a chunk that is has
    /// liquid against it, since terrain is never awake.
    pub(super) fn find_contacts(&mut self, work: &mut Seepage, ticks: u64) {
        let Seepage { due, beds, count, pools, .. } = work;
        pools.surfaces.clear();
        pools.known.clear();
        pools.parts.clear();
        pools.eaters.clear();
        let rows = self.materials.reactions.iter().filter(|row| row.chance > 0.0 && !row.conditions.any());
        let pairs = rows.flat_map(|&Recipe { between: [first, second], .. }| [[first, second], [second, first]]);
        let eats = |pair: &[u8; 2]| {
            let [solid, liquid] = pair.map(|id| self.material(id));
            solid.pores() > 0.0 && liquid.phase.flows() && pair.iter().all(|&id| self.grid.ledger.holds(id))
        };
        pools.eaters.extend(pairs.filter(eats));
        for bed in &mut beds[..*count] {
            bed.contacts.clear();
            bed.outlets.clear();
            let sides = [0, 1, 2, 3].map(|side| self.grid.beside(bed.chunk, side));
            bed.takes_part |= (0..4).any(|side| {
                let other = sides[side].filter(|other| due.binary_search(other).is_ok());
                other.and_then(|other| self.grid.chunk(other)).is_some_and(|other| {
                    let wet = if other.summary().liquids.count() > 0 { self.grid.lend(other).wet() } else { [0; SIDE] };
                    border_of(&wet, side ^ 1) & border_of(&bed.porous, side) != 0
                })
            });
            if bed.takes_part {
                for id in sides.into_iter().flatten() {
                    if self.grid.chunk(id).is_some() && !self.grid.is_paused(id) {
                        self.grid.allocate(id);
                    }
                }
                self.list_contacts(bed, pools);
                bed.newcomer = self.newcomer(bed, sides, ticks);
            }
        }
    }

    /// One of the liquids that could enter a chunk's dry pores.
    fn newcomer(&self, bed: &Bed, sides: [Option<ChunkId>; 4], ticks: u64) -> u8 {
        let soaks = |&id: &u8| self.material(id).fluidity() > 0.0 && self.grid.ledger.holds(id);
        let mut all = (0..self.materials.table.len() as u8).filter(soaks);
        if let (Some(only), None) = (all.next(), all.next()) {
            return only;
        }
        let mut liquids = MaterialSet::EMPTY;
        bed.contacts.iter().for_each(|contact| liquids.insert(contact.liquid));
        let near = sides.into_iter().flatten().chain([bed.chunk]).filter(|&id| !self.grid.is_paused(id));
        for chunk in near.filter_map(|id| self.grid.live(id)) {
            // A sample is enough, since it moves on with each tick.
            if let Some(plane) = &chunk.cells().fields.carried[MOISTURE] {
                let sample = plane.iter().skip(ticks as usize % 3).step_by(3);
                sample.for_each(|&number| liquids.insert(Moisture::from_number(number).liquid));
            }
        }
        liquids.remove(0);
        liquids.iter().nth(ticks as usize % liquids.count().max(1)).unwrap_or_default()
    }

    fn list_contacts(&self, bed: &mut Bed, pools: &mut Pools) {
        let area = self.grid.area_of(bed.chunk);
        let open = self.grid.cells_beside(bed.chunk, Cells::open);
        let plumb = Plumb::new(&self.gravity);
        pools.known.retain(|&nth| pools.surfaces[nth].surface.width() > WIDE);
        let exposed = std::array::from_fn(|y| bed.porous[y] & open.iter().fold(0, |any, side| any | side[y]));
        for index in cells_of(&exposed) {
            let place = [area.x + index as i32 % CHUNK, area.y + index as i32 / CHUNK];
            for side in (0..4).filter(|&side| has_cell(&open[side], index)) {
                if let Some((contact, outlet)) = self.contact(&plumb, [place, sides_of(place)[side]], pools) {
                    bed.contacts.push(Contact { index: index as u16, ..contact });
                    bed.outlets.push(outlet);
                }
            }
        }
    }

    /// That between a porous cell and an open one, if anything could cross it.
    fn contact(&self, plumb: &Plumb, [pore, open]: [Place; 2], pools: &mut Pools) -> Option<(Contact, Outlet)> {
        let grid = &self.grid;
        let table = &self.materials.table;
        let (chunk, index) = grid.find(pore)?;
        let moisture = Moisture::of(&chunk.carried(index));
        let solid = &table[usize::from(chunk.material(index))];
        let saturation = moisture.amount / (solid.pores() * chunk.fill(index));
        let (phase, fill) = grid.matter_at(open);
        // Pores hold their liquid against the open air until they are full.
        let may_drain = saturation > if phase.is_air() { FULL } else { solid.retention };
        if !(phase.flows() || (phase.is_air() && may_drain)) || grid.covered(open) >= Cover::SEALED {
            return None;
        }
        let liquid = if moisture.amount > 0.0 { moisture.liquid } else { grid.material_at(open) };
        let soaks =
            table[usize::from(liquid)].fluidity() > 0.0 && !self.is_eaten_from(chunk.material(index), open, pools);
        let supply = grid.content(open, |id| soaks && id == liquid).map_or(0.0, |part| part.1);
        if supply == 0.0 && !may_drain {
            return None;
        }

        let surface = if phase.flows() { self.surface_of(plumb, (open, liquid), pools) } else { None };
        // A cell that a body shares may be under pressure however little it holds. To drain into it would pump it uphill.
        let is_sealed = surface.is_none() && (fill > 0.5 || grid.covered(open) > 0.0);
        let face = plumb.depth(centre_of(pore).midpoint(centre_of(open)));
        let (level, air) = match surface {
            Some(nth) => (pools.surfaces[nth].level, pools.surfaces[nth].air),
            None if is_sealed && (saturation > FULL || !self.is_pressed_out(open)) => return None,
            None if is_sealed => (face - f64::from(SEALED_HEAD), 0.0),
            None => (face, self.air.pressure_at(grid, open)),
        };
        let head = (plumb.depth(centre_of(pore)) - level.min(face)) as f32
            + air * plumb.per_pull / table[usize::from(liquid)].density;
        // Liquid under a ceiling must reach it.
        let touches =
            supply > 0.0 && level < face + 0.5 && (level < face + 0.05 || face < plumb.depth(centre_of(pore)) + 0.25);
        let carried = grid.carried(open);
        let contact = Contact {
            index: 0,
            liquid: if touches { liquid } else { 0 },
            drains: !is_sealed,
            head,
            supply,
            carried: [carried[HEAT], carried[VALUE]],
        };
        Some((contact, Outlet { place: open, liquid, surface }))
    }

    /// The depth at which a pool's surface would lie, were the layers over a liquid replaced by their weight of that.
    fn level_for(&self, liquid: u8, surface: &Surface) -> f64 {
        let density = |id: u8| self.material(id).density;
        let down = IVec2::from(down_at(&self.gravity, surface.top).0);
        let column = (0..THICKEST_LAYER).map(|depth| Place::from(IVec2::from(surface.top) + down * depth));
        let layers =
            column.take_while(|&place| self.grid.matter_at(place).0.flows() && self.grid.material_at(place) != liquid);
        let lightness = |place: Place| {
            self.grid.matter_at(place).1 * (1.0 - density(self.grid.material_at(place)) / density(liquid))
        };
        surface.depth + f64::from(layers.map(lightness).sum::<f32>())
    }

    /// Ground takes nothing in from liquid that reacts with it. That would else hide in its pores, or thicken as its water left.
    fn is_eaten_from(&self, solid: u8, place: Place, pools: &Pools) -> bool {
        let least = EATING * self.grid.matter_at(place).1;
        let mut liquids = pools.eaters.iter().filter(|pair| pair[0] == solid).map(|pair| pair[1]);
        liquids.any(|liquid| self.grid.content(place, |id| id == liquid).is_some_and(|part| part.1 > least))
    }

    /// Whether sealed liquid has the head to enter pores. They would else suck at it until it tore.
    fn is_pressed_out(&self, place: Place) -> bool {
        let liquid = self.grid.cell(place);
        let weight = self.material(liquid.material).density * down_at(&self.gravity, place).1;
        liquid.pressure > SEALED_HEAD * weight
    }

    /// The number of the surface over a cell of liquid.
    fn surface_of(&self, plumb: &Plumb, (place, liquid): (Place, u8), pools: &mut Pools) -> Option<usize> {
        let grid = &self.grid;
        let down = down_at(&self.gravity, place).0;
        let own =
            grid.climb(place, down, SHALLOW).ok().and_then(|top| self.surface_through(plumb, (top, liquid), pools));
        if own.is_some_and(|own| pools.surfaces[own].surface.width() > ROOMY as i32) {
            return own;
        }
        // A crack beside a pool would have to be refilled by a current, and so keep it awake.
        let main = self.main_surface_of(plumb, (place, liquid), pools);
        let depth = |nth: usize| pools.surfaces[nth].surface.depth;
        main.filter(|&main| own.is_none_or(|own| (depth(own) - depth(main)).abs() < CRACK_LEVELS)).or(own)
    }

    fn main_surface_of(&self, plumb: &Plumb, (place, liquid): (Place, u8), pools: &mut Pools) -> Option<usize> {
        let grid = &self.grid;
        let down = down_at(&self.gravity, place).0;
        let (id, index) = grid.locate(place);
        let has_place = |(part, asked, _): &&(PoolPart, u8, Option<usize>)| {
            (part.0, *asked) == (id, liquid) && has_cell(&part.1, index)
        };
        if let Some(&(.., surface)) = pools.parts.iter().rev().find(has_place) {
            return surface;
        }
        let mut parts = grid.part_list();
        let surface =
            grid.find_top(place, down, &mut parts).and_then(|top| self.surface_through(plumb, (top, liquid), pools));
        if parts.is_empty() {
            parts.push((id, joined_to(&grid.unsealed_liquid(id), index)));
        }
        pools.parts.extend(parts.iter().map(|&part| (part, liquid, surface)));
        grid.give_back(parts);
        surface
    }

    fn surface_through(&self, plumb: &Plumb, (top, liquid): (Place, u8), pools: &mut Pools) -> Option<usize> {
        let depth = self.grid.depth_of_top(plumb, top, down_at(&self.gravity, top).0)?;
        let fits = |pool: &Pool| pool.liquid == liquid && pool.surface.has(top, depth);
        let known = pools.known.iter().rev().copied().find(|&nth| fits(&pools.surfaces[nth]));
        known.or_else(|| {
            pools.known.push(pools.surfaces.len());
            let surface = self.grid.surface_at(plumb, top, WIDEST);
            pools.surfaces.push(Pool {
                surface,
                liquid,
                level: self.level_for(liquid, &surface),
                air: self.air.pressure_at(&self.grid, top),
                gain: 0,
            });
            pools.known.last().copied()
        })
    }
}

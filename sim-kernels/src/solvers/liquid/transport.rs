//! Upwind advection of volume, momentum and centroid through the faces. It writes the chunk's new cells.

use super::properties::Property;
use super::scratch::Window;
use super::{pressure, velocity};
use crate::base::settings::Settings;
use crate::cell::motion::{self, Signs};
use crate::cell::stress::{PRELOAD, SQUEEZE};
use crate::cell::{BRIM, Cells, Nature, Phase, Phases, load_pair, put, put_bytes, put_pair};
use crate::simd::{Mask, Pair, Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{At, Spot, total, traffic};

/// From this speed a wall's suction on liquid gives way, by this share in a pass. So a jet parts from the lip of its slot, and
/// does not run full as in a pipe.
const SEPARATION_SPEED: f32 = 0.5;
const SEPARATION_RATE: f32 = 0.2;

/// Advects volume and momentum.
///
/// The `FULL` instance is for plain blocks where `cells` already holds full cells of this liquid, with their mass in
/// their centres. It gives up unless they stay full. Returns whether they do.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn advect<L: Simd, const PLAIN: bool, const FULL: bool>(
    p: &Window,
    settings: &Settings,
    front: &Cells,
    cells: &mut Cells,
    spot: Spot,
) -> bool {
    let (at, index) = (spot.at(), spot.index());
    let before = p.volume.get::<L>(at);
    let own = p.new_velocity().get::<L>(at);
    let (leaving, entering) = traffic::<L>(p.out(), at);
    let volume = before - total(leaving) + total(entering);
    let is_full = PLAIN && volume.ge(BRIM).all();
    if FULL && !is_full {
        return false;
    }
    let is_wet = if FULL { Mask::splat(true) } else { volume.gt(0.0) };
    let per_volume = 1.0 / if FULL { volume } else { volume.max(1e-12) };

    let [left, right, above, below] = at.sides();
    let differences = [
        p.new_velocity().get(left) - own,
        p.new_velocity().get(right) - own,
        p.new_velocity().get(above) - own,
        p.new_velocity().get(below) - own,
    ];
    let mut brought = (differences[0] * entering[0] + differences[1] * entering[1])
        + (differences[2] * entering[2] + differences[3] * entering[3]);
    let mut strains = [differences[0].span(), differences[1].span(), differences[2].span(), differences[3].span()];
    if !PLAIN {
        brought = brought + Pair([landing::<L>(p, at, 1, entering), landing::<L>(p, at, 0, entering)]);
        let wet = p.wet.sides::<L>(at);
        strains = [strains[0] * wet[0], strains[1] * wet[1], strains[2] * wet[2], strains[3] * wet[3]];
    }
    let velocity = (own + brought * per_volume).flush().keep(is_wet);
    let signs = Signs {
        velocity,
        gravity: p.gravity.get(at),
        supported: velocity::in_contact::<L, PLAIN>(p, at),
        strain: (total(strains) * 0.25).keep(if PLAIN { Mask::splat(true) } else { before.gt(0.0) }),
        coherence_threshold: p.properties.get::<L, PLAIN>(Property::CoherenceThreshold, at),
        recovery_time: p.properties.get::<L, PLAIN>(Property::RecoveryTime, at).floor(),
    };
    let was = Real::load_bytes(&front.motion[index..]);
    let motion = motion::advance(was, &signs, settings).keep(is_wet);

    // Liquid that a body has sealed in lies still.
    let lanes = Free::<L>::at::<PLAIN>(p, at);
    let solid = !front.phases::<L>(index).is_open();
    lanes.or(volume, Real::load(&front.fill[index..])).store(&mut cells.fill[index..]);
    put_pair(&mut cells.velocity, index, None, lanes.or_pair(velocity, load_pair(&front.velocity, index).keep(solid)));
    put_bytes(&mut cells.motion, index, None, lanes.or(motion, was.keep(solid)));
    is_full
}

/// Names what is in the cells that [`advect`] has written, and moves their centres of mass.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn update_centroid<L: Simd, const PLAIN: bool>(p: &Window, front: &Cells, cells: &mut Cells, spot: Spot) {
    let (at, index, lanes) = (spot.at(), spot.index(), Free::<L>::at::<PLAIN>(p, spot.at()));
    let volume = Real::<L>::load(&cells.fill[index..]);
    let is_wet = volume.gt(0.0);
    let share = share_of_room::<L, PLAIN>(p, at, volume);
    let partial = share.lt(BRIM) & is_wet;
    let mut com = Pair::splat([0.0; 2]);
    if partial.any() {
        let moment = moment::<L, PLAIN>(p, at) * (1.0 / volume.max(1e-12));
        com = moment.limit((1.0 - share) * 0.5).flush().keep(partial);
    }
    let material = if PLAIN || !p.properties.is_mixed() {
        Real::splat(p.properties.main.into()).keep(is_wet)
    } else {
        Real::load_bytes(&cells.material[index..])
    };
    put_pair(&mut cells.com, index, None, lanes.or_pair(com, load_pair(&front.com, index)));
    put_bytes(&mut cells.phase, index, None, lanes.or(Phases::only(Phase::Liquid, is_wet).0, front.phases(index).0));
    put_bytes(&mut cells.material, index, None, lanes.or(material, Real::load_bytes(&front.material[index..])));
}

/// Gives those cells their pressure, and their memory of it.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn write_pressure<L: Simd, const PLAIN: bool>(p: &Window, front: &Cells, cells: &mut Cells, spot: Spot) {
    let (at, index, lanes) = (spot.at(), spot.index(), Free::<L>::at::<PLAIN>(p, spot.at()));
    let before = p.volume.get::<L>(at);
    let volume = Real::<L>::load(&cells.fill[index..]);
    let density = p.properties.get::<L, PLAIN>(Property::Density, at);
    let stress = load_pair::<L>(&front.stress, index);
    let level = if PLAIN || !p.has_cover { before } else { before + (p.cover(at) - p.growth.get(at)) };
    let floor = p.floor::<L, PLAIN>(at);
    let brace = pressure::brace(level, stress.0[PRELOAD] - floor, stress.0[SQUEEZE], density, p.timestep);
    let weight = share_of_room::<L, PLAIN>(p, at, volume).min(1.0) * (density * p.gravity.get::<L>(at).major() * 0.5);
    let pressure = p.push_sum.get::<L>(at) * (density * (1.0 / p.timestep.pass))
        + weight.keep(velocity::in_contact::<L, PLAIN>(p, at))
        + floor;
    let is_wet = volume.gt(0.0);
    let mut braced = Pair([brace.preload + floor, brace.settled]);
    if !PLAIN {
        let is_sucked = pressure.lt(0.0) & floor.le(-p.timestep.atmosphere);
        if is_sucked.any() {
            let is_fast = p.new_velocity().get::<L>(at).span().gt(SEPARATION_SPEED);
            let separates = is_sucked & is_fast & total(p.solid.sides::<L>(at)).gt(0.0);
            braced.0[PRELOAD] = braced.0[PRELOAD] - (pressure * SEPARATION_RATE).keep(separates);
        }
        // A gap beside a body is filled against a vacuum. With more preload than that it would spit all out again.
        let first = if p.has_cover { p.cover::<L>(at).gt(0.0).select(floor, floor.max(0.0)) } else { floor.max(0.0) };
        braced = Pair::select(before.gt(0.0), braced, Pair([first, Real::splat(0.0)]));
    }
    let braced = braced.flush().keep(is_wet);
    put(
        &mut cells.pressure,
        index,
        None,
        lanes.or(pressure.flush().keep(is_wet), Real::load(&front.pressure[index..])),
    );
    put_pair(&mut cells.stress, index, None, lanes.or_pair(braced, stress));
}

#[inline(always)]
fn share_of_room<L: Simd, const PLAIN: bool>(p: &Window, at: At, volume: Real<L>) -> Real<L> {
    if PLAIN || !p.has_cover { volume } else { volume.over(1.0 - p.cover::<L>(at)) }
}

/// The lanes in which liquid is free to move, unless all are.
#[derive(Clone, Copy)]
struct Free<L: Simd>(Option<Mask<L>>);

impl<L: Simd> Free<L> {
    #[inline(always)]
    fn at<const PLAIN: bool>(p: &Window, at: At) -> Self {
        Self(if PLAIN { None } else { Some(p.solid.get::<L>(at).eq(0.0)) })
    }

    /// `new` in those lanes, and `old` in the others.
    #[inline(always)]
    fn or(self, new: Real<L>, old: Real<L>) -> Real<L> {
        if let Some(free) = self.0 { free.select(new, old) } else { new }
    }

    #[inline(always)]
    fn or_pair(self, new: Pair<L>, old: Pair<L>) -> Pair<L> {
        Pair([self.or(new.0[0], old.0[0]), self.or(new.0[1], old.0[1])])
    }
}

/// The momentum along the floor that liquid gains as it drops onto it along `axis`.
///
/// A slope drawn in cells is a staircase. If each tread took all the speed of the fall, a sheet of water would need
/// half a minute to get down a hill. So it runs on the way that it was going, with nearly all the energy of the fall
/// and never more. A liquid that sticks to walls does not.
#[inline(always)]
fn landing<L: Simd>(p: &Window, at: At, axis: usize, entering: [Real<L>; 4]) -> Real<L> {
    if !p.gravity.varies && p.gravity.uniform[axis] == 0.0 {
        return Real::splat(0.0);
    }
    let gravity = p.gravity.get::<L>(at).0[axis];
    let ahead = at.ahead(axis);
    let behind = at.behind(axis);
    let forwards = gravity.gt(0.0);
    let amount = forwards
        .select(entering[2 * axis] * p.solid.get::<L>(ahead), entering[2 * axis + 1] * p.solid.get::<L>(behind));
    let arriving = Pair::select(forwards, p.new_velocity().get::<L>(behind), p.new_velocity().get(ahead));
    let along = arriving.0[1 - axis];
    let down = arriving.0[axis];
    let room = 1.0 - p.wet.get::<L>(at);
    let fall_squared = (down * down + gravity.abs() * 2.0) * room;
    let slip = (1.0 - p.properties.around::<L>(Property::Viscosity, at) * (1.0 / velocity::NO_SLIP)).max(0.0);
    (amount * along * slip * (fall_squared * 0.5).over(along * along + fall_squared * 0.25)).keep(amount.gt(0.0))
}

/// Asks for what the step writes of a full block.
#[inline(always)]
pub(super) fn fetch<L: Simd>(cells: &Cells, index: usize) {
    for plane in
        [&cells.fill, &cells.velocity[0], &cells.velocity[1], &cells.pressure, &cells.stress[0], &cells.stress[1]]
    {
        L::prefetch(&plane[index]);
    }
}

/// Those of some dry blocks that liquid enters.
#[inline(always)]
pub(super) fn receiving<L: Simd>(p: &Window, dry: Blocks) -> Blocks {
    let mut blocks = Blocks::NONE;
    walk!(for spot in dry => {
        blocks.insert_if(spot, total(traffic::<L>(p.out(), spot.at()).1).gt(0.0).any());
    });
    blocks
}

/// The liquid's box in one cell.
struct Blob<L> {
    size: Pair<L>,
    /// Where what leaves through a face lies along that face.
    offset: Pair<L>,
}

#[inline(always)]
fn blob<L: Simd, const PLAIN: bool>(p: &Window, at: At) -> Blob<L> {
    if PLAIN {
        return Blob { size: Pair::splat([1.0; 2]), offset: Pair::splat([0.0; 2]) };
    }
    Blob {
        size: p.size.get(at),
        offset: (p.com.get(at) + p.new_velocity().get(at) * p.timestep.pass).keep(p.wet.get::<L>(at).lt(1.0)),
    }
}

/// The first moment of the cell's new liquid about its centre. What crosses a face lands where its path leads.
#[inline(always)]
fn moment<L: Simd, const PLAIN: bool>(p: &Window, at: At) -> Pair<L> {
    let (leaving, entering) = traffic::<L>(p.out(), at);
    let volume = p.volume.get::<L>(at);
    let velocity = p.new_velocity().get::<L>(at);
    let own = blob::<L, PLAIN>(p, at);
    // A nearly full cell keeps its little room at the back, or a falling blob would shed its tail.
    let mut com = (velocity * 10.0).limit(((1.0 - volume) * 0.5).max(0.0));
    if !PLAIN {
        com = Pair::select(p.wet.get::<L>(at).ge(1.0), com.keep(p.cover::<L>(at).eq(0.0)), p.com.get(at));
    }
    let mut changes = [com; 4];
    for (side, other) in at.sides().into_iter().enumerate() {
        let axis = side / 2;
        let sign = if side % 2 == 0 { -0.5 } else { 0.5 };
        let out = leaving[side];
        let into = entering[side];
        let other = blob::<L, PLAIN>(p, other);
        let out_depth = out.over(own.size.0[1 - axis]);
        let in_depth = into.over(other.size.0[1 - axis]);
        changes[side].0[axis] = (into * (1.0 - in_depth.min(1.0)) - out * (1.0 + out_depth.min(1.0))) * sign;
        changes[side].0[1 - axis] = into * other.offset.0[1 - axis] - out * own.offset.0[1 - axis];
    }
    (com + velocity * p.timestep.pass) * volume + ((changes[0] + changes[1]) + (changes[2] + changes[3]))
}

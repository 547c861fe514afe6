//! The wind in one chunk, on a staggered grid of squares of 4 × 4 cells.
//!
//! Upwind advection, and then substeps of sound with divergence damping (Chorin's artificial compressibility), which turn it
//! round what is in its way. A drag draws it to the sky's wind under the open sky, and elsewhere to rest.

use crate::cell::SIDE;
use crate::cell::marks::set_bits;
use crate::simd::{BLOCK, Kernel, Mask, Pair, Real, Simd};

/// The cells along a square's side, and the squares along a chunk's.
pub const SQUARE: usize = 4;
/// See [`SQUARE`].
pub const SQUARES: usize = SIDE / SQUARE;
/// The cell along each side of a square that counts as its middle.
pub const MIDDLE: usize = 2;
/// The steps between two of the wind's ticks.
pub const TICK: f32 = 8.0;
/// No air is faster along an axis, in cells a step.
pub const FASTEST: f32 = 4.0;

/// The squares around a chunk that its step reads: one for advection, and one for each substep and its damping.
const HALO: usize = 8;
const SUBSTEPS: usize = 6;
const WINDOW: usize = SQUARES + 2 * HALO;
/// The squares that sound crosses in a substep, and the divergence damping. With more of either it would blow up.
const SOUND: f32 = 0.55;
const DAMPING: f32 = 0.15;
// These are for a tick.
/// The share of the way that the air goes to the sky's wind or to rest, and that it shares with each neighbour.
const DRAG: f32 = 0.04;
const VISCOSITY: f32 = 0.02;
/// The most that advection brings from one side.
const MOST_BROUGHT: f32 = 0.45;
/// The share of its pressure that is kept. That of shut-in air would else grow without end before a piston.
const PRESSURE_KEPT: f32 = 0.98;

/// The squares over which a breeze dies away before still air.
const FADING: usize = 6;

/// A number for each square, row by row.
pub type Squares = [f32; SQUARES * SQUARES];
/// A bit for each.
pub type SquareBits = [u16; SQUARES];

/// The air of a chunk.
#[derive(Clone)]
pub struct Tile {
    /// At each square's right face and at its lower one, in cells a step.
    pub velocity: [Squares; 2],
    /// As the speed that it would give.
    pub pressure: Squares,
}

/// Where that can go.
#[derive(Clone, Copy, Default)]
pub struct Passages {
    /// The faces that are open. Another keeps its velocity, which is that of what closes it.
    pub open: [SquareBits; 2],
    /// For each row whether air can enter from the left, and for each column from above.
    pub entries: [u16; 2],
    /// The squares with nothing over them.
    pub under_sky: SquareBits,
    /// Those that hold only air.
    pub clear: SquareBits,
}

/// The wind as gas feels it, in the middle of each square.
#[derive(Clone)]
pub struct Breeze(pub [Squares; 2]);

impl Tile {
    /// Still air.
    pub const CALM: Self = Self { velocity: [[0.0; SQUARES * SQUARES]; 2], pressure: [0.0; SQUARES * SQUARES] };

    /// Adds a volume of gas, in cells, to a square, from which the air then flows out.
    pub fn inflate(&mut self, [x, y]: [usize; 2], volume: f32) {
        let pressure = &mut self.pressure[y * SQUARES + x];
        *pressure = (*pressure + volume * (SUBSTEPS as f32 * SOUND / (TICK * SQUARE as f32))).min(FASTEST);
    }

    /// The velocity in the middle of a square.
    #[inline]
    pub fn at(&self, [x, y]: [usize; 2]) -> [f32; 2] {
        let own = y * SQUARES + x;
        let behind = [own - usize::from(x > 0), own - SQUARES * usize::from(y > 0)];
        [0, 1].map(|axis| 0.5 * (self.velocity[axis][own] + self.velocity[axis][behind[axis]]))
    }
}

impl Breeze {
    /// None.
    pub const CALM: Self = Self(Tile::CALM.velocity);

    /// A square with anything in it may lie on both sides of a wall, so gas there feels none, unless it is part of a duct.
    pub fn of(tile: &Tile, passages: &Passages) -> Self {
        let mut breeze = Self::CALM;
        let [across, down] = &passages.open;
        for (y, row) in passages.clear.into_iter().enumerate() {
            let (left, above) = (across[y] << 1, down[y.max(1) - 1]);
            let ducts = (across[y] & left & !(down[y] | above)) | (down[y] & above & !(across[y] | left));
            for x in set_bits((row | ducts).into()).map(|x| x % SQUARES) {
                [breeze.0[0][y * SQUARES + x], breeze.0[1][y * SQUARES + x]] = tile.at([x, y]);
            }
        }
        breeze
    }

    /// Lets it die away towards a side beyond which the air is still. Gas would else pile up there in a seam.
    pub fn fade_towards(&mut self, side: usize) {
        for nth in 0..FADING {
            let line = if side.is_multiple_of(2) { nth } else { SQUARES - 1 - nth };
            let [first, step] = if side < 2 { [line, SQUARES] } else { [line * SQUARES, 1] };
            for plane in &mut self.0 {
                (0..SQUARES).for_each(|along| plane[first + along * step] *= (nth as f32 + 0.5) / FADING as f32);
            }
        }
    }

    /// That in the cells from `index` on.
    #[inline(always)]
    pub(crate) fn lanes<L: Simd>(&self, index: usize) -> Pair<L> {
        let first = index / SIDE / SQUARE % SQUARES * SQUARES + index % SIDE / BLOCK * (BLOCK / SQUARE);
        let is_second = Mask::<L>::of_row(0xF0, index % BLOCK);
        let [across, down] = &self.0;
        Pair([is_second.select(across[first + 1], across[first]), is_second.select(down[first + 1], down[first])])
    }
}

/// With a row before and after, so that each square has neighbours. What wraps round never reaches the chunk.
type Plane = [f32; WINDOW * (WINDOW + 2)];

/// From a square to the next along each axis.
const AHEAD: [usize; 2] = [1, WINDOW];

struct Window {
    velocity: [Plane; 2],
    pressure: Plane,
    open: [[u64; WINDOW]; 2],
    under_sky: [u64; WINDOW],
}

/// One chunk's tick.
pub struct Step<'a> {
    /// The chunk and its neighbours, row by row. Where there is none, the chunk's edge goes on.
    pub around: [Option<(&'a Tile, &'a Passages)>; 9],
    /// The sky's own wind.
    pub sky: [f32; 2],
    /// Receives the result.
    pub tile: &'a mut Tile,
}

impl Window {
    #[inline(always)]
    fn gather<L: Simd>(&mut self, around: &[Option<(&Tile, &Passages)>; 9], sky: [f32; 2]) {
        let Some((own, own_passages)) = around[4] else { return };
        for y in 0..WINDOW {
            for (part, columns) in [SQUARES - HALO..SQUARES, 0..SQUARES, 0..HALO].into_iter().enumerate() {
                let x = [0, HALO, HALO + SQUARES][part];
                let to = (y + 1) * WINDOW + x..(y + 1) * WINDOW + x + columns.len();
                let all = (1_u64 << columns.len()) - 1;
                if let Some((tile, passages)) = around[(y + SQUARES - HALO) / SQUARES * 3 + part] {
                    let row = (y + SQUARES - HALO) % SQUARES;
                    let from = row * SQUARES + columns.start..row * SQUARES + columns.end;
                    let bits = |rows: &SquareBits| (u64::from(rows[row]) >> columns.start & all) << x;
                    for axis in 0..2 {
                        copy::<L>(&mut self.velocity[axis][to.clone()], &tile.velocity[axis][from.clone()]);
                        self.open[axis][y] |= bits(&passages.open[axis]);
                    }
                    copy::<L>(&mut self.pressure[to], &tile.pressure[from]);
                    self.under_sky[y] |= bits(&passages.under_sky);
                    continue;
                }
                let row = y.clamp(HALO, HALO + SQUARES - 1) - HALO;
                let edge = |nth: usize| [0, nth, SQUARES - 1][part];
                let bits = |rows: &SquareBits| match part {
                    1 => u64::from(rows[row]) << x,
                    _ => (u64::from(rows[row] >> edge(0) & 1) * all) << x,
                };
                self.under_sky[y] |= bits(&own_passages.under_sky);
                for (axis, sky) in sky.into_iter().enumerate() {
                    let entries = u64::from(own_passages.entries[axis]);
                    let passable = match (axis, part) {
                        (0, 0) => (entries >> row & 1) * u64::MAX,
                        (1, 1) if y < HALO => entries << x,
                        _ => u64::MAX,
                    };
                    self.open[axis][y] |= bits(&own_passages.open[axis]) & passable;
                    let (open, blown) = (self.open[axis][y] >> x, self.under_sky[y] >> x);
                    for nth in (0..columns.len()).step_by(L::WIDTH) {
                        let far = Real::<L>::splat(sky).keep(Mask::of_row(blown, nth));
                        let near = &own.velocity[axis][row * SQUARES + edge(nth)..];
                        let near = if part == 1 { Real::load(near) } else { Real::splat(near[0]) };
                        ((far + near) * 0.5)
                            .keep(Mask::of_row(open, nth))
                            .store(&mut self.velocity[axis][to.start + nth..]);
                    }
                }
            }
        }
    }

    /// Advection, viscosity and drag.
    #[inline(always)]
    fn advect<L: Simd>(&mut self, sky: [f32; 2]) {
        let before = self.velocity;
        for (axis, sky) in sky.into_iter().enumerate() {
            let (own, other) = (&before[axis], &before[1 - axis]);
            let [along, across] = [AHEAD[axis], AHEAD[1 - axis]];
            for y in 1..WINDOW - 1 {
                for x in (0..WINDOW).step_by(L::WIDTH) {
                    let at = (y + 1) * WINDOW + x;
                    let speed = load::<L>(own, at);
                    let sideways = (load::<L>(other, at) + load::<L>(other, at + along))
                        + (load::<L>(other, at - across) + load::<L>(other, at + along - across));
                    let mut new = speed;
                    for (carrier, step) in [(speed, along), (sideways * 0.25, across)] {
                        let [behind, ahead] = [load::<L>(own, at - step) - speed, load::<L>(own, at + step) - speed];
                        let brought = carrier.gt(0.0).select(behind, ahead)
                            * (carrier.abs() * (TICK / SQUARE as f32)).min(MOST_BROUGHT);
                        new = new + brought + (behind + ahead) * VISCOSITY;
                    }
                    let far = Real::<L>::splat(sky).keep(Mask::of_row(self.under_sky[y], x));
                    let is_open = Mask::<L>::of_row(self.open[axis][y], x);
                    is_open.select(new + (far - new) * DRAG, speed).store(&mut self.velocity[axis][at..]);
                }
            }
        }
    }

    /// One substep of sound, in the rows that are within some `reach` of the chunk.
    #[inline(always)]
    fn press<L: Simd>(&mut self, felt: &mut Plane, reach: usize) {
        for at in ((HALO - reach + 1) * WINDOW..(HALO + SQUARES + reach + 2) * WINDOW).step_by(L::WIDTH) {
            let [across, down] = &self.velocity;
            let divergence = (load::<L>(across, at) - load::<L>(across, at - 1))
                + (load::<L>(down, at) - load::<L>(down, at - WINDOW));
            let pressure = load::<L>(&self.pressure, at) - divergence * SOUND;
            pressure.store(&mut self.pressure[at..]);
            (pressure - divergence * DAMPING).store(&mut felt[at..]);
        }
        for y in HALO - reach..HALO + SQUARES + reach {
            for x in (0..WINDOW).step_by(L::WIDTH) {
                let at = (y + 1) * WINDOW + x;
                for (axis, step) in AHEAD.into_iter().enumerate() {
                    let push = ((load::<L>(felt, at) - load::<L>(felt, at + step)) * SOUND)
                        .keep(Mask::of_row(self.open[axis][y], x));
                    (load::<L>(&self.velocity[axis], at) + push).store(&mut self.velocity[axis][at..]);
                }
            }
        }
    }
}

#[inline(always)]
fn load<L: Simd>(plane: &Plane, at: usize) -> Real<L> {
    Real::load(&plane[at..])
}

/// A call to copy so few would cost more than the copy.
#[inline(always)]
fn copy<L: Simd>(to: &mut [f32], from: &[f32]) {
    for nth in (0..from.len()).step_by(L::WIDTH) {
        Real::<L>::load(&from[nth..]).store(&mut to[nth..]);
    }
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        const BLANK: Plane = [0.0; WINDOW * (WINDOW + 2)];
        let Self { around, sky, tile } = self;
        let mut window =
            Window { velocity: [BLANK; 2], pressure: BLANK, open: [[0; WINDOW]; 2], under_sky: [0; WINDOW] };
        let mut felt = BLANK;
        window.gather::<L>(&around, sky);
        window.advect::<L>(sky);
        for reach in (1..=SUBSTEPS).rev() {
            window.press::<L>(&mut felt, reach);
        }
        for y in 0..SQUARES {
            for x in (0..SQUARES).step_by(L::WIDTH) {
                let (at, own) = ((y + HALO + 1) * WINDOW + HALO + x, y * SQUARES + x);
                for (plane, result) in window.velocity.iter().zip(&mut tile.velocity) {
                    load::<L>(plane, at).clamp(-FASTEST, FASTEST).flush().store(&mut result[own..]);
                }
                let pressure = load::<L>(&window.pressure, at) * PRESSURE_KEPT;
                pressure.clamp(-FASTEST, FASTEST).flush().store(&mut tile.pressure[own..]);
            }
        }
    }
}

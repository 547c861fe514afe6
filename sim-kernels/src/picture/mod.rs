//! Cells as colours.

mod glow;

use crate::cell::{Cells, Look, Nature, Place, SIDE, load_pair, stress};
use crate::flight::Speck;
use crate::lanes::{BLOCK, Isa, Kernel, Lanes, Real};
use crate::marks::set_bits;
use crate::material::Material;
use crate::motion::Motion;
pub use glow::heated;

/// What a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// Each material in its colour.
    #[default]
    Material,
    /// Pressure, from dark blue through red to yellow. Red is the weight of 50 cells of water.
    Pressure,
    /// Speed on the same scale of colours. Red is 0.15 cell a step.
    Speed,
    /// The motion state: static is grey, falling blue, sliding green and turbulent red.
    Motion,
    /// Temperature. The ambient is grey and what is colder blue. Red is 200 degrees warmer, and yellow far more.
    Heat,
}

const HALF_PRESSURE: f32 = 50.0 * 0.0027;
const HALF_SPEED: f32 = 0.15;
/// Faster spray is no whiter.
const WHITEST_SPEED: f32 = 0.6;
const MOTION_COLORS: [[f32; 3]; 4] =
    [[130.0, 134.0, 142.0], [70.0, 140.0, 255.0], [80.0, 200.0, 110.0], [240.0, 80.0, 60.0]];

/// Colours one row of a chunk as red, green, blue and alpha. `first` is the place of its first cell in the world.
pub fn draw_row(
    isa: Isa,
    view: View,
    materials: &[Material],
    ambient: f32,
    cells: &Cells,
    first: Place,
) -> [[u8; 4]; SIDE] {
    let y = first[1] as usize % SIDE;
    let mut pixels = isa.run(Row { view, materials, cells, first, y });
    if view == View::Heat || (view == View::Material && cells.fields.iter().next().is_some()) {
        glow::draw_row(view, materials, ambient, cells, y, &mut pixels);
    }
    pixels
}

/// The colour of flying matter.
pub fn speck_color(view: View, material: &Material, speck: &Speck) -> [u8; 3] {
    let speed = Real::<f32>::splat(speck.velocity.length());
    let own = material.color.map(|channel| Real::<f32>::splat(channel.into()));
    let color = match view {
        View::Material | View::Heat if material.phase.is_liquid() => {
            own.map(|channel| channel + foam(speed.min(WHITEST_SPEED)))
        }
        View::Material | View::Heat => own.map(|channel| channel * grain_light(Real::splat(speck.shade.into()))),
        View::Pressure => heat(Real::splat(0.0)),
        View::Speed => heat(saturate(speed, HALF_SPEED)),
        View::Motion => MOTION_COLORS[Motion::Falling as usize].map(Real::splat),
    };
    color.map(|channel| {
        let mut byte = [0];
        channel.clamp(0.0, 255.0).floor().store_bytes(&mut byte);
        byte[0]
    })
}

#[inline(always)]
fn foam<L: Lanes>(speed: Real<L>) -> Real<L> {
    speed * speed * 220.0
}

#[inline(always)]
fn grain_light<L: Lanes>(shade: Real<L>) -> Real<L> {
    shade * (0.2 / 255.0) + 0.88
}

struct Row<'a> {
    view: View,
    materials: &'a [Material],
    cells: &'a Cells,
    first: Place,
    y: usize,
}

impl Kernel for Row<'_> {
    type Output = [[u8; 4]; SIDE];

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let mut channels = [[0; SIDE]; 3];
        for x in (0..SIDE).step_by(L::WIDTH) {
            let index = self.y * SIDE + x;
            let (color, cover) = (self.color::<L>(index), Real::<L>::load(&self.cells.fill[index..]).min(1.0).sqrt());
            for (channel, (value, air)) in channels.iter_mut().zip(color.into_iter().zip(self.materials[0].color)) {
                ((value - f32::from(air)) * cover + f32::from(air))
                    .clamp(0.0, 255.0)
                    .floor()
                    .store_bytes(&mut channel[x..]);
            }
        }
        for x in set_bits(self.cells.phase_row::<L>(self.y).is_terrain()) {
            let look = Look::in_plane(self.cells.stress[stress::LOOK][self.y * SIDE + x]);
            let color = self.materials[usize::from(self.cells.material[self.y * SIDE + x])].color;
            [channels[0][x], channels[1][x], channels[2][x]] =
                look.color(color, [self.first[0].wrapping_add(x as i32), self.first[1]]);
        }
        std::array::from_fn(|x| [channels[0][x], channels[1][x], channels[2][x], 255])
    }
}

impl Row<'_> {
    #[inline(always)]
    fn color<L: Lanes>(&self, index: usize) -> [Real<L>; 3] {
        let cells = self.cells;
        let phase = cells.phases::<L>(index);
        let (own, speed) = (self.own_color::<L>(index), load_pair::<L>(&cells.velocity, index).length());
        let shown = match self.view {
            View::Material | View::Heat => {
                let shade = grain_light(Real::<L>::load_bytes(&cells.particles().shade[index..]));
                let deep = 1.0 - saturate(Real::<L>::load(&cells.pressure[index..]), 2.0 * HALF_PRESSURE) * 0.5;
                let (liquid, foam) = (!phase.bears(), foam(speed));
                let (light, foam) = (liquid.select(deep, shade), foam.keep(liquid));
                [own[0] * light + foam, own[1] * light + foam, own[2] * light + foam]
            }
            View::Pressure => heat(saturate(Real::load(&cells.pressure[index..]), HALF_PRESSURE)),
            View::Speed => heat(saturate(speed, HALF_SPEED)),
            View::Motion => {
                let byte = Real::<L>::load_bytes(&cells.motion[index..]);
                let (state, mut color) = (crate::motion::state(byte), own);
                for (code, of_state) in MOTION_COLORS.into_iter().enumerate() {
                    for (channel, value) in color.iter_mut().zip(of_state) {
                        *channel = state.eq(code as f32).select(value, *channel);
                    }
                }
                color
            }
        };
        let fixed = phase.is_fixed();
        [fixed.select(own[0], shown[0]), fixed.select(own[1], shown[1]), fixed.select(own[2], shown[2])]
    }

    #[inline(always)]
    fn own_color<L: Lanes>(&self, index: usize) -> [Real<L>; 3] {
        let ids = &self.cells.material[index..index + L::WIDTH];
        if Real::<L>::load_bytes(ids).eq(f32::from(ids[0])).all() {
            let [red, green, blue] = self.materials[ids[0] as usize].color;
            return [Real::splat(red.into()), Real::splat(green.into()), Real::splat(blue.into())];
        }
        let mut channels = [[0; BLOCK]; 3];
        for (lane, &id) in ids.iter().enumerate() {
            [channels[0][lane], channels[1][lane], channels[2][lane]] = self.materials[id as usize].color;
        }
        [Real::load_bytes(&channels[0]), Real::load_bytes(&channels[1]), Real::load_bytes(&channels[2])]
    }
}

/// Maps any amount into 0 to 1, with `half` in the middle.
#[inline(always)]
fn saturate<L: Lanes>(amount: Real<L>, half: f32) -> Real<L> {
    amount.max(0.0) / (amount.max(0.0) + half)
}

#[inline(always)]
fn heat<L: Lanes>(t: Real<L>) -> [Real<L>; 3] {
    [(t * 400.0 + 40.0).min(255.0), t * t * 220.0 + 40.0, (150.0 - t * 160.0).max(40.0)]
}

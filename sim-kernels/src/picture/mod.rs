//! Cells as colours.

mod glow;

use crate::cell::marks::set_bits;
use crate::cell::material::Material;
use crate::cell::motion::{Motion, state};
use crate::cell::{Cells, HEAT, Look, MOISTURE, Moisture, Nature, Part, Place, SIDE, load_pair, stress};
use crate::simd::{BLOCK, Isa, Kernel, Mask, Real, Simd};
use crate::solvers::flight::Speck;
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
    /// The stress in terrain, on the scale of pressure. Red is half its strength. It is worked out anew for each picture.
    Stress,
    /// The materials, under streaks that brighten downwind. They are white at 0.15 cell a step, and faster ones yellow.
    Wind,
}

impl View {
    /// Every view. Its place in this list is its number in C, so new ones go at the end.
    pub const ALL: &[Self] =
        &[Self::Material, Self::Pressure, Self::Speed, Self::Motion, Self::Heat, Self::Stress, Self::Wind];

    /// Its name in JavaScript and in Python.
    pub fn name(self) -> &'static str {
        ["material", "pressure", "speed", "motion", "heat", "stress", "wind"][self as usize]
    }
}

/// What a picture is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// Walls and terrain.
    Ground,
    /// Grains and rigid materials in the grid.
    Grains,
    /// Liquids in the grid.
    Liquids,
    /// Smoke, steam and flames.
    Gases,
    /// Matter in flight.
    Flying,
    /// Bodies, ropes and springs.
    Bodies,
    /// Fish.
    Fish,
}

/// How cells are drawn.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    /// What is shown of them.
    pub view: View,
    /// With their colours.
    pub materials: &'a [Material],
    /// The temperature of the air.
    pub ambient: f32,
    /// The colour behind all, times its alpha.
    pub backdrop: [u8; 4],
    /// A bit for each layer that is left out.
    pub hidden: u32,
}

impl<'a> Style<'a> {
    /// All layers, on the colour of air.
    pub fn opaque(view: View, materials: &'a [Material], ambient: f32) -> Self {
        let [red, green, blue] = materials[0].color;
        Self { view, materials, ambient, backdrop: [red, green, blue, 255], hidden: 0 }
    }

    /// Whether it shows a layer.
    #[inline(always)]
    pub fn shows(&self, layer: Layer) -> bool {
        self.hidden >> layer as u32 & 1 == 0
    }
}

/// Liquid under less pressure is at its surface, and so much lighter.
const SURFACE: [f32; 2] = [0.005, 46.0];
/// The opacity of shallow liquid over a backdrop that has none. Depth adds the rest.
const CLEAREST: f32 = 0.72;
/// A soluble liquid counts so many times in the colour of a mixture, so that a weak solution shows.
const TINT: f32 = 4.0;
/// Soaked ground loses the first shares of its red, green and blue, and gains the second of its liquid's.
const WET_DARKENING: [f32; 3] = [0.32, 0.38, 0.42];
const WET_TINT: f32 = 0.03;
const HALF_PRESSURE: f32 = 50.0 * 0.0027;
const HALF_SPEED: f32 = 0.15;
/// Faster spray is no whiter.
const WHITEST_SPEED: f32 = 0.6;
const MOTION_COLORS: [[f32; 3]; 4] =
    [[130.0, 134.0, 142.0], [70.0, 140.0, 255.0], [80.0, 200.0, 110.0], [240.0, 80.0, 60.0]];

/// Colours one row of a chunk as red, green, blue and alpha, by which the others are multiplied. `first` is the place of
/// its first cell in the world.
pub fn draw_row(isa: Isa, style: &Style, (cells, parts): (&Cells, &[Part]), first: Place) -> [[u8; 4]; SIDE] {
    let style = &Style { view: if style.view == View::Wind { View::Material } else { style.view }, ..*style };
    let &Style { view, materials, .. } = style;
    let y = first[1] as usize % SIDE;
    let mut pixels = isa.run(Row { view, materials, style, cells, parts, first, y });
    if let Some(plane) = cells.fields.carried[MOISTURE].as_ref().filter(|_| view == View::Material) {
        for (index, pixel) in (y * SIDE..).zip(&mut pixels).filter(|&(index, _)| plane[index] != 0.0) {
            let material = &materials[usize::from(cells.material[index])];
            if style.shows(if material.phase.is_fixed() { Layer::Ground } else { Layer::Grains }) {
                let [color @ .., _] = pixel;
                *color = wetted(*color, material, Moisture::from_number(plane[index]), materials);
            }
        }
    }
    let may_glow = cells.fields.carried[HEAT].is_some() || cells.fields.gas_planes.is_some();
    if view == View::Heat || (view == View::Material && may_glow) {
        glow::draw_row(style, cells, y, &mut pixels);
    }
    pixels
}

/// The colour of a solid with liquid in its pores, given what it would be without.
#[inline]
pub fn wetted(color: [u8; 3], solid: &Material, moisture: Moisture, materials: &[Material]) -> [u8; 3] {
    let wetness = (moisture.amount / solid.pores().max(1e-6)).min(1.0).sqrt();
    let liquid = materials[usize::from(moisture.liquid)].color;
    let light = WET_DARKENING.map(|share| 1.0 - wetness * share);
    [0, 1, 2].map(|nth| (f32::from(color[nth]) * light[nth] + f32::from(liquid[nth]) * wetness * WET_TINT) as u8)
}

/// The colour of flying matter.
pub fn speck_color(view: View, material: &Material, speck: &Speck) -> [u8; 3] {
    let speed = Real::<f32>::splat(speck.velocity.length());
    let own = material.color.map(|channel| Real::<f32>::splat(channel.into()));
    let color = match view {
        View::Material | View::Heat | View::Stress | View::Wind if material.phase.is_liquid() => {
            own.map(|channel| channel + foam(speed.min(WHITEST_SPEED)))
        }
        View::Material | View::Heat | View::Stress | View::Wind => {
            own.map(|channel| channel * grain_light(Real::splat(speck.shade.into())))
        }
        View::Pressure => heat(Real::splat(0.0)),
        View::Speed => heat(saturate(speed, HALF_SPEED)),
        View::Motion => MOTION_COLORS[Motion::Falling as usize].map(Real::splat),
    };
    bytes_of(color)
}

/// The colour of terrain that bears a share of its strength.
pub fn stress_color(ratio: f32) -> [u8; 3] {
    bytes_of(heat(saturate(Real::splat(ratio), 0.5)))
}

/// The colour of a streak of wind.
pub fn wind_color(speed: f32) -> [u8; 3] {
    let share = speed / (speed + HALF_SPEED);
    [(90.0 + 330.0 * share), 150.0 + 210.0 * share, 510.0 * (1.0 - share)].map(|channel| channel.min(255.0) as u8)
}

fn bytes_of(color: [Real<f32>; 3]) -> [u8; 3] {
    color.map(|channel| {
        let mut byte = [0];
        channel.clamp(0.0, 255.0).floor().store_bytes(&mut byte);
        byte[0]
    })
}

#[inline(always)]
fn foam<L: Simd>(speed: Real<L>) -> Real<L> {
    speed * speed * 220.0
}

#[inline(always)]
fn grain_light<L: Simd>(shade: Real<L>) -> Real<L> {
    shade * (0.2 / 255.0) + 0.88
}

struct Row<'a> {
    view: View,
    materials: &'a [Material],
    style: &'a Style<'a>,
    cells: &'a Cells,
    parts: &'a [Part],
    first: Place,
    y: usize,
}

impl Kernel for Row<'_> {
    type Output = [[u8; 4]; SIDE];

    #[inline(always)]
    fn run<L: Simd>(self) -> Self::Output {
        let mut channels = [[0; SIDE]; 4];
        for x in (0..SIDE).step_by(L::WIDTH) {
            let index = self.y * SIDE + x;
            let [red, green, blue] = self.color::<L>(index);
            let cover = self.cover::<L>(index);
            let values = [red, green, blue, Real::splat(255.0)].into_iter().zip(self.style.backdrop);
            for (channel, (value, air)) in channels.iter_mut().zip(values) {
                ((value.min(255.0) - f32::from(air)) * cover + f32::from(air))
                    .max(0.0)
                    .floor()
                    .store_bytes(&mut channel[x..]);
            }
        }
        for x in set_bits(self.cells.phase_row::<L>(self.y).is_terrain()).filter(|_| self.style.shows(Layer::Ground)) {
            let look = Look::in_plane(self.cells.stress[stress::LOOK][self.y * SIDE + x]);
            let color = self.materials[usize::from(self.cells.material[self.y * SIDE + x])].color;
            [channels[0][x], channels[1][x], channels[2][x]] =
                look.color(color, [self.first[0].wrapping_add(x as i32), self.first[1]]);
        }
        std::array::from_fn(|x| [channels[0][x], channels[1][x], channels[2][x], channels[3][x]])
    }
}

impl Row<'_> {
    /// How much of the backdrop the matter hides.
    #[inline(always)]
    fn cover<L: Simd>(&self, index: usize) -> Real<L> {
        let phase = self.cells.phases::<L>(index);
        let style = self.style;
        let is_shown = phase.is_fixed() & Mask::splat(style.shows(Layer::Ground))
            | phase.is_loose_solid() & Mask::splat(style.shows(Layer::Grains))
            | phase.is_liquid() & Mask::splat(style.shows(Layer::Liquids));
        let depth = saturate(Real::<L>::load(&self.cells.pressure[index..]), HALF_PRESSURE);
        let is_clear = phase.is_liquid() & Mask::splat(style.backdrop[3] < 255);
        let opacity = is_clear.select(depth * (1.0 - CLEAREST) + CLEAREST, 1.0);
        (Real::<L>::load(&self.cells.fill[index..]).min(1.0).sqrt() * opacity).keep(is_shown)
    }

    #[inline(always)]
    fn color<L: Simd>(&self, index: usize) -> [Real<L>; 3] {
        let cells = self.cells;
        let phase = cells.phases::<L>(index);
        let own = self.mixed_color::<L>(index, self.own_color(index));
        let speed = load_pair::<L>(&cells.velocity, index).length();
        let shown = match self.view {
            View::Material | View::Heat | View::Stress | View::Wind => {
                let shade = grain_light(Real::<L>::load_bytes(&cells.particles().shade[index..]));
                let deep = 1.0 - saturate(Real::<L>::load(&cells.pressure[index..]), 2.0 * HALF_PRESSURE) * 0.5;
                let sheen = (1.0 - Real::<L>::load(&cells.pressure[index..]).abs() * (1.0 / SURFACE[0])).max(0.0);
                let liquid = !phase.bears();
                let foam = foam(speed) + sheen * SURFACE[1];
                let light = liquid.select(deep, shade);
                let foam = foam.keep(liquid);
                [own[0] * light + foam, own[1] * light + foam, own[2] * light + foam]
            }
            View::Pressure => heat(saturate(Real::load(&cells.pressure[index..]), HALF_PRESSURE)),
            View::Speed => heat(saturate(speed, HALF_SPEED)),
            View::Motion => {
                let byte = Real::<L>::load_bytes(&cells.motion[index..]);
                let (state, mut color) = (state(byte), own);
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

    /// The colour of the cells that hold several liquids, and `own` in the others.
    #[inline(always)]
    fn mixed_color<L: Simd>(&self, index: usize, own: [Real<L>; 3]) -> [Real<L>; 3] {
        if self.parts.is_empty() {
            return own;
        }
        let (mut shift, mut total) = ([Real::<L>::splat(0.0); 3], Real::<L>::splat(0.0));
        for part in self.parts {
            let Material { color, soluble, .. } = self.materials[usize::from(part.material)];
            let weight = Real::<L>::load(&part.fill[index..]) * if soluble { TINT } else { 1.0 };
            for channel in 0..3 {
                shift[channel] = shift[channel] + (f32::from(color[channel]) - own[channel]) * weight;
            }
            total = total + weight;
        }
        let share = Real::splat(1.0).over(total).keep(self.cells.phases::<L>(index).flows());
        [own[0] + shift[0] * share, own[1] + shift[1] * share, own[2] + shift[2] * share]
    }

    #[inline(always)]
    fn own_color<L: Simd>(&self, index: usize) -> [Real<L>; 3] {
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
fn saturate<L: Simd>(amount: Real<L>, half: f32) -> Real<L> {
    amount.max(0.0) / (amount.max(0.0) + half)
}

#[inline(always)]
fn heat<L: Simd>(t: Real<L>) -> [Real<L>; 3] {
    [(t * 400.0 + 40.0).min(255.0), t * t * 220.0 + 40.0, (150.0 - t * 160.0).max(40.0)]
}

//! Heat and gas as colours.

use glam::{Vec3, Vec4};

use super::{Layer, Style, View};
use crate::cell::{Cells, Field, HEAT, Nature, SIDE};

/// Matter starts to glow at the first temperature, and shows nothing else from the second.
const GLOWING: [f32; 2] = [350.0, 900.0];
/// The colours of what glows, each with its temperature.
const EMBERS: [(f32, [f32; 3]); 5] = [
    (350.0, [90.0, 14.0, 10.0]),
    (650.0, [200.0, 44.0, 14.0]),
    (950.0, [250.0, 100.0, 18.0]),
    (1250.0, [255.0, 170.0, 44.0]),
    (1900.0, [255.0, 245.0, 200.0]),
];
/// Those of the overlay, each with its difference from the ambient.
const SCALE: [(f32, [f32; 3]); 6] = [
    (-40.0, [70.0, 140.0, 255.0]),
    (0.0, [70.0, 72.0, 84.0]),
    (40.0, [150.0, 60.0, 110.0]),
    (200.0, [230.0, 56.0, 44.0]),
    (600.0, [255.0, 170.0, 40.0]),
    (1200.0, [255.0, 250.0, 190.0]),
];
/// The share of a cell at which a gas hides half of what is behind it.
const HALF_HIDING: f32 = 0.13;
/// A flame that fills its cell looks so many degrees hotter than a wisp.
const FLAME_CORE: f32 = 1500.0;

fn between(stops: &[(f32, [f32; 3])], value: f32) -> Vec3 {
    let next = stops.partition_point(|stop| stop.0 < value).clamp(1, stops.len() - 1);
    let (low, first) = stops[next - 1];
    let (high, second) = stops[next];
    Vec3::from(first).lerp(second.into(), ((value - low) / (high - low)).clamp(0.0, 1.0))
}

fn vector(color: [u8; 3]) -> Vec3 {
    color.map(f32::from).into()
}

fn bytes(color: Vec3) -> [u8; 3] {
    color.to_array().map(|channel| channel as u8)
}

fn glow(temperature: f32) -> f32 {
    ((temperature - GLOWING[0]) / (GLOWING[1] - GLOWING[0])).clamp(0.0, 1.0)
}

/// The colour of matter with some heat, given what it would be without.
pub fn heated(view: View, color: [u8; 3], heat: f32, ambient: f32) -> [u8; 3] {
    match view {
        View::Heat => bytes(between(&SCALE, heat)),
        View::Material if ambient + heat > GLOWING[0] => {
            bytes(vector(color).lerp(between(&EMBERS, ambient + heat), glow(ambient + heat).sqrt()))
        }
        _ => color,
    }
}

/// Lays a colour over a pixel.
fn lay(pixel: [u8; 4], color: Vec3, opacity: f32) -> [u8; 4] {
    Vec4::from(pixel.map(f32::from)).lerp(color.extend(255.0), opacity).to_array().map(|channel| channel as u8)
}

pub(super) fn draw_row(style: &Style, cells: &Cells, y: usize, pixels: &mut [[u8; 4]; SIDE]) {
    let &Style { view, materials, ambient, .. } = style;
    let gas_planes = cells.fields.gas_planes();
    let warmth = gas_planes.get(Field::IN_GAS[HEAT]);
    for (index, pixel) in (y * SIDE..).zip(pixels) {
        let fill = cells.fill[index];
        let heat = cells.carried(index)[HEAT];
        let phase = cells.phase_at(index);
        let layer = if phase.is_fixed() {
            Layer::Ground
        } else if phase.bears() {
            Layer::Grains
        } else {
            Layer::Liquids
        };
        if fill > 0.0 && style.shows(layer) && (view == View::Heat || ambient + heat > GLOWING[0]) {
            let own = if fill < 1.0 {
                materials[usize::from(cells.material[index])].color
            } else {
                [pixel[0], pixel[1], pixel[2]]
            };
            *pixel = lay(style.backdrop, vector(heated(view, own, heat, ambient)), fill.min(1.0).sqrt());
        }
        // Flames shine through smoke.
        for luminous in [false, true].into_iter().filter(|_| !phase.bears() && style.shows(Layer::Gases)) {
            for (id, plane) in gas_planes.gases().filter(|gas| gas.1[index] > 0.0) {
                let gas = &materials[usize::from(id)];
                let share = plane[index];
                let heat = warmth.map_or(0.0, |plane| plane[index]);
                if luminous != gas.temperature.is_some_and(|own| own > GLOWING[0]) {
                    continue;
                }
                let (own, share) = match view {
                    View::Heat => (between(&SCALE, heat), share),
                    _ if luminous => {
                        (between(&EMBERS, 0.7 * (ambient + heat) + FLAME_CORE * share.min(0.7)), 2.5 * share)
                    }
                    _ => (vector(gas.color), share),
                };
                *pixel = lay(*pixel, own, share / (share + HALF_HIDING));
            }
        }
    }
}

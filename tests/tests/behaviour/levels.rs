//! Levels from PNG files as editors save them.

use siltwater::{MaterialId as M, World};

const SIDE: usize = 40;
const BLUE: [u8; 3] = [40, 60, 220];
const YELLOW: [u8; 3] = [230, 200, 40];
/// It lies half way between those two.
const GREY: [u8; 3] = [132, 132, 132];
const PALETTE: [([u8; 3], M); 4] = [(BLUE, M::WATER), (YELLOW, M::SAND), (GREY, M::WALL), ([0; 3], M::AIR)];

fn encode(depth: png::BitDepth, color_at: impl Fn(f32, f32) -> [f32; 3]) -> Vec<u8> {
    let samples = (0..SIDE * SIDE).flat_map(|nth| color_at((nth % SIDE) as f32, (nth / SIDE) as f32));
    let data: Vec<u8> = match depth {
        png::BitDepth::Sixteen => samples.flat_map(|sample| ((sample * 257.0) as u16).to_be_bytes()).collect(),
        _ => samples.map(|sample| sample.round() as u8).collect(),
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIDE as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(&data).unwrap();
    bytes
}

fn level(color_at: impl Fn(f32, f32) -> [f32; 3]) -> siltwater::Result<World> {
    let mut world = World::new([SIDE as u32 + 2; 2])?;
    world.paint_png(&encode(png::BitDepth::Eight, color_at), [1, 1], &PALETTE).and(Ok(world))
}

fn mix(a: [u8; 3], b: [u8; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|nth| f32::from(a[nth]) + (f32::from(b[nth]) - f32::from(a[nth])) * share)
}

/// The share of a pixel that a disc covers, in fifteenths, so that none is half covered.
fn disc(x: f32, y: f32) -> f32 {
    (15.0 * (12.9 - (x - 19.3).hypot(y - 20.1)).clamp(0.0, 1.0)).round() / 15.0
}

#[test]
fn a_smoothed_edge_and_shifted_colours_give_the_clean_level() {
    let clean = |x: f32, y: f32| mix(BLUE, YELLOW, disc(x, y).round());
    let expected = level(clean).unwrap().hash();
    for shift in [1.0, -1.0, 5.0] {
        assert_eq!(level(|x, y| clean(x, y).map(|sample| sample + shift)).unwrap().hash(), expected, "{shift}");
    }
    let smoothed = level(|x, y| mix(BLUE, YELLOW, disc(x, y))).unwrap();
    assert_eq!((smoothed.account(M::WALL).now, smoothed.hash()), (0.0, expected));
}

#[test]
fn a_thin_line_counts_where_it_is_plainly_there() {
    let line = |share: f32| level(|_, y| mix([0; 3], BLUE, if y == 9.0 { share } else { 0.0 })).unwrap();
    assert_eq!([0.8, 0.2].map(|share| line(share).account(M::WATER).now), [40.0, 0.0]);
}

#[test]
fn a_slanted_line_of_one_pixel_passes_through_every_shade() {
    let share = |x: f32, y: f32| (1.0 - (y - 5.105 - 0.37 * x).abs()).max(0.0);
    let clean = level(|x, y| mix([0; 3], BLUE, share(x, y).round())).unwrap();
    let smoothed = level(|x, y| mix([0; 3], BLUE, share(x, y))).unwrap();
    assert_eq!(smoothed.hash(), clean.hash());
    assert!(smoothed.account(M::WATER).now > 35.0 && smoothed.account(M::WALL).now == 0.0);
}

#[test]
fn a_colour_that_is_not_plain_is_named_with_its_pixel() {
    let halves = |x: f32| mix(BLUE, YELLOW, f32::from(x >= 20.0));
    let red_on_an_edge = level(|x, y| if [x, y] == [20.0, 7.0] { [255.0, 0.0, 0.0] } else { halves(x) });
    assert!(red_on_an_edge.unwrap_err().to_string().starts_with("the pixel at 20, 7 is #ff0000"));
    let half_way = level(|x, y| mix([0; 3], BLUE, if x > 4.0 && y > 30.0 { 0.5 } else { 0.0 }));
    assert!(half_way.unwrap_err().to_string().starts_with("the pixel at 5, 31 is #141e6e"));
}

#[test]
fn sixteen_bits_are_rounded_to_the_nearest_of_eight() {
    let mut world = World::new([SIDE as u32 + 2; 2]).unwrap();
    let greys = [([9; 3], M::SAND), ([10; 3], M::DIRT)];
    world.paint_png(&encode(png::BitDepth::Sixteen, |_, _| [9.7; 3]), [1, 1], &greys).unwrap();
    assert_eq!(world.account(M::DIRT).now, 1600.0);
}

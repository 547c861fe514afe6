//! Masks and levels from PNG files.

mod palette;

use std::collections::BTreeSet;
use std::io::Cursor;

use siltwater_kernels::cell::Look;

use crate::base::edit::Edit;
use crate::base::error::{Error, Result};
use crate::base::materials::MaterialId;
use crate::base::memory;
use crate::base::shape::{Rect, Shape};
use crate::state::State;
use crate::systems::bodies::Mask;
use crate::world::World;
use palette::{Entry, Matcher};

const MOST_PIXELS: u64 = 8192 * 8192;

/// A colour, or `None` where a picture is more than half transparent.
type Pixel = Option<[u8; 3]>;
type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

struct Image {
    size: [u32; 2],
    pixels: Vec<Pixel>,
}

fn unreadable(error: png::DecodingError) -> Error {
    Error::new(format!("not a readable PNG: {error}"))
}

/// With its width and height.
fn open(bytes: &[u8]) -> Result<(Reader<'_>, [u32; 2])> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA);
    let reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(Error::new(format!("a PNG has at most 8192 × 8192 pixels, not {width} × {height}")));
    }
    Ok((reader, [width, height]))
}

/// The nearest of 256 levels, which lie 257 apart.
fn to_eight_bits(sample: [u8; 2]) -> u8 {
    ((u32::from(u16::from_be_bytes(sample)) + 128) / 257) as u8
}

/// Shows `visit` each row with its number, so that a large level is never in memory whole. An interlaced one must be.
fn read_rows(bytes: &[u8], mut visit: impl FnMut(i32, &[Pixel]) -> Result<()>) -> Result<()> {
    let (mut reader, [_, height]) = open(bytes)?;
    let mut pixels = Vec::new();
    let (color_type, depth) = reader.output_color_type();
    let mut rounded = Vec::new();
    let mut show = |y: i32, row: &[u8]| {
        let row = if depth == png::BitDepth::Sixteen {
            rounded.clear();
            rounded.extend(row.as_chunks().0.iter().map(|&sample| to_eight_bits(sample)));
            &rounded
        } else {
            row
        };
        pixels.clear();
        pixels.extend(row.chunks(color_type.samples()).map(|pixel| match *pixel {
            [grey, 128..=255] => Some([grey; 3]),
            [red, green, blue, 128..=255] => Some([red, green, blue]),
            _ => None,
        }));
        visit(y, &pixels)
    };
    if reader.info().interlaced {
        let length = reader.output_buffer_size().unwrap_or_default();
        memory::check("this PNG", length)?;
        let mut whole = vec![0; length];
        let frame = reader.next_frame(&mut whole).map_err(unreadable)?;
        return (0..).zip(whole[..frame.buffer_size()].chunks(frame.line_size)).try_for_each(|(y, row)| show(y, row));
    }
    (0..height as i32).try_for_each(|y| show(y, reader.next_row().map_err(unreadable)?.map_or(&[], |row| row.data())))
}

/// Shows `visit` each row of a level, with the entry of the palette that each pixel stands for.
fn read_level(bytes: &[u8], palette: &[Entry], mut visit: impl FnMut(i32, &[Option<Entry>])) -> Result<()> {
    let mut matcher = Matcher::new(palette);
    read_rows(bytes, |_, row| matcher.push(row, &mut visit))?;
    matcher.finish(&mut visit)
}

fn decode(bytes: &[u8]) -> Result<Image> {
    let size @ [width, height] = open(bytes)?.1;
    let mut pixels = Vec::new();
    memory::check("this PNG", 8 * width as usize * height as usize)?;
    read_rows(bytes, |_, row| {
        pixels.extend_from_slice(row);
        Ok(())
    })?;
    pixels.resize(width as usize * height as usize, None);
    Ok(Image { size, pixels })
}

impl Mask {
    /// The pixels of a PNG whose alpha is at least 128 of 255. One without alpha is solid all over.
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        let Image { size, pixels } = decode(bytes)?;
        Self::from_fn(size, |[x, y]| pixels[(y * size[0] + x) as usize].is_some())
    }
}

/// # Levels from PNG files
impl World {
    /// Paints a level, one cell for each pixel, with its first pixel at `at`.
    ///
    /// Pixels whose alpha is below 128 leave their cell alone. A colour that is slightly off one of the palette stands for
    /// that, and a blend at an edge for the nearer side. Any other is refused with its place. Terrain keeps the
    /// palette's colour.
    pub fn paint_png(
        &mut self,
        bytes: &[u8],
        at: impl Into<[i32; 2]>,
        palette: &[([u8; 3], MaterialId)],
    ) -> Result<()> {
        self.with_receipt(|state| state.paint_level(bytes, at.into(), palette, true))
    }

    /// As [`World::paint_picture`]. Returns the picture's area.
    #[cfg(feature = "scene")]
    pub(crate) fn paint_png_in(&mut self, material: MaterialId, bytes: &[u8], [x, y]: [i32; 2]) -> Result<Rect> {
        let Image { size: [width, height], pixels } = decode(bytes)?;
        let rgba = Vec::from_iter(
            pixels.into_iter().map(|pixel| pixel.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255])),
        );
        let area = Rect::new(x, y, width, height);
        self.paint_picture(material, area, rgba.as_flattened()).and(Ok(area))
    }
}

impl State {
    pub(crate) fn paint_level(
        &mut self,
        bytes: &[u8],
        [left, top]: [i32; 2],
        palette: &[([u8; 3], MaterialId)],
        keeps_look: bool,
    ) -> Result<()> {
        let [width, height] = open(bytes)?.1;
        let area = Rect::new(left, top, width, height);
        Shape::from(area).check()?;
        palette.iter().try_for_each(|&(_, material)| self.materials.require(material).map(drop))?;
        let mut painted = BTreeSet::new();
        read_level(bytes, palette, |y, row| {
            let mut x = left;
            for run in row.chunk_by(|a, b| a == b) {
                let cells = Rect::new(x, top + y, run.len() as u32, 1);
                x += run.len() as i32;
                if let Some((_, material)) = run[0] {
                    painted.extend(self.grid.chunks_in(cells).map(|id| (id, material)));
                }
            }
        })?;
        let paint = painted.iter().map(|&(id, material)| Edit::pour(material, self.grid.area_of(id).into()));
        self.check_room_for_picture(area, paint)?;
        let look_of = |color: [u8; 3]| if keeps_look { Look::colored(color) } else { Look::default() };
        let mut picture = self.start_picture(area);
        read_level(bytes, palette, |y, row| {
            let pixels = (left..).zip(row).filter_map(|(x, &entry)| Some(([x, top + y], entry?)));
            self.paint_pixels(pixels.map(|(place, (color, material))| (place, material, look_of(color))), &mut picture);
        })?;
        self.finish_picture(picture);
        Ok(())
    }
}

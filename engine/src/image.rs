//! Masks and levels from PNG files.

use std::io::Cursor;

use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::Look;

use crate::error::{Error, Result};
use crate::{Mask, MaterialId, Rect, World};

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
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(Error::new(format!("a PNG has at most 8192 × 8192 pixels, not {width} × {height}")));
    }
    Ok((reader, [width, height]))
}

/// Shows `visit` each row with its number, so that a large level is never in memory whole. An interlaced one must be.
fn read_rows(bytes: &[u8], mut visit: impl FnMut(i32, &[Pixel]) -> Result<()>) -> Result<()> {
    let ((mut reader, [width, height]), mut pixels) = (open(bytes)?, Vec::new());
    let samples = reader.output_color_type().0.samples();
    let mut show = |y: i32, row: &[u8]| {
        pixels.clear();
        pixels.extend(row.chunks(samples).map(|pixel| match *pixel {
            [grey, 128..=255] => Some([grey; 3]),
            [red, green, blue, 128..=255] => Some([red, green, blue]),
            _ => None,
        }));
        visit(y, &pixels)
    };
    if reader.info().interlaced {
        crate::memory::check("this PNG", 4 * width as usize * height as usize)?;
        let mut whole = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut whole).map_err(unreadable)?;
        return (0..).zip(whole[..frame.buffer_size()].chunks(frame.line_size)).try_for_each(|(y, row)| show(y, row));
    }
    (0..height as i32).try_for_each(|y| show(y, reader.next_row().map_err(unreadable)?.map_or(&[], |row| row.data())))
}

fn decode(bytes: &[u8]) -> Result<Image> {
    let (size @ [width, height], mut pixels) = (open(bytes)?.1, Vec::new());
    crate::memory::check("this PNG", 8 * width as usize * height as usize)?;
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

impl World {
    /// Paints a level, one cell for each pixel, with its first pixel at `at`.
    ///
    /// Pixels whose alpha is below 128 leave their cell alone. A colour that is not in the palette is refused with its place.
    /// Terrain keeps each pixel's colour.
    pub fn paint_png(
        &mut self,
        bytes: &[u8],
        at: impl Into<[i32; 2]>,
        palette: &[([u8; 3], MaterialId)],
    ) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.paint_level(bytes, at.into(), palette, true)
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

    pub(crate) fn paint_level(
        &mut self,
        bytes: &[u8],
        [left, top]: [i32; 2],
        palette: &[([u8; 3], MaterialId)],
        keeps_look: bool,
    ) -> Result<()> {
        let ([width, height], state) = (open(bytes)?.1, &mut self.state);
        let area = Rect::new(left, top, width, height);
        crate::Shape::from(area).check()?;
        palette.iter().try_for_each(|&(_, material)| state.materials.require(material).map(drop))?;
        let material_of = |color: [u8; 3]| palette.iter().find(|entry| entry.0 == color).map(|entry| entry.1);
        read_rows(bytes, |y, row| {
            let foreign =
                (0..).zip(row).find_map(|(x, pixel)| Some((x, pixel.filter(|&color| material_of(color).is_none())?)));
            foreign.map_or(Ok(()), |(x, [red, green, blue]): (i32, [u8; 3])| {
                Err(Error::new(format!(
                    "the pixel at {x}, {y} is #{red:02x}{green:02x}{blue:02x}, which is not in the palette"
                )))
            })
        })?;
        state.check_room(palette.iter().map(|&(_, material)| (area.into(), material)))?;
        let look_of = |color: [u8; 3]| if keeps_look { Look::colored(color) } else { Look::default() };
        let mut picture = state.start_picture(area);
        read_rows(bytes, |y, row| {
            let pixels = (left..).zip(row).filter_map(|(x, &pixel)| Some(([x, top + y], pixel?)));
            state.paint_pixels(
                pixels.map(|(place, color)| (place, material_of(color).unwrap_or(MaterialId::AIR), look_of(color))),
                &mut picture,
            );
            Ok(())
        })?;
        state.finish_picture(picture);
        Ok(())
    }
}

//! Masks and levels from PNG files.

use siltwater_kernels::cell::Look;

use crate::error::{Error, Result};
use crate::{Mask, MaterialId, Rect, World};

const MOST_PIXELS: u64 = 8192 * 8192;

/// Each pixel's colour, or `None` where it is more than half transparent.
struct Image {
    size: [u32; 2],
    pixels: Vec<Option<[u8; 3]>>,
}

fn decode(bytes: &[u8]) -> Result<Image> {
    let unreadable = |error: png::DecodingError| Error::new(format!("not a readable PNG: {error}"));
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(Error::new(format!("a PNG has at most 8192 × 8192 pixels, not {width} × {height}")));
    }
    crate::memory::check("this PNG", 8 * width as usize * height as usize)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
    let pixels = samples[..frame.buffer_size()].chunks(frame.color_type.samples()).map(|pixel| match *pixel {
        [grey, 128..=255] => Some([grey; 3]),
        [red, green, blue, 128..=255] => Some([red, green, blue]),
        _ => None,
    });
    Ok(Image { size: [frame.width, frame.height], pixels: pixels.collect() })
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
        let (image, state) = (decode(bytes)?, &mut self.state);
        let area = Rect::new(left, top, image.size[0], image.size[1]);
        crate::Shape::from(area).check()?;
        palette.iter().try_for_each(|&(_, material)| state.materials.require(material).map(drop))?;
        let material_of = |color: [u8; 3]| palette.iter().find(|entry| entry.0 == color).map(|entry| entry.1);
        let pixels = area.cells().zip(&image.pixels).filter_map(|(place, &pixel)| Some((place, pixel?)));
        if let Some(([x, y], [red, green, blue])) = pixels.clone().find(|&(_, color)| material_of(color).is_none()) {
            let (x, y) = (x - left, y - top);
            return Err(Error::new(format!(
                "the pixel at {x}, {y} is #{red:02x}{green:02x}{blue:02x}, which is not in the palette"
            )));
        }
        state.check_room(palette.iter().map(|&(_, material)| (area.into(), material)))?;
        let look_of = |color: [u8; 3]| if keeps_look { Look::colored(color) } else { Look::default() };
        state.paint_pixels(
            pixels.map(|(place, color)| (place, material_of(color).unwrap_or(MaterialId::AIR), look_of(color))),
        );
        Ok(())
    }
}

//! PNG and GIF files.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use siltwater::{Rect, View, World};
use siltwater_files::Output;

/// The steps between two frames at real time, and how long a frame shows in hundredths of a second.
const FRAME_STEPS: u64 = 10;
const FRAME_DELAY: u16 = 4;
/// A longer run is sped up to this many frames.
const MOST_FRAMES: u64 = 300;
const LONGEST_SIDE: u32 = 16384;
/// The cells that are drawn at a time.
const BAND: u32 = 1 << 22;

/// Takes pictures of a whole world.
pub struct Camera {
    view: View,
    scale: usize,
    size: [u32; 2],
}

impl Camera {
    pub fn new(world: &World, view: View, scale: u32) -> Result<Self> {
        let size = world.size().map(|side| side * scale);
        ensure!(
            size.iter().all(|&side| side <= LONGEST_SIDE),
            "a picture is at most {LONGEST_SIDE} pixels a side; lower --scale"
        );
        Ok(Self { view, scale: scale as usize, size })
    }

    fn write_rgba(&self, world: &World, to: &mut impl Write) -> Result<()> {
        let [width, height] = world.size();
        let mut cells = Vec::new();
        let band_cells = (width * height).min(BAND) as usize;
        cells.try_reserve_exact(band_cells).context("not enough memory to draw the world")?;
        for top in (0..height).step_by((BAND / width) as usize) {
            let band = Rect::new(0, top as i32, width, (BAND / width).min(height - top));
            cells.resize((width * band.height) as usize, [0; 4]);
            world.render(self.view, band, cells.as_flattened_mut())?;
            for row in cells.chunks(width as usize) {
                let pixels = Vec::from_iter(row.iter().flat_map(|&pixel| std::iter::repeat_n(pixel, self.scale)));
                (0..self.scale).try_for_each(|_| to.write_all(pixels.as_flattened()))?;
            }
        }
        Ok(())
    }

    pub fn write_png(&self, world: &World, mut output: Output) -> Result<()> {
        let mut encoder = png::Encoder::new(&mut output, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        let mut rows = writer.stream_writer()?;
        self.write_rgba(world, &mut rows)?;
        rows.finish()?;
        writer.finish()?;
        Ok(output.finish()?)
    }
}

/// A GIF being recorded.
pub struct Film {
    encoder: gif::Encoder<Output>,
    interval: u64,
    steps: u64,
}

impl Film {
    pub fn new(camera: &Camera, output: Output, steps: u64) -> Result<Self> {
        let mut encoder = gif::Encoder::new(output, camera.size[0] as u16, camera.size[1] as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, interval: steps.div_ceil(MOST_FRAMES).max(FRAME_STEPS), steps })
    }

    /// Adds a frame if one is due after `done` steps.
    pub fn observe(&mut self, camera: &Camera, world: &World, done: u64) -> Result<()> {
        if done.is_multiple_of(self.interval) || done == self.steps {
            let [width, height] = camera.size.map(|side| side as u16);
            let mut rgba = Vec::new();
            let pixels = usize::from(width) * usize::from(height);
            // The encoder needs two bytes more for each pixel, and would abort without them.
            rgba.try_reserve_exact(6 * pixels).context("not enough memory for a frame of the GIF")?;
            rgba.shrink_to(4 * pixels);
            camera.write_rgba(world, &mut rgba)?;
            let frame = gif::Frame::from_rgba_speed(width, height, &mut rgba, 20);
            self.encoder.write_frame(&gif::Frame { delay: FRAME_DELAY, ..frame })?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.encoder.into_inner()?.finish()?)
    }
}

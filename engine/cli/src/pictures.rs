//! PNG and GIF files.

use anyhow::{Result, ensure};
use siltwater::{View, World};
use siltwater_files::Output;

/// The steps between two frames at real time, and how long a frame shows in hundredths of a second.
const FRAME_STEPS: u64 = 10;
const FRAME_DELAY: u16 = 4;
/// A longer run is sped up to this many frames.
const MOST_FRAMES: u64 = 300;
const LONGEST_SIDE: u32 = 16384;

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

    fn rgba(&self, world: &World) -> Result<Vec<u8>> {
        let [width, height] = world.size().map(|side| side as usize);
        let mut cells = vec![[0; 4]; width * height];
        world.render(self.view, world.bounds(), cells.as_flattened_mut())?;
        let rows = cells.chunks(width).flat_map(|row| std::iter::repeat_n(row, self.scale));
        Ok(rows.flatten().flat_map(|pixel| std::iter::repeat_n(pixel, self.scale)).flatten().copied().collect())
    }

    pub fn write_png(&self, world: &World, mut output: Output) -> Result<()> {
        let mut encoder = png::Encoder::new(&mut output, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba(world)?)?;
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
            let frame = gif::Frame::from_rgba_speed(width, height, &mut camera.rgba(world)?, 20);
            self.encoder.write_frame(&gif::Frame { delay: FRAME_DELAY, ..frame })?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.encoder.into_inner()?.finish()?)
    }
}

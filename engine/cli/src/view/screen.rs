//! The window's pixels: the world, its overlays, and a few lines of text under it.

use font8x8::UnicodeFonts;
use siltwater::{Rect, Result, Stage, View, World};

const LINE: usize = 11;
const FOOTER: usize = 3 * LINE + 4;
const INK: u32 = 0xE8ECF2;
const PAPER: u32 = 0x0B0E14;
const AWAKE: u32 = 0x58E070;
/// The cells between two arrows of the flow, and an arrow's length at one cell a step.
const ARROW_SPACING: usize = 8;
const ARROW_LENGTH: f32 = 40.0;

#[derive(Default)]
pub struct Overlays {
    view: View,
    pub awake: bool,
    pub times: bool,
}

impl Overlays {
    pub fn toggle(&mut self, view: View) {
        self.view = if self.view == view { View::Material } else { view };
    }
}

pub struct Screen {
    viewport: Rect,
    zoom: usize,
    cells: Vec<[u8; 4]>,
    pixels: Vec<u32>,
}

impl Screen {
    pub fn new(viewport: Rect, zoom: u32) -> Self {
        let cells = vec![[0; 4]; (viewport.width * viewport.height) as usize];
        Self { viewport, zoom: zoom as usize, cells, pixels: Vec::new() }
    }

    pub fn size(&self) -> [usize; 2] {
        [self.viewport.width as usize * self.zoom, self.viewport.height as usize * self.zoom + FOOTER]
    }

    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub fn to_world(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [self.viewport.x as f32 + x / self.zoom as f32, self.viewport.y as f32 + y / self.zoom as f32]
    }

    pub fn pan(&mut self, [right, down]: [i32; 2], [width, height]: [u32; 2]) {
        self.viewport.x = (self.viewport.x + right).clamp(0, width.saturating_sub(self.viewport.width) as i32);
        self.viewport.y = (self.viewport.y + down).clamp(0, height.saturating_sub(self.viewport.height) as i32);
    }

    pub fn draw(&mut self, world: &World, overlays: &Overlays, footer: &[&str]) -> Result<()> {
        world.render(overlays.view, self.viewport, self.cells.as_flattened_mut())?;
        self.dim_paused(world);
        let [columns, rows] = self.size();
        let zoom = self.zoom;
        let cells =
            self.cells.chunks(self.viewport.width as usize).flat_map(|row| std::iter::repeat_n(row, zoom)).flatten();
        self.pixels.clear();
        cells.for_each(|&cell| self.pixels.extend(std::iter::repeat_n(u32::from_be_bytes(cell) >> 8, zoom)));
        if overlays.view == View::Speed {
            self.draw_flow(world);
        }
        for area in world.chunks().filter(|chunk| overlays.awake && chunk.is_awake()).map(|chunk| chunk.area()) {
            let corner = [area.x as f32, area.y as f32];
            let side = area.width as f32;
            for [from, way] in [
                [[0.0, 0.0], [side, 0.0]],
                [[0.0, 0.0], [0.0, side]],
                [[0.0, side], [side, 0.0]],
                [[side, 0.0], [0.0, side]],
            ] {
                self.line([corner[0] + from[0], corner[1] + from[1]], way, AWAKE);
            }
        }
        self.pixels.resize(columns * rows, PAPER);
        for (nth, &stage) in Stage::ALL.iter().enumerate().filter(|_| overlays.times) {
            let millis = world.stats().stages.of(stage).as_secs_f32() * 1e3;
            self.write([4, 4 + nth * 8], &format!("{:<9}{millis:6.2} ms", stage.name()));
        }
        (0..).zip(footer).for_each(|(nth, text)| self.write([4, rows - FOOTER + 4 + nth * LINE], text));
        Ok(())
    }

    fn dim_paused(&mut self, world: &World) {
        let Rect { x: left, y: top, width, .. } = self.viewport;
        for (y, row) in (top..).zip(self.cells.chunks_mut(width as usize)).take_while(|_| !world.focus().is_empty()) {
            let paused = (left..).zip(row).filter(|&(x, _)| world.is_paused([x, y]));
            paused.for_each(|(_, cell)| *cell = cell.map(|channel| channel / 2));
        }
    }

    fn draw_flow(&mut self, world: &World) {
        let Rect { x: left, y: top, width, height } = self.viewport;
        for y in (top..top + height as i32).step_by(ARROW_SPACING) {
            for x in (left..left + width as i32).step_by(ARROW_SPACING) {
                let cell = world.cell([x, y]);
                self.line([x as f32, y as f32], cell.velocity.map(|speed| speed * cell.fill * ARROW_LENGTH), INK);
            }
        }
    }

    /// Draws from a point of the world along `way`, in cells.
    fn line(&mut self, from: [f32; 2], way: [f32; 2], color: u32) {
        let zoom = self.zoom as f32;
        let columns = self.size()[0];
        let origin = self.to_world([0.0; 2]);
        let length = way[0].abs().max(way[1].abs()) * zoom;
        for along in (0..length as u16).map(f32::from) {
            let [x, y] = [0, 1].map(|axis| (from[axis] + way[axis] * along / length - origin[axis]) * zoom);
            if let Some(pixel) = self
                .pixels
                .get_mut(y as usize * columns + x as usize)
                .filter(|_| y >= 0.0 && (0.0..columns as f32).contains(&x))
            {
                *pixel = color;
            }
        }
    }

    fn write(&mut self, [left, top]: [usize; 2], text: &str) {
        let columns = self.size()[0];
        for (nth, letter) in text.chars().take((columns - left) / 8).enumerate() {
            let glyph = font8x8::BASIC_FONTS.get(letter).unwrap_or_default();
            for (row, bits) in self.pixels.chunks_mut(columns).skip(top).zip(glyph) {
                (0..8).for_each(|bit| row[left + 8 * nth + bit] = if bits >> bit & 1 != 0 { INK } else { PAPER });
            }
        }
    }
}

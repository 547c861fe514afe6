//! Keeps a game's picture up to date.

use glam::Vec2;
use siltwater_jobs::StandardFloats;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::HEAT;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::picture::{Layer, Style, View};

use super::joined;
use crate::base::canvas::Canvas;
use crate::base::error::Result;
use crate::base::materials::MaterialId;
use crate::base::shape::Rect;
use crate::grid::{ChunkId, Grid, Watch};
use crate::systems::flight::LONGEST_STREAK;
use crate::world::World;

/// All but the world's contents that shows in a picture.
#[derive(PartialEq)]
struct Setting {
    view: View,
    hidden: u32,
    backdrop: Option<[u8; 3]>,
    materials: Vec<Material>,
    ambient: f32,
    viewport: Rect,
    bounds: Rect,
    origin: [i64; 2],
}

/// Draws a world into a buffer that the host keeps, and only where it has changed.
///
/// By default air is transparent and liquid translucent, with straight alpha. A world may have any number of painters,
/// such as one for what lies behind a game's sprites and one for what lies in front.
#[derive(Default)]
pub struct Painter {
    view: View,
    hidden: u32,
    backdrop: Option<[u8; 3]>,
    palette: Vec<(MaterialId, [u8; 3])>,
    /// What the buffer shows: the setting, the cells, and a fingerprint of all that moves over each chunk.
    setting: Option<Setting>,
    watch: Watch,
    movers: Vec<(ChunkId, u64)>,
}

impl Painter {
    /// Chooses an overlay, or the materials.
    pub fn set_view(&mut self, view: View) {
        self.view = view;
    }

    /// Shows a layer, or leaves it out. At first all are shown.
    pub fn show(&mut self, layer: Layer, is_shown: bool) {
        self.hidden = self.hidden & !(1 << layer as u32) | u32::from(!is_shown) << layer as u32;
    }

    /// An opaque colour behind everything, or none.
    pub fn set_backdrop(&mut self, color: Option<[u8; 3]>) {
        self.backdrop = color;
    }

    /// Draws a material in another colour, or with none in its own.
    pub fn set_color(&mut self, material: MaterialId, color: Option<[u8; 3]>) {
        self.palette.retain(|entry| entry.0 != material);
        self.palette.extend(color.map(|color| (material, color)));
    }

    /// Makes the next call draw everything, as for a new buffer.
    pub fn forget(&mut self) {
        self.setting = None;
    }

    /// Brings `rgba` up to date, and returns the areas of the world that it has drawn. It has four bytes for each cell
    /// of `viewport`, row by row, and must be as the last call left it. Bodies are drawn
    /// [between two steps](crate::BodyView::pose_between); a `fraction` of 1 is the last.
    pub fn draw(&mut self, world: &mut World, viewport: Rect, fraction: f32, rgba: &mut [u8]) -> Result<Vec<Rect>> {
        let _floats = StandardFloats::enter();
        let mut canvas = Canvas::new(viewport, rgba)?;
        let setting = self.setting_for(world, viewport);
        // Stress and wind change far from their causes.
        let is_new = self.setting.as_ref() != Some(&setting) || matches!(self.view, View::Stress | View::Wind);
        if is_new {
            self.watch = Watch::default();
        }
        let backdrop = self.backdrop.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255]);
        let style = Style {
            view: self.view,
            materials: &setting.materials,
            ambient: setting.ambient,
            backdrop,
            hidden: self.hidden,
        };
        let mut dirty = world.state.grid.changes(&mut self.watch);
        let movers = movers_of(world, &style, viewport, fraction);
        let grid = &world.state.grid;
        for [some, others] in [[&movers, &self.movers], [&self.movers, &movers]] {
            dirty.extend(some.iter().filter(|print| others.binary_search(print).is_err()).map(|print| print.0));
        }
        dirty.sort_unstable();
        dirty.dedup();
        let chunks = dirty.iter().filter(|_| !is_new).map(|&id| grid.area_of(id).clipped(grid.bounds()));
        let chunks = chunks.filter(|area| area.meets(viewport)).map(|area| area.clipped(viewport));
        let areas = if is_new { vec![viewport] } else { joined(chunks.collect()) };

        let is_dirty = |place: [i32; 2]| {
            grid.bounds().contains(place) && (is_new || dirty.binary_search(&grid.locate(place).0).is_ok())
        };
        areas.iter().for_each(|&area| world.draw_cells(&style, area, &mut canvas));
        canvas.is_dirty = Some(&is_dirty);
        if !areas.is_empty() {
            world.draw_movers(&style, Some(fraction), &mut canvas);
        }
        for &area in areas.iter().filter(|area| self.backdrop.is_none() && area.width > 0) {
            area.rows().for_each(|y| canvas.row(area, y).iter_mut().for_each(straighten));
        }
        self.setting = Some(setting);
        self.movers = movers;
        Ok(areas)
    }

    fn setting_for(&self, world: &World, viewport: Rect) -> Setting {
        let &Self { view, hidden, backdrop, .. } = self;
        let mut materials = world.state.materials.table.clone();
        for &(id, color) in &self.palette {
            materials.get_mut(usize::from(id.0)).into_iter().for_each(|material| material.color = color);
        }
        let ambient = world.state.settings.ambient;
        let bounds = world.bounds();
        let origin = world.origin();
        Setting { view, hidden, backdrop, materials, ambient, viewport, bounds, origin }
    }
}

/// A fingerprint of all that moves over each chunk, by rising id.
fn movers_of(world: &World, style: &Style, viewport: Rect, fraction: f32) -> Vec<(ChunkId, u64)> {
    let state = &world.state;
    let mut prints = Prints { grid: &state.grid, viewport, all: vec![0; state.grid.chunk_count()] };
    for speck in state.specks.iter().filter(|_| style.shows(Layer::Flying)) {
        let numbers = [
            speck.position.into(),
            speck.velocity.into(),
            [speck.carried[HEAT], 0.0],
            [speck.fill, speck.material.into()],
        ];
        // A streak ends where the cells of another chunk may have changed.
        prints.add(
            Rect::around(speck.position, Vec2::splat(LONGEST_STREAK + 1.0)),
            state.steps,
            numbers.as_flattened(),
        );
    }
    for body in state.bodies.iter().filter(|_| style.shows(Layer::Bodies)) {
        let pose = body.pose_at(state.moment(fraction));
        let heats = body.carried.as_deref().map_or(&[][..], Vec::as_slice);
        let [red, green, blue] = body.traits.color.map(f32::from);
        let numbers = [pose.position[0], pose.position[1], pose.angle, red, green, blue, f32::from(body.is_sensor())];
        let key = fingerprint(body.id.to_bits() ^ body.form.digest(), heats.as_flattened());
        prints.add(body.bounds(&pose, 1.0), key, &numbers);
    }
    for ends in world.joints().map(|joint| joint.ends()).filter(|_| style.shows(Layer::Bodies)) {
        let [from, to] = ends.map(|end| Rect::around(state.grid.inside(end.into()), Vec2::splat(2.0)));
        prints.add(from.joined(to), 0, ends.as_flattened());
    }
    for fish in world.fish().iter().filter(|_| style.shows(Layer::Fish)) {
        let color = state.fish.schools[usize::from(fish.school.index())].color;
        let key = color.into_iter().fold(u64::from(fish.id.number()), |key, channel| key << 8 | u64::from(channel));
        prints.add(
            Rect::around(fish.position.into(), Vec2::splat(2.0 * fish.radius + 1.0)),
            key,
            [fish.position, fish.heading].as_flattened(),
        );
    }
    prints.all.into_iter().enumerate().filter(|print| print.1 != 0).collect()
}

impl std::fmt::Debug for Painter {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Painter").field("view", &self.view).finish_non_exhaustive()
    }
}

/// A fingerprint for each chunk. It follows the order of what is added, as the picture does.
struct Prints<'a> {
    grid: &'a Grid,
    viewport: Rect,
    all: Vec<u64>,
}

fn fingerprint(key: u64, numbers: &[f32]) -> u64 {
    numbers.iter().fold(Dice::new(key, 0), |print, number| print.with(number.to_bits().into())).bits()
}

impl Prints<'_> {
    fn add(&mut self, area: Rect, key: u64, numbers: &[f32]) {
        let print = fingerprint(key, numbers);
        self.grid
            .chunks_in(area.clipped(self.viewport))
            .for_each(|id| self.all[id] = self.all[id].rotate_left(1).wrapping_add(print));
    }
}

/// Divides a pixel's colour by its alpha.
fn straighten([color @ .., alpha]: &mut [u8; 4]) {
    if (1..u8::MAX).contains(alpha) {
        *color = color.map(|channel| (u32::from(channel) * 255 / u32::from(*alpha)).min(255) as u8);
    }
}

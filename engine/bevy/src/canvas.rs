//! The world as a sprite.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::renderer::RenderDevice;
use siltwater::{Painter, Rect};

use crate::upload::{Patch, Uploads};
use crate::{Placement, SiltwaterError, SiltwaterSystems, Simulation, placement};

/// The longest side of a texture, in an app that has no graphics device to ask.
const LONGEST_SIDE: u32 = 8192;

/// Shows the world, with a texel for each cell. The plugin sets its sprite's image and size, and the x and y of its
/// `Transform`. Two canvases that leave out each other's layers let sprites lie between the ground and the water.
#[derive(Component, Default)]
#[require(Sprite)]
pub struct Canvas {
    /// It chooses the view, the layers and the colours.
    pub painter: Painter,
    /// The cells that it shows, if not all.
    pub viewport: Option<Rect>,
    /// The size of its texture, and what that holds.
    size: [u32; 2],
    pixels: Vec<u8>,
    changed: Vec<Rect>,
    is_refused: bool,
}

impl Canvas {
    /// One that shows what a painter draws.
    pub fn new(painter: Painter) -> Self {
        Self { painter, ..default() }
    }

    /// Four bytes for each cell that it shows, row by row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The areas of the world that have gone to the texture in the last frame.
    pub fn changed(&self) -> &[Rect] {
        &self.changed
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Uploads>();
    let can_draw = resource_exists::<Simulation>.and_then(resource_exists::<Assets<Image>>);
    app.configure_sets(PostUpdate, SiltwaterSystems::Draw.before(TransformSystems::Propagate).run_if(can_draw));
    app.add_systems(PostUpdate, (placement::follow_scroll, draw).chain().in_set(SiltwaterSystems::Draw));
}

/// It has no copy in the app's world, so nothing makes Bevy upload all of it.
fn texture([width, height]: [u32; 2]) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let usage = RenderAssetUsages::RENDER_WORLD;
    let image = Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, usage);
    Image { sampler: ImageSampler::nearest(), ..image }
}

fn draw(
    mut simulation: ResMut<Simulation>,
    placement: Res<Placement>,
    device: Option<Res<RenderDevice>>,
    mut canvases: Query<(Entity, &mut Canvas, &mut Sprite, &mut Transform)>,
    mut images: ResMut<Assets<Image>>,
    mut uploads: ResMut<Uploads>,
    mut errors: MessageWriter<SiltwaterError>,
) {
    let longest = device.map_or(LONGEST_SIDE, |device| device.limits().max_texture_dimension_2d);
    uploads.0.clear();
    for (entity, mut canvas, mut sprite, mut transform) in &mut canvases {
        let canvas = &mut *canvas;
        let viewport = canvas.viewport.unwrap_or(simulation.bounds());
        let size = [viewport.width, viewport.height];
        let drawn = if size.iter().all(|side| (1..=longest).contains(side)) {
            if canvas.size != size {
                canvas.size = size;
                canvas.pixels = vec![0; 4 * size[0] as usize * size[1] as usize];
                sprite.image = images.add(texture(size));
                canvas.painter.forget();
            }
            let world = &mut simulation.bypass_change_detection().world;
            canvas.painter.draw(world, viewport, 1.0, &mut canvas.pixels).map_err(|error| error.to_string())
        } else {
            Err(format!("a canvas shows from 1 to {longest} cells a side, not {size:?}; give it another `viewport`"))
        };
        let was_refused = std::mem::replace(&mut canvas.is_refused, drawn.is_err());
        canvas.changed = drawn.unwrap_or_else(|cause| {
            if !was_refused {
                SiltwaterError::of(entity, cause).report(&mut errors);
            }
            Vec::new()
        });
        let patch = |&area: &Rect| Patch::cut(&sprite.image, &canvas.pixels, viewport, area);
        uploads.0.extend(canvas.changed.iter().map(patch));

        let size = UVec2::from(size).as_vec2();
        let centre = placement.from_cells(IVec2::new(viewport.x, viewport.y).as_vec2() + 0.5 * size);
        transform.set_if_neq(transform.with_translation(centre.extend(transform.translation.z)));
        if sprite.custom_size != Some(size * placement.cell_size) {
            sprite.custom_size = Some(size * placement.cell_size);
        }
    }
}

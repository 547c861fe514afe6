//! Takes the changed rectangles of each canvas to its texture.

use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{Extent3d, Origin3d, TexelCopyBufferLayout, TexelCopyTextureInfo};
use bevy::render::renderer::RenderQueue;
use bevy::render::texture::GpuImage;
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
use siltwater::Rect;

pub(crate) struct Patch {
    /// A strong handle, so the texture that it waits for does come.
    image: Handle<Image>,
    origin: Origin3d,
    size: Extent3d,
    pixels: Vec<u8>,
}

impl Patch {
    /// An area out of the pixels of a viewport.
    pub(crate) fn cut(image: &Handle<Image>, pixels: &[u8], viewport: Rect, area: Rect) -> Self {
        let origin = Origin3d { x: area.x.abs_diff(viewport.x), y: area.y.abs_diff(viewport.y), z: 0 };
        let rows = pixels.chunks(4 * viewport.width as usize).skip(origin.y as usize).take(area.height as usize);
        let pixels = Vec::from_iter(rows.map(|row| &row[4 * origin.x as usize..][..4 * area.width as usize])).concat();
        let size = Extent3d { width: area.width, height: area.height, depth_or_array_layers: 1 };
        Self { image: image.clone(), origin, size, pixels }
    }
}

/// Both the app's world and the render world have one.
#[derive(Resource, Default)]
pub(crate) struct Uploads(pub(crate) Vec<Patch>);

pub(crate) fn register(app: &mut App) {
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.init_resource::<Uploads>();
        render
            .add_systems(ExtractSchedule, extract)
            .add_systems(Render, upload.in_set(RenderSystems::PrepareResources));
    }
}

fn extract(mut main: ResMut<MainWorld>, mut uploads: ResMut<Uploads>) {
    uploads.0.append(&mut main.resource_mut::<Uploads>().0);
}

fn upload(mut uploads: ResMut<Uploads>, images: Res<RenderAssets<GpuImage>>, queue: Res<RenderQueue>) {
    uploads.0.retain(|Patch { image, origin, size, pixels }| {
        let Some(image) = images.get(image) else { return true };
        let target = TexelCopyTextureInfo { origin: *origin, ..image.texture.as_image_copy() };
        let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * size.width), rows_per_image: None };
        queue.write_texture(target, pixels, layout, *size);
        false
    });
}

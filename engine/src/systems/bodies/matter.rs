//! Bodies that are made of matter. Each pixel keeps its material and its look, and stays in the ledger.

use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::cell::material::{MAX_MATERIALS, Material, MaterialSet};
use siltwater_kernels::cell::{Carried, Place};

use super::describe::{Body, Control, Pose};
use super::form::Form;
use super::mask::Mask;
use super::pixel::Pixel;
use super::rigid_body::RigidBody;
use super::{Bodies, physics};
use crate::base::angle::rotation_of;
use crate::base::event::{Event, EventKind};
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::region::Target;
use crate::base::shape::{Rect, centre_of, floored};

/// A smaller piece is no body. It crumbles.
pub(crate) const FEWEST_PIXELS: usize = 8;

/// A pixel with its place in the world, and its motion.
#[derive(Clone, Copy)]
pub(crate) struct Chip {
    pub(crate) pixel: Pixel,
    pub(crate) carried: Carried,
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
}

impl RigidBody {
    pub(crate) fn is_matter(&self) -> bool {
        !self.form.pixels.is_empty()
    }

    /// What a pixel carries.
    pub(crate) fn carried_at(&self, at: [i32; 2]) -> Carried {
        self.carried.as_ref().zip(self.form.mask.index(at)).map_or(Carried::default(), |(all, index)| all[index])
    }

    /// Gives each solid pixel what it is to carry, in their order.
    pub(crate) fn carry(&mut self, mut carried_at: impl FnMut([i32; 2]) -> Carried) {
        let mask = &self.form.mask;
        let mut all = Vec::new();
        for (index, at) in mask.bounds().cells().enumerate().filter(|&(_, at)| mask.get(at)) {
            let carried = carried_at(at);
            if carried != Carried::default() {
                all.resize(self.form.pixels.len(), Carried::default());
                all[index] = carried;
            }
        }
        self.carried = (!all.is_empty()).then(|| Arc::new(all));
    }

    /// The same from a list for all pixels of its mask, with zeros for those that are not solid.
    pub(crate) fn carry_all(&mut self, all: Vec<Carried>) {
        self.carried = all.iter().any(|&carried| carried != Carried::default()).then(|| Arc::new(all));
    }

    /// It needs no sine.
    pub(crate) fn may_reach(&self, area: Rect) -> bool {
        Rect::around(self.pose.position.into(), Vec2::splat(self.form.radius + 1.0)).meets(area)
    }

    /// From the centre of mass to that of a pixel. `rotation` is the body's.
    pub(crate) fn arm_of(&self, rotation: Vec2, at: [i32; 2]) -> Vec2 {
        rotation.rotate(centre_of(at) - self.form.centre)
    }

    /// The place in the mask of the pixel at a point.
    pub(crate) fn pixel_finder(&self) -> impl Fn(Vec2) -> [i32; 2] {
        self.pixel_finder_in(self.pose)
    }

    /// Maps a point of the world to a pixel of the mask, with the body in `pose`.
    pub(super) fn pixel_finder_in(&self, pose: Pose) -> impl Fn(Vec2) -> [i32; 2] {
        let back = rotation_of(-pose.angle);
        move |point| floored(back.rotate(point - Vec2::from(pose.position)) + self.form.centre).into()
    }

    /// The solid pixels that may lie in an area.
    pub(crate) fn pixels_near(&self, area: Rect) -> impl Iterator<Item = [i32; 2]> {
        let find = self.pixel_finder();
        let area = area.clipped(self.bounds(&self.pose, 1.0));
        let [width, height] = self.form.mask.size();
        let corners = [area.columns().start, area.columns().end]
            .into_iter()
            .flat_map(|x| [[x, area.rows().start], [x, area.rows().end]]);
        let within =
            corners.map(|corner| find(centre_of(corner))).map(|[x, y]| Rect::new(x, y, 1, 1)).reduce(Rect::joined);
        within
            .unwrap_or_default()
            .grown(3)
            .clipped(Rect::new(0, 0, width, height))
            .cells()
            .filter(|&at| self.form.mask.get(at))
    }

    /// Whether the centre of any of its pixels lies in an area.
    pub(crate) fn has_pixel_in(&self, target: Target) -> bool {
        let rotation = rotation_of(self.pose.angle);
        let is_inside = |at: [i32; 2]| target.contains(Vec2::from(self.pose.position) + self.arm_of(rotation, at));
        self.may_reach(target.bounds()) && self.pixels_near(target.bounds()).any(is_inside)
    }

    /// Each material that it is made of with its cells, by rising id.
    pub(crate) fn materials(&self) -> Vec<(MaterialId, f32)> {
        let mut sums = [0.0; MAX_MATERIALS];
        self.form.pixels.iter().for_each(|pixel| sums[usize::from(pixel.material)] += pixel.fill);
        (0..=u8::MAX).map(MaterialId).zip(sums).filter(|line| line.1 > 0.0).collect()
    }

    /// The event of its coming loose at a place, in the step that follows `steps`.
    pub(crate) fn detached(&self, steps: u64, place: Place) -> Event {
        let all = self.materials();
        let mut materials = MaterialSet::EMPTY;
        all.iter().for_each(|line| materials.insert(line.0.0));
        Event {
            body: Some(self.id),
            place: Some(place),
            material: all.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|line| line.0),
            materials,
            cells: self.form.area as u32,
            ..Event::after(steps, EventKind::Detached)
        }
    }

    pub(crate) fn chip(&self, rotation: Vec2, at: [i32; 2]) -> Option<Chip> {
        let arm = self.arm_of(rotation, at);
        Some(Chip {
            pixel: self.form.pixel(at)?,
            carried: self.carried_at(at),
            position: Vec2::from(self.pose.position) + arm,
            velocity: self.pose.velocity_at(arm),
        })
    }

    /// Its matter, as far as that may lie in an area.
    pub(crate) fn chips_near(&self, area: Rect) -> impl Iterator<Item = Chip> {
        let rotation = rotation_of(self.pose.angle);
        self.is_matter()
            .then(|| self.pixels_near(area))
            .into_iter()
            .flatten()
            .filter_map(move |at| self.chip(rotation, at))
    }

    /// All of its matter.
    pub(crate) fn chips(&self) -> impl Iterator<Item = Chip> {
        let rotation = rotation_of(self.pose.angle);
        self.is_matter()
            .then(|| self.form.mask.solid())
            .into_iter()
            .flatten()
            .filter_map(move |at| self.chip(rotation, at))
    }
}

impl Bodies {
    /// The bodies that may reach into an area.
    pub(crate) fn near(&self, area: Rect) -> impl Iterator<Item = &RigidBody> {
        self.slots.around(area).filter(move |body| body.may_reach(area))
    }

    /// Adds a body in the place of some cells, unless the world can have no more that move.
    pub(crate) fn add_piece(
        &mut self,
        cells: &[Place],
        pixel_at: impl Fn(Place) -> Pixel,
        carried_at: impl Fn(Place) -> Carried,
        (control, velocity): (Control, [f32; 2]),
        materials: &[Material],
    ) -> Option<BodyId> {
        let (corner, mask) = Mask::cropped(cells);
        let Body { mask, traits, .. } = Body::new(mask, Pose::default()).with_control(control);
        physics::check_control(traits.control).and(self.check_count(1)).ok()?;
        let all = mask.bounds().cells();
        let pixel = |[x, y]: [i32; 2]| {
            if mask.get([x, y]) { pixel_at([corner[0] + x, corner[1] + y]) } else { Pixel::default() }
        };
        let pixels = all.map(pixel).collect();
        let id = self.new_id();
        let form = Form::of_matter(mask, pixels, materials, &self.settings);
        let pose = Pose { velocity, ..Pose::at(centre_of(corner) - 0.5 + form.centre) };
        let mut body = RigidBody::new(id, Arc::new(form), traits, pose);
        body.carry(|[x, y]| carried_at([corner[0] + x, corner[1] + y]));
        self.put(body);
        Some(id)
    }
}

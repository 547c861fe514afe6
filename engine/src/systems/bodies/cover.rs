//! Lays bodies over the cells.

use glam::{Vec2, Vec3};
use siltwater_kernels::base::pages::Paged;
use siltwater_kernels::base::settings::{Settings, pass_length};
use siltwater_kernels::cell::marks::{ChunkBlocks, cells_of, set_bits};
use siltwater_kernels::cell::{AIR, Cover, Nature, SIDE};
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::stamp;
use siltwater_kernels::stencil::gravity::Gravity;
use siltwater_profiling::Stage;

use super::Bodies;
use super::describe::{Control, Pose, wrapped};
use super::rigid_body::{EARLINESS, RigidBody};
use crate::base::angle::rotation_of;
use crate::base::shape::Rect;
use crate::base::workers::Workers;
use crate::grid::bitmap::{bits, blocks_in};
use crate::grid::{ChunkId, Grid, Pockets, Shadow};

/// A cell that opens to this share or more in a step opens slowly enough for liquid to follow.
const SLIVER: f32 = 0.95;

/// The share of its cells that a character takes up. Matter passes before and behind it, or it would dam each stream that
/// it wades in.
const CHARACTER_SHARE: f32 = 0.9 * Cover::BEARING;

/// Where only grains and gas can feel it, a body is laid anew once it has gone so far, or changed its speed by so much.
const LAG: [f32; 2] = [0.125, 0.02];
/// Without a load, it may lag this far in every other pass.
const PASSING_LAG: f32 = 1.0;

/// The work on one chunk.
pub(crate) struct Stamp {
    chunk: ChunkId,
    /// Its part of [`Stamps::overlaps`].
    overlaps: std::ops::Range<usize>,
    /// The blocks that are laid anew.
    blocks: ChunkBlocks,
    cover: Option<Paged<Cover>>,
    /// In the place of a cover, if the chunk is bare.
    shadow: Option<Shadow>,
    /// The cells whose matter must go.
    pub(crate) intruded: Vec<[i32; 2]>,
    /// The empty cells that were sealed, and are open now.
    pub(crate) opened: Vec<[i32; 2]>,
}

/// Working memory.
#[derive(Default)]
pub(crate) struct Stamps {
    /// The slots of the bodies that are laid anew, in rising order, and the areas that they and others leave and enter.
    pub(crate) moved: Vec<usize>,
    areas: Vec<Rect>,
    pub(crate) stale: Vec<ChunkId>,
    /// Those of them in which a body has moved faster than the speed of sleep.
    with_motion: Vec<ChunkId>,
    /// Each stale chunk with each body over it.
    overlaps: Vec<(ChunkId, u32)>,
    pub(crate) stamps: Vec<Stamp>,
    pub(crate) crowded: Vec<[i32; 2]>,
}

impl RigidBody {
    /// How far it has moved or swung since it was laid over the cells. A new body has come from afar.
    pub(crate) fn travel(&self) -> f32 {
        self.stamped.map_or(f32::INFINITY, |before| {
            let swing = rotation_of(self.pose.angle).distance(rotation_of(before.angle)) * self.form.radius;
            Vec2::from(self.pose.position).distance(before.position.into()).max(swing)
        })
    }

    fn must_be_laid(&self, grid: &Grid, pockets: &Pockets, is_odd: bool) -> bool {
        let Some(before) = self.stamped.filter(|_| !self.is_sensor()) else { return !self.is_sensor() };
        let may_lag = || {
            let change = Vec2::from(self.pose.velocity).distance(before.velocity.into())
                + (self.pose.spin - before.spin).abs() * self.form.radius;
            let is_free = self.traits.control == Control::Dynamic && self.walker.is_none() && self.is_awake();
            let is_near = change < LAG[1] && self.travel() < LAG[0];
            is_free && (is_near || (is_odd && self.travel() < PASSING_LAG)) && {
                let around = self.bounds(&self.pose, 3.0);
                let nearby = grid.nearby(around);
                !nearby.has_liquid && (is_near || !nearby.has_load) && pockets.near(grid, around).next().is_none()
            }
        };
        before != self.pose && !may_lag()
    }

    /// Where a body that the host moves through liquid will be after the pass. A dynamic one has moved before the cells do. This
    /// one moves after them, and if they saw it that late, it would pump its pool into waves.
    pub(crate) fn foreseen_pose(&self, gravity: &Gravity, pass: f32) -> Option<Pose> {
        let Pose { position, angle, velocity, spin } = self.pose;
        let is_moving = velocity != [0.0; 2] || spin != 0.0;
        if self.traits.control != Control::Host || self.is_paused || !is_moving || self.state.wet_outline == 0.0 {
            return None;
        }
        let motion = Vec2::from(velocity).extend(spin);
        let gain = Vec3::from(self.acceleration(gravity)) * pass;
        let [x, y, angle] = (Vec2::from(position).extend(angle) + (motion + gain * EARLINESS) * pass).into();
        let [across, down, spin] = (motion + gain).into();
        let pose = Pose { position: [x, y], angle, velocity: [across, down], spin };
        pose.check().is_ok().then(|| wrapped(pose))
    }

    /// Whether it has moved too far for the liquid's pressure to have made room.
    pub(crate) fn has_jumped(&self) -> bool {
        self.travel() > 1.0
    }
}

impl Stamp {
    fn lay<'a>(&mut self, grid: &Grid, isa: Isa, bodies: impl Iterator<Item = (&'a RigidBody, Pose)>) {
        let Some(cover) = &mut self.cover else { return };
        cover.lift(&self.blocks);
        let area = grid.area_of(self.chunk).clipped(grid.interior());
        let cells = grid.live(self.chunk).map_or(&AIR, |chunk| chunk.cells());
        let corner = grid.area_of(self.chunk);
        let mut intruded = [0; SIDE];
        for (body, pose) in bodies {
            let bounds = body.bounds(&pose, 0.25).clipped(area);
            if bounds.width > 0 && bounds.height > 0 {
                isa.run(stamp::Stamp {
                    footprint: &body.form.footprint,
                    corner: Vec2::new(corner.x as f32, corner.y as f32) - Vec2::from(pose.position),
                    back: rotation_of(-pose.angle),
                    velocity: pose.velocity.into(),
                    spin: pose.spin,
                    solidity: if body.walker.is_some() { CHARACTER_SHARE } else { 1.0 },
                    within: (self.blocks & blocks_in(bounds), bits(bounds.columns())),
                    cells,
                    cover,
                    intruded: &mut intruded,
                });
            }
        }
        cover.note_reached();
        self.intruded.extend(
            cells_of(&intruded).map(|index| [corner.x + (index % SIDE) as i32, corner.y + (index / SIDE) as i32]),
        );
        for (y, sealed) in cover.was_sealed.into_iter().enumerate().filter(|&(y, _)| self.blocks.0[y] != 0) {
            for x in set_bits(sealed) {
                if (SLIVER..Cover::SEALED).contains(&cover.share[y * SIDE + x]) && cells.phase_at(y * SIDE + x).is_air()
                {
                    self.opened.push([corner.x + x as i32, corner.y + y as i32]);
                }
            }
        }
    }
}

impl Stamps {
    /// Lists the chunks under the bodies that have moved, with every body over them.
    fn plan(&mut self, (grid, pockets): (&Grid, &Pockets), bodies: &mut Bodies, (least_travel, is_odd): (f32, bool)) {
        self.moved.clear();
        self.areas.clear();
        self.areas.append(&mut bodies.vacated);
        self.with_motion.clear();
        self.with_motion.extend(self.areas.iter().flat_map(|&area| grid.chunks_in(area)));
        for body in bodies.iter().filter(|body| body.must_be_laid(grid, pockets, is_odd)) {
            let first = self.areas.len();
            self.moved.push(body.id.index as usize);
            self.areas.extend(body.stamped.iter().chain([&body.pose]).map(|pose| body.bounds(pose, 1.0)));
            if body.travel() > least_travel {
                self.with_motion.extend(self.areas[first..].iter().flat_map(|&area| grid.chunks_in(area)));
            }
        }
        self.stale.clear();
        self.stale.extend(self.areas.iter().flat_map(|&area| grid.chunks_in(area)));
        self.with_motion.sort_unstable();
        self.stale.sort_unstable();
        self.stale.dedup();
        // A chunk that was stale last time is laid once more, which ends its cover's growth.
        let moved = self.stale.len();
        self.stale.append(&mut bodies.growing);
        bodies.growing.extend(&self.stale[..moved]);
        self.stale.sort_unstable();
        self.stale.dedup();
        self.overlaps.clear();
        let all = self.stale.iter().map(|&id| grid.area_of(id)).reduce(Rect::joined);
        for body in
            bodies.iter().filter(|body| all.is_some_and(|all| body.may_reach(all.grown(1))) && !body.is_sensor())
        {
            let chunks = grid.chunks_in(body.bounds(&body.pose, 1.0)).filter(|id| self.stale.binary_search(id).is_ok());
            self.overlaps.extend(chunks.map(|id| (id, body.id.index)));
        }
        self.overlaps.sort_unstable();
        self.stamps.resize_with(self.stamps.len().max(self.stale.len()), || Stamp {
            chunk: 0,
            overlaps: 0..0,
            blocks: ChunkBlocks::NONE,
            cover: None,
            shadow: None,
            intruded: Vec::new(),
            opened: Vec::new(),
        });
    }

    /// Writes the cover of the stale chunks, in parallel, and says whether there are any.
    pub(crate) fn lay(
        &mut self,
        bodies: &mut Bodies,
        (grid, pockets): (&mut Grid, &Pockets),
        (settings, passes): (&Settings, u64),
        workers: &mut Workers,
    ) -> bool {
        let Workers { pool, timers, isa } = workers;
        let zone = timers.zone(Stage::Cover);
        self.plan((grid, pockets), bodies, (settings.sleep_speed * pass_length(settings), passes % 2 == 1));
        let stamps = &mut self.stamps[..self.stale.len()];
        let (overlaps, moved) = (&self.overlaps, &self.moved);
        for (stamp, &id) in stamps.iter_mut().zip(&self.stale) {
            stamp.overlaps =
                overlaps.partition_point(|pair| pair.0 < id)..overlaps.partition_point(|pair| pair.0 <= id);
            stamp.chunk = id;
            stamp.shadow = grid.is_bare(id).then(Shadow::default);
            stamp.blocks = ChunkBlocks::ALL;
            if stamp.shadow.is_none() {
                let cover = grid.take_cover(id);
                stamp.blocks = if cover.is_some() { ChunkBlocks::NONE } else { ChunkBlocks::ALL };
                stamp.cover = (!stamp.overlaps.is_empty()).then(|| cover.unwrap_or_default());
            }
            stamp.intruded.clear();
            stamp.opened.clear();
        }
        for (area, id) in self.areas.iter().flat_map(|&area| grid.chunks_in(area).map(move |id| (area, id))) {
            let (part, stamp) =
                (area.clipped(grid.area_of(id)), &mut stamps[self.stale.partition_point(|&other| other < id)]);
            stamp.blocks = stamp.blocks | blocks_in(part);
        }
        for stamp in stamps.iter().filter(|stamp| stamp.shadow.is_none()) {
            grid.lay_anew(stamp.chunk, &stamp.blocks, self.with_motion.binary_search(&stamp.chunk).is_ok());
        }
        drop(zone);
        let batch_size = pool.batch_size(stamps.len(), 4.max(stamps.len() / 64));
        pool.for_each(stamps.chunks_mut(batch_size), |stamps| {
            let _zone = timers.zone(Stage::Cover);
            let mut spare: Option<Paged<Cover>> = None;
            for stamp in stamps {
                let over =
                    overlaps[stamp.overlaps.clone()].iter().filter_map(|pair| bodies.slots[pair.1 as usize].as_ref());
                if stamp.shadow.is_some() {
                    stamp.cover = Some(spare.take().unwrap_or_default());
                }
                let pose_of = |body: &RigidBody| {
                    body.stamped
                        .filter(|_| moved.binary_search(&(body.id.index as usize)).is_err())
                        .unwrap_or(body.pose)
                };
                stamp.lay(grid, *isa, over.map(|body| (body, pose_of(body))));
                if stamp.shadow.is_some() {
                    spare = stamp.cover.take();
                    stamp.shadow = spare.as_deref().map(Shadow::of);
                    stamp.opened.clear();
                }
            }
        });
        for stamp in stamps {
            match stamp.shadow.take() {
                Some(shadow) => grid.put_shadow(stamp.chunk, shadow),
                None => grid.put_cover(stamp.chunk, stamp.cover.take()),
            }
        }
        !self.stale.is_empty()
    }
}

//! The memory that edits and steps will need. They cannot be undone half way, so they are checked before they start.

use glam::Vec2;
use siltwater_kernels::cell::{AREA, Carried, Nature, Phase};
use siltwater_kernels::solvers::flight::Swarm;
use siltwater_kernels::solvers::thermal::TICK;

use crate::base::carried::Charge;
use crate::base::edit::Edit;
use crate::base::edit_kind::EditKind;
use crate::base::error::{Error, Result};
use crate::base::materials::MaterialId;
use crate::base::memory;
use crate::base::shape::{Rect, Shape, cell_at, centre_of};
use crate::grid::{CHUNK, ChunkId, Forecast, most_chunk_bytes};
use crate::state::State;
use crate::systems::bodies::{BODY_BYTES, CELL_BYTES, RigidBody};
use crate::systems::bulk::PATCH_BYTES;
use crate::systems::flight::MOST_FLYING;
use crate::systems::stress::STRUCTURE_BYTES;
use crate::systems::wind::TILE_BYTES;

/// Movable paint may bring the live chunks to this many, which is 8192 × 8192 cells and about 6 GB.
const MOST_CHUNKS: usize = 16384;
/// For a cell that is pushed, in a list that may have twice the room, and in its sorting.
const THROW_BYTES: u64 = 48;
/// For a speck, in a swarm that may have twice the room.
const SPECK_BYTES: u64 = 2 * Swarm::SPECK_BYTES as u64;
/// For a joint in the solver, with its rows and in lists that may have twice the room.
const JOINT_BYTES: u64 = 4096;
/// For each chunk of a world in which matter flies, in the occupancy cache.
const SKY_BYTES: u64 = 640;
/// For a ceiling, the chunks that may run or be read for one that is lively, and the lively ones that a cut may make.
const NEIGHBOURHOOD: u64 = 9;
const CHUNKS_PER_CUT: u64 = 8;

fn cells_in(area: Rect) -> u64 {
    u64::from(area.width) * u64::from(area.height)
}

fn covers(shape: Shape, area: Rect) -> bool {
    let mut corners = [area.x, area.x + CHUNK - 1].into_iter().flat_map(|x| [[x, area.y], [x, area.y + CHUNK - 1]]);
    corners.all(|corner| shape.contains(centre_of(corner)))
}

/// How far an area reaches into a circle, from 0 at the rim to 1 at the centre, if at all. In any other shape it is 1.
fn depth_in(shape: Shape, area: Rect) -> Option<f32> {
    if !shape.is_circle() {
        return Some(1.0);
    }
    let centre = Vec2::from(shape.centre);
    let corner = Vec2::new(area.x as f32, area.y as f32);
    let nearest = centre.clamp(corner - 1.0, corner + CHUNK as f32 + 1.0);
    Some(1.0 - nearest.distance(centre) / shape.half[0].max(0.5)).filter(|&depth| depth >= 0.0)
}

impl State {
    fn count_materials(&self, is_counted: fn(Phase) -> bool) -> u64 {
        self.materials.table.iter().filter(|material| is_counted(material.phase)).count() as u64
    }

    fn forecast(&self) -> Forecast<'_> {
        Forecast::new(&self.grid, self.count_materials(|phase| phase.is_gas()))
    }

    /// The most that so many chunks can take, with all their cells thrown or made into bodies.
    pub(crate) fn ceiling_for(&self, chunks: u64) -> u64 {
        if chunks == 0 {
            return 0;
        }
        let planes =
            most_chunk_bytes(self.count_materials(|phase| phase.flows()), self.count_materials(|phase| phase.is_gas()));
        chunks.min(self.grid.chunk_count() as u64) * (planes + AREA as u64 * (THROW_BYTES + SPECK_BYTES))
    }

    fn count_chunks(&self, area: Rect) -> u64 {
        self.grid.chunks_in(area).count() as u64
    }

    /// Refuses edits that would wake more chunks than the limit, or need more memory than there is.
    pub(crate) fn check_room(&self, edits: impl Iterator<Item = Edit> + Clone) -> Result<()> {
        self.check_room_with(edits, 0)
    }

    /// Refuses edits as [`State::check_room`] does, when so many bytes are needed `beside` theirs.
    pub(crate) fn check_room_with(&self, edits: impl Iterator<Item = Edit> + Clone, beside: u64) -> Result<()> {
        let chunks = edits.clone().map(|edit| self.count_chunks(edit.shape.bounds())).sum();
        if self.grid.allocated() as u64 + chunks > MOST_CHUNKS as u64 {
            self.check_limit(edits.clone())?;
        }
        memory::check_under("this edit", self.ceiling_for(chunks) + beside, || {
            let mut forecast = self.forecast();
            edits.for_each(|edit| self.forecast_edit(&edit, &mut forecast));
            beside + forecast.bytes() + forecast.thrown_cells() * THROW_BYTES + self.bytes_to_launch(&forecast)
        })
    }

    fn check_limit(&self, edits: impl Iterator<Item = Edit>) -> Result<()> {
        let mut is_new = vec![false; self.grid.chunk_count()];
        for (shape, material) in edits.filter_map(|edit| edit.new_matter()) {
            if !self.materials.table[usize::from(material.0)].phase.is_fixed() {
                self.grid.chunks_in(shape.bounds()).for_each(|id| is_new[id] = self.grid.live(id).is_none());
            }
        }
        let new = is_new.into_iter().filter(|&is_new| is_new).count();
        if new > 0 && self.grid.allocated() + new > MOST_CHUNKS {
            return Err(Error::new(format!(
                "matter may take up {MOST_CHUNKS} chunks of 64 × 64 cells while it is awake, and this needs more"
            )));
        }
        Ok(())
    }

    fn bytes_to_launch(&self, forecast: &Forecast) -> u64 {
        let launched = forecast.thrown_cells().min(MOST_FLYING as u64);
        if launched > 0 { (launched + self.specks.flying.count() as u64) * SPECK_BYTES } else { 0 }
    }

    fn forecast_edit(&self, edit: &Edit, forecast: &mut Forecast) {
        let area = edit.shape.bounds().clipped(self.grid.interior());
        if let EditKind::Blast | EditKind::Dig = edit.kind {
            // A bit for each cell that is exposed, and one for each that is shielded.
            forecast.other += cells_in(area) / 4;
        }
        if let EditKind::Blast | EditKind::Force | EditKind::Impulse = edit.kind {
            forecast.other += self.count_chunks(area) * TILE_BYTES;
        }
        for id in self.grid.chunks_in(area) {
            let Some(depth) = depth_in(edit.shape, self.grid.area_of(id)) else { continue };
            let chunk = self.grid.chunk(id);
            let is_loose = chunk.is_some_and(|chunk| chunk.summary().has_movable() || chunk.heat_and_gas()[1]);
            match edit.kind {
                EditKind::Paint | EditKind::Pour | EditKind::Displace | EditKind::Build | EditKind::Erase => {
                    if edit.kind.displaces() && is_loose {
                        // Its matter is listed, and takes as much room elsewhere.
                        forecast.other += self.ceiling_for(1);
                    }
                    let material = edit.material.unwrap_or(MaterialId::AIR);
                    let over_matter = edit.kind.covers_ground() && !(edit.kind.displaces() && is_loose);
                    let is_whole = (over_matter || chunk.is_none()) && covers(edit.shape, self.grid.area_of(id));
                    self.forecast_paint(edit, material, id, is_whole, forecast);
                }
                EditKind::Dig => _ = self.forecast_breaking(id, edit.amount, forecast),
                EditKind::Blast => {
                    let breaks = self.forecast_breaking(id, edit.amount.abs() * depth, forecast);
                    if breaks || is_loose {
                        forecast.stir(id);
                        forecast.throw(id);
                    }
                }
                EditKind::Force | EditKind::Impulse if is_loose => {
                    forecast.stir(id);
                    forecast.throw(id);
                }
                EditKind::Scoop if is_loose => forecast.stir(id),
                EditKind::Heat | EditKind::Mark | EditKind::Soak if is_loose => forecast.charge(id),
                EditKind::Heat | EditKind::Mark | EditKind::Soak if chunk.is_some() => {
                    let is_even = chunk.is_some_and(|chunk| chunk.walls() as usize == AREA && chunk.is_plain_ground());
                    forecast.rewrite_ground(is_even && covers(edit.shape, self.grid.area_of(id)));
                }
                EditKind::Force | EditKind::Impulse | EditKind::Scoop | EditKind::Heat | EditKind::Mark => {}
                EditKind::Soak | EditKind::Hold | EditKind::Release | EditKind::Pin => {}
            }
        }
    }

    /// A chunk that `is_whole` is painted all over.
    fn forecast_paint(&self, edit: &Edit, material: MaterialId, id: ChunkId, is_whole: bool, forecast: &mut Forecast) {
        let own = &self.materials.table[usize::from(material.0)];
        let has_movable = self.grid.chunk(id).is_some_and(|chunk| chunk.summary().has_movable());
        if own.phase.is_movable() || own.phase.is_gas() || (has_movable && !is_whole) {
            let carries = edit.charge != Charge::default() || own.temperature.is_some() || self.grid.ledger.has_heat;
            forecast.fill(id, (own.phase, material.0), carries);
            if self.outruns_grid(edit.vector.into()) {
                forecast.throw(id);
            }
        } else if self.grid.live(id).is_none() {
            forecast.rewrite_ground(is_whole);
        }
    }

    /// Says whether any of a chunk's terrain may break.
    fn forecast_breaking(&self, id: ChunkId, strength: f32, forecast: &mut Forecast) -> bool {
        let Some(chunk) = self.grid.chunk(id).filter(|chunk| chunk.walls() > 0) else { return false };
        let table = &self.materials.table;
        let mut breaks = false;
        for material in chunk.materials().iter().map(|id| &table[usize::from(id)]) {
            if material.phase.is_terrain() && material.hardness <= strength {
                forecast.fill(id, (table[usize::from(material.debris.0)].phase, material.debris.0), false);
                breaks = true;
            }
        }
        breaks
    }

    /// Edits that need as much as the next step's timed edits, sources, drains and forces do.
    fn standing_edits(&self) -> impl Iterator<Item = Edit> {
        let timed = self.timed_edits().take_while(|&(step, _)| step == self.steps + 1).map(|(_, timed)| timed.0);
        let emitters = self.emitters.running.iter().map(|running| running.emitter.as_edit());
        let forces = self.forces.iter().map(|force| Edit::impulse(force.shape, force.force));
        timed.chain(emitters).chain(forces)
    }

    /// Those that the next pass lays over the cells anew.
    fn moving_bodies(&self) -> impl Iterator<Item = &RigidBody> {
        self.bodies.iter().filter(|body| body.is_awake())
    }

    /// For the solvers of joints, of grains in bulk, of stress and of wind. Any joint may be woken during the pass.
    fn bytes_for_solvers(&self) -> u64 {
        let has_doubt = self.doubts.0.values().any(|doubt| doubt.due <= self.steps);
        self.bodies.joints.links.len() as u64 * JOINT_BYTES
            + self.bulk.flows.len() as u64 * PATCH_BYTES
            + u64::from(has_doubt) * STRUCTURE_BYTES
            + self.most_gusts() * TILE_BYTES
    }

    /// Each tile of wind may spill into four more. The sky's wind may come to any chunk.
    fn most_gusts(&self) -> u64 {
        let all = self.grid.chunk_count();
        let is_ridden =
            self.settings.wind() != [0.0; 2] && self.grid.lively_counts()[0] + self.specks.flying.count() > 0;
        (if is_ridden { all } else { all.min(5 * self.wind.gusts.len()) }) as u64
    }

    /// More than the next step can need, in no time.
    pub(crate) fn ceiling_of_step(&self) -> u64 {
        let [lively, fresh] = self.grid.lively_counts().map(|count| count as u64);
        let edited = fresh + self.standing_edits().map(|edit| self.count_chunks(edit.shape.bounds())).sum::<u64>();
        let (mut bodies, mut covered) = (0, 0);
        for body in self.moving_bodies() {
            bodies += 1;
            covered += (2 + (2.0 * body.form.radius) as u64 / CHUNK as u64).pow(2);
        }
        let painted: u64 = self.painted.iter().map(|paint| self.count_chunks(paint.area)).sum();
        let specks = self.specks.flying.count() as u64;
        let seeds = lively + edited + painted + specks + CHUNKS_PER_CUT * self.grid.cuts.len() as u64;
        let movers = bodies * BODY_BYTES as u64 + specks * SPECK_BYTES + self.bytes_for_solvers();
        self.ceiling_for(NEIGHBOURHOOD * seeds + covered) + movers
    }

    pub(crate) fn bytes_to_step(&self) -> u64 {
        let mut forecast = self.forecast();
        self.standing_edits().for_each(|edit| self.forecast_edit(&edit, &mut forecast));
        forecast.balance();
        forecast.other += forecast.thrown_cells() * THROW_BYTES;
        // Bodies that are yet to be laid count in any step, for a scene lays them before its first.
        forecast.cover(self.moving_bodies().map(|body| body.bounds(&body.pose, 1.0)));
        self.forecast_pieces(&mut forecast);
        forecast.pass();
        if self.passes.time.is_multiple_of(TICK) {
            self.with_outlook(|outlook| forecast.tick(outlook));
            self.permeable().into_iter().for_each(|(permeable, _)| forecast.seep(permeable));
        }
        self.forecast_landings(&mut forecast);
        forecast.other += (self.moving_bodies().count() * BODY_BYTES) as u64 + self.bytes_for_solvers();
        forecast.bytes() + self.bytes_to_launch(&forecast)
    }

    /// The terrain and the paint that become bodies.
    fn forecast_pieces(&self, forecast: &mut Forecast) {
        // A cell is also in the list of its piece, which may have twice the room.
        let cell_bytes = (CELL_BYTES + 2 * size_of::<[i32; 2]>()) as u64;
        let pieces = self.bounds_of_loose_terrain();
        for &bounds in &pieces {
            self.grid.chunks_in(bounds).for_each(|id| forecast.stir(id));
            forecast.other += BODY_BYTES as u64 + cells_in(bounds) * cell_bytes;
        }
        forecast.cover(pieces.into_iter());
        let mut painted = Vec::from_iter(self.painted.iter().flat_map(|paint| self.grid.chunks_in(paint.area)));
        painted.sort_unstable();
        painted.dedup();
        let is_rigid = |id: u8| self.materials.table[usize::from(id)].phase.is_rigid();
        painted.retain(|&id| self.grid.chunk(id).is_some_and(|chunk| chunk.materials().iter().any(is_rigid)));
        forecast.other += painted.len() as u64 * AREA as u64 * cell_bytes;
        forecast.cover(painted.into_iter().map(|id| self.grid.area_of(id)));
    }

    /// A speck lands only beside something, so not in a chunk that is air and has only air around it.
    fn forecast_landings(&self, forecast: &mut Forecast) {
        let mut is_seen = vec![false; self.grid.chunk_count()];
        for speck in self.specks.flying.iter() {
            let (id, _) = self.grid.locate(cell_at(self.grid.inside(speck.position + speck.velocity)));
            if !std::mem::replace(&mut is_seen[id], true) {
                let is_empty = |id: ChunkId| self.grid.chunk(id).is_none() && !self.grid.has_bodies(id);
                if !self.grid.around(id).into_iter().all(|id| id.is_some_and(is_empty)) {
                    let phase = self.materials.table[usize::from(speck.material)].phase;
                    forecast.fill(id, (phase, speck.material), speck.carried != Carried::default());
                }
            }
        }
        if self.specks.flying.count() > 0 {
            forecast.other += self.grid.chunk_count() as u64 * SKY_BYTES;
        }
    }
}

//! The records of the format, in postcard's encoding. Version 2 is version 1 with more records at its end,
//! version 3 has its chunks packed, version 4 has heat, gas and enclosed air in records of their own, and version 5
//! ends with the kinds of its events.
//!
//! Those of a released version are frozen: a change needs a new version, and a migration. Settings go by name, so a
//! new one needs neither.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Default, Serialize, Deserialize)]
        pub(super) struct $name {
            $($(#[$field_doc])* pub(super) $field: $type),*
        }
    )*};
}

pub(super) type Named = Vec<(String, f64)>;
/// The centre, half the size, and whether it is round.
pub(super) type Shape = ([f32; 2], [f32; 2], bool);
/// Position, angle, velocity and spin.
pub(super) type Pose = [f32; 6];
/// Position, swim, drift, heading and radius; then id, school and state.
pub(super) type Fish = ([f32; 9], u32, u8, u8);
/// Position, velocity, fill, material and shade.
pub(super) type Speck = ([f32; 2], [f32; 2], f32, u8, u8);

/// A temperature, and the host's value.
pub(super) type Charge = (Option<f32>, f32);

/// The body, the force and where it acts, the torque, and the steps that are left.
pub(super) type Thrust = (u64, [f32; 2], [f32; 2], f32, u32);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Action {
    Paint { material: u8, velocity: [f32; 2], fill: f32 },
    Blast(f32),
    Dig(f32),
}

records! {
    /// It is followed by a list of chunks, the bodies, the fishery, and a list of fish.
    World {
        size: [u32; 2],
        seed: u64,
        steps: u64,
        settings: Named,
        gravity: [f32; 2],
        attractors: Vec<([f32; 2], f32)>,
        materials: Vec<Material>,
        emitters: Vec<Emitter>,
        emitters_issued: u64,
        forces: Vec<(Shape, [f32; 2], u32)>,
    }

    Material { name: String, phase: u8, color: [u8; 3], numbers: Named, added: u64, removed: u64 }

    Emitter {
        id: u64,
        shape: Shape,
        drains: bool,
        material: Option<u8>,
        rate: Option<f32>,
        velocity: Option<[f32; 2]>,
        until: u64,
        owed: u64,
    }

    /// From version 3, before the chunks.
    Reach {
        focus: Vec<(Shape, [f32; 2])>,
        /// So many of the last specks are paused.
        parked: u64,
        window: Option<Window>,
    }

    /// Of a world on an endless map.
    Window {
        /// In chunks.
        origin: [i32; 2],
        /// The quanta of each material that lie in the store.
        stored: Vec<u64>,
        /// Those that no body has and that are not vacant belong to bodies in the store.
        slots: u32,
    }

    /// A chunk of an endless map, as its store holds it. Places are from its first cell.
    Parcel {
        chunk: Chunk,
        is_cut: bool,
        is_vacated: bool,
        /// Each with its matter, and the steps for which it has been still.
        bodies: Vec<(Body, Vec<(u8, f32, f32)>, Fittings, u32)>,
        joints: Vec<Joint>,
        touching: Vec<(u64, Option<u64>)>,
        thrusts: Vec<Thrust>,
        fish: Vec<Fish>,
        specks: Vec<Speck>,
        emitters: Vec<Emitter>,
        forces: Vec<(Shape, [f32; 2], u32)>,
        attractors: Vec<([f32; 2], f32)>,
    }

    /// From version 3. In a snapshot each follows its id, which is counted row by row.
    Chunk {
        /// None for air that only has bodies over it.
        cells: Option<Cells>,
        cover: Option<Cover>,
        liquids: Vec<u8>,
        particles: bool,
        touches: u16,
        patience: u32,
        settled_pressure: Option<f32>,
        considered: bool,
        terrain_changed: bool,
        fresh: bool,
        unmet: u16,
    }

    /// Each plane is in the layout of the kernels' `Numbers`, and any that are missing at the end are zeros.
    Cells {
        palette: Vec<u8>,
        /// The looks of all cells; then for the movable ones, the planes of numbers of version 1.
        numbers: Vec<ByteBuf>,
        /// Each cell's place in the palette; then for the movable ones, motion, contact, shade, ends and ambient.
        bytes: Vec<ByteBuf>,
        parts: Vec<(u8, ByteBuf)>,
    }

    /// Each covered cell's index, share and velocity.
    Cover { cells: Vec<(u16, f32, [f32; 2])>, was_sealed: Option<Vec<u64>> }

    /// A chunk of versions 1 and 2.
    Planes {
        /// Counted row by row, in chunks of 64 × 64 cells.
        id: u32,
        /// Planes of fill, centre of mass (2), velocity (2), pressure, load, depth and impact. A chunk of air that
        /// only has bodies over it may have none of these, and no bytes.
        numbers: Vec<f32>,
        /// Planes of material, motion, contact, shade, ends and ambient.
        bytes: Vec<u8>,
        parts: Vec<(u8, Vec<f32>)>,
        /// Empty, or planes of share and velocity (2).
        cover: Vec<f32>,
        was_sealed: Vec<u64>,
        liquids: Vec<u8>,
        particles: bool,
        touches: u16,
        patience: u32,
        settled_pressure: f32,
        considered: bool,
        terrain_changed: bool,
        fresh: bool,
    }

    Bodies {
        settings: Named,
        bodies: Vec<Body>,
        vacant: Vec<u64>,
        vacated: Vec<(i32, i32, u32, u32)>,
        growing: Vec<u32>,
        /// What the bodies know of their contacts, with the name of its layout. A release that cannot read it drops it.
        cache: Option<(String, Vec<u8>)>,
    }

    Body {
        id: u64,
        size: [u32; 2],
        pixels: Vec<bool>,
        density: f32,
        control: u8,
        buoyancy: u8,
        color: [u8; 3],
        pose: Pose,
        stamped: Option<Pose>,
        resting_under: Option<[f32; 3]>,
        recent_motion: [f32; 3],
        is_submerged: bool,
        /// The numbers of its buoyancy state, in the order of their fields.
        state: [f32; 13],
    }

    Fishery {
        schools: Vec<([u8; 3], Named)>,
        lures: Vec<([f32; 2], f32, f32)>,
        issued: u32,
    }

    /// From version 2, after the fish. It is followed by the rigging, and a list of flying specks.
    Ground {
        /// For each material.
        debris: Vec<u8>,
        /// The chunks in which terrain may have come loose.
        cuts: Vec<u32>,
        /// Where rigid matter waits to become bodies, with any velocity of its own.
        painted: Vec<((i32, i32, u32, u32), Option<[f32; 2]>)>,
        /// For each body, none, or each solid pixel's material, fill and look.
        matter: Vec<Vec<(u8, f32, f32)>>,
        events: Vec<Event>,
        /// The edits that are still to come, each with its step.
        timeline: Vec<(u64, Shape, Action)>,
    }

    /// From version 4, after the reach.
    Climate {
        has_heat: bool,
        materials: Vec<Thermal>,
        /// What reacts, what that gives, the chance and the heat.
        reactions: Vec<([u8; 2], [u8; 2], f32, f32)>,
        freight: Freight,
        /// For each edit of the timeline.
        timeline: Vec<Charge>,
    }

    /// Each change is its temperature, its product and its latent heat. Burning is its temperature, its chance, its
    /// flame and smoke, and its blast.
    Thermal {
        temperature: Option<f32>,
        changes: [Option<(f32, u8, f32)>; 2],
        burning: Option<(f32, f32, [u8; 2], f32)>,
    }

    /// The heat and the host's value of what is not in a cell. Those that are missing at the end of a list are zeros.
    Freight { emitters: Vec<Charge>, specks: Vec<[f32; 2]>, bodies: Vec<Vec<[f32; 2]>> }

    /// From version 4, after each chunk of a snapshot. After a parcel come this and its freight. Each plane has the
    /// number of its field, and all of the chunk's cells in the layout of the kernels' `Numbers`.
    Fields { planes: Vec<(u8, ByteBuf)>, warmth: u8, repainted: bool }

    /// From version 4, a list of these follows the specks. Each part is a chunk's id, and a bit for each of its cells.
    Pocket { gas: f32, pressure: f32, lasting: f32, announced: f32, parts: Vec<(u32, Vec<u64>)> }

    Rigging {
        /// Of the bodies that are not plain.
        fittings: Vec<Fittings>,
        thrusts: Vec<Thrust>,
        joints: Vec<Joint>,
        joints_issued: u64,
    }

    Joint {
        id: u64,
        kind: u8,
        bodies: (Option<u64>, u64),
        ends: [[f32; 2]; 2],
        axes: [[f32; 2]; 2],
        limits: Option<[f32; 2]>,
        motor: Option<[f32; 2]>,
        /// Strength, length, stiffness, damping and friction.
        numbers: [Option<f32>; 5],
        impulses: [f32; 5],
        force: f32,
    }

    Fittings {
        id: u64,
        friction: Option<f32>,
        restitution: Option<f32>,
        groups: u32,
        collides_with: u32,
        tag: u64,
        numbers: Named,
        urging: [f32; 3],
        walker: Option<Walker>,
    }

    Walker { numbers: Named, steering: [f32; 2], jumps: bool, stance: u8, footing: Option<u64> }

    /// From version 5, a list of these follows the pockets, with one for each event.
    EventDetail { kind: u8, product: Option<u8> }

    /// One that the next step is to report. Before version 5 it is of a piece that has come loose if it has a body, and
    /// else of broken matter.
    Event { body: Option<u64>, other: Option<u64>, material: Option<u8>, cells: u32, place: Option<[i32; 2]> }
}

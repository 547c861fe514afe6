//! The records of formats 1 to 4, which are frozen.
//!
//! Where one is the same as today's, that stands for it. Before changing such a record, copy it here.

use serde::{Deserialize, Serialize};

use crate::io::snapshot::bodies::{MatterRecord, Placement, Properties, ThrustRecord};
use crate::io::snapshot::chunks::ChunkRecord;
use crate::io::snapshot::fish::FishRecord;
use crate::io::snapshot::rules::Thermal;
use crate::io::snapshot::values::{Named, records};

/// The centre, half the size, and whether it is round.
pub(super) type Shape = ([f32; 2], [f32; 2], bool);
/// The shape, the force, and the steps that are left.
pub(super) type Force = (Shape, [f32; 2], u32);
/// Position, velocity, fill, material and shade.
pub(super) type Speck = ([f32; 2], [f32; 2], f32, u8, u8);
/// A temperature, and the host's value.
pub(super) type Charge = (Option<f32>, f32);
/// After the body's id.
type Fittings = (u64, Properties);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::io::snapshot) enum Action {
    Paint { material: u8, velocity: [f32; 2], fill: f32 },
    Blast(f32),
    Dig(f32),
}

records! {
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
        forces: Vec<Force>,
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

    Climate {
        has_heat: bool,
        materials: Vec<Thermal>,
        /// What reacts, what that gives, the chance and the heat.
        reactions: Vec<([u8; 2], [u8; 2], f32, f32)>,
        carried: Carried,
        /// For each edit of the timeline.
        timeline: Vec<Charge>,
    }

    /// The heat and the host's value of what is not in a cell. Those that are missing at the end of a list are zeros.
    Carried { emitters: Vec<Charge>, specks: Vec<[f32; 2]>, bodies: Vec<Vec<[f32; 2]>> }

    /// A chunk of formats 1 and 2.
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
        sleep_timer: u32,
        settled_pressure: f32,
        considered: bool,
        terrain_changed: bool,
        fresh: bool,
    }

    Bodies {
        settings: Named,
        bodies: Vec<Placement>,
        vacant: Vec<u64>,
        vacated: Vec<(i32, i32, u32, u32)>,
        growing: Vec<u32>,
        /// What the bodies know of their contacts, with the name of its layout. A release that cannot read it drops it.
        cache: Option<(String, Vec<u8>)>,
    }

    Ground {
        /// For each material.
        debris: Vec<u8>,
        /// The chunks in which terrain may have come loose.
        cuts: Vec<u32>,
        /// Where rigid matter waits to become bodies, with any velocity of its own.
        painted: Vec<((i32, i32, u32, u32), Option<[f32; 2]>)>,
        /// For each body, none, or each solid pixel's material, fill and look.
        matter: Vec<MatterRecord>,
        events: Vec<Event>,
        /// The edits that are still to come, each with its step.
        timeline: Vec<(u64, Shape, Action)>,
    }

    /// Of a piece that has come loose if it has a body, and else of broken matter.
    Event { body: Option<u64>, other: Option<u64>, material: Option<u8>, cells: u32, place: Option<[i32; 2]> }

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

    Attachments {
        /// Of the bodies that are not plain.
        fittings: Vec<Fittings>,
        thrusts: Vec<ThrustRecord>,
        joints: Vec<Joint>,
        joints_issued: u64,
    }

    /// A chunk of an endless map. In format 4 its fields and what it carries follow.
    Parcel {
        chunk: ChunkRecord,
        is_cut: bool,
        is_vacated: bool,
        /// Each with its matter, and the steps for which it has been still.
        bodies: Vec<(Placement, MatterRecord, Fittings, u32)>,
        joints: Vec<Joint>,
        touching: Vec<(u64, Option<u64>)>,
        thrusts: Vec<ThrustRecord>,
        fish: Vec<FishRecord>,
        specks: Vec<Speck>,
        emitters: Vec<Emitter>,
        forces: Vec<Force>,
        attractors: Vec<([f32; 2], f32)>,
    }
}

/// Its air, its pressure now, lately and when it last woke anything, and its cells by chunk.
pub(super) type Pocket = (f32, f32, f32, f32, Vec<(u32, Vec<u64>)>);

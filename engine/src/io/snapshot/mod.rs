//! Worlds as bytes: a header, and the compressed records of one version of the format.
//!
//! The header is the magic, then little-endian: the version (u32), the length of the records before and after
//! compression (u64 each), and the XXH3 of everything else in the file (u64).
//!
//! Each subject has a module with its record, and `world.rs` gives their order. They are in postcard's encoding. The
//! records of a released format are frozen: a change needs a new version, and a step in `migrate`.

mod air;
mod bodies;
mod bulk;
mod chunks;
mod edits;
mod events;
mod fish;
mod flight;
mod fracture;
mod joints;
mod migrate;
pub(crate) mod parcel;
mod parcel_record;
mod rules;
mod stream;
mod values;
mod wind;
mod world;

use std::io::Read;
#[cfg(not(target_os = "unknown"))]
use std::io::Write;
use std::path::Path;

use siltwater_jobs::StandardFloats;
use xxhash_rust::xxh3::Xxh3;

use crate::base::error::{Error, Result, ensure};
use crate::base::memory;
use crate::world::{Checkpoint, World};
use stream::{Growing, Reader, Writer};

const MAGIC: &[u8; 8] = b"SILTSNAP";
pub(super) const VERSION: u32 = 5;
const CHECKED: usize = 28;
const HEADER: usize = CHECKED + 8;
/// The longest records that are written, and that [`World::load`] takes.
const DEFAULT_LIMIT: u64 = 64 << 30;

/// More than the record of a chunk takes in memory.
pub(super) const CHUNK_BYTES: usize = 1 << 18;

fn checksum(header: &[u8], packed: &[u8]) -> [u8; 8] {
    let mut hasher = Xxh3::new();
    hasher.update(&header[..CHECKED]);
    hasher.update(packed);
    hasher.digest().to_le_bytes()
}

/// Reads up to `length` bytes. Memory grows with what is really there, and running out of it is an error.
fn read_up_to(from: impl Read, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(length).read_to_end(&mut bytes).map_err(|error| match error.kind() {
        std::io::ErrorKind::OutOfMemory => memory::shortage("this snapshot", length),
        _ => Error::new(format!("cannot read the snapshot: {error}")),
    })?;
    Ok(bytes)
}

/// The world of a snapshot, and the version of its format.
pub(crate) fn unpack(mut snapshot: impl Read, limit: u64) -> Result<(World, u32)> {
    let _floats = StandardFloats::enter();
    let header = read_up_to(&mut snapshot, HEADER as u64)?;
    if !header.starts_with(&MAGIC[..header.len().clamp(1, MAGIC.len())]) {
        return Err(Error::new("this is not a Siltwater snapshot"));
    }
    ensure(header.len() == HEADER, "it is cut short")?;
    let number = |bytes: std::ops::Range<usize>| {
        header[bytes].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    let version = number(8..12);
    let length = number(12..20);
    let packed_length = number(20..28);
    if !(1..=u64::from(VERSION)).contains(&version) {
        return Err(Error::new(format!(
            "the snapshot is of format version {version}, and this release reads up to {VERSION}"
        )));
    }
    if length.max(packed_length) > limit {
        return Err(Error::new(format!(
            "the snapshot claims {} bytes, and the limit is {limit}",
            length.max(packed_length)
        )));
    }
    let packed = read_up_to(snapshot, packed_length)?;
    ensure(packed.len() as u64 >= packed_length, "it is cut short")?;
    ensure(checksum(&header, &packed) == header[CHECKED..], "its checksum is wrong")?;
    let records = lz4_flex::frame::FrameDecoder::new(&packed[..]).take(length);
    let from = &mut Reader::new(records);
    let version = version as u32;
    let world = if version < VERSION {
        migrate::completed(world::read(&mut Reader::new(migrate::snapshot(from, version)?))?)
    } else {
        world::read(from)?
    };
    Ok((world, version))
}

/// # Saving and loading
impl World {
    /// Everything that decides the world's future, as bytes that every later release can read.
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        let _floats = StandardFloats::enter();
        let mut out = Writer { to: lz4_flex::frame::FrameEncoder::new(Growing(vec![0; HEADER])), length: 0 };
        world::write(&self.state, &mut out)
            .map_err(|error| Error::new(format!("the world cannot be saved: {error}")))?;
        if out.length > DEFAULT_LIMIT {
            return Err(Error::new("the world cannot be saved: its records would be longer than 64 GiB"));
        }
        let Growing(mut bytes) = out.to.finish().map_err(Error::new)?;
        let (header, packed) = bytes.split_at_mut(HEADER);
        let lengths = [out.length, packed.len() as u64].map(u64::to_le_bytes);
        header[..CHECKED].copy_from_slice(&[MAGIC, &VERSION.to_le_bytes()[..], lengths.as_flattened()].concat());
        let checksum = checksum(header, packed);
        header[CHECKED..].copy_from_slice(&checksum);
        Ok(bytes)
    }

    /// The world of a snapshot, stepping on the calling thread.
    ///
    /// A snapshot that unpacks to more than `limit` bytes is refused before any are read. Loading takes the
    /// memory of the world and of the file, and for an older format that of its records too. Any bytes are safe to pass,
    /// and none past the snapshot's end is read.
    pub fn from_snapshot(snapshot: impl Read, limit: u64) -> Result<Self> {
        Ok(unpack(snapshot, limit)?.0)
    }

    /// Writes a snapshot. The file appears whole or not at all, so a failure leaves an older one as it was.
    #[cfg(not(target_os = "unknown"))]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = self.snapshot()?;
        let mut output = siltwater_files::Output::create(path.as_ref()).map_err(Error::new)?;
        output.write_all(&bytes).and_then(|()| output.finish()).map_err(Error::new)
    }

    /// Reads a snapshot that unpacks to at most 64 GiB.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_snapshot(std::fs::File::open(path).map_err(Error::new)?, DEFAULT_LIMIT)
    }
}

impl Checkpoint {
    /// As [`World::snapshot`] gave when the checkpoint was taken. Any thread may call it while the world goes on.
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        self.to_world()?.snapshot()
    }

    /// Writes that snapshot to a file, as [`World::save`] does.
    #[cfg(not(target_os = "unknown"))]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.to_world()?.save(path)
    }

    fn to_world(&self) -> Result<World> {
        let mut world = World::new([World::SIZES[0]; 2])?;
        world.try_rewind(self).and(Ok(world))
    }
}

#[cfg(all(test, feature = "rapier"))]
mod tests {
    use siltwater_kernels::base::random::Dice;

    use super::*;
    use crate::{
        Body, BodyId, Character, Control, Edit, Emitter, Joint, Mask, MaterialId, Pose, Region, School, Shape,
    };

    /// Damages the records behind the checksum's back. Whatever still loads must step without a panic.
    #[test]
    fn fuzzed_records_are_refused_or_make_a_sound_world() {
        let mut world = World::new([20, 12]).unwrap();
        for (x, material) in [(1, MaterialId::WATER), (7, MaterialId::OIL), (13, MaterialId::SAND)] {
            world.paint(material, Shape::rect(x, 4, 6, 7)).unwrap();
        }
        world
            .add_body(Body::new(Mask::rect(3, 3).unwrap(), Pose::at([6.0, 4.0])).with_control(Control::Kinematic))
            .unwrap();
        world.add_body(Body::new(Mask::circle(2.0).unwrap(), Pose::at([15.0, 2.0]))).unwrap();
        world.add_body(Body::new(Mask::rect(3, 1).unwrap(), Pose::at([18.0, 3.5]))).unwrap();
        let hero = world
            .add_character(Body::new(Mask::rect(1, 2).unwrap(), Pose::at([13.5, 3.0])), Character::default())
            .unwrap();
        world.add_joint(None, hero, Joint::rope([13.0, 1.0], [13.5, 3.0])).unwrap();
        world
            .add_joint(
                hero,
                BodyId::from_bits(1),
                Joint::hinge([14.0, 2.0]).with_limits(-1.0, 1.0).with_motor(0.01, 9.0),
            )
            .unwrap();
        world.apply_torque(BodyId::from_bits(2), 0.01, 99).unwrap();
        let school = world.add_school(School::default()).unwrap();
        world.scatter_fish(school, 3, world.bounds().into(), [1.0, 2.0]).unwrap();
        world.add_emitter(Emitter::source(MaterialId::SAND, Shape::rect(3, 1, 1, 1), 0.1)).unwrap();
        world.edit(&[Edit::force(Shape::circle([5.0, 5.0], 3.0), [0.01, 0.0], 99)]).unwrap();
        world.use_preset("game").unwrap();
        for area in [Shape::rect(8, 1, 4, 2), Shape::rect(1, 2, 2, 2)] {
            world.paint(world.materials().id("rock").unwrap(), area).unwrap();
        }
        let lava = world.materials().id("lava").unwrap();
        world.add_emitter(Emitter::source(lava, Shape::rect(5, 1, 1, 1), 0.1).with_value(3.0)).unwrap();
        world.paint(world.materials().id("smoke").unwrap(), Shape::rect(16, 1, 2, 1)).unwrap();
        world
            .state
            .edit_at(
                7,
                Edit::dig(Shape::rect(8, 1, 2, 2), 9.0),
                Some(Region::polygon(&[[7.0, 0.0], [12.0, 0.0], [8.0, 4.0]]).unwrap()),
            )
            .unwrap();
        world.edit(&[Edit::pin(Shape::line([1.0, 2.0], [3.0, 3.0], 1.0))]).unwrap();
        (0..5).for_each(|_| world.step());
        world
            .edit(&[Edit::blast([12.0, 4.0], 4.0, 9.0), Edit::paint(MaterialId::WOOD, Shape::rect(3, 9, 4, 2))])
            .unwrap();
        let mut out = Writer { to: Vec::new(), length: 0 };
        world::write(&world.state, &mut out).unwrap();
        let clean = out.to;
        let lively: Vec<usize> = (2..clean.len()).filter(|&at| clean[at] != 0 && clean[at] != clean[at - 1]).collect();
        let rounds = std::env::var("SILTWATER_FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
        let mut loaded = 0;
        for round in 0..rounds {
            let mut bytes = clean.clone();
            let dice = Dice::new(round, 0);
            for dice in (0..=round % 3).map(|nth| dice.with(nth)) {
                let at = lively[dice.below(lively.len())] - dice.with(2).below(2);
                bytes[at] = [0, 0x7F, 0xFF, dice.bits() as u8][dice.with(1).below(4)];
            }
            if let Ok(mut world) = world::read(&mut Reader::new(&bytes[..])) {
                (0..2).for_each(|_| world.step());
                assert!(
                    world.ledger().iter().all(|(_, account)| account.now == account.added - account.removed),
                    "{round}"
                );
                assert!(
                    world.cells().all(|(_, cell)| (cell.pressure + cell.velocity[0] + cell.velocity[1]).is_finite()),
                    "{round}"
                );
                loaded += 1;
            }
        }
        assert!(loaded > rounds / 100 && loaded < rounds);
    }
}

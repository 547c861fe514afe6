//! The ids by which a host refers to things in a world.

/// A body of one world. Once the body is gone, the id never finds another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl BodyId {
    /// Its slot, counted from 0. A later body may take over the slot of one that is gone.
    pub fn index(self) -> u32 {
        self.index
    }

    /// A number that rises as the ids do.
    pub(crate) fn rank(self) -> i64 {
        i64::from(self.index) << 32 | i64::from(self.generation)
    }

    /// The id as one number, to keep in a file or to pass to C.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// The converse of [`BodyId::to_bits`].
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// A joint of one world. Once the joint is gone, the id never finds another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(pub(crate) u64);

impl JointId {
    /// The id as a number. A world counts its joints from 0.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The converse of [`JointId::to_bits`].
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// A school of one world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SchoolId(pub(crate) u8);

impl SchoolId {
    /// Its place among the schools, in the order in which they were added.
    pub fn index(self) -> u8 {
        self.0
    }
}

/// A fish of one world. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FishId(pub(crate) u32);

impl FishId {
    /// How many fish were added before it.
    pub fn number(self) -> u32 {
        self.0
    }

    /// The converse of [`FishId::number`].
    pub fn from_number(number: u32) -> Self {
        Self(number)
    }
}

/// A source or drain of one world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EmitterId(pub(crate) u64);

impl EmitterId {
    /// A number for it, for saves and other languages.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The converse of [`EmitterId::to_bits`].
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

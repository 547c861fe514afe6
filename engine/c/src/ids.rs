//! What the ids of bodies, joints and fish share.

/// Stands for no body, or for terrain.
pub const SILT_NO_ID: u64 = 0xFFFF_FFFF_FFFF_FFFF;

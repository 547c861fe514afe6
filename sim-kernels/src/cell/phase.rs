//! How matter moves, and the questions that are asked of that. No other file knows the order of the phases.

use std::marker::PhantomData;

use crate::simd::{Mask, Real, Simd};

/// How a material moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum Phase {
    /// Empty space. Only air has this phase.
    Air = 0,
    /// Flows through the faces of cells, mixes with other liquids, and settles at its true pressure.
    Liquid = 1,
    /// A liquid made of one particle in each cell, moved like grains without friction.
    ParticleLiquid = 2,
    /// Piles up and avalanches.
    Grain = 3,
    /// Falls, slides and floats, but does not slump.
    Rigid = 4,
    /// Never moves.
    Fixed = 5,
    /// Stands while it is joined, edge to edge, to fixed matter. It can be broken, and a piece that is cut loose falls.
    Terrain = 6,
    /// A share of a cell, beside whatever else is in it. It rises or sinks by its density, spreads, and may fade.
    Gas = 7,
}

/// The phase that a plane's byte stands for.
#[inline(always)]
pub fn phase_of(byte: u8) -> Phase {
    match byte {
        0 => Phase::Air,
        1 => Phase::Liquid,
        2 => Phase::ParticleLiquid,
        3 => Phase::Grain,
        4 => Phase::Rigid,
        6 => Phase::Terrain,
        7 => Phase::Gas,
        _ => Phase::Fixed,
    }
}

impl Phase {
    /// Whether it moves as one particle in each cell.
    #[inline(always)]
    pub fn is_particle(self) -> bool {
        Nature::is_particle(self)
    }

    /// Whether it is a liquid of either model.
    #[inline(always)]
    pub fn is_liquid(self) -> bool {
        Nature::is_liquid(self)
    }

    /// Whether it is a gas. No cell has that as its own phase.
    #[inline(always)]
    pub fn is_gas(self) -> bool {
        self == Self::Gas
    }

    /// Whether it is in the way of a liquid: a grain, a rigid material, a wall or terrain.
    #[inline(always)]
    pub fn is_solid(self) -> bool {
        self.bears()
    }
}

/// The phase in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Phases<L>(pub(crate) Real<L>);

impl<L: Simd> Phases<L> {
    /// `phase` where `mask` holds, and else as it was.
    #[inline(always)]
    pub(crate) fn replaced(self, mask: Mask<L>, phase: Phase) -> Self {
        Self(mask.select(f32::from(phase as u8), self.0))
    }

    /// `phase` where `mask` holds, and else air.
    #[inline(always)]
    pub(crate) fn only(phase: Phase, mask: Mask<L>) -> Self {
        Self(Real::splat(f32::from(phase as u8)).keep(mask))
    }
}

/// The phases of a chunk's row. An answer has a bit for each cell.
#[derive(Clone, Copy)]
pub(crate) struct PhaseRow<'a, L>(pub(crate) &'a [u8; 64], pub(crate) PhantomData<L>);

macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident: $first:ident..=$last:ident;)*) => {
        /// What can be asked of one phase, or of the phase in each lane.
        #[allow(clippy::wrong_self_convention)]
        pub trait Nature: Copy {
            /// Yes or no, for each.
            type Answer;

            $($(#[$doc])* fn $name(self) -> Self::Answer;)*
        }

        impl Nature for Phase {
            type Answer = bool;

            $(
                #[inline(always)]
                fn $name(self) -> bool {
                    (Phase::$first..=Phase::$last).contains(&self)
                }
            )*
        }

        impl<L: Simd> Nature for PhaseRow<'_, L> {
            type Answer = u64;

            $(
                #[inline(always)]
                fn $name(self) -> u64 {
                    L::bytes_between(self.0, Phase::$first as u8, Phase::$last as u8)
                }
            )*
        }

        impl<L: Simd> Nature for Phases<L> {
            type Answer = Mask<L>;

            $(
                #[inline(always)]
                fn $name(self) -> Mask<L> {
                    let first = f32::from(Phase::$first as u8);
                    let last = f32::from(Phase::$last as u8);
                    match (Phase::$first, Phase::$last) {
                        _ if first == last => self.0.eq(first),
                        (Phase::Air, _) => self.0.le(last),
                        (_, Phase::Terrain) => self.0.ge(first),
                        _ => self.0.ge(first) & self.0.le(last),
                    }
                }
            )*
        }
    };
}

questions! {
    /// Empty space.
    is_air: Air..=Air;
    /// Piles up and avalanches.
    is_grain: Grain..=Grain;
    /// Flows through the faces of cells.
    flows: Liquid..=Liquid;
    /// Flowing liquid may enter it.
    is_open: Air..=Liquid;
    /// A liquid of either model.
    is_liquid: Liquid..=ParticleLiquid;
    /// A liquid made of particles.
    is_particle_liquid: ParticleLiquid..=ParticleLiquid;
    /// Moves as one particle in each cell.
    is_particle: ParticleLiquid..=Rigid;
    /// Matter that is not fixed.
    is_movable: Liquid..=Rigid;
    /// Holds up what lies on it.
    bears: Grain..=Terrain;
    /// A particle that bears.
    is_loose_solid: Grain..=Rigid;
    /// Bears, and does not slump.
    keeps_shape: Rigid..=Terrain;
    /// A particle that does not slump.
    is_rigid: Rigid..=Rigid;
    /// Never moves in a step.
    is_fixed: Fixed..=Terrain;
    /// Cannot be broken, and holds terrain up.
    is_wall: Fixed..=Fixed;
    /// Stands until it is broken or cut loose.
    is_terrain: Terrain..=Terrain;
}

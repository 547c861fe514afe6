//! A speculative contact: where two bodies, or a body and terrain, touch or soon may.

use glam::Vec2;

use super::solver_body::Twist;

/// A pair begins to touch within the first gap, in cells, and has parted beyond the second.
pub(super) const TOUCHING_GAPS: [f32; 2] = [0.03, 0.15];
/// Faces that share less than this slip past each other. Else a body that lies a hair deep would catch on each seam.
pub(super) const GRAZE: f32 = 0.06;

#[derive(Clone, Copy)]
pub(super) struct Point {
    /// From each side's centre of mass. Terrain's is the world's origin.
    pub(super) arms: [Vec2; 2],
    pub(super) gap: f32,
    /// Along the normal and across it: the solver's first guess, and then its result.
    pub(super) impulse: [f32; 2],
    /// The impulses summed over the whole pass.
    pub(super) total: [f32; 2],
}

impl Point {
    pub(super) fn new(arms: [Vec2; 2], gap: f32) -> Self {
        Self { arms, gap, impulse: [0.0; 2], total: [0.0; 2] }
    }

    /// Whether the solver has used it to keep the two apart.
    pub(super) fn has_pushed(&self) -> bool {
        self.total[0] > 0.0
    }
}

/// Two faces.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The slots of its bodies. Terrain is always second.
    pub(super) first: usize,
    pub(super) second: Option<usize>,
    /// From the first to the second.
    pub(super) normal: Vec2,
    /// The ends of what they share.
    pub(super) points: [Point; 2],
    pub(super) friction: f32,
    pub(super) restitution: f32,
    /// The speed across the normal at which friction makes the second side pass the first.
    pub(super) belt: f32,
    /// For grains, the impulse at which they give way.
    pub(super) yields_at: Option<f32>,
}

impl Contact {
    /// With neither friction nor bounce as yet.
    pub(super) fn new((first, second): (usize, Option<usize>), normal: Vec2, points: [Point; 2]) -> Self {
        Self { first, second, normal, points, friction: 0.0, restitution: 0.0, belt: 0.0, yields_at: None }
    }

    pub(super) fn slots(&self) -> (usize, Option<usize>) {
        (self.first, self.second)
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = usize> + use<> {
        self.second.into_iter().chain([self.first])
    }

    /// With its sides swapped, if the second has the lower slot.
    pub(super) fn in_rising_order(self) -> Self {
        let Some(second) = self.second.filter(|&second| second < self.first) else { return self };
        let points = self.points.map(|point| Point { arms: [point.arms[1], point.arms[0]], ..point });
        Self { first: second, second: Some(self.first), normal: -self.normal, points, ..self }
    }

    /// What the second side has had of it in the pass.
    pub(super) fn impulse(&self) -> Vec2 {
        self.normal.rotate(Vec2::from(self.points[0].total) + Vec2::from(self.points[1].total))
    }

    /// How fast a gap grows, given each body's motion.
    pub(super) fn opening(&self, arms: [Vec2; 2], twist_of: impl Fn(usize) -> Twist) -> f32 {
        (self.second.map_or(Vec2::ZERO, |slot| twist_of(slot).at(arms[1])) - twist_of(self.first).at(arms[0]))
            .dot(self.normal)
    }

    /// Whether the two touch, or would at the end of the pass if nothing held them.
    pub(super) fn closes(&self, twist_of: impl Fn(usize) -> Twist) -> bool {
        self.points.iter().any(|point| point.gap + self.opening(point.arms, &twist_of).min(0.0) < TOUCHING_GAPS[0])
    }
}

/// Where a pair of [slots](Contact::slots) comes in a list. Terrain comes first.
pub(super) fn rank_of((first, second): (usize, Option<usize>)) -> [i64; 2] {
    [first as i64, second.map_or(-1, |slot| slot as i64)]
}

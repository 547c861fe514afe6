//! The list of bodies, with a bounding volume hierarchy over them.
//!
//! The tree is a cache, and no result depends on it. Whoever changes one slot puts that on a short list beside the tree, and
//! whoever may change all has it fitted again before the next query.

use std::ops::{Deref, DerefMut, Index, IndexMut};
use std::sync::OnceLock;

use glam::Vec2;
use parking_lot::Mutex;

use super::rigid_body::RigidBody;
use crate::base::shape::Rect;

/// The most slots that wait beside the tree.
const MOST_LOOSE: usize = 24;
/// How far beyond its radius a query may take notice of a body.
const MARGIN: f32 = 2.5;
/// A tree is built anew once its nodes have grown by this factor.
const MOST_GROWTH: f64 = 1.5;

#[derive(Default)]
pub(crate) struct Slots {
    all: Vec<Option<RigidBody>>,
    tree: OnceLock<Tree>,
    loose: Vec<usize>,
    /// One that no longer fits.
    stale: Mutex<Tree>,
}

/// The least and the greatest corner of a box.
type Bounds = [Vec2; 2];
const NOWHERE: Bounds = [Vec2::INFINITY, Vec2::NEG_INFINITY];

/// A complete binary tree. The children of node `n` are `2n` and `2n + 1`, and the second half of the nodes are the leaves.
#[derive(Default)]
struct Tree {
    nodes: Vec<Bounds>,
    /// The slot of each leaf.
    leaves: Vec<usize>,
    /// The sides of all nodes together, when it was built.
    size: f64,
}

/// All that a body covers, now and where it lies over the cells.
fn bounds_of(body: &Option<RigidBody>) -> Bounds {
    let Some(body) = body else { return NOWHERE };
    let [now, then] = [body.pose, body.stamped.unwrap_or(body.pose)].map(|pose| Vec2::from(pose.position));
    [now.min(then) - (body.form.radius + MARGIN), now.max(then) + (body.form.radius + MARGIN)]
}

fn joined(a: Bounds, b: Bounds) -> Bounds {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// Orders leaves so that each node's two halves lie apart along its longer side.
fn split(leaves: &mut [usize], centres: &[Vec2]) {
    if leaves.len() > 2 {
        let [least, most] = leaves.iter().fold(NOWHERE, |all, &slot| joined(all, [centres[slot]; 2]));
        let axis = (most - least).max_position();
        let half = leaves.len().next_power_of_two() / 2;
        leaves.select_nth_unstable_by(half, |&a, &b| centres[a][axis].total_cmp(&centres[b][axis]));
        let (first, second) = leaves.split_at_mut(half);
        [first, second].into_iter().for_each(|leaves| split(leaves, centres));
    }
}

impl Tree {
    fn fitted(mut self, all: &[Option<RigidBody>]) -> Self {
        if self.leaves.len() != all.len() || self.fit(all) > MOST_GROWTH * self.size {
            let centres = Vec::from_iter(
                all.iter().map(|body| body.as_ref().map_or(Vec2::ZERO, |body| body.pose.position.into())),
            );
            self.leaves = Vec::from_iter(0..all.len());
            split(&mut self.leaves, &centres);
            self.nodes = vec![NOWHERE; 2 * all.len().next_power_of_two()];
            self.size = self.fit(all);
        }
        self
    }

    /// Returns its size.
    fn fit(&mut self, all: &[Option<RigidBody>]) -> f64 {
        let inner = self.nodes.len() / 2;
        self.nodes[inner..].iter_mut().zip(&self.leaves).for_each(|(node, &slot)| *node = bounds_of(&all[slot]));
        (1..inner).rev().fold(0.0, |size, nth| {
            self.nodes[nth] = joined(self.nodes[2 * nth], self.nodes[2 * nth + 1]);
            size + f64::from((self.nodes[nth][1] - self.nodes[nth][0]).max(Vec2::ZERO).element_sum())
        })
    }

    /// Adds the slots of the leaves that meet a box.
    fn search(&self, [least, most]: Bounds, found: &mut Vec<usize>) {
        let inner = self.nodes.len() / 2;
        let mut nth = 1;
        while nth > 0 {
            let meets = (self.nodes[nth][0].cmple(most) & self.nodes[nth][1].cmpge(least)).all();
            if meets && nth < inner {
                nth *= 2;
                continue;
            }
            found.extend(meets.then(|| self.leaves[nth - inner]));
            // Up to the nearest left child, and on to its sibling.
            nth >>= nth.trailing_ones();
            nth += usize::from(nth > 0);
        }
    }
}

impl Slots {
    /// The bodies that may reach into an area, or lie over it, in the order of their slots.
    pub(super) fn around(&self, area: Rect) -> impl Iterator<Item = &RigidBody> {
        let mut found = self.loose.clone();
        if !self.all.is_empty() {
            let tree = self.tree.get_or_init(|| std::mem::take(&mut *self.stale.lock()).fitted(&self.all));
            let corner = Vec2::new(area.x as f32, area.y as f32);
            tree.search([corner, corner + Vec2::new(area.width as f32, area.height as f32)], &mut found);
        }
        found.sort_unstable();
        found.dedup();
        found.into_iter().filter_map(|slot| self.all[slot].as_ref())
    }

    fn outdate(&mut self) {
        if let Some(tree) = self.tree.take() {
            *self.stale.get_mut() = tree;
            self.loose.clear();
        }
    }
}

impl Clone for Slots {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), ..Self::default() }
    }
}

impl Deref for Slots {
    type Target = Vec<Option<RigidBody>>;

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

impl DerefMut for Slots {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.outdate();
        &mut self.all
    }
}

impl Index<usize> for Slots {
    type Output = Option<RigidBody>;

    fn index(&self, slot: usize) -> &Self::Output {
        &self.all[slot]
    }
}

impl IndexMut<usize> for Slots {
    fn index_mut(&mut self, slot: usize) -> &mut Self::Output {
        if self.tree.get().is_some() && !self.loose.contains(&slot) {
            self.loose.push(slot);
        }
        if self.loose.len() > MOST_LOOSE {
            self.outdate();
        }
        &mut self.all[slot]
    }
}

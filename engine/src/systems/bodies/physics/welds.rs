//! Makes one rigid body of each group of welded ones for a pass. As joints, a chain of welds would bend like a rod.
//!
//! The welds of a group form a tree. One that closes a loop bears nothing until another has snapped.

use glam::Vec2;
use parry2d::math::Pose as Frame;

use super::contact::{Contact, rank_of};
use super::row::SUBSTEPS;
use super::solver;
use super::solver_body::{EXTRACTION, SolverBody, Twist};
use crate::base::angle::rotation_of;
use crate::base::order::{sort_by_number, sort_by_rank};
use crate::systems::bodies::joints::{JointKind, Link};

/// A body that is nearer than this to where its weld wants it is left there, in cells.
const SLOP: f32 = 2e-3;

/// A dynamic body that is welded to one nearer to the root of its group.
struct Branch {
    slot: usize,
    /// Its weld among the links, and which side of that it is.
    link: usize,
    side: usize,
    /// The slot of the body that stands for the group.
    root: usize,
}

/// The branches of all groups, each after the one that it hangs from. A group grows from the world or a driven body if it can.
fn grow(solver_bodies: &[Option<SolverBody>], links: &[&mut Link]) -> Vec<Branch> {
    let is_dynamic =
        |slot: Option<usize>| slot.and_then(|slot| solver_bodies[slot].as_ref()).is_some_and(SolverBody::is_dynamic);
    let welds = links.iter().enumerate().filter(|(_, link)| link.joint.kind == JointKind::Weld);
    let mut ends = Vec::from_iter(welds.flat_map(|(nth, link)| [0, 1].map(|side| (link.slots()[side], nth, side))));
    sort_by_number(&mut ends, |end| end.0.map_or(-1, |slot| slot as i64));
    let mut is_reached = vec![false; solver_bodies.len()];
    let mut branches: Vec<Branch> = Vec::new();
    let sides = Vec::from_iter(ends.chunk_by(|a, b| a.0 == b.0).map(|own| own[0].0));
    let (free, anchors): (Vec<_>, Vec<_>) = sides.into_iter().partition(|&slot| is_dynamic(slot));
    for seed in anchors.into_iter().chain(free) {
        if seed.is_some_and(|slot| std::mem::replace(&mut is_reached[slot], true)) {
            continue;
        }
        let mut next = branches.len();
        let mut from = Some((seed, seed));
        while let Some((parent, root)) = from {
            for &(_, link, own) in
                ends[ends.partition_point(|end| end.0 < parent)..].iter().take_while(|end| end.0 == parent)
            {
                let child = links[link].slots()[1 - own].filter(|&slot| is_dynamic(Some(slot)) && !is_reached[slot]);
                if let Some(slot) = child {
                    is_reached[slot] = true;
                    branches.push(Branch { slot, link, side: 1 - own, root: root.unwrap_or(slot) });
                }
            }
            from = branches.get(next).map(|branch| (Some(branch.slot), Some(branch.root)));
            next += 1;
        }
    }
    branches
}

/// The body that some welded ones make up, with the momentum of all. It has the rotation of the first.
fn compound<'a>(members: &[SolverBody<'a>]) -> SolverBody<'a> {
    let first = members[0];
    let mass: f32 = members.iter().map(|own| own.mass).sum();
    let mean = |of: &dyn Fn(&SolverBody) -> Vec2| members.iter().map(|own| of(own) * (own.mass / mass)).sum::<Vec2>();
    let centre = first.frame.translation + mean(&|own| own.frame.translation - first.frame.translation);
    let arm = |own: &SolverBody| own.frame.translation - centre;
    let gyration: f32 = members.iter().map(|own| (own.gyration + arm(own).length_squared()) * (own.mass / mass)).sum();
    let is_locked = members.iter().any(|own| own.is_locked);
    let shared = |of: fn(&SolverBody) -> Twist| {
        let turn =
            |own: &SolverBody| (of(own).angular * own.gyration + arm(own).perp_dot(of(own).linear)) * (own.mass / mass);
        let angular = if is_locked { 0.0 } else { members.iter().map(turn).sum::<f32>() / gyration };
        Twist { linear: mean(&|own| of(own).linear), angular }
    };
    let radius = members.iter().map(|own| arm(own).length() + own.radius).fold(0.0, f32::max);
    let frame = Frame::from_parts(centre, first.frame.rotation);
    SolverBody {
        frame,
        twist: shared(|own| own.twist),
        kick: shared(|own| own.kick),
        mass,
        gyration,
        radius,
        is_locked,
        ..first
    }
}

/// The bodies of a pass, with each group in the slot of its root.
struct Merged<'a, 'b> {
    apart: &'b [Option<SolverBody<'a>>],
    whole: Vec<Option<SolverBody<'a>>>,
    /// For each slot, that of its root.
    roots: Vec<usize>,
}

impl<'a, 'b> Merged<'a, 'b> {
    fn new(apart: &'b [Option<SolverBody<'a>>], branches: &[Branch]) -> Self {
        let mut whole = apart.to_vec();
        let mut roots = Vec::from_iter(0..apart.len());
        let mut groups = Vec::from_iter(branches.iter().map(|branch| [branch.root, branch.slot]));
        groups.iter().for_each(|&[root, slot]| roots[slot] = root);
        sort_by_rank(&mut groups, |group| group.map(|slot| slot as i64));
        for group in groups.chunk_by(|a, b| a[0] == b[0]) {
            let root = group[0][0];
            let Some(first) = apart[root] else { continue };
            let others = group.iter().filter_map(|member| apart[member[1]]);
            let reach = |own: SolverBody| own.frame.translation.distance(first.frame.translation) + own.radius;
            let radius = others.clone().map(reach).fold(first.radius, f32::max);
            // A root that is a branch itself is welded to the world.
            whole[root] = Some(if group.contains(&[root; 2]) {
                SolverBody { mass: f32::INFINITY, twist: Twist::default(), kick: Twist::default(), radius, ..first }
            } else if first.is_dynamic() {
                compound(&Vec::from_iter([first].into_iter().chain(others)))
            } else {
                SolverBody { radius, ..first }
            });
        }
        Self { apart, whole, roots }
    }

    /// A body's frame, and that of its group.
    fn frames(&self, slot: usize) -> [Frame; 2] {
        [&self.apart[slot], &self.whole[self.roots[slot]]]
            .map(|own| own.as_ref().map_or(Frame::IDENTITY, |own| own.frame))
    }

    /// Whether two sides can still move against each other.
    fn can_act(&self, sides: [Option<usize>; 2]) -> bool {
        let roots = sides.map(|slot| slot.map(|slot| self.roots[slot]));
        roots[0] != roots[1]
            && roots.into_iter().flatten().any(|root| self.whole[root].is_some_and(|own| own.is_dynamic()))
    }

    fn contact(&self, own: &Contact) -> Contact {
        let shifts = [Some(own.first), own.second].map(|slot| {
            slot.map(|slot| self.frames(slot)).map_or(Vec2::ZERO, |[own, whole]| own.translation - whole.translation)
        });
        let mut contact =
            Contact { first: self.roots[own.first], second: own.second.map(|slot| self.roots[slot]), ..*own };
        contact.points.iter_mut().for_each(|point| point.arms = [0, 1].map(|side| point.arms[side] + shifts[side]));
        contact.in_rising_order()
    }

    fn link(&self, own: &Link) -> Link {
        let mut link = own.clone();
        for (side, slot) in own.slots().into_iter().enumerate() {
            let Some((slot, root)) = slot.and_then(|slot| Some((slot, self.whole[self.roots[slot]]?))) else {
                continue;
            };
            let [frame, whole] = self.frames(slot);
            let within = whole.inv_mul(&frame);
            link.bodies[side] = Some(root.body.id);
            link.joint.ends[side] = (within * Vec2::from(own.joint.ends[side])).into();
            link.axes[side] = within.rotation * own.axes[side];
        }
        link
    }
}

fn solve_unwelded(
    solver_bodies: &mut [Option<SolverBody>],
    contacts: &mut [Contact],
    links: &mut [&mut Link],
    limits: [f32; 2],
) {
    let moved = solver::solve(solver_bodies, &mut Vec::from_iter(contacts), links, limits);
    solver::apply(solver_bodies, moved);
}

/// Moves the dynamic bodies of `contacts` and `links`, and notes the impulses.
pub(super) fn solve(
    solver_bodies: &mut [Option<SolverBody>],
    contacts: &mut [Contact],
    links: &mut [&mut Link],
    limits: [f32; 2],
) {
    if links.iter().all(|link| link.joint.kind != JointKind::Weld) {
        return solve_unwelded(solver_bodies, contacts, links, limits);
    }
    let branches = grow(solver_bodies, links);
    let before = solver_bodies.to_vec();
    let merged = Merged::new(&before, &branches);
    let acting = contacts.iter().enumerate().filter(|(_, own)| merged.can_act([Some(own.first), own.second]));
    let mut acting = Vec::from_iter(acting.map(|(nth, own)| (merged.contact(own), nth)));
    sort_by_rank(&mut acting, |(contact, _)| rank_of(contact.slots()));
    let (mut merged_contacts, places): (Vec<Contact>, Vec<usize>) = acting.into_iter().unzip();
    let taut = links.iter().enumerate().filter(|(_, link)| merged.can_act(link.slots()));
    let mut taut = Vec::from_iter(taut.map(|(nth, link)| (merged.link(link), nth)));
    let mut after = merged.whole.clone();
    solve_unwelded(
        &mut after,
        &mut merged_contacts,
        &mut Vec::from_iter(taut.iter_mut().map(|taut| &mut taut.0)),
        limits,
    );

    // The impulse that each body has had in the pass, but for that of its welds.
    let mut gains = Vec::from_iter(
        before
            .iter()
            .map(|own| own.filter(SolverBody::is_dynamic).map_or(Vec2::ZERO, |own| own.kick.linear * own.mass)),
    );
    let mut give = |sides: [Option<usize>; 2], on_second: Vec2| {
        sides
            .into_iter()
            .zip([-on_second, on_second])
            .for_each(|(slot, gain)| slot.into_iter().for_each(|slot| gains[slot] += gain));
    };
    for (solved, nth) in merged_contacts.into_iter().zip(places) {
        let own = &mut contacts[nth];
        for (point, solved) in own.points.iter_mut().zip(solved.points) {
            (point.impulse, point.total) = (solved.impulse, solved.total);
        }
        give([Some(own.first), own.second], own.impulse());
    }
    links.iter_mut().for_each(|link| (link.impulses, link.force) = ([0.0; 5], 0.0));
    for (solved, nth) in taut {
        (links[nth].impulses, links[nth].force) = (solved.impulses, solved.force);
        give(links[nth].slots(), solved.last_impulse(&merged.whole) * SUBSTEPS as f32);
    }

    for branch in &branches {
        if let Some(group) = after[branch.root].as_mut().filter(|group| !group.is_solved) {
            group.fly();
            group.is_solved = true;
        }
    }
    for slot in (0..before.len()).filter(|&slot| before[slot].is_some_and(|own| own.is_dynamic())) {
        let root = merged.roots[slot];
        let (Some(own), Some(start), Some(end)) = (&mut solver_bodies[slot], merged.whole[root], after[root]) else {
            continue;
        };
        if end.is_solved {
            let arm = own.frame.translation - start.frame.translation;
            let turned = rotation_of(end.angle - start.angle).rotate(arm);
            own.frame.translation += (end.frame.translation - start.frame.translation) + (turned - arm);
            own.angle += end.angle - start.angle;
            own.twist = Twist { linear: end.twist.at(turned), angular: end.twist.angular };
            own.is_solved = true;
            gains[slot] -= (own.twist.linear - start.twist.at(arm)) * own.mass;
        }
    }
    let pass = limits[0];
    for &Branch { slot, link, side, .. } in branches.iter().rev() {
        links[link].force = (gains[slot].length() / (pass * pass)).min(1e15);
        if let Some(parent) = links[link].slots()[1 - side] {
            let carried = gains[slot];
            gains[parent] += carried;
        }
    }
    branches.iter().for_each(|branch| mend(solver_bodies, branch, links[branch.link], EXTRACTION * pass));
}

/// Takes a body towards where its weld wants it, by at most so many cells. It is off by rounding, or has been put elsewhere.
fn mend(solver_bodies: &mut [Option<SolverBody>], &Branch { slot, side, .. }: &Branch, weld: &Link, most: f32) {
    let parent = weld.slots()[1 - side].and_then(|slot| solver_bodies[slot]).map(|mut parent| {
        if !parent.is_dynamic() {
            parent.fly();
        }
        parent
    });
    let (place, angle) = parent.map_or((Vec2::ZERO, 0.0), |parent| (parent.frame.translation, parent.angle));
    let Some(own) = &mut solver_bodies[slot] else { return };
    let [held, holding] =
        [(own.angle, side), (angle, 1 - side)].map(|(angle, side)| rotation_of(angle).rotate(weld.axes[side]));
    let turn = libm::atan2f(held.perp_dot(holding), held.dot(holding));
    if turn.abs() * own.radius > SLOP {
        own.angle += turn.clamp(-most / own.radius, most / own.radius);
    }
    let end = |angle: f32, side: usize| rotation_of(angle).rotate(weld.joint.ends[side].into());
    let shift = (place - own.frame.translation) + (end(angle, 1 - side) - end(own.angle, side));
    if shift.length() > SLOP {
        own.frame.translation += shift.clamp_length_max(most);
    }
}

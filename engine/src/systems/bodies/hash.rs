//! Bodies and joints in a fingerprint.

use super::Bodies;
use super::character::{Gait, Walker};
use super::describe::{Pose, Traits};
use super::joints::{Joint, Link};
use super::rigid_body::RigidBody;
use super::thrust::Thrust;
use crate::base::fingerprint::Fingerprint;
use crate::base::ids::BodyId;

impl Bodies {
    pub(crate) fn hash(&self, print: &mut Fingerprint) {
        print.add_tuned(&self.settings);
        print.add_bytes(&[self.settings.mode as u8]);
        print.add_list(&self.vacant, |print, &id| print.add_id(id));
        print.add_whole(self.joints.issued);
        print.add_list(self.iter(), Fingerprint::add_body);
        print.add_list(&self.joints.links, Fingerprint::add_joint);
        let thrusts = self.thrusts.iter().filter(|thrust| self.find(thrust.body).is_ok());
        print.add_list(thrusts, |print, &Thrust { body, force, anchor, torque, steps }| {
            print.add_id(body);
            print.add([force.x, force.y, anchor.x, anchor.y, torque]);
            print.add_whole(steps.into());
        });
    }
}

impl Fingerprint {
    fn add_id(&mut self, id: BodyId) {
        self.add_whole(id.to_bits());
    }

    fn add_body(&mut self, body: &RigidBody) {
        let Pose { position: [x, y], velocity: [vx, vy], angle, spin } = body.pose;
        let Traits { density, control, buoyancy, color: _, properties } = body.traits;
        self.add_id(body.id);
        self.add_whole(body.form.digest());
        self.add([x, y, vx, vy, angle, spin, density]);
        self.add(body.pending_impulse);
        self.add(body.dither.way);
        self.add_whole(body.dither.steps.into());
        self.add([body.stall, body.harm.crush, body.harm.is_buried.into()]);
        self.add_bytes(&[control as u8, buoyancy.map_or(u8::MAX, |mode| mode as u8)]);
        self.add_tuned(&properties);
        for surface in [properties.friction, properties.restitution] {
            self.add_optional(surface.map(|number| [number]));
        }
        for bits in [properties.groups.into(), properties.collides_with.into(), properties.tag] {
            self.add_whole(bits);
        }
        self.add_list(body.carried.iter().flat_map(|all| all.iter().copied()), Self::add);
        self.add_list(body.walker, |print, Walker { character, steering, jumps, stance, footing, gait }| {
            print.add_tuned(&character);
            print.add(steering);
            print.add_bytes(&[jumps.into(), stance as u8]);
            print.add_list(footing, Self::add_id);
            let Gait { pace, climb, grace } = gait;
            print.add([pace, climb, grace as f32]);
        });
    }

    fn add_joint(&mut self, &Link { id, bodies, joint, axes, impulses, force, angle, is_in_terrain }: &Link) {
        // A joint's own `axis` serves only to make the link's `axes`.
        let Joint { kind, ends, axis: _, limits, motor, strength, length, stiffness, damping, friction } = joint;
        self.add_whole(id.to_bits());
        self.add_list(bodies.into_iter().flatten(), Self::add_id);
        self.add_bytes(&[kind as u8, is_in_terrain.into()]);
        ends.into_iter().chain(axes.map(Into::into)).for_each(|pair| self.add(pair));
        [limits, motor].into_iter().for_each(|pair| self.add_optional(pair));
        for number in [strength, length, stiffness, damping, friction] {
            self.add_optional(number.map(|number| [number]));
        }
        self.add(impulses);
        self.add([force, angle]);
    }
}

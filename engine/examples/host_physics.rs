//! Floats a body with the host's own integrator. It needs no rapier.

use siltwater::{Body, Control, Mask, MaterialId, Pose, Shape, World};

fn main() -> siltwater::Result<()> {
    let mut world = World::new([128, 80])?;
    world.paint(MaterialId::WATER, Shape::rect(1, 40, 126, 39))?;
    let mut pose = Pose { angle: 0.3, ..Pose::at([64.0, 25.0]) };
    let plank = world.add_body(Body::new(Mask::rect(40, 10)?, pose).with_density(0.3).with_control(Control::Host))?;
    for step in 1..=4000 {
        world.step();
        let body = world.body(plank).expect("it was never removed");
        let (liquid, gravity) = (body.buoyancy(), world.gravity_at(pose.position));
        for axis in [0, 1] {
            pose.velocity[axis] += (liquid.force[axis] + liquid.drag[axis]) / body.mass() + gravity[axis];
            pose.position[axis] += pose.velocity[axis];
        }
        pose.spin += (liquid.torque + liquid.drag_torque) / body.inertia();
        pose.angle += pose.spin;
        world.set_pose(plank, pose)?;
        if step % 1000 == 0 {
            println!("step {step}: {:.2} submerged, at {:.1}°", liquid.submerged_fraction, pose.angle.to_degrees());
        }
    }
    Ok(())
}

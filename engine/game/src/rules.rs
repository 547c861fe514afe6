//! The game itself, with no window: find six gems by driving, digging, building, rowing, diving and blasting.

use macroquad::math::{Vec2, vec2};
use siltwater::{
    Body, BodyId, BodyProperties, BodyView, Checkpoint, Edit, Event, EventKind, Filter, JointId, Mask, Pose, Result,
    Scene, World,
};

use crate::spade;

/// The steps between two strokes of the spade.
const STROKE: u64 = 8;
/// The force of the oars.
const OARS: f32 = 0.35;
/// In steps.
const FUSE: u64 = 360;
const THROW: Vec2 = vec2(0.3, -0.15);
/// The speed and the force of the lift, and the spin and the torque of each wheel.
const HOIST: [f32; 2] = [0.15, 4.0];
const DRIVE: [f32; 2] = [0.06, 1.0];
/// The steps that the player can stay under water, and the temperature that burns.
const BREATH: u32 = 4800;
const SCALDING: f32 = 90.0;
const START: [f32; 2] = [8.5, 115.0];

const LIFT: BodyId = BodyId::from_bits(12);
const CART: BodyId = BodyId::from_bits(13);
const LIFT_MOTOR: JointId = JointId::from_bits(7);
const WHEEL_MOTORS: [JointId; 2] = [JointId::from_bits(8), JointId::from_bits(9)];

#[derive(Clone, Copy, Default)]
pub struct Input {
    pub way: Vec2,
    pub jumps: bool,
    pub digs: bool,
    pub builds: bool,
    /// The arrows work the boat, the cart or the lift that the player stands on.
    pub rides: bool,
}

pub struct Game {
    pub world: World,
    player: BodyId,
    facing: f32,
    is_building: bool,
    /// Each one's tag is the step in which it goes off.
    bombs: Vec<BodyId>,
    /// The steps for which the player's head has been under.
    dive: u32,
    /// What has last sent the player back to the start.
    pub mishap: Option<&'static str>,
}

impl Game {
    pub fn new() -> Result<Self> {
        let world = Scene::parse(include_str!("level.toml"))?.into_world();
        Ok(Self {
            world,
            player: BodyId::from_bits(0),
            facing: 1.0,
            is_building: false,
            bombs: Vec::new(),
            dive: 0,
            mishap: None,
        })
    }

    pub fn restart(&mut self, start: &Checkpoint) {
        self.world.rewind(start);
        self.bombs.clear();
        self.dive = 0;
        self.mishap = None;
    }

    pub fn gems(&self) -> impl Iterator<Item = BodyView<'_>> {
        self.world.bodies().filter(|body| body.properties().sensor)
    }

    fn player(&self) -> BodyView<'_> {
        self.world.body(self.player).expect("nothing removes the player")
    }

    pub fn throw_bomb(&mut self) -> Result<()> {
        let Pose { position, velocity, .. } = self.player().pose();
        let mut properties = BodyProperties::default();
        (properties.tag, properties.collides_with) = (self.world.steps() + FUSE, !self.player().properties().groups);
        let pose =
            Pose { velocity: (Vec2::from(velocity) + THROW * vec2(self.facing, 1.0)).into(), ..Pose::at(position) };
        properties.friction = Some(2.0);
        properties.spin_damping = 0.1;
        let bomb = Body::new(Mask::circle(2.0)?, pose).with_density(3.0).with_color([230, 60, 50]);
        self.bombs.push(self.world.add_body(bomb.with_properties(properties))?);
        Ok(())
    }

    pub fn step(&mut self, input: Input) -> Result<()> {
        let position = Vec2::from(self.player().pose().position);
        let boat = self.player().standing_on().filter(|_| input.rides);
        self.facing = if input.way.x == 0.0 { self.facing } else { input.way.x };
        self.world.steer(self.player, if input.rides { Vec2::ZERO } else { input.way }, input.jumps)?;
        if let Some(boat) = boat.and_then(|id| self.world.body(id)).filter(|body| body.buoyancy().is_submerged) {
            self.world.apply_force(boat.id(), [OARS * input.way.x, 0.0], boat.pose().position, 1)?;
        }
        if input.digs && self.world.steps().is_multiple_of(STROKE) {
            spade::dig(&mut self.world, position + input.way * vec2(3.0, 2.0) - Vec2::Y)?;
        }
        if input.builds && self.world.steps().is_multiple_of(STROKE) {
            spade::build(&mut self.world, position + vec2(0.0, 5.0), vec2(self.facing, input.way.y))?;
        }
        if std::mem::replace(&mut self.is_building, input.builds) && !input.builds {
            spade::stop_building(&mut self.world)?;
        }
        self.work_machines(input)?;
        self.set_bombs_off()?;
        self.world.step();
        if let Some(mishap) = self.harm()? {
            self.mishap = Some(mishap);
            self.world.set_pose(self.player, Pose::at(START))?;
        }
        let touched = self
            .world
            .events()
            .iter()
            .filter(|event| event.kind == EventKind::Touched && event.body == Some(self.player));
        for gem in
            Vec::from_iter(touched.filter_map(|event| event.other).filter(|&id| self.gems().any(|gem| gem.id() == id)))
        {
            self.world.remove_body(gem);
        }
        Ok(())
    }

    /// The lift and the cart brake unless they are driven. The lift comes down when nobody is over it.
    fn work_machines(&mut self, input: Input) -> Result<()> {
        let under = self.player().standing_on();
        let way = if input.rides { input.way } else { Vec2::ZERO };
        let feet = Vec2::from(self.player().pose().position) + vec2(0.0, 4.0);
        let below = self.world.cast_line(feet, feet + vec2(0.0, 30.0), Filter::default().without_body(self.player))?;
        let rise = if below.is_some_and(|hit| hit.body == Some(LIFT)) { -way.y } else { -1.0 };
        self.world.set_motor(LIFT_MOTOR, rise * HOIST[0], HOIST[1])?;
        let throttle = if under == Some(CART) { way.x } else { 0.0 };
        WHEEL_MOTORS.into_iter().try_for_each(|wheel| self.world.set_motor(wheel, throttle * DRIVE[0], DRIVE[1]))
    }

    fn harm(&mut self) -> Result<Option<&'static str>> {
        let touches = self.player().touches();
        let thorns = self.world.materials().id("thorns")?;
        self.dive = if touches.is_head_under { self.dive + 1 } else { 0 };
        let is_crushed = |event: &Event| event.kind == EventKind::Crushed && event.body == Some(self.player);
        let mishaps = [
            (touches.materials.iter().any(|&(material, _)| material == thorns), "Thorns!"),
            (touches.hottest > SCALDING, "Burnt!"),
            (self.dive > BREATH, "Out of breath!"),
            (self.world.events().iter().any(is_crushed), "Crushed!"),
        ];
        Ok(mishaps.into_iter().find(|mishap| mishap.0).map(|mishap| mishap.1))
    }

    fn set_bombs_off(&mut self) -> Result<()> {
        let is_due = |bomb: &BodyView| bomb.properties().tag <= self.world.steps();
        if let Some(bomb) = self.bombs.first().and_then(|&id| self.world.body(id)).filter(is_due) {
            let blast = Edit::blast(bomb.pose().position, 34.0, 9.0);
            self.world.remove_body(self.bombs.remove(0));
            self.world.edit(&[blast])?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use siltwater::Stance;

    use super::*;

    impl Game {
        /// Makes for a point with some keys held, until it has done what it came for.
        #[track_caller]
        fn go(&mut self, goal: impl Fn(&Self) -> Vec2, keys: &str, is_done: impl Fn(Vec2, &Self) -> bool) {
            let arrives = (0..6000).any(|_| {
                let Pose { position, velocity, .. } = self.player().pose();
                let way = goal(self) - Vec2::from(position) - Vec2::from(velocity) * 20.0;
                let way = (way / 2.0).round().clamp(-Vec2::ONE, Vec2::ONE);
                self.step(Input {
                    way,
                    jumps: keys.contains(' '),
                    digs: keys.contains('x'),
                    builds: keys.contains('v'),
                    rides: keys.contains('c'),
                })
                .unwrap();
                is_done(self.player().pose().position.into(), self)
            });
            assert!(arrives, "stuck at {:?}", self.player().pose());
        }

        fn gem(&self) -> Vec2 {
            self.gems().next().unwrap().pose().position.into()
        }
    }

    #[test]
    fn it_can_be_won() {
        let (mut game, boat) = (Game::new().unwrap(), BodyId::from_bits(1));
        let left = |count: usize| move |_: Vec2, game: &Game| game.gems().count() == count;
        let deck = |game: &Game| Vec2::from(game.world.body(boat).unwrap().pose().position);
        game.go(|_| vec2(23.0, 100.0), "", |at, _| at.x > 22.0);
        game.go(|_| vec2(23.0, 0.0), "c", |at, _| at.y < 51.5);
        game.go(|_| vec2(69.0, 40.0), "", |at, _| at.x > 42.0);
        game.go(|_| vec2(69.0, 40.0), " ", |at, _| at.y < 42.0);
        game.go(|_| vec2(69.0, 40.0), "", |_, game| game.player().standing_on() == Some(CART));
        game.go(|_| vec2(252.0, 40.0), "c", left(5));
        assert_eq!(game.mishap, None);
        game.go(|_| vec2(160.0, 40.0), "", |_, game| game.mishap == Some("Thorns!"));
        // The lift comes down again, on whoever waits beneath it.
        game.world.set_pose(LIFT, Pose::at([23.0, 90.0])).unwrap();
        game.go(|_| vec2(23.0, 100.0), "", |_, game| game.mishap == Some("Crushed!"));
        game.go(|_| vec2(8.5, 100.0), "", |_, game| game.world.body(LIFT).unwrap().pose().position[1] > 118.0);
        game.go(Game::gem, "", |at, _| at.x > 146.0);
        game.go(Game::gem, "x", left(4));
        game.go(|_| vec2(200.0, 100.0), "x ", |at, _| at.y < 125.0);
        let stands = |_: Vec2, game: &Game| {
            game.player().stance() == Some(Stance::Standing) && game.player().pose().velocity[0].abs() < 0.01
        };
        game.go(|_| vec2(184.0, 100.0), "", stands);
        let carried = spade::carried(&game.world);
        game.go(|_| vec2(300.0, 0.0), "v", left(3));
        assert!(spade::carried(&game.world) < carried - 50.0);
        game.go(deck, " ", |at, game| (at.x - deck(game).x).abs() < 8.0 && at.y < 132.0);
        game.go(deck, "", |_, game| game.player().standing_on() == Some(boat));
        game.go(Game::gem, "c", |at, game| (at.x - game.gem().x).abs() < 3.0);
        game.go(Game::gem, " ", left(2));
        game.go(|_| vec2(220.0, 200.0), "", |at, _| at.y > 160.0);
        game.go(Game::gem, "", left(1));
        game.go(|_| vec2(355.0, 100.0), "", |at, _| at.y < 155.0);
        game.go(Game::gem, " ", |at, _| at.x > 375.0);
        game.go(Game::gem, "", |at, _| at.x > 408.0);
        game.throw_bomb().unwrap();
        game.go(|_| vec2(372.0, 100.0), "", |_, game| game.bombs.is_empty());
        game.go(Game::gem, " x", left(0));
    }
}

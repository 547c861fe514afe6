//! The tables of a scene that add bodies.

use glam::{UVec2, Vec2};

use super::files::Files;
use super::values;
use crate::base::error::Result;
use crate::base::shape::{Rect, Shape, centre_of};
use crate::io::library::tables;
use crate::io::library::values::material_named;
use crate::io::reader::Entry;
use crate::systems::bodies::{Body, BodyProperties, Buoyancy, Character, Control, Mask, Pose, Traits};
use crate::world::World;

const MODES: [(&str, Buoyancy); 4] = [
    ("pressure", Buoyancy::Pressure),
    ("sampled", Buoyancy::Sampled),
    ("simple", Buoyancy::Simple),
    ("none", Buoyancy::None),
];

/// A body's mask, and the place of its first corner in the world.
fn mask(world: &World, table: &Entry, files: Files) -> Result<(Mask, Vec2)> {
    let mut shapes = Vec::new();
    for key in ["rect", "rects", "circle", "circles", "line", "lines"] {
        let Some(entry) = table.get(key) else { continue };
        for entry in if key.ends_with('s') { entry.items()? } else { vec![entry] } {
            shapes.push(values::any_shape(&entry)?);
        }
    }
    if let Some(png) = table.get("png") {
        return if shapes.is_empty() {
            let mask = picture(&png, files)?;
            let at = table.require("at")?;
            let [x, y] = at.vector()?;
            let [width, height] = mask.size().map(|side| side as f32);
            values::check_inside(world, &at, Shape::area([x, y, width, height])).and(Ok((mask, Vec2::new(x, y))))
        } else {
            png.refuse("a body is either shapes or a `png`")
        };
    }
    if shapes.is_empty() {
        return table.refuse("this body needs `rects`, `circles`, `lines` or `png`");
    }
    if let Some(at) = table.get("at") {
        return at.refuse("`at` places only a `png`; rectangles and circles are given where they lie in the world");
    }
    let corners = |sign: f32| shapes.iter().map(move |shape| Vec2::from(shape.centre) + shape.extent() * sign);
    let corner = corners(-1.0).fold(Vec2::MAX, Vec2::min);
    let far = corners(1.0).fold(Vec2::MIN, Vec2::max);
    let (mask, spare) = match shapes[..] {
        // Its pixels lie evenly about its centre, whatever its radius, so that it counts as a disc.
        [shape] if shape.is_circle() => {
            let mask = Mask::circle(shape.half[0])?;
            let spare = far - corner - UVec2::from(mask.size()).as_vec2();
            (mask, spare)
        }
        _ => (union(&shapes, corner, (far - corner).round().as_uvec2())?, Vec2::ZERO),
    };
    values::check_inside(world, table, Shape::from(Rect::around((corner + far) / 2.0, (far - corner) / 2.0)))?;
    Ok((mask, corner + spare / 2.0))
}

/// Each shape marks where its part of a row begins and ends, so the cost is their heights and not their areas.
fn union(shapes: &[Shape], corner: Vec2, size: UVec2) -> Result<Mask> {
    Mask::rect(size.x, size.y)?;
    let area = Rect::new(0, 0, size.x, size.y);
    let mut changes = vec![0_i32; size.element_product() as usize + 1];
    for shape in shapes {
        for (y, columns) in (Shape { centre: (Vec2::from(shape.centre) - corner).into(), ..*shape }).spans(area) {
            changes[(y * size.x as i32 + columns.start) as usize] += 1;
            changes[(y * size.x as i32 + columns.end) as usize] -= 1;
        }
    }
    let depths = Vec::from_iter(changes.into_iter().scan(0, |depth, change| {
        *depth += change;
        Some(*depth)
    }));
    Mask::from_fn(size, |[x, y]| depths[(y * size.x + x) as usize] > 0)
}

#[cfg(feature = "png")]
fn picture(entry: &Entry, files: Files) -> Result<Mask> {
    entry.place(Mask::from_png(&values::picture(entry, files)?))
}

#[cfg(not(feature = "png"))]
fn picture(entry: &Entry, _: Files) -> Result<Mask> {
    entry.refuse("a body from a PNG needs the `png` feature")
}

pub(super) fn buoyancy(world: &mut World, table: &Entry) -> Result<()> {
    let mut settings = world.buoyancy_settings();
    table.tune(&mut settings, &["mode"])?;
    settings.mode = table.optional("mode", |entry| entry.choice(&MODES))?.unwrap_or(settings.mode);
    world.set_buoyancy_settings(settings)
}

/// A bit for each number in a list.
fn groups(list: &Entry) -> Result<u32> {
    list.items()?.iter().try_fold(0, |bits, item| item.within([0.0, 31.0]).and(item.whole()).map(|nth| bits | 1 << nth))
}

pub(super) fn body(world: &mut World, table: &Entry, files: Files) -> Result<()> {
    let mut properties = BodyProperties::default();
    table.tune(
        &mut properties,
        &[
            "rect",
            "rects",
            "circle",
            "circles",
            "line",
            "lines",
            "png",
            "at",
            "material",
            "density",
            "angle",
            "velocity",
            "spin",
            "kinematic",
            "buoyancy",
            "color",
            "friction",
            "restitution",
            "groups",
            "collides_with",
            "tag",
            "character",
        ],
    )?;
    properties.friction = table.optional("friction", |entry| entry.within(BodyProperties::FRICTIONS))?;
    properties.restitution = table.optional("restitution", |entry| entry.within(BodyProperties::RESTITUTIONS))?;
    properties.groups = table.optional("groups", groups)?.unwrap_or(properties.groups);
    properties.collides_with = table.optional("collides_with", groups)?.unwrap_or(properties.collides_with);
    properties.tag = table.optional("tag", Entry::whole)?.unwrap_or_default();
    let (mask, corner) = mask(world, table, files)?;
    let centre =
        mask.solid().map(|pixel| centre_of(pixel).as_dvec2()).sum::<glam::DVec2>() / mask.solid().count() as f64;
    let pose = Pose {
        position: (corner + centre.as_vec2()).into(),
        angle: table.optional("angle", Entry::number)?.unwrap_or_default(),
        velocity: table.optional("velocity", Entry::velocity)?.unwrap_or_default(),
        spin: table.optional("spin", Entry::number)?.unwrap_or_default(),
    };
    let mut body = Body::new(mask, pose).with_properties(properties);
    body.material = table.optional("material", |entry| material_named(world, entry))?;
    if let Some(entry) = table.get("density").or(table.get("color")).filter(|_| body.material.is_some()) {
        return entry.refuse(format!("a body with a `material` takes its `{}` from that", entry.key));
    }
    let traits = &mut body.traits;
    traits.density = table.optional("density", |entry| entry.within(Traits::DENSITIES))?.unwrap_or(traits.density);
    traits.buoyancy = table.optional("buoyancy", |entry| entry.choice(&MODES))?;
    traits.color = table.optional("color", tables::color)?.unwrap_or(traits.color);
    if table.optional("kinematic", Entry::switch)? == Some(true) {
        traits.control = Control::Kinematic;
    }
    match table.get("character") {
        Some(own) => own.place(character(world, body, &own)),
        None => world.add_body(body).map(drop),
    }
}

fn character(world: &mut World, body: Body, table: &Entry) -> Result<()> {
    let mut character = Character::default();
    table.tune(&mut character, &["steering", "jump"])?;
    let way = table.optional("steering", Entry::vector)?;
    let jump = table.optional("jump", Entry::switch)?;
    let id = world.add_character(body, character)?;
    world.steer(id, way.unwrap_or_default(), jump.unwrap_or_default())
}

//! The tables of a scene or a library that add reactions.

use siltwater_kernels::solvers::thermal::Direction;

use super::values::{chance, material_named};
use crate::base::carried::Charge;
use crate::base::error::Result;
use crate::base::materials::MaterialId;
use crate::base::reaction::Reaction;
use crate::io::reader::Entry;
use crate::world::World;

#[rustfmt::skip]
const KEYS: [&str; 14] = [
    "between", "gives", "chance", "heat", "direction", "draws",
    "temperature", "value", "uses", "offset", "other_temperature", "other_value", "other_uses", "other_offset",
];

fn two<'a>(entry: &Entry<'a>) -> Result<[Entry<'a>; 2]> {
    let wrong = || entry.refuse(format!("`{}` must name two materials, of which one may be \"air\"", entry.key));
    entry.items()?.try_into().or_else(|_| wrong())
}

/// One name, or a list of them.
fn materials_named(world: &World, entry: &Entry) -> Result<Vec<MaterialId>> {
    match entry.items() {
        Ok(names) if names.is_empty() => entry.refuse("a list of materials must name one at least"),
        Ok(names) => names.iter().map(|name| material_named(world, name)).collect(),
        Err(_) => Ok(vec![material_named(world, entry)?]),
    }
}

/// Adds a row for each pair of materials that a table names.
pub(super) fn read(world: &mut World, table: &Entry) -> Result<()> {
    table.allow(&KEYS)?;
    let [firsts, seconds] = two(&table.require("between")?)?.map(|entry| materials_named(world, &entry));
    let (firsts, seconds) = (firsts?, seconds?);
    let draws = table.optional("draws", Entry::switch)?.unwrap_or_default();
    let gives = match if draws { table.get("gives") } else { Some(table.require("gives")?) } {
        Some(entry) => two(&entry)?.map(|name| material_named(world, &name).map(Some)),
        None => [Ok(None), Ok(None)],
    };
    let [first_gives, second_gives] = gives;
    let gives = [first_gives?, second_gives?];
    let span =
        |key: &'static str| table.optional(key, |entry| Reaction::check_span(key, entry.numbers("[least, greatest]")?));
    let number = |key: &'static str, range: [f32; 2]| table.optional(key, |entry| entry.within(range));
    let uses = |key: &'static str| number(key, [0.0, 1.0]).map(Option::unwrap_or_default);
    let mut reaction = Reaction::new([MaterialId::AIR; 2], [MaterialId::AIR; 2], chance(table)?)
        .with_heat(number("heat", Reaction::HEATS)?.unwrap_or_default())
        .with_temperatures(span("temperature")?, span("other_temperature")?)
        .with_values(span("value")?, span("other_value")?)
        .with_offsets(number("offset", Charge::VALUES)?, number("other_offset", Charge::VALUES)?)
        .with_uses(uses("uses")?, uses("other_uses")?)
        .with_drawing(draws);
    reaction.0.conditions.direction = table.optional("direction", |entry| entry.choice(&Direction::NAMED))?;
    for between in firsts.iter().flat_map(|&first| seconds.iter().map(move |&second| [first, second])) {
        reaction.0.between = between.map(MaterialId::index);
        reaction.0.gives = [0, 1].map(|side| gives[side].unwrap_or(between[side]).index());
        world.add_reaction(reaction)?;
    }
    Ok(())
}

//! The speed goals of air, wind, heat and fire.

use std::fmt::Write;

use anyhow::Result;
use siltwater::Scene;
use siltwater_benches::goals::Goal::AtMost;
use siltwater_benches::goals::Ratios;
use siltwater_benches::timing::time_together;
use siltwater_benches::workloads::{self, Workload};

/// A screen as large as the lake's, with twelve wooden towers on each of some floors, all alight.
fn inferno(floors: &[i32]) -> Result<Workload> {
    let mut text = String::from("preset = 'game'\nsize = [960, 540]\n");
    let mut fill =
        |material: &str, rect: [i32; 4]| writeln!(text, "[[fill]]\nmaterial = '{material}'\nrect = {rect:?}");
    fill("rock", [1, 500, 958, 39])?;
    for (floor, x) in floors.iter().copied().flat_map(|floor| (0..12).map(move |nth| (floor, 30 + 80 * nth))) {
        fill("rock", [x - 30, floor, 80, 4])?;
        fill("timber", [x - 20, floor - 14, 60, 14])?;
        fill("timber", [x, floor - 70, 12, 56])?;
        fill("fire", [x - 20, floor - 20, 20, 6])?;
        fill("fire", [x + 12, floor - 20, 28, 6])?;
    }
    Ok(Workload::unstirred(Scene::parse(&text)?.into_world()))
}

fn wind(ratios: &mut Ratios) -> Result<()> {
    let screen =
        |more: &str| Scene::parse(&format!("preset = 'game'\nsize = [960, 540]\n{more}")).map(Scene::into_world);
    let fan = |nth: i32| {
        let force = 0.01 * f32::from(1 - 2 * (nth % 2) as i8);
        format!("{{rect = [{}, {}, 8, 8], force = [{force}, 0.004]}},", 28 + 64 * (nth % 15), 20 + 64 * (nth / 15))
    };
    let mut air = Workload::unstirred(screen(&format!("force = [{}]", String::from_iter((0..135).map(fan))))?);
    let [moving, water] = time_together([&mut air, &mut workloads::water(720)], 200, 400);
    ratios.add("a screen of moving air over one of awake water", moving.mean() / water.mean(), AtMost(1.0 / 3.0));

    let land = "fill = [{material = 'rock', circle = [480, 700, 400]}, {material = 'water', rect = [1, 500, 120, 39]}]";
    let [mut windy, mut calm] =
        [screen(&format!("settings.wind = [0.3, 0]\n{land}"))?, screen(land)?].map(Workload::unstirred);
    let [with, without] = time_together([&mut windy, &mut calm], 6000, 4000);
    ratios.add(
        "a quiet map in a steady wind: its step over one of that water, in %",
        100.0 * with.mean() / water.mean(),
        AtMost(0.1),
    );
    ratios.add("the same over that map in a calm", with.median() / without.median(), AtMost(1.1));
    Ok(())
}

pub fn goals(ratios: &mut Ratios) -> Result<()> {
    wind(ratios)?;
    for (name, floors) in [("one floor", &[500][..]), ("four floors", &[140, 260, 380, 500])] {
        let mut fire = inferno(floors)?;
        let mut lake = workloads::level("lake").0;
        let [burning, calm] = time_together([&mut fire, &mut lake], 400, 1200);
        ratios.add(
            &format!("a screen that burns on {name} over the lake level"),
            burning.mean() / calm.mean(),
            AtMost(1.0),
        );
    }

    let rows = "[materials.ash]\nlike = 'sand'\n[materials.mist]\nlike = 'air'\nphase = 'gas'\n\
        [[reaction]]\nbetween = ['ash', 'water']\ngives = ['mist', 'air']\nchance = 0.1\n\
        [materials.water]\nboils = { at = 100, into = 'mist' }\n";
    // Without the preset, the lake has no reactions and no gases but these.
    let lake = Scene::built_in_text("lake")?.replace("preset = \"game\"", "");
    let mut plain = Workload::unstirred(Scene::parse(&lake)?.into_world());
    let mut idle = Workload::unstirred(Scene::parse(&format!("{lake}\n{rows}"))?.into_world());
    let [without, with] = time_together([&mut plain, &mut idle], 100, 600);
    ratios.add("the lake with unused reactions and gases over without", with.mean() / without.mean(), AtMost(1.02));
    ratios.add("the same for its memory", idle.world.memory() as f64 / plain.world.memory() as f64, AtMost(1.0));
    Ok(())
}

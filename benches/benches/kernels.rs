//! Each kernel on one chunk, on each kind of lanes.

use criterion::{Criterion, Throughput};
use siltwater::{MaterialId, Settings, View, World};
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::marks::{ChunkBlocks, Marks};
use siltwater_kernels::cell::material::{Material, MaterialSet, Tables, built_in};
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::{AREA, Cell, Cells, SIDE};
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::{grains, liquid};
use siltwater_kernels::stencil::gravity::Gravity;
use siltwater_kernels::stencil::window::{Neighbourhood, Source};
use siltwater_kernels::{Laws, picture};

/// A chunk of one material in motion, with each cell's fill picked from `fills`.
fn chunk(materials: &[Material], id: MaterialId, fills: &[f32]) -> Box<Cells> {
    let mut cells: Box<Cells> = bytemuck::zeroed_box();
    for index in 0..AREA {
        let (dice, phase) = (Dice::new(1, index as u64), materials[usize::from(id.index())].phase as u8);
        let cell = Cell {
            phase,
            material: id.index(),
            fill: fills[dice.below(fills.len())],
            velocity: [0.1 * dice.unit(), 0.05],
            ..Cell::AIR
        };
        cells.set(index, if cell.fill > 0.0 { &cell } else { &Cell::AIR });
    }
    cells
}

fn tiled<'a>(cells: &'a Cells, summary: &'a Summary) -> Neighbourhood<'a> {
    Neighbourhood { sources: [Source { cells, summary, marks: &Marks::ALL, ..Source::EMPTY }; 9], origin: [0; 2] }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (materials, gravity) =
        (built_in().map(|entry| entry.1), Gravity { uniform: World::DEFAULT_GRAVITY, attractors: Vec::new() });
    let tables = &Tables::new(&materials);
    let laws = Laws {
        stiffening: 0.0,
        materials: &materials,
        tables,
        settings: &Settings::default(),
        gravity: &gravity,
        dice: Dice::new(1, 1),
    };
    let mut liquids = MaterialSet::default();
    liquids.insert(MaterialId::WATER.index());
    let [lake, spray] = [&[1.0][..], &[0.0, 0.25, 0.5, 1.0]].map(|fills| chunk(&materials, MaterialId::WATER, fills));
    let sand = chunk(&materials, MaterialId::SAND, &[0.0, 1.0, 1.0, 1.0]);
    let (mut out, mut for_liquid, mut for_grains) =
        (chunk(&materials, MaterialId::SAND, &[1.0]), liquid::Scratch::default(), grains::Scratch::default());
    let [of_lake, of_spray, of_sand] = [&lake, &spray, &sand].map(|cells| Summary::of(Isa::best(), cells, &[]));
    for isa in [Isa::Scalar, Isa::Portable, Isa::best()].into_iter().take(2 + usize::from(Isa::best() != Isa::Portable))
    {
        let mut group = criterion.benchmark_group(isa.name());
        group.throughput(Throughput::Elements(AREA as u64));
        for (name, hood) in [("liquid, plain", &tiled(&lake, &of_lake)), ("liquid, general", &tiled(&spray, &of_spray))]
        {
            group.bench_function(name, |bencher| {
                bencher.iter(|| {
                    liquid::Step {
                        laws,
                        hood,
                        liquids,
                        cells: &mut out,
                        parts: &mut [],
                        marks: &mut { Marks::NONE },
                        scratch: &mut for_liquid,
                    }
                    .run_on(isa)
                });
            });
        }
        let hood = &tiled(&sand, &of_sand);
        group.bench_function("forces", |bencher| {
            bencher.iter(|| {
                let (cells, marks, scratch) = (&mut out, &mut { Marks::NONE }, &mut for_grains);
                grains::Step {
                    laws,
                    hood,
                    in_bulk: ChunkBlocks::NONE,
                    due: Some(ChunkBlocks::ALL),
                    cells,
                    marks,
                    scratch,
                }
                .run_on(isa)
            })
        });
        group.bench_function("summary", |bencher| bencher.iter(|| Summary::of(isa, &spray, &[])));
        group.bench_function("picture", |bencher| {
            bencher.iter(|| {
                (0..SIDE).for_each(|y| {
                    _ = std::hint::black_box(picture::draw_row(
                        isa,
                        &picture::Style::opaque(View::Material, &materials, 20.0),
                        (&sand, &[]),
                        [0, y as i32],
                    ))
                })
            });
        });
    }
    criterion.final_summary();
}

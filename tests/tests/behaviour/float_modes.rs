//! A Rust host that has set another floating-point mode, as audio libraries do.
#![cfg(target_arch = "x86_64")]

use siltwater::{Edit, Filter, Map, MemoryStore, Painter, Scene, Shape, World};
use siltwater_tests::Probe;

use crate::endless::{empty_window, furnish, hills};
use crate::{id, scene};

/// Values of MXCSR.
const STANDARD: u32 = 0x1F80;
const FLUSH_TO_ZERO: u32 = 0x9FC0;
/// Invalid operations, division by zero, overflow and underflow.
const TRAPS: u32 = 0x1100;

#[allow(unsafe_code)]
fn swap_mode(mode: u32) -> u32 {
    let mut earlier = 0_u32;
    // SAFETY: both are locals of four bytes. The code that runs under the mode is what is being tested.
    unsafe { std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut earlier, in(reg) &raw const mode) };
    earlier & !0x3F
}

fn look_at(world: &mut World) -> (u64, Vec<u8>) {
    let all = world.bounds();
    let mut rgba = vec![0; (4 * all.width * all.height) as usize];
    Painter::default().draw(world, all, 0.5, &mut rgba).unwrap();
    // Along an axis, and of no length: both divide by zero.
    world.cast_line([9.0, 9.0], [9.0, 300.0], Filter::default()).unwrap();
    world.cast_shape(Shape::circle([9.0, 9.0], 2.0), [0.0, 0.0], Filter::default()).unwrap();
    world.measure(all.into());
    (world.hash(), rgba)
}

fn play() -> Vec<(u64, Vec<u8>)> {
    let mut spinner =
        scene("size = [40, 40]\ngravity = [0, 0]\nbody = [{rect = [9, 9, 8, 8], spin = 0.1, spin_damping = 0.5}]");
    let mut seen = vec![look_at(spinner.run(130))];

    let mut volcano = Scene::built_in("volcano").unwrap().into_world();
    volcano.set_threads(2).unwrap();
    volcano.run(100).edit(&[Edit::blast([200.0, 190.0], 25.0, 8.0)]).unwrap();
    seen.push(look_at(World::from_snapshot(&volcano.run(50).snapshot().unwrap()[..], 1 << 30).unwrap().run(9)));

    let (mut map, mut world) = (Map::new(hills, MemoryStore::default()), empty_window());
    map.start(&mut world, [0, 0]).unwrap();
    furnish(&mut world);
    world.run(40).carve_body(id(0), Shape::rect(250, 0, 1, 300)).unwrap();
    for by in [5, -5] {
        map.scroll(world.run(20), [by, 0]).unwrap();
    }
    seen.push(look_at(world.run(20)));
    seen
}

#[test]
fn flush_to_zero_changes_no_bit_and_unmasked_exceptions_raise_no_signal() {
    let expected = play();
    for mode in [FLUSH_TO_ZERO, TRAPS] {
        swap_mode(mode);
        let seen = play();
        assert_eq!(swap_mode(STANDARD), mode);
        assert!(seen == expected, "{mode:x}");
    }
}

//! A host that has rapier and glam of its own. It reads the golden hashes, and checks those of the scenes with bodies.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    assert_eq!(align_of::<glam::Vec4>(), 16, "glam has lost its SIMD");
    let mut checked = 0;
    for row in std::io::stdin().lines() {
        if let [name @ ("boats" | "joints" | "mill"), steps, golden] = Vec::from_iter(row?.split(' '))[..] {
            let mut world = siltwater::Scene::built_in(name)?.into_world();
            (0..steps.parse()?).for_each(|_: u32| world.step());
            assert_eq!(format!("{:016x}", world.hash()), golden, "{name}");
            checked += 1;
        }
    }
    assert_eq!(checked, 3);
    assert_eq!(std::fs::read_dir("/proc/self/task")?.count(), 1, "the engine has started threads");
    Ok(())
}

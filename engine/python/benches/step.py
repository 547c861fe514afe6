"""What a step costs through Python, with one call for each, over the time that the engine itself tells of the same steps."""

from time import perf_counter

from siltwater import World, scenes

LEVELS = ["blaze", "caves", "flood", "lake", "mine", "siege", "slide"]
# The two sides take turns, so that a slow spell of the machine hits them alike.
TURNS = 60
TURN_STEPS = 40


def main() -> None:
    print(f"{'level':8}{'Rust, ms':>12}{'Python, ms':>12}{'ratio':>8}")
    for level in LEVELS:
        in_rust, in_python = (World.from_scene(scenes()[level]) for _ in range(2))
        rust = python = 0.0
        for _ in range(TURNS):
            in_rust.step(TURN_STEPS)
            rust += in_rust.stats()["seconds"]
            start = perf_counter()
            for _ in range(TURN_STEPS):
                in_python.step()
            python += perf_counter() - start
        scale = 1e3 / in_rust.steps
        print(f"{level:8}{rust * scale:12.3f}{python * scale:12.3f}{python / rust:8.3f}")


if __name__ == "__main__":
    main()

"""The installed package, as its users see it."""

import _thread
import copy
import multiprocessing
import pickle
import re
import runpy
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import siltwater
from siltwater import Circle, Error, Line, Rect, World, scenes

ROOT = Path(__file__).parents[3]
GOLDEN = [row.split() for row in (ROOT / "tests/tests/behaviour/golden.txt").read_text().splitlines()]
POOL = "size = [64, 48]\nfill = [{material = 'water', rect = [1, 20, 62, 27]}]"


def stepped(world):
    world.step(50)
    return world


@pytest.mark.parametrize(("name", "steps", "golden"), [row for row in GOLDEN if row[0] in scenes()])
def test_a_scene_ends_on_its_golden_hash(name, steps, golden):
    world = World.from_scene(scenes()[name])
    world.set_threads(2)
    world.step(int(steps))
    assert world.hash() == golden


@pytest.mark.parametrize("page", ["engine/python/README.md", "docs/python.md"])
def test_the_code_of_the_manual_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    Path("manual.py").write_text("".join(blocks))
    runpy.run_path("manual.py")


def test_planes_are_arrays_by_row_and_column():
    world = World.from_scene(POOL)
    world.paint("sand", Rect(5, 3, 2, 1), temperature=80, velocity=(0.25, 0))
    assert world.plane("material").shape == (48, 64) and world.plane("material").dtype == np.uint8
    assert world.materials()[world.plane("material")[3, 5]] == "sand"
    assert world.plane("velocity", Rect(5, 3, 1, 1)).tolist() == [[[0.25, 0]]]
    assert world.plane("temperature")[3, 6] == pytest.approx(80)
    assert world.amounts("water").sum() == world.ledger()["water"]["now"] == 62 * 27
    assert world.plane("pressure")[46, 30] == pytest.approx(26.5 * 0.0027, rel=0.05)


def test_an_array_of_any_layout_paints_and_makes_a_body():
    world = World((32, 32))
    grid = np.full((3, 8), -1, np.int16)
    grid[0] = world.materials().index("wall")
    assert world.paint_grid(grid.T[::2], (4, 10)) == {"wall": {"added": 4, "removed": 0}}
    assert world.amounts("wall")[10:14, 4].all()
    body = world.add_body(np.ones((2, 9), bool), (20, 5), density=2)
    world.step(600)
    assert [(own["id"], own["mass"], round(own["position"][1])) for own in world.bodies()] == [(body, 36, 30)]
    assert "touched" in {event["kind"] for event in world.events()}
    assert world.cast_line((20, 2), (20, 31))["body"] == body


def test_what_is_told_has_the_keys_of_its_type():
    world = World.from_scene(scenes()["aquarium"])
    world.step(300)
    told = {
        siltwater.Account: world.ledger()["water"],
        siltwater.Body: world.bodies()[0],
        siltwater.Event: world.events()[0],
        siltwater.Hit: world.cast_line((9, 9), (9, 900)),
        siltwater.Measure: world.measure(Line(9, 9, 90, 90, 3)),
        siltwater.Stats: world.stats(),
    }
    for kind, record in told.items():
        assert record.keys() == kind.__annotations__.keys()
    assert world.fish().shape[1] == 4 and len(world.fish()) > 0


def test_a_notebook_can_show_a_frame():
    frame = World.from_scene(POOL).frame(scale=2)
    red, _, blue, _ = frame.getpixel((60, 80))
    assert frame.size == (128, 96) and blue > red + 80
    assert frame._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_world_goes_to_another_process_and_back(method):
    world = stepped(World.from_scene(scenes()["mill"]))
    with multiprocessing.get_context(method).Pool(1) as pool:
        returned = pool.apply(stepped, (world,))
        with pytest.raises(Error, match="line 1"):
            pool.apply(World.from_scene, ("size = 1",))
    assert returned.hash() == stepped(world).hash()


def test_a_copy_hears_the_same_events_and_goes_its_own_way(tmp_path):
    world = World.from_scene(POOL)
    world.set_event_kinds(["landed"])
    world.paint("sand", Circle(30, 6, 3))
    before, checkpoint = world.hash(), world.checkpoint()
    world.save(tmp_path / "saved")
    for other in (copy.deepcopy(world), pickle.loads(pickle.dumps(world))):
        other.step(400)
        assert {event["kind"] for event in other.events()} == {"landed"}
    stepped(world).rewind(checkpoint)
    assert world.hash() == World.load(tmp_path / "saved").hash() == before


def test_other_threads_run_during_steps_and_can_interrupt_them():
    # A job that a script starts in the background ignores the signal, and would step for ever.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    world = World.from_scene(scenes()["aquarium"])
    refusals = []

    def meddle():
        time.sleep(0.2)
        try:
            world.hash()
        except RuntimeError as refusal:
            refusals.append(refusal)
        _thread.interrupt_main()

    threading.Thread(target=meddle).start()
    with pytest.raises(KeyboardInterrupt):
        world.step(10**12)
    assert refusals and world.steps > 0


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda _: World.from_scene("size = [9, 9]\nsede = 1"), Error, "line 2.*seed"),
        (lambda _: World.from_scene_file("nowhere.toml"), Error, "^nowhere.toml: No such file"),
        (lambda _: World.load("nowhere"), Error, "^[^:]*nowhere: No such file"),
        (lambda _: World((2, 9)), Error, "size"),
        (lambda world: World.from_snapshot(world.snapshot()[:99]), Error, "cut short"),
        (lambda world: world.step(-1), OverflowError, "negative"),
        (lambda world: world.paint("watr", Circle(9, 9, 2)), Error, "water"),
        (lambda world: world.paint("sand", Circle(np.nan, 9, 2)), Error, "NaN"),
        (lambda world: world.paint("sand", Rect(1, 1, 2.5, -2)), TypeError, "whole numbers"),
        (lambda world: world.paint("sand", "all"), TypeError, "Rect"),
        (lambda world: world.paint("sand", Circle(9, 9, 2), heat=3), TypeError, "no `heat`"),
        (lambda world: world.edit("dig", Circle(9, 9, 2)), TypeError, "needs `strength`"),
        (lambda world: world.paint_grid(np.zeros((2, 2))), TypeError, "float64"),
        (lambda world: world.paint_grid(np.ones((2, 2), bool)), TypeError, "truths"),
        (lambda world: world.paint_grid(np.zeros((2, 2, 2), int)), Error, "two axes"),
        (lambda world: world.paint_grid(np.broadcast_to(0, (10**6, 10**6))), Error, "two axes"),
        (lambda world: world.paint_grid([[0, 0], [0, 256]], (5, 30)), Error, "row 1, column 1"),
        (lambda world: world.paint_grid(np.full((1, 1), 2**64 - 1, np.uint64)), Error, "no material"),
        (lambda world: world.add_body(np.zeros((3, 3), bool), (9, 9)), Error, "mask"),
        (lambda world: world.add_body(np.zeros((0, 3), bool), (9, 9)), Error, "mask"),
        (lambda world: world.set_pose(7, (9, 9)), Error, "body 7"),
        (lambda world: world.plane("heat"), Error, "temperature"),
        (lambda world: world.frame(area=Rect(0, 0, 10**6, 10**6)), Error, "`area`"),
    ],
)
def test_what_is_wrong_raises_its_cause_and_changes_nothing(call, kind, cause):
    world = World.from_scene(POOL)
    before = world.hash()
    with pytest.raises(kind, match=cause):
        call(world)
    assert world.hash() == before


def replace_threads(worlds):
    stepped(worlds[0]).set_threads(3)
    stepped(worlds.pop())


def test_a_forked_process_can_replace_and_drop_a_worlds_threads():
    worlds = [World.from_scene(POOL)]
    worlds[0].set_threads(2)
    child = multiprocessing.get_context("fork").Process(target=replace_threads, args=(worlds,), daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0

"""Repeats the validation plot of a breaking dam, with a process for each size. Usage: dam_break.py [PICTURE]"""

import math
import multiprocessing
import sys

import numpy as np
from matplotlib.figure import Figure

from siltwater import Rect, World

GRAVITY = 0.0027
WIDTHS = [10, 16, 30, 50, 75]
# Time and front of a column twice as high as wide, without dimension (Martin and Moyce 1952).
EXPERIMENT = [(1.19, 1.44), (1.83, 2.11), (2.32, 2.78), (2.98, 3.67), (3.33, 4.11)]
# The time that their gate took to open.
GATE_DELAY = 0.175


def dam(width: int) -> World:
    world = World((6 * width + 2, 3 * width + 2))
    world.paint("water", Rect(1, width + 1, width, 2 * width))
    return world


def fronts(world: World, width: int) -> list[float]:
    """How far the water has run at each time of the experiment, in widths."""
    reached = []
    for time, _ in EXPERIMENT:
        world.step(round((time - GATE_DELAY) / math.sqrt(2 * GRAVITY / width)) - world.steps)
        floor = world.amounts("water")[3 * width]
        reached.append(float(np.flatnonzero(floor > 0.5).max() / width))
    return reached


def main() -> None:
    # Each world is pickled on its way to a process.
    with multiprocessing.Pool() as pool:
        results = pool.starmap(fronts, [(dam(width), width) for width in WIDTHS])

    times, measured = zip(*EXPERIMENT, strict=True)
    figure = Figure()
    axes = figure.subplots()
    for width, reached in zip(WIDTHS, results, strict=True):
        axes.plot(times, reached, label=f"{2 * width} cells high")
        print(f"{2 * width:4} cells high:", *(f"{front:.2f}" for front in reached))
    axes.plot(times, measured, "ko", label="Martin and Moyce")
    axes.set(title="Dam break", xlabel="time × √(2g / width)", ylabel="front / width")
    axes.legend()
    figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "dam-break.png")


if __name__ == "__main__":
    main()

"""A fast, deterministic engine for 2D worlds of water, sand, fire, floating bodies and fish.

Start at `World`. Units are cells and steps; x grows right and y grows down.
"""

from ._native import Checkpoint, Error, World, __version__, scenes
from .records import Account, Body, Event, Hit, Measure, Receipt, Stats
from .shapes import Circle, Line, Rect, Shape

__all__ = [
    "Account",
    "Body",
    "Checkpoint",
    "Circle",
    "Error",
    "Event",
    "Hit",
    "Line",
    "Measure",
    "Receipt",
    "Rect",
    "Shape",
    "Stats",
    "World",
    "__version__",
    "scenes",
]

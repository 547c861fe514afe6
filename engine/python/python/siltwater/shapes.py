"""Areas to paint, push or measure. A cell belongs to one if the cell's centre does."""

from typing import NamedTuple, TypeAlias


class Rect(NamedTuple):
    """Whole cells, from the top left."""

    x: int
    y: int
    width: int
    height: int


class Circle(NamedTuple):
    """A disc around a point."""

    x: float
    y: float
    radius: float


class Line(NamedTuple):
    """All within `radius` of the way from one point to another."""

    x: float
    y: float
    to_x: float
    to_y: float
    radius: float


Shape: TypeAlias = Rect | Circle | Line

"""What a world tells. They are plain dictionaries, so a list of them makes a data frame."""

from typing import TypedDict


class Receipt(TypedDict):
    """The cells of one material that an edit has added and removed."""

    added: float
    removed: float


class Account(Receipt):
    """The same over a world's life. `now` always equals `added - removed`."""

    now: float


class Measure(TypedDict):
    """The cells of liquid and of solids in an area, and the mean pressure and velocity of the liquid."""

    liquid: float
    solid: float
    pressure: float
    flow: tuple[float, float]


class Body(TypedDict):
    """A rigid body. Its position is its centre of mass."""

    id: int
    position: tuple[float, float]
    angle: float
    velocity: tuple[float, float]
    spin: float
    mass: float
    submerged_fraction: float
    is_asleep: bool


class Hit(TypedDict):
    """What a ray has met, after a `fraction` of its way."""

    fraction: float
    position: tuple[float, float]
    normal: tuple[float, float]
    material: str
    body: int | None


class Event(TypedDict):
    """As in the command's report. What does not apply is None or zero."""

    step: int
    kind: str
    at: tuple[int, int] | None
    body: int | None
    other: int | None
    fish: int | None
    joint: int | None
    material: str | None
    product: str | None
    cells: int
    amount: float
    speed: float
    impulse: float


class Stats(TypedDict):
    """The last call of `step`. The times are sums over its steps, and the counts are those of the last one."""

    seconds: float
    stage_seconds: dict[str, float]
    awake_cells: int
    flying: int

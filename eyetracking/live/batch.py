"""A batch of live samples, as the bridge sends it and the API takes it."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta, Struct

MOST_SAMPLES = 5000
MOST_BYTES = 2**19

Count = Annotated[int, Meta(ge=0, lt=2**31)]
Seconds = Annotated[float, Meta(ge=-1e10, le=1e10)]
Coordinate = Annotated[float, Meta(ge=-1e9, le=1e9)]
Pixels = Annotated[float, Meta(gt=0, le=1e5)]


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    """What the samples come from, which is the same in each batch. `Gaze` explains the fields."""

    format: Annotated[str, Meta(min_length=1, max_length=40, pattern=r"^[\w .+-]+\Z")]
    units: Literal["pixels", "screen", "unknown"]
    screen: tuple[Pixels, Pixels] | None = None


class Batch(Struct, frozen=True, forbid_unknown_fields=True):
    """Batches are numbered from 0. A new `trial`, or a clock that restarts, begins a trial."""

    number: Count
    source: Source
    seconds: Annotated[list[Seconds], Meta(min_length=1, max_length=MOST_SAMPLES)]
    x: list[Coordinate | None]
    y: list[Coordinate | None]
    trial: Count = 0

    def __post_init__(self) -> None:
        if not len(self.seconds) == len(self.x) == len(self.y):
            raise ValueError("`seconds`, `x` and `y` must have the same length")
        if any(later < earlier for earlier, later in pairwise(self.seconds)):
            raise ValueError("`seconds` must not fall within a batch")
        if any((x is None) != (y is None) for x, y in zip(self.x, self.y, strict=True)):
            raise ValueError("A lost sample has null for both `x` and `y`")

"""Gaze samples, as every reader gives them and every measure takes them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Trial:
    """One stretch of a recording. No measure runs from one trial into the next.

    `seconds` never falls, and is on the tracker's clock. `x` grows to the right and `y` downwards.
    Both are the mean of the valid eyes, and NaN where the sample was lost.
    """

    seconds: NDArray[np.float64]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    name: str = ""


@dataclass(frozen=True)
class Gaze:
    """A tracker's export. With "screen" units, 0 and 1 are the screen's edges."""

    format: str
    trials: tuple[Trial, ...]
    units: Literal["pixels", "screen", "unknown"] = "unknown"
    screen: tuple[float, float] | None = None  # width and height in pixels, if the file says
    marks: tuple[tuple[float, str], ...] = ()  # messages and events, on the trials' clock

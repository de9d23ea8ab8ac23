"""A trial's trace and its scores over time, as lines of a fixed size however long it is."""

from typing import Any

import numpy as np

from eyetracking.engine.gaze import Trial
from eyetracking.engine.scores import Increments
from psychometrics.engine.arrays import Floats

WIDTH, HEIGHT = 1000, 100
STEPS = 200
TABLE_ROWS = 10


def trace_of(trial: Trial) -> dict[str, str]:
    """SVG paths through each slice of time's least and greatest x and y, and over lost slices."""
    if not (seconds := trial.duration):
        return {}
    edges = trial.seconds[0] + np.arange(WIDTH) * seconds / WIDTH
    starts = np.unique(trial.seconds.searchsorted(edges).clip(max=trial.seconds.size - 1))
    across = ((trial.seconds[starts] - trial.seconds[0]) * WIDTH / seconds).round().astype(int)
    sizes = np.diff(starts, append=trial.seconds.size)
    lost = np.add.reduceat(np.isnan(trial.x), starts, dtype=np.int32) > sizes / 2
    widths = np.diff(across, append=WIDTH)
    paths = {
        "lost": "".join(
            f"M{at} 0h{width}v{HEIGHT}h-{width}z"
            for at, width in zip(across[lost], widths[lost], strict=True)
        )
    }
    for name, values in (("x", -trial.x), ("y", trial.y)):
        extremes = np.array([way.reduceat(values, starts) for way in (np.fmin, np.fmax)])
        paths[name] = _path(across.tolist(), extremes)
    return paths


def _path(across: list[int], extremes: Floats) -> str:
    if np.isnan(extremes).all():
        return ""
    low, high = np.nanpercentile(extremes, [1, 99])
    heights = np.clip(HEIGHT * (0.05 + 0.9 * (extremes - low) / (high - low or 1)), 0, HEIGHT)
    path, pen = [], "M"
    for at, (least, greatest) in zip(across, heights.T.round().tolist(), strict=True):
        if least <= greatest:
            path.append(f"{pen}{at} {least:g}V{greatest:g}")
        pen = "L" if least <= greatest else "M"
    return "".join(path)


def score_curves(
    found: Increments, start: float, seconds: float, *, before: tuple[int, int] = (0, 0)
) -> dict[str, Any]:
    """Both running totals from `start` on the tracker's clock, as lines and as a table."""
    times = np.linspace(0, seconds, STEPS + 1)
    reached = found.seconds.searchsorted(start + times, "right")
    reached[-1] = found.seconds.size
    first, second = (
        earlier + np.r_[0, added.cumsum()][reached]
        for earlier, added in zip(before, (found.first, found.second), strict=True)
    )
    top = max(int(first[-1]), int(second[-1]), 1)
    lines = [
        " ".join(
            f"{step * WIDTH // STEPS},{HEIGHT * (1 - total / top):.1f}"
            for step, total in enumerate(totals.tolist())
        )
        for totals in (first, second)
    ]
    rows = slice(STEPS // TABLE_ROWS, None, STEPS // TABLE_ROWS)
    table = zip(*(column[rows].tolist() for column in (times, first, second)), strict=True)
    return {
        "lines": lines,
        "top": top,
        "seconds": seconds,
        "totals": [int(first[-1]), int(second[-1])],
        "table": list(table),
    }

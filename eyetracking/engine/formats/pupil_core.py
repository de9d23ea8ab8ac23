"""Pupil Player's gaze_positions.csv, and its gaze positions on a surface."""

import numpy as np
import polars as pl

from eyetracking.engine.formats import eyes
from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import GazeError, events_only
from eyetracking.engine.formats.sheet import Sheet
from eyetracking.engine.formats.trials import assemble
from eyetracking.engine.gaze import Gaze

_LEAST_CONFIDENCE = 0.6  # Pupil Labs' own threshold
_TOGETHER_SECONDS = 0.04
_TIME = "(gaze|pupil|start)?timestamp"
_OLDER_TIME = "worldtimestamp"  # the gaze's own in 2019, but the scene frame's beside another


def recognises(sheet: Sheet) -> bool:
    in_scene = sheet.has(f"{_TIME}|{_OLDER_TIME}", "normposx", "normposy")
    return in_scene or sheet.has("gazetimestamp", "xnorm", "ynorm")


def read(sheet: Sheet, stated: Columns) -> Gaze:
    if sheet.has("starttimestamp"):
        raise events_only("Use gaze_positions.csv.")
    if sheet.has("eyeid|diameter", "method"):
        raise GazeError("The file holds the pupils' positions, not gaze. Use gaze_positions.csv.")
    numbers = {
        "time": sheet.find(_TIME, _OLDER_TIME),
        "x": sheet.find("xnorm", "normposx"),
        "y": sheet.find("ynorm", "normposy"),
        "confidence": sheet.find("confidence"),
    }
    # base_data lists the pupils behind a sample, as "time-0 time-1" or just one of them.
    rows = sheet.read(
        numbers,
        {},
        mark=pl.col("text").str.extract(r"^\s*\S+-([01])\s*$"),
        also={"text": sheet.find("basedata")},
    )
    samples = rows.samples.with_columns(y=1 - pl.col("y"))
    confident = (
        pl.col("confidence") >= _LEAST_CONFIDENCE if sheet.has("confidence") else pl.lit(True)
    )
    samples = eyes.mean_of_eyes(samples, {"": confident})
    if rows.marks is not None:
        samples = samples.join(rows.marks.rename({"mark": "eye"}), on="row", how="left")
        samples = _with_other_eye(samples.sort("time", "row"))
    on_surface = sheet.has("xnorm")
    notes = () if on_surface else (eyes.HEAD_WORN,)
    about = Gaze("Pupil Core", (), "screen" if on_surface else "unknown", notes=notes)
    return assemble(about, samples, stated)


def _with_other_eye(samples: pl.DataFrame) -> pl.DataFrame:
    """Average each one-eyed sample with the other eye's gaze at that moment.

    The two cameras take turns, so their disagreement would otherwise read as a zigzag.
    """
    time, x, y = (samples[name].to_numpy() for name in ("time", "x", "y"))
    left, right = (
        np.flatnonzero((samples["eye"] == eye).fill_null(False).to_numpy() & ~np.isnan(x))
        for eye in "10"
    )
    if min(len(left), len(right)) < 2:
        return samples
    means = {"x": x.copy(), "y": y.copy()}
    for own, other in ((left, right), (right, left)):
        after = np.searchsorted(time[other], time[own]).clip(1, len(other) - 1)
        reach = np.maximum(time[other[after]] - time[own], time[own] - time[other[after - 1]])
        near = own[reach <= _TOGETHER_SECONDS]
        for name, values in (("x", x), ("y", y)):
            means[name][near] = (
                values[near] + np.interp(time[near], time[other], values[other])
            ) / 2
    return samples.with_columns(pl.Series(name, v, nan_to_null=True) for name, v in means.items())

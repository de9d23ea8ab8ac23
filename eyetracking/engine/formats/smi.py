"""SMI's sample files from the IDF converter (iView), and BeGaze's raw data exports."""

import re

import polars as pl

from eyetracking.engine.formats import eyes
from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import events_only
from eyetracking.engine.formats.sheet import Sheet
from eyetracking.engine.formats.trials import assemble
from eyetracking.engine.gaze import Gaze

_SIDES = {"l": "left", "r": "right", "b": "binocular"}
_ADVICE = "Export the raw data, with the point of regard."


def recognises(sheet: Sheet) -> bool:
    return (
        sheet.has("time", "[lrb]porx(px)?")
        or sheet.has("time", "type", "[lr]rawxpx")
        or sheet.has("recordingtimems", "pointofregard.*|category.*")
        or sheet.has("eventstart(raw|trial)timems")
        or "Table Header for Fixations" in sheet.source.head
    )


def read(sheet: Sheet, stated: Columns) -> Gaze:
    points: dict[str, int | None] = {}
    for eye, side in _SIDES.items():
        x, y = (sheet.find(f"({eye}por|pointofregard{side}){axis}(px)?") for axis in "xy")
        if x is not None and y is not None:
            points |= {f"{eye}x": x, f"{eye}y": y}
    if not points:
        raise events_only(_ADVICE)
    # Glasses give a combined point, and may leave each eye's own at zero.
    used = "b" if "bx" in points else [eye for eye in "lr" if f"{eye}x" in points]
    converted = sheet.has("time")
    kind = sheet.find("type", "categorygroup")
    labels = {
        "person": sheet.find("participant"),
        "section": sheet.find("trial"),
        "trial": sheet.find("stimulus", "trial"),
        "lvalidity": sheet.find("lvalidity"),
        "rvalidity": sheet.find("rvalidity"),
    }
    numbers = {eye + axis: points[eye + axis] for eye in used for axis in "xy"}
    numbers["time"] = sheet.find("time", "recordingtimems")
    # A message takes the place of the first measurement, so it is read from whichever that is.
    rows = sheet.read(
        numbers,
        labels,
        is_sample=None if kind is None else pl.col("kind").str.contains(r"^\s*(SMP|Eye)\s*$"),
        mark=pl.when(pl.col("kind") == "MSG").then(pl.col("text").str.strip_prefix("# Message: ")),
        also={"kind": kind, "text": 3 if converted else None},
    )
    samples = rows.samples.with_columns(pl.col("time") / (1e6 if converted else 1e3))
    valid = {eye: eyes.is_not_at(eye, 0) & eyes.passes(samples, f"{eye}validity") for eye in used}
    size = re.search(r"## Calibration Area:\s+(\d+)\s+(\d+)", sheet.source.head)
    about = Gaze("SMI", (), "pixels", (float(size[1]), float(size[2])) if size else None)
    return assemble(about, eyes.mean_of_eyes(samples, valid), stated, rows.marks)

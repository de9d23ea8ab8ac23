"""Gazepoint Analysis's all_gaze.csv, and logs of the Open Gaze protocol."""

import polars as pl

from eyetracking.engine.formats import eyes
from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import events_only
from eyetracking.engine.formats.sheet import Sheet
from eyetracking.engine.formats.trials import assemble
from eyetracking.engine.gaze import Gaze

# The heading usually holds the date, as in TIME(2024/01/31 09:30:00.000).
_TIME = r"time(\d*|(in)?s(ecs?|econds)?)"
_FILTERED = (
    "The file has only FPOG, which is smoothed and does not mark lost samples, so the scores and "
    "the loss may be too low. Export BPOGX, BPOGY and BPOGV as well."
)


def recognises(sheet: Sheet) -> bool:
    return sheet.has(_TIME, "[bflr]pogx", "[bflr]pogy")


def read(sheet: Sheet, stated: Columns) -> Gaze:
    present = [eye for eye in "blr" if sheet.has(f"{eye}pogx", f"{eye}pogy")]
    used = ["b"] if "b" in present else present or ["f"]
    numbers = {eye + axis: sheet.find(f"{eye}pog{axis}") for eye in used for axis in "xy"}
    # FPOG is the fixation filter's output, and its flag means "in a fixation", not "valid".
    labels = {f"{eye}valid": sheet.find(f"{eye}pogv") for eye in used if eye != "f"}
    labels |= {"section": sheet.find("mediaid"), "trial": sheet.find("medianame")}
    message = pl.col("text").str.strip_chars()
    rows = sheet.read(
        {"time": sheet.find(_TIME), "fixation": sheet.find("fpogid"), **numbers},
        labels,
        mark=pl.when(~message.is_in(["", "0"]) & message.ne_missing(message.shift())).then(message),
        also={"text": sheet.find("user(data)?")},
    )
    samples = rows.samples
    # The fixations file has the same columns, with one row for each fixation.
    if "fixation" in samples.columns and (samples["fixation"].diff() != 0).all():
        raise events_only("Use the file whose name ends in all_gaze.csv.")
    valid = {eye: eyes.passes(samples, f"{eye}valid") for eye in present if eye in used}
    about = Gaze("Gazepoint", (), "screen", notes=() if present else (_FILTERED,))
    return assemble(
        about,
        eyes.mean_of_eyes(samples, valid or {"f": eyes.is_not_at("f", 0)}),
        stated,
        rows.marks,
    )

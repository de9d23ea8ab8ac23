"""Pupil Cloud's gaze.csv, from Neon or Invisible: raw, or mapped to a surface or an image."""

import polars as pl

from eyetracking.engine.formats import eyes
from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import events_only
from eyetracking.engine.formats.sheet import Sheet
from eyetracking.engine.formats.trials import assemble
from eyetracking.engine.gaze import Gaze, Units

_SCENE = "gaze{}px"
_SPACES: dict[str, Units] = {
    "gazepositiononsurface{}normalized": "screen",
    "gazeposition(inreferenceimage|transf){}px": "pixels",
    _SCENE: "unknown",
}


def recognises(sheet: Sheet) -> bool:
    return sheet.has("(start)?timestampns", "recordingid|worn|gazedetected.*|(fixation|blink)id")


def read(sheet: Sheet, stated: Columns) -> Gaze:
    space = next((s for s in _SPACES if sheet.has("timestampns", s.format("x"), s.format("y"))), "")
    if not space:
        raise events_only("Use gaze.csv.")
    numbers = {axis: sheet.find(space.format(axis)) for axis in "xy"}
    labels = {
        "person": sheet.find("wearer(name|id)"),
        "recording": sheet.find("recordingid"),
        "section": sheet.find("sectionid"),
        "worn": sheet.find("worn"),
    }
    # A float holds these 19-digit times to a quarter of a microsecond, which is close enough.
    rows = sheet.read({"time": sheet.find("timestampns"), **numbers}, labels)
    samples = rows.samples.with_columns(pl.col("time") / 1e9)
    # Gaze beside the surface, or during a blink, still has a position and is not lost.
    samples = eyes.mean_of_eyes(samples, {"": eyes.passes(samples, "worn")})
    notes = (eyes.HEAD_WORN,) if space == _SCENE else ()
    return assemble(Gaze("Pupil Cloud", (), _SPACES[space], notes=notes), samples, stated)

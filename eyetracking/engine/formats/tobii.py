"""Data exports of Tobii Pro Lab, and of Tobii Studio before it."""

import re

import polars as pl

from eyetracking.engine.formats import clock, eyes
from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import GazeError, events_only
from eyetracking.engine.formats.sheet import Sheet
from eyetracking.engine.formats.trials import assemble
from eyetracking.engine.gaze import Gaze, Units

_RECORDING_TIME = "recordingtimestamp([mu]s)?"
_TRACKER_TIME = "eyetrackertimestamp([mu]s)?"
_SIDES = {"": "", "l": "left", "r": "right"}
# The screen's own pixels come first. Media coordinates are empty whenever gaze is off the media.
_SPACES: dict[str, Units] = {
    "(dacs|adcs)?px|": "pixels",
    "(dacs|adcs)?mm": "unknown",
    "mcs(px|norm)": "unknown",
}
_ADVICE = "Make a data export that includes the timestamps and Gaze point X and Y."


def recognises(sheet: Sheet) -> bool:
    timed = sheet.has(f"{_RECORDING_TIME}|{_TRACKER_TIME}")
    return (
        (timed and sheet.has("gazepoint.*|fixationpoint.*|eyemovementtype|participantname"))
        or sheet.has("timestamp", "gazepointx(left|right)", "validity(left|right)")
        or sheet.has("recording(name)?", "toi")
    )


def read(sheet: Sheet, stated: Columns) -> Gaze:
    points, units = _points(sheet)
    # The tracker's own clock is finer, but an export may leave it empty or a spreadsheet round it.
    own, time = sheet.find(_TRACKER_TIME), sheet.find(_RECORDING_TIME, "timestamp")
    if own is not None and (time is None or _advances(sheet, own)):
        time = own
    if time is None:
        raise GazeError(f"This Tobii export has no timestamps. {_ADVICE}")
    labels = {
        "person": sheet.find("participant(name)?"),
        "recording": sheet.find("recordingname"),
        "trial": sheet.find("presentedstimulusname", "(presented)?medianame", "stimuliname"),
        "lvalidity": sheet.find("validityleft"),
        "rvalidity": sheet.find("validityright"),
    }
    also = {
        "sensor": sheet.find("sensor"),
        "event": sheet.find("event", "studioevent"),
        "value": sheet.find("eventvalue", "studioeventdata"),
        "motion": sheet.find("gyrox.*"),
        "force": sheet.find("accelerometerx.*"),
    }
    event = pl.concat_str("event", "value", separator=" ", ignore_nulls=True).str.strip_chars()
    rows = sheet.read(
        {"time": time, **points},
        labels,
        is_sample=_is_sample(sheet, time == own, list(points)),
        mark=pl.when(~pl.col("event").is_in(["", "MouseEvent"])).then(event),
        also=also,
    )
    samples, notes = clock.in_seconds(rows.samples, sheet, time, stated)
    if sheet.has("gazepoint3dx.*|gyrox.*"):  # Glasses
        units, notes = "unknown", (*notes, eyes.HEAD_WORN)
    studio = not sheet.has("eyemovementtype|sensor") and sheet.has("gazeeventtype|timestamp")
    name = "Tobii Studio" if studio else "Tobii Pro Lab"
    about = Gaze(name, (), units, _screen(sheet), notes=notes)
    return assemble(about, _gaze(samples, studio), stated, rows.marks)


def _advances(sheet: Sheet, column: int) -> bool:
    first = next(sheet.text({"time": column}), None)
    return first is not None and first["time"].n_unique() > max(first["time"].count() / 2, 1)


def _points(sheet: Sheet) -> tuple[dict[str, int | None], Units]:
    """The columns of the combined gaze point, or else those of each eye."""
    for space, units in _SPACES.items():
        for sides in (("",), ("l", "r")):
            points: dict[str, int | None] = {}
            for eye in sides:
                side = _SIDES[eye]
                x, y = (sheet.find(f"gazepoint({side}{a}|{a}{side})({space})") for a in "xy")
                if x is not None and y is not None:
                    points |= {f"{eye}x": x, f"{eye}y": y}
            if points:
                return points, units
    raise events_only(_ADVICE)


def _is_sample(sheet: Sheet, on_own_clock: bool, points: list[str]) -> pl.Expr:
    """Tell the tracker's rows from those of events, the mouse and motion sensors."""

    def any_of(*names: str) -> pl.Expr:
        return pl.any_horizontal(pl.col(names).fill_null("") != "")

    if sheet.has("sensor"):
        return pl.col("sensor").str.contains("(?i)eye ?tracker")
    if on_own_clock:
        return any_of("time")
    if sheet.has("validity(left|right)"):
        return any_of("lvalidity", "rvalidity", *points)
    return any_of(*points) | ~any_of("event", "motion", "force")


def _gaze(samples: pl.DataFrame, studio: bool) -> pl.DataFrame:
    valid = {eye: eyes.passes(samples, f"{eye}validity") for eye in "lr"}
    if "x" in samples.columns:
        # Pro Lab leaves a lost point empty. Studio may write a number there.
        valid = {"": valid["l"] | valid["r"] if studio else pl.lit(True)}
    return eyes.mean_of_eyes(
        samples, {e: v for e, v in valid.items() if f"{e}x" in samples.columns}
    )


def _screen(sheet: Sheet) -> tuple[float, float] | None:
    wanted = {
        "width": sheet.find("recordingresolution(width(px)?)?"),
        "height": sheet.find("recordingresolutionheight(px)?"),
    }
    first = None if wanted["width"] is None else next(sheet.text(wanted), None)
    if first is None or not first.height:
        return None
    size = re.fullmatch(r"(\d+)\D+(\d+)\D*", f"{first['width'][0]} {first['height'][0]}")
    return (float(size[1]), float(size[2])) if size else None

"""jsPsych's data with the WebGazer extension, as CSV or JSON: a record for each trial."""

import math
import re
from collections.abc import Iterator
from typing import Any

import msgspec
import polars as pl

from eyetracking.engine.formats import eyes
from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import UNKNOWN_FORMAT, GazeError
from eyetracking.engine.formats.headings import PERSON, key
from eyetracking.engine.formats.limits import MOST_JSPSYCH_BYTES
from eyetracking.engine.formats.sheet import Sheet
from eyetracking.engine.formats.source import Source, check_size
from eyetracking.engine.formats.trials import assemble
from eyetracking.engine.gaze import Gaze
from records.tables import is_missing

_PERSON = f"{PERSON}|prolific(p?id)|workerid|runid"
_USED = f"{_PERSON}|trial(index|name|type)|webgazerdata"


class _Point(msgspec.Struct):
    t: float
    x: float | None = None
    y: float | None = None


def is_json(source: Source) -> bool:
    return re.match(r'\s*(\[\s*[\[{\]]|\{\s*["}])', source.head) is not None


def recognises(sheet: Sheet) -> bool:
    return sheet.has("webgazerdata") or sheet.has("trialtype", "trialindex", "timeelapsed")


def read(sheet: Sheet, stated: Columns) -> Gaze:
    check_size(sheet.source.size, MOST_JSPSYCH_BYTES)
    wanted = {h: i for i, h in enumerate(sheet.header) if re.fullmatch(_USED, key(h))}
    return _gaze([row for frame in sheet.text(wanted) for row in frame.to_dicts()], stated)


def read_json(source: Source, stated: Columns) -> Gaze:
    check_size(source.size, MOST_JSPSYCH_BYTES)
    text = source.whole()
    try:
        try:
            records = list(_records(msgspec.json.decode(text)))
        except msgspec.DecodeError:
            # Servers such as JATOS write one document to a line.
            records = list(_records(msgspec.json.Decoder().decode_lines(text)))
    except (ValueError, RecursionError):
        raise GazeError("The JSON is damaged. The file may have been cut short.") from None
    if not records:
        raise GazeError(UNKNOWN_FORMAT)
    return _gaze(records, stated)


def _records(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and ("trial_type" in value or "webgazer_data" in value):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _records(inner)


def _gaze(records: list[dict[str, Any]], stated: Columns) -> Gaze:
    frames = []
    run, last_index = 1, -1
    people: dict[int, str] = {}
    for number, written in enumerate(records, start=1):
        record = {key(name): value for name, value in written.items() if value not in (None, "")}
        if (index := str(record.get("trialindex"))).isdecimal():
            run, last_index = run + (int(index) <= last_index), int(index)
        # raw_gaze is the calibration's check, and no part of a trial.
        if not (points := _points(record.get("webgazerdata"), number)):
            continue
        person = " ".join(str(v) for name, v in record.items() if re.fullmatch(_PERSON, name))
        if index.isdecimal():
            # A run has one person, whatever an experiment means by "subject" in its trials.
            person = people.setdefault(run, person)
        name = f"{record.get('trialtype', 'trial')} {record.get('trialindex', number)}"
        frame = pl.DataFrame(
            [(point.t / 1e3, point.x, point.y) for point in points],
            dict.fromkeys(("time", "x", "y"), pl.Float64),
            orient="row",
        )
        labels = {
            "person": person,
            "recording": f"run {run}",
            "trial": record.get("trialname", name),
        }
        named = {label: pl.lit(str(text), pl.Categorical) for label, text in labels.items()}
        frames.append(frame.with_columns(row=number, block=number, **named))
    if not frames:
        raise GazeError(
            "This jsPsych file holds only events and no gaze samples: no trial has webgazer_data. "
            "Add the WebGazer extension to the reading trials."
        )
    samples = eyes.mean_of_eyes(pl.concat(frames), {"": pl.lit(True)})
    # On a slow computer WebGazer gives a few samples a second, and never fixations.
    return assemble(Gaze("jsPsych WebGazer", (), "pixels"), samples, stated, slowest_step=math.inf)


def _points(data: object, number: int) -> list[_Point]:
    try:
        if isinstance(data, str) and not is_missing(data) and data != "undefined":
            return msgspec.json.decode(data, type=list[_Point], strict=False)
        return msgspec.convert(data, list[_Point], strict=False) if isinstance(data, list) else []
    except (msgspec.DecodeError, RecursionError):
        raise GazeError(
            f"The webgazer_data of record {number} is not a whole list of x, y and t. "
            "A spreadsheet cuts long cells short, so use the file as jsPsych saved it."
        ) from None

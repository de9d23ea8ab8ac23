"""Any table of time, x and y, for one eye or two."""

import polars as pl

from eyetracking.engine.formats import clock, eyes, headings
from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import UnknownColumns, events_only, listing
from eyetracking.engine.formats.sheet import Sheet
from eyetracking.engine.formats.trials import assemble
from eyetracking.engine.gaze import Gaze, Units
from records.tables import quote

_LOST_CODES = (0, -1, -999, -9999, 9999)
_EVENT_LENGTH = "(current)?(fix|fixation|saccade|event)?(duration|dur|end)(time)?(ms|s)?"
_EVENT_KIND = ".*(fix|sacc|blink|event).*"


def read(sheet: Sheet, stated: Columns) -> Gaze:
    points = _stated_points(sheet, stated) or _known_points(sheet)
    times = [i for i, heading in enumerate(sheet.header) if headings.is_time(heading)]
    if stated.time:
        times = [_named(sheet, stated.time)]
    if not points or not times:
        of_events = sheet.has(_EVENT_LENGTH) and (points or sheet.has(_EVENT_KIND))
        if of_events and not stated.names_any and not times:
            raise events_only("Export the gaze samples instead.")
        raise UnknownColumns(
            f"The table is in an unknown format: it is not clear which columns hold "
            f"{'the time' if points else 'x and y' if times else 'time, x and y'}. "
            f"Choose them from {listing([heading for heading in sheet.header if heading])}.",
            sheet.header,
        )
    labels = {
        "person": sheet.find(headings.PERSON),
        "recording": sheet.find("(recording|session)(id|name)?"),
        "trial": _named(sheet, stated.trial) if stated.trial else sheet.find(headings.TRIAL),
    }
    flags = _flags(sheet)
    labels |= dict(flags.values())
    rows = sheet.read({"time": times[0], **points}, labels)
    samples, notes = clock.in_seconds(rows.samples, sheet, times[0], stated)
    if len(times) > 1:
        notes += (f"Of several columns of time, {quote(sheet.header[times[0]])} was used.",)
    valid = {}
    for eye in (name[:-1] for name in points if name.endswith("x")):
        side = headings.coordinate(sheet.header[points[f"{eye}x"]])[:-1]
        flag, _ = flags.get(side) or flags.get("") or ("", 0)
        valid[eye] = pl.all_horizontal(eyes.passes(samples, flag), *_not_coded(samples, eye))
    samples = eyes.mean_of_eyes(samples, valid)
    units = _units(sheet.header[next(iter(points.values()))])
    if stated.y_up:
        samples = samples.with_columns(y=(1 if units == "screen" else 0) - pl.col("y"))
        units = "screen" if units == "screen" else "unknown"
    return assemble(Gaze("Table", (), units, notes=notes), samples, stated)


def _named(sheet: Sheet, name: str) -> int:
    found = [i for i, heading in enumerate(sheet.header) if heading == name.strip()] or [
        i for i, heading in enumerate(sheet.header) if heading.casefold() == name.strip().casefold()
    ]
    if len(found) != 1:
        cause = "more than one column" if found else "no column"
        raise UnknownColumns(
            f"The table has {cause} {quote(name)}. Its columns are {listing(sheet.header)}.",
            sheet.header,
        )
    return found[0]


def _stated_points(sheet: Sheet, stated: Columns) -> dict[str, int]:
    names = {"lx": stated.x, "ly": stated.y, "rx": stated.x2, "ry": stated.y2}
    points = {point: _named(sheet, name) for point, name in names.items() if name}
    if bool(stated.x) != bool(stated.y) or bool(stated.x2) != bool(stated.y2):
        raise UnknownColumns("Choose both x and y for each eye.", sheet.header)
    if len(set(points.values())) < len(points):
        raise UnknownColumns("Choose a different column for each coordinate.", sheet.header)
    return points


def _known_points(sheet: Sheet) -> dict[str, int]:
    """Both eyes' columns, the combined ones, or one eye's. Nothing if there is a choice."""
    # Beside columns that say "gaze", other positions are those of the head or a target.
    for word in ("gaze", ""):
        meanings = [headings.coordinate(h) if word in h.lower() else "" for h in sheet.header]
        for names in (("lx", "ly", "rx", "ry"), ("x", "y"), ("lx", "ly"), ("rx", "ry")):
            if all(name in meanings for name in names):
                clear = all(meanings.count(name) == 1 for name in names)
                return {name: meanings.index(name) for name in names} if clear else {}
    return {}


def _flags(sheet: Sheet) -> dict[str, tuple[str, int]]:
    """The name and position of each eye's validity column."""
    return {
        side: (side + ("validity" if "validity" in heading.lower() else "valid"), index)
        for index, heading in enumerate(sheet.header)
        if (side := headings.validity(heading)) is not None
    }


def _not_coded(samples: pl.DataFrame, eye: str) -> list[pl.Expr]:
    """(0, 0) and its like mean "lost", unless gaze often has that value in one coordinate alone."""
    tests = []
    for code in _LOST_CODES:
        at_x, at_y = samples[f"{eye}x"] == code, samples[f"{eye}y"] == code
        both, one = int((at_x & at_y).sum()), int((at_x ^ at_y).sum())
        if both and one < max(both, samples.height / 10):
            tests.append(eyes.is_not_at(eye, code))
    return tests


def _units(heading: str) -> Units:
    words = set(headings.words(heading))
    if words & {"px", "pix", "pixel", "pixels"}:
        return "pixels"
    return "screen" if words & {"norm", "normalised", "normalized", "display"} else "unknown"

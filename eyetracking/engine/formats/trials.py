"""From any reader's rows to one person's trials."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import GazeError, events_only, listing
from eyetracking.engine.formats.limits import MOST_MARKS, MOST_TRIALS
from eyetracking.engine.formats.people import names_of, one_persons
from eyetracking.engine.gaze import Gaze, Trial

_OUT_OF_ORDER_SECONDS = 0.1  # A sample may arrive this late. A longer fall is a restart.
_SLOWEST_STEP_SECONDS = 0.15
_LONGEST_NAME = 200


def assemble(
    about: Gaze,
    samples: pl.DataFrame,
    stated: Columns,
    marks: pl.DataFrame | None = None,
    *,
    slowest_step: float = _SLOWEST_STEP_SECONDS,
) -> Gaze:
    """Fill `about` with the samples' `row`, `time` in seconds, `x` and `y`.

    Optional labels part them: `person`, `recording`, `block` (one start of the tracker),
    `section`, and `trial`, which also names them. Rows mostly over `slowest_step` seconds apart
    are taken for events.
    """
    if not samples.height:
        raise events_only("Export the gaze samples instead.")
    samples, marks = one_persons(samples, marks, stated)
    people = names_of(samples, "person")
    notes = list(about.notes)
    if len(recordings := names_of(samples, "recording")) > 1 and not people:
        notes.append(
            f"The file holds several recordings, and does not say whose: {listing(recordings)}. "
            "Unless they are all of one person, choose one."
        )
    untimed = samples["row"].filter(~samples["time"].is_finite().fill_null(False))
    if len(untimed):
        raise GazeError(f"Row {untimed[0]} has gaze but no time.")
    if samples["x"].null_count() == samples.height:
        raise GazeError(
            f"The recording has no valid gaze: all {samples.height:,} samples were lost. "
            "Check that the tracker found the eyes, and record again."
        )
    placed = about.marks if marks is None else _placed(marks, samples)
    kept = tuple((at, text[:_LONGEST_NAME]) for at, text in placed[:MOST_MARKS])
    if len(placed) > MOST_MARKS:
        notes.append(f"Only the first {MOST_MARKS:,} of the file's messages were kept.")
    trials, restarts = _trials(samples, slowest_step)
    if restarts and not people:
        notes.append(
            "The clock restarts, and each stretch was read as another trial of the same person."
        )
    return replace(about, trials=trials, marks=kept, notes=tuple(notes))


def _placed(marks: pl.DataFrame, samples: pl.DataFrame) -> tuple[tuple[float, str], ...]:
    """Each mark at the time of the next sample, since event rows can be on another clock."""
    marks = marks.head(MOST_MARKS + 1)
    following = samples["row"].search_sorted(marks["row"]).clip(0, samples.height - 1)
    return tuple(zip(samples["time"].gather(following), marks["mark"], strict=True))


def _trials(samples: pl.DataFrame, slowest_step: float) -> tuple[tuple[Trial, ...], bool]:
    """The trials, and whether the clock restarts where no label explains it."""
    seconds, x, y = (samples[name].to_numpy(writable=True) for name in ("time", "x", "y"))
    steps = np.diff(seconds)
    started = _changes(samples, "recording", "block")
    named = _changes(samples, "section", "trial")
    unparted = ~(started | named)
    _check_steps(steps[unparted], slowest_step)
    back_at_start = (seconds[1:] <= seconds[0]) & (seconds[:-1] > seconds[0])
    back_at_start[:3] = False
    started |= (steps < -_OUT_OF_ORDER_SECONDS) | back_at_start
    starts = np.flatnonzero(started | named) + 1
    if len(starts) >= MOST_TRIALS:
        raise GazeError(
            f"The file is over the limit of {MOST_TRIALS:,} trials. "
            "Check that its rows are in order of time."
        )
    trials: list[Trial] = []
    for start, stop in pairwise([0, *starts.tolist(), len(seconds)]):
        own = seconds[start:stop], x[start:stop], y[start:stop]
        if (steps[start : stop - 1] < 0).any():
            order = np.argsort(own[0], kind="stable")
            own = own[0][order], own[1][order], own[2][order]
        name = samples["trial"][start] if "trial" in samples.columns else None
        follows = bool(trials and not started[start - 1] and own[0][0] >= trials[-1].seconds[-1])
        trials.append(Trial(*own, name=(name or "").strip()[:_LONGEST_NAME], follows=follows))
    return tuple(trials), bool((started & unparted).any())


def _changes(samples: pl.DataFrame, *labels: str) -> NDArray[np.bool_]:
    """Whether any of these labels differs across each step."""
    changed = np.zeros(samples.height - 1, bool)
    for label in set(labels).intersection(samples.columns):
        cells = samples[label].to_physical()
        at = cells.ne_missing(cells.shift())[1:].arg_true()
        # Spacing and case are no change of trial.
        before, after = (
            samples[label]
            .gather(rows)
            .cast(pl.String)
            .fill_null("")
            .str.strip_chars()
            .str.to_lowercase()
            for rows in (at, at + 1)
        )
        changed[at.filter(before != after).to_numpy()] = True
    return changed


def _check_steps(steps: NDArray[np.float64], slowest_step: float) -> None:
    rising, falling = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    if falling > max(rising / 2, 2):
        raise GazeError("The rows are not in order of time. Sort them, or export the file again.")
    if rising <= len(steps) / 50:
        raise GazeError(
            "The timestamps do not advance, or there are too few samples. "
            "If a spreadsheet has rounded the times, use the tracker's own file."
        )
    if np.count_nonzero(steps > slowest_step) > rising / 2:
        raise GazeError(
            f"The rows are about {np.median(steps[steps > 0]):.3g} s apart, so they are "
            "events such as fixations and not gaze samples, or the time unit is wrong."
        )

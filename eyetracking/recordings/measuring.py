"""Working out, in a job, all that a recording's pages show, so that they open at once."""

from collections.abc import Sequence

from eyetracking.engine.analysis import TrialAnalysis, analyse
from eyetracking.engine.gaze import Gaze
from eyetracking.models import RecordedTrial, Recording
from eyetracking.recordings import curves, maps
from eyetracking.setups.models import is_coarse

LEFT_OUT = "Staff left it out."


def describe(recording: Recording, gaze: Gaze, rows: Sequence[RecordedTrial]) -> None:
    """Fill in what no mark can change."""
    recording.format = gaze.format
    for row, trial in zip(rows, gaze.trials, strict=True):
        row.seconds = trial.duration
        row.trace = curves.trace_of(trial)


def measure(recording: Recording, gaze: Gaze, rows: Sequence[RecordedTrial]) -> None:
    """Fill in what rests on the marks and the layout. Nothing is saved."""
    analysis = analyse(RecordedTrial.reading(gaze, rows))
    found = iter(analysis.trials)
    for row in rows:
        row.quality, row.results, row.replay = {"reason": LEFT_OUT}, None, None
        if row.kept:
            _fill(row, next(found), gaze)
    used = analysis.used
    seconds = sum(trial.seconds for trial in used)
    recording.measured = True
    recording.results = {
        "samples": gaze.samples,
        "rate_hz": gaze.rate_hz,
        "seconds": gaze.seconds,
        "lost_share": gaze.lost_share,
        "notes": gaze.notes,
        "trials": len(rows),
        "used": len(used),
        "lost_in_use": sum(trial.lost_share * trial.seconds / seconds for trial in used),
        "measures": analysis.measures,
    }


def _fill(row: RecordedTrial, found: TrialAnalysis, gaze: Gaze) -> None:
    row.quality = {
        "reason": found.reason,
        "seconds": found.seconds,
        "rate_hz": found.rate_hz,
        "lost_share": found.lost_share,
    }
    if found.reason:
        return
    row.quality["scores"] = {
        f"score_{number}_{rate}hz": total
        for rate, increments in found.increments.items()
        for number, total in enumerate(increments.totals, 1)
    }
    fixations, grew = found.fixations, found.while_reading()
    seen = fixations if fixations.x.size else grew
    setup = row.recording.setup
    layout = row.layout or (setup.layout if setup else None)
    canvas = maps.canvas_for(layout, gaze.units, seen.x, seen.y)
    points = canvas.drawn(fixations.x, fixations.y)
    first = float(gaze.trials[row.number].seconds[0])
    row.results = {
        "map": maps.gaze_map(canvas, grew, points, coarse=is_coarse(gaze.format)),
        "curves": curves.score_curves(found.increments[60], first, row.seconds),
    }
    starts = (fixations.start - first).round(2).tolist()
    row.replay = [[start, *point] for start, point in zip(starts, points, strict=True)]

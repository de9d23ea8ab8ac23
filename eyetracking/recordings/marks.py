"""A new recording's trials, with start and end marks from the file's own messages."""

import re
from itertools import pairwise

from eyetracking.engine.gaze import Gaze
from eyetracking.models import RecordedTrial, Recording
from records.errors import Refused

MOST_MESSAGES = 30

# What presentation software writes when a text appears and when it goes.
_SHOWN = r"(reading|text|passage|stimulus|display)[ _-]?"
START = re.compile(rf"{_SHOWN}(start|onset|on)\b|\bsynctime\b", re.I)
END = re.compile(rf"{_SHOWN}(end|stop|offset|off)\b|\b(blank_screen|endbutton)\b", re.I)


def rows_for(recording: Recording, gaze: Gaze) -> list[RecordedTrial]:
    """Marks run from a trial's first start to its last end."""
    if len(gaze.trials) > Recording.MOST_TRIALS:
        count = len(gaze.trials)
        raise Refused(f"It has {count:,} trials, and the limit is {Recording.MOST_TRIALS}.")
    spans = [(trial.seconds[0], trial.seconds[-1]) for trial in gaze.trials if trial.seconds.size]
    # Where the clock restarts, a message's time does not tell which trial it belongs to.
    one_clock = all(earlier[1] <= later[0] for earlier, later in pairwise(sorted(spans)))
    rows = []
    for number, trial in enumerate(gaze.trials):
        first, last = trial.seconds[[0, -1]].tolist() if trial.seconds.size else (0, -1)
        messages = sorted(
            (at - first, text) for at, text in gaze.marks if first <= at <= last and one_clock
        )
        start = next((at for at, text in messages if START.search(text)), None)
        ends = [at for at, text in messages if at > (start or 0) and END.search(text)]
        row = RecordedTrial(
            organisation_id=recording.organisation_id,
            recording=recording,
            number=number,
            name=_storable(trial.name),
            start=start,
            end=ends[-1] if ends else None,
            messages=[(at, _storable(text)) for at, text in messages[:MOST_MESSAGES]],
        )
        rows.append(row)
    return rows


def _storable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:200])

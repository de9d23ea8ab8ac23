"""When a file's own messages say that a text appeared and went."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

from eyetracking.engine.gaze import Gaze

Message: TypeAlias = tuple[float, str]

# What presentation software writes.
_SHOWN = r"(reading|text|passage|stimulus|display)[ _-]?"
_START = re.compile(rf"{_SHOWN}(start|onset|on)\b|\bsynctime\b", re.I)
_END = re.compile(rf"{_SHOWN}(end|stop|offset|off)\b|\b(blank_screen|endbutton)\b", re.I)


def messages_by_trial(gaze: Gaze) -> list[list[Message]]:
    """Each trial's messages in order, on the trials' clock."""
    spans = [trial.seconds[[0, -1]].tolist() if trial.samples else None for trial in gaze.trials]
    # Where the clock restarts, a message's time does not tell which trial it belongs to.
    one_clock = all(a[1] <= b[0] for a, b in pairwise(sorted(filter(None, spans))))
    messages = sorted(gaze.marks) if one_clock else []
    times = [at for at, _ in messages]
    return [
        messages[bisect_left(times, span[0]) : bisect_right(times, span[1])] if span else []
        for span in spans
    ]


def start_and_end(messages: Sequence[Message]) -> tuple[float | None, float | None]:
    """A trial's first start, and its last end after that."""
    start = next((at for at, text in messages if _START.search(text)), None)
    ends = [at for at, text in messages if (start is None or at > start) and _END.search(text)]
    return start, ends[-1] if ends else None

"""Where the bridge's samples come from: a Gazepoint tracker, or a file played in real time."""

import math
import re
import socket
import time
from collections.abc import Callable, Iterator
from itertools import islice
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from eyetracking.engine.gaze import Gaze

# Open Gaze API 2: each command and record is one line of XML. The "best" point of gaze is the mean
# of the valid eyes, as a fraction of the screen from its top left.
COMMANDS = "".join(
    f'<SET ID="ENABLE_SEND_{name}" STATE="1" />\r\n' for name in ("TIME", "POG_BEST", "DATA")
).encode()
ATTRIBUTE = re.compile(rb'(\w+)="([^"]*)"')
LONGEST_LINE = 2**14
SILENCE_SECONDS = 3
RETRY_SECONDS = 0.25


class Sample(NamedTuple):
    trial: int
    seconds: float
    x: float | None
    y: float | None


def from_tracker(
    address: tuple[str, int], say: Callable[[str], None], stop: Event
) -> Iterator[Sample]:
    """Samples until `stop`. While the tracker is away there are none, which leaves a gap."""
    where = f"{address[0]}:{address[1]}"
    while not stop.is_set():
        try:
            with (
                socket.create_connection(address, timeout=SILENCE_SECONDS) as connection,
                connection.makefile("rb") as lines,
            ):
                connection.sendall(COMMANDS)
                while line := lines.readline(LONGEST_LINE):
                    if sample := _sample(line):
                        say(f"Receiving from the tracker at {where}.")
                        yield sample
        except OSError:
            pass
        say(f"No gaze from {where}. Is Gazepoint Control running? Still trying.")
        stop.wait(RETRY_SECONDS)


def _sample(line: bytes) -> Sample | None:
    """The sample in a whole data record. Anything else, such as an acknowledgement, has none."""
    line = line.strip()
    if not (line.startswith(b"<REC ") and line.endswith(b"/>")):
        return None
    record = dict(ATTRIBUTE.findall(line))
    try:
        seconds, x, y, valid = (
            float(record[name]) for name in (b"TIME", b"BPOGX", b"BPOGY", b"BPOGV")
        )
    except (KeyError, ValueError):
        return None
    if not math.isfinite(seconds):
        return None
    return _kept(0, seconds, x, y) if valid == 1 else Sample(0, seconds, None, None)


def from_file(gaze: "Gaze", *, speed: float, skip: int) -> Iterator[Sample]:
    """The samples after the first `skip`, each when it is due. Long gaps are cut short."""
    samples = (
        _kept(number, float(seconds), float(x), float(y))
        for number, trial in enumerate(gaze.trials)
        for seconds, x, y in zip(trial.seconds, trial.x, trial.y, strict=True)
    )
    due, before = time.monotonic(), math.inf
    for sample in islice(samples, skip, None):
        due += min(max(sample.seconds - before, 0), 1) / speed
        before = sample.seconds
        if (early := due - time.monotonic()) > 0:
            time.sleep(early)
        yield sample


def _kept(trial: int, seconds: float, x: float, y: float) -> Sample:
    lost = not math.isfinite(x + y)
    return Sample(trial, seconds, None, None) if lost else Sample(trial, seconds, x, y)

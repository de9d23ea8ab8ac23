"""An hour of gaze at 1,000 Hz read and measured, against merely parsing the file with pandas."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timings.measuring import CannotMeasure, run_python
from benchmarks.validation.tables import Table, Target

SAMPLES = 3_600_000
SECONDS = Target("seconds", ".1f", high=15)
MEMORY = Target("peak GB", ".2f", high=1)
PARSE_WITH_PANDAS = (
    "import json, sys, pandas; pandas.read_csv(sys.argv[1], **json.loads(sys.argv[2]))"
)


@dataclass(frozen=True)
class Export:
    """A format's first lines, its lines for a sample, and what pandas needs to parse those."""

    name: str
    head: str
    line: Callable[[int, str, str], str]
    lost: str
    pandas: dict[str, object]


def _eyelink_line(ms: int, x: str, y: str) -> str:
    event = "" if ms % 250 else f"EFIX L   {ms - 220}\t{ms}\t220\t  500.0\t  300.0\t   900\n"
    return f"{ms}\t{x:>7}\t{y:>7}\t  900.0\t{x:>7}\t{y:>7}\t  905.0\t.....\n{event}"


# Pro Lab's full export has about a hundred columns and 500 bytes a row.
_BEFORE, _BETWEEN, _AFTER = "\t12,34" * 33, "\t0,123" * 40, "\t" * 20
EXPORTS = (
    Export(
        "EyeLink ASC, two eyes",
        "START\t0 \tLEFT\tRIGHT\tSAMPLES\tEVENTS\nSAMPLES\tGAZE\tLEFT\tRIGHT\tRATE\t1000.00\n",
        _eyelink_line,
        ".",
        {"sep": "\t", "skiprows": 2, "header": None, "usecols": [0, 1, 2, 4, 5], "comment": "E"},
    ),
    Export(
        "Tobii Pro Lab, 101 columns",
        "Recording timestamp [ms]\tSensor\tParticipant name\tRecording name"
        + "\tOther" * 33
        + "\tEyetracker timestamp [μs]\tGaze point X [DACS px]\tGaze point Y [DACS px]"
        + "\tOther" * 40
        + "\tPresented Stimulus name"
        + "\tOther" * 20
        + "\n",
        lambda ms, x, y: (
            f"{ms}\tEye Tracker\tP01\tRecording 1{_BEFORE}\t{ms}000\t{x[:-2]}\t{y[:-2]}"
            f"{_BETWEEN}\tpage{_AFTER}\n"
        ),
        "",
        {"sep": "\t", "usecols": [1, 2, 3, 37, 38, 39, 80]},
    ),
    Export("Plain table", "time,x,y\n", lambda ms, x, y: f"{ms},{x},{y}\n", "", {}),
)


def table() -> Table:
    result = Table(
        "An hour of gaze at 1,000 Hz",
        f"{SAMPLES:,} simulated samples; one process each, from start to exit. `inspect_gaze` reads"
        f" and measures them, in {SECONDS} s and {MEMORY} GB. pandas only parses the same columns.",
        ["export", "MB", "`inspect_gaze`, s", "peak GB", "`pandas.read_csv`, s", "peak GB"],
    )
    for export in EXPORTS:
        with TemporaryDirectory() as folder:
            write(export, path := Path(folder, "gaze"))
            megabytes = path.stat().st_size / 1e6
            ours = run_python("manage.py", "inspect_gaze", path)
            pandas = run_python("-c", PARSE_WITH_PANDAS, path, json.dumps(export.pandas))
        if json.loads(ours.output)["samples"] != SAMPLES:
            raise CannotMeasure(f"inspect_gaze did not count every sample of {export.name}.")
        result.rows.append(
            [
                export.name,
                f"{megabytes:,.0f}",
                result.judge(SECONDS, ours.seconds, export.name),
                result.judge(MEMORY, ours.gigabytes, export.name),
                SECONDS.show(pandas.seconds),
                MEMORY.show(pandas.gigabytes),
            ]
        )
    return result


def write(export: Export, path: Path) -> None:
    """A minute of reading, with four fixations a second and a blink every five, sixty times."""
    ms, random = np.arange(60_000), np.random.default_rng(0)
    xs = 200 + ms // 250 % 12 * 120 + random.normal(0, 1, ms.size)
    ys = 100 + ms // 3000 * 45 + random.normal(0, 1, ms.size)
    minute = [
        (export.lost, export.lost) if at % 5000 >= 4900 else (f"{x:.1f}", f"{y:.1f}")
        for at, x, y in zip(ms, xs, ys, strict=True)
    ]
    with path.open("w", encoding="utf-8") as stream:
        stream.write(export.head)
        stream.writelines(export.line(at, *minute[at % ms.size]) for at in range(SAMPLES))

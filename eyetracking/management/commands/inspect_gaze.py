import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from eyetracking.engine.analysis import analyse
from eyetracking.engine.formats import PER_SECOND, Columns, read_gaze
from eyetracking.engine.gaze import Gaze, Trial
from records.management.failing import plain_errors

STATED = {
    "time": "the heading of the time column",
    "x": "the heading of the column for x",
    "y": "the heading of the column for y",
    "x2": "the same for a second eye's x",
    "y2": "the same for a second eye's y",
    "trial": "the heading of a column that names trials",
    "person": "whose rows to read, if the file holds several people",
    "recording": "which to read, if the file holds several recordings",
}


class Command(BaseCommand):
    help = "Read an eye tracker's export, and print its quality, trials and measures as JSON."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a tracker's export, or a table of time, x, y")
        for name, meaning in STATED.items():
            parser.add_argument(f"--{name}", default="", metavar="NAME", help=meaning)
        parser.add_argument("--time-unit", default="", choices=PER_SECOND, help="the unit of time")
        parser.add_argument("--y-up", action="store_true", help="y grows upwards in a plain table")

    def handle(self, *args: Any, **options: Any) -> None:
        columns = Columns(**{field.name: options[field.name] for field in fields(Columns)})
        with plain_errors(about=options["file"]):
            gaze = read_gaze(options["file"], columns=columns)
            analysis = analyse(gaze)
        trials = [
            {
                "name": trial.name,
                **_quality(trial, trial.duration),
                "left_out": bool(analysed.reason),
                "reason": analysed.reason,
            }
            for trial, analysed in zip(gaze.trials, analysis.trials, strict=True)
        ]
        result = {
            "format": gaze.format,
            **_quality(gaze, gaze.seconds),
            "units": gaze.units,
            "notes": gaze.notes,
            "measures": analysis.measures,
            "trials": trials,
        }
        self.stdout.write(json.dumps(result, indent=2, allow_nan=False))


def _quality(samples: Gaze | Trial, seconds: float) -> dict[str, float | None]:
    return {
        "samples": samples.samples,
        "rate_hz": round(samples.rate_hz, 2) or None,
        "seconds": round(seconds, 4),
        "lost_share": round(samples.lost_share, 6),
    }

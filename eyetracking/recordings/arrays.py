"""A recording's samples as a file of arrays, which loads without running code."""

import io
import json
from typing import IO

import numpy as np

from eyetracking.engine.gaze import Gaze, Trial


def packed(gaze: Gaze) -> io.BytesIO:
    about = {
        "format": gaze.format,
        "units": gaze.units,
        "screen": gaze.screen,
        "marks": gaze.marks,
        "notes": gaze.notes,
        "trials": [(trial.name, trial.follows) for trial in gaze.trials],
    }
    arrays = {
        f"{axis}{number}": getattr(trial, axis)
        for number, trial in enumerate(gaze.trials)
        for axis in ("seconds", "x", "y")
    }
    file = io.BytesIO()
    np.savez(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
    return file


def unpacked(file: IO[bytes]) -> Gaze:
    with np.load(file, allow_pickle=False) as arrays:
        about = json.loads(arrays["about"].tobytes())
        trials = tuple(
            Trial(arrays[f"seconds{number}"], arrays[f"x{number}"], arrays[f"y{number}"], *rest)
            for number, rest in enumerate(about["trials"])
        )
    return Gaze(
        about["format"],
        trials,
        about["units"],
        tuple(about["screen"]) if about["screen"] else None,
        tuple((seconds, text) for seconds, text in about["marks"]),
        tuple(about["notes"]),
    )

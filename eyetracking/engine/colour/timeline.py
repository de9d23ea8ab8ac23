"""A recording as one run of time, and its cutting into a trial for each passage."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eyetracking.engine.gaze import Gaze, Trial


def joined(gaze: Gaze, clocks: Sequence[float]) -> Trial:
    """All the samples, with each trial's clock moved on by its entry in `clocks`."""
    pairs = zip(gaze.trials, clocks, strict=True)
    seconds = np.concatenate([trial.seconds + shift for trial, shift in pairs])
    x, y = (np.concatenate([getattr(trial, axis) for trial in gaze.trials]) for axis in "xy")
    order = seconds.argsort(kind="stable")
    return Trial(seconds[order], x[order], y[order])


def cut(gaze: Gaze, clocks: Sequence[float], spans: Sequence[Sequence[float]]) -> Gaze:
    """A trial for each span of the joined time."""
    whole = joined(gaze, clocks)
    parts = [slice(*whole.seconds.searchsorted(span)) for span in spans]
    trials = tuple(Trial(whole.seconds[part], whole.x[part], whole.y[part]) for part in parts)
    return replace(gaze, trials=trials, marks=())

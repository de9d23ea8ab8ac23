"""Small samples for the gaze and supports models, and forests that are quick to fit."""

import csv
from contextlib import contextmanager

import numpy as np
import pytest

from demo.simulators.gaze import simulate_reading
from eyetracking.engine.risk import paper as gaze_paper
from psychometrics.engine.game import ensemble, paper
from recommendations.engine.supports.items import ITEMS


def write_readers(path, *, difficulty):
    """A table of 24 readers, with their files beside it. Every second one has the difficulty."""
    rows = ["file,person,at_risk"]
    for seed in range(24):
        reading = simulate_reading(seed=seed, difficulty=difficulty * (seed % 2))
        path.with_name(f"reading-{seed}.csv").write_text(as_table(reading))
        rows.append(f"reading-{seed}.csv,reader{seed},{seed % 2}")
    path.write_text("\n".join(rows))


def write_sheets(path, sheets, columns=ITEMS):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, ["person", *columns], extrasaction="ignore")
        writer.writeheader()
        writer.writerows({"person": f"s{n}"} | sheet for n, sheet in enumerate(sheets))
    return path


@contextmanager
def few_trees(count):
    """The real fitting of the game's and the gaze models, with so many trees in each forest."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ensemble, "EXTRA_TREES", count)
        patch.setattr(ensemble, "BOOSTED_TREES", count)
        patch.setattr(paper, "TREES", count)
        patch.setattr(gaze_paper, "TREES", count)
        yield


def as_table(gaze):
    """The recording as a plain CSV export: time in milliseconds, x and y."""
    rows = ["time_ms,x,y"]
    for trial in gaze.trials:
        for at, x, y in zip(trial.seconds, trial.x, trial.y, strict=True):
            rows.append(f"{1000 * at:.3f}," + ("," if np.isnan(x) else f"{x:.2f},{y:.2f}"))
    return "\n".join(rows) + "\n"

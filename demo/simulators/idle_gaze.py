"""Simulated gaze from a tracker that runs on while nobody reads."""

from typing import Literal, TypeAlias, get_args

import numpy as np

from eyetracking.engine.gaze import Trial

Kind: TypeAlias = Literal[
    "still", "lost", "noisy", "flickering", "drifting", "darting", "elsewhere"
]
KINDS: tuple[Kind, ...] = get_args(Kind)


def with_idle(
    trial: Trial, kind: Kind, *, before: float = 0, after: float = 0, size: float, seed: int
) -> Trial:
    """The trial with seconds of idle gaze around it. `size` is the noise, in the trial's units."""
    rng = np.random.default_rng(seed)
    period = float(np.diff(trial.seconds).mean())
    seen = np.array((trial.x, trial.y))[:, np.isfinite(trial.x)]

    def idle(seconds: float, edge: int) -> np.ndarray:
        noise = rng.normal(0, size, (2, round(seconds / period)))
        away = np.arange(noise.shape[1]) * period % 1 > 0.5
        moves = {
            "still": 0 * noise,
            "lost": np.nan * noise,
            "noisy": noise,
            "flickering": size * np.round(0.4 * noise / size),
            "drifting": 0.3 * noise.cumsum(axis=1),
            "darting": noise + np.outer((40 * size, 0), away),
            "elsewhere": noise + rng.uniform(-100 * size, 100 * size, (2, 1)),
        }
        return np.asarray(seen[:, [edge]] + moves[kind])

    lead, tail = idle(before, 0)[:, ::-1], idle(after, -1)
    seconds = np.r_[
        trial.seconds[0] + period * np.arange(-lead.shape[1], 0),
        trial.seconds,
        trial.seconds[-1] + period * np.arange(1, tail.shape[1] + 1),
    ]
    x, y = np.hstack((lead, (trial.x, trial.y), tail))
    return Trial(seconds + lead.shape[1] * period, x, y, trial.name)

"""A simulated reader at the colour task, and their gaze. It stands for no real person."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import exp, log, sqrt

import numpy as np

from demo.simulators import gaze as tracker
from eyetracking.engine.colour.alignment import Shown
from eyetracking.engine.colour.decision import STANDARD_WORD, Reading
from eyetracking.engine.gaze import Gaze, Trial
from eyetracking.engine.layout import Layout

DOT_SECONDS = 1.8
PLACES = 24


@dataclass(frozen=True)
class Reader:
    """Spreads and trends are in the logarithm of speed, so 0.1 is about 10%."""

    words_a_minute: float = 110
    noise: float = 0.10  # from one reading to the next
    passages: float = 0.06  # between passages, though they are matched
    carry_over: float = 0  # the correlation of one reading's noise with the next
    practice: float = 0  # gained early, and levelling off
    fatigue: float = 0  # lost late, and ever faster
    lapses: float = 0  # the share of readings that take up to three times as long
    understands: float = 0.92
    helped_by: Collection[str] = ()
    gain: float = 0
    skims_on: Collection[str] = ()  # hurries on these colours, and gets half the questions right

    def paces(self, rng: np.random.Generator) -> Iterator[float]:
        """The log speed of each passage in turn, before any effect of colour."""
        noise = rng.normal(0, self.noise)
        for place in range(PLACES + 1):
            fresh = sqrt(1 - self.carry_over**2) * rng.normal(0, self.noise)
            noise = self.carry_over * noise + fresh
            trend = self.practice * (1 - exp(-place / 8)) - self.fatigue * (place / PLACES) ** 2
            lapse = log(rng.uniform(1.2, 3)) if rng.random() < self.lapses else 0
            yield log(self.words_a_minute) + trend + noise + rng.normal(0, self.passages) - lapse

    def read(self, colour: str, characters: int, pace: float, rng: np.random.Generator) -> Reading:
        skims = colour in self.skims_on
        speed = exp(pace) * (1 + self.gain * (colour in self.helped_by)) * (1.5 if skims else 1)
        right = rng.random() < (0.5 if skims else self.understands)
        seconds = round(60 * characters / STANDARD_WORD / speed, 3)
        return Reading(colour, characters, seconds, "right" if right else "wrong")


def lay_out(text: str) -> Layout:
    return tracker.lay_out(text, letters_a_line=48)


def simulate_gaze(
    passages: Sequence[tuple[Layout, Shown]], *, lead: float, seed: int, noise: float = 2
) -> Gaze:
    """One unbroken recording that begins `lead` seconds before the passages' time 0."""
    rng = np.random.default_rng(seed)
    seconds = np.arange(0, lead + passages[-1][1].answered + 5, 1 / 60)
    times = seconds - lead
    # Between passages the gaze wanders over the whole screen.
    glances = rng.uniform((150, 80), (1100, 680), (seconds.size // 20 + 1, 2))
    x, y = glances.repeat(20, axis=0)[: seconds.size].T.copy()
    for number, (layout, shown) in enumerate(passages):
        dot = (times >= shown.start - DOT_SECONDS + 0.5) & (times < shown.start)
        x[dot], y[dot] = layout[0].left, layout[0].top + tracker.LETTER
        asked = (times >= shown.end) & (times < shown.answered + 0.3)
        y[asked] = 480 + y[asked] / 3
        during = (times >= shown.start) & (times < shown.end)
        steady = tracker.Tracker(noise=0, loss=0)
        (read,) = tracker.simulate_reading(layout, seed=seed + number, tracker=steady).trials
        stretched = np.linspace(0, read.samples - 1, during.sum()).astype(int)
        x[during], y[during] = read.x[stretched], read.y[stretched]
    blinks = (rng.random(seconds.size // 9 + 1) < 0.03).repeat(9)[: seconds.size]
    x, y = (np.where(blinks, np.nan, axis + rng.normal(0, noise, axis.size)) for axis in (x, y))
    return Gaze("Table", (Trial(seconds, x, y),), "pixels", tracker.SCREEN)

"""Everything that is measured in one recording."""

import re
from dataclasses import dataclass

import numpy as np

from eyetracking.engine.events import (
    IDLE,
    Fixations,
    find_fixations,
    reading_span,
)
from eyetracking.engine.gaze import Gaze, Trial
from eyetracking.engine.measures import MEASURES, reading_measures
from eyetracking.engine.scores import LONG_GAP, RATES, Increments, score_trial

SHORTEST_TRIAL = 5.0
MOST_LOST = 0.25


@dataclass(frozen=True)
class TrialAnalysis:
    """One trial between the marks. With a `reason` it is left out of the recording's measures.

    `reading` is when reading was seen to begin and end. Rate and loss are those of that time, or
    of the whole trial if no reading was seen. `increments` holds the paper's scores by rate, over
    the whole trial, exactly as a stream gives them.
    """

    name: str
    seconds: float
    rate_hz: float
    lost_share: float
    reason: str
    reading: tuple[float, float] | None
    fixations: Fixations
    increments: dict[int, Increments]

    def while_reading(self, rate: int = 60) -> Increments:
        """The increments without those of idle gaze before and after the reading."""
        found = self.increments[rate]
        start, end = self.reading or (-np.inf, np.inf)
        # The first and last words are read just outside the saccades that mark the reading.
        return found.where((found.seconds > start - IDLE / 2) & (found.seconds < end + IDLE / 2))


@dataclass(frozen=True)
class Analysis:
    """`measures` has every name in `MEASURES`, with None for what could not be measured."""

    trials: tuple[TrialAnalysis, ...]
    measures: dict[str, float | None]

    @property
    def used(self) -> tuple[TrialAnalysis, ...]:
        return tuple(trial for trial in self.trials if not trial.reason)

    @property
    def reason(self) -> str:
        """Why nothing could be measured, or nothing if a trial was used."""
        if self.used:
            return ""
        longest = max(self.trials, key=lambda trial: trial.seconds, default=None)
        return longest.reason if longest else "The recording has no samples."


def analyse(gaze: Gaze, start: float | None = None, end: float | None = None) -> Analysis:
    """Measure a recording between two times on its trials' clock.

    Without them, the file's own "reading start" and "reading end" marks count, if it has any.
    """
    start = min(_marked(gaze, "start"), default=-np.inf) if start is None else start
    end = max(_marked(gaze, "end"), default=np.inf) if end is None else end
    if start >= end:
        raise ValueError("The start of the reading must come before its end.")
    trials = tuple(_analyse_trial(between(trial, start, end)) for trial in gaze.trials)
    used = [trial for trial in trials if not trial.reason]
    measures: dict[str, float | None] = dict.fromkeys(MEASURES)
    measures |= reading_measures([trial.fixations for trial in used])
    for rate in RATES if used else ():
        totals = Increments.joined([trial.increments[rate] for trial in used]).totals
        measures[f"score_1_{rate}hz"], measures[f"score_2_{rate}hz"] = totals
    return Analysis(trials, measures)


def between(trial: Trial, start: float, end: float) -> Trial:
    part = slice(trial.seconds.searchsorted(start), trial.seconds.searchsorted(end, "right"))
    return Trial(trial.seconds[part], trial.x[part], trial.y[part], trial.name)


def _marked(gaze: Gaze, edge: str) -> list[float]:
    return [at for at, text in gaze.marks if re.fullmatch(f"reading.?{edge}", text.strip(), re.I)]


def _analyse_trial(trial: Trial) -> TrialAnalysis:
    reading = reading_span(trial)
    read = between(trial, *reading) if reading else trial
    rate, lost = read.rate_hz, _lost_share(read)
    seconds = trial.duration + (1 / rate if rate else 0)
    reason = ""
    if not trial.seconds.size:
        reason = "It has no samples between the start and end marks."
    elif lost == 1:
        reason = "It has no valid gaze."
    elif seconds < SHORTEST_TRIAL - 0.001:
        reason = f"It lasts {np.floor(seconds * 10) / 10:g} s, and {SHORTEST_TRIAL:g} s are needed."
    elif lost > MOST_LOST:
        reason = (
            f"{np.ceil(lost * 100):.0f}% of its gaze was lost, and the limit is {MOST_LOST:.0%}."
        )
    fixations = find_fixations(read) if reading else Fixations(*np.empty((5, 0)))
    increments = {each: score_trial(trial, each) for each in RATES}
    return TrialAnalysis(trial.name, seconds, rate, lost, reason, reading, fixations, increments)


def _lost_share(trial: Trial) -> float:
    """Some trackers write no row for a lost sample, so a long gap short of a pause counts too."""
    steps = np.diff(trial.seconds)
    gaps = float(steps[(steps > LONG_GAP) & (steps < IDLE)].sum())
    return trial.lost_share + (1 - trial.lost_share) * (gaps and gaps / trial.duration)

"""What is known about one examinee: all that an advice rule may read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from psychometrics.engine.ranges import DEFAULT_CUTS, POSITIVE, RANGES

SENSES = ("unknown", "fine", "corrected", "uncorrected")
# The ages at which each setting is believed, since a record can outlive a change of school.
_AGES_IN = {"primary": (0, 14), "secondary": (10, 22), "university": (16, 200), "work": (15, 200)}
SETTINGS = tuple(_AGES_IN)
STAGES = (*SETTINGS, "adult", "unknown")
SECONDARY_AGE, ADULT_AGE = 12, 18


@dataclass(frozen=True)
class Measure:
    """From 0 to 10, higher meaning more difficulty. A diagnostician's rating has no interval."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Context:
    """What changes how a result is read. `concern` is a continuing one, at home or at school."""

    age: float | None
    second_language: bool = False
    little_schooling: bool = False
    hearing: str = "unknown"
    vision: str = "unknown"
    attention: bool = False
    concern: bool = False
    setting: str = ""  # where they study or work, if that was recorded
    test_language: str = "en"

    def __post_init__(self) -> None:
        for sense in (self.hearing, self.vision):
            if sense not in SENSES:
                raise ValueError(f"Hearing and vision are one of {SENSES}, not {sense!r}.")
        if self.setting and self.setting not in SETTINGS:
            raise ValueError(f"A setting is one of {SETTINGS}, not {self.setting!r}.")

    @property
    def stage(self) -> str:
        """The setting, or what age alone can tell: it cannot tell a student from a worker."""
        if self.age is None or math.isnan(self.age):
            return self.setting or "unknown"
        if self.setting and _AGES_IN[self.setting][0] <= self.age < _AGES_IN[self.setting][1]:
            return self.setting
        if self.age >= ADULT_AGE:
            return "adult"
        return "secondary" if self.age >= SECONDARY_AGE else "primary"


@dataclass(frozen=True)
class Findings:
    """One sitting's result. `verbal` is vocabulary in SD against peers; higher is stronger."""

    context: Context
    range: str | None = None
    overall: Measure | None = None
    subscales: Mapping[str, Measure] = field(default_factory=dict)
    verbal: float | None = None
    stealth: bool = False
    misfit: bool = False
    referred: bool = False  # a diagnostician resolved the misfit by referring
    held_back: bool = False
    cuts: tuple[float, ...] = DEFAULT_CUTS
    flagged_by: tuple[str, ...] = ()  # "game" or "gaze", where either finds a risk
    colour: str = ""  # such as "a yellow background", where the colour task advises one

    def __post_init__(self) -> None:
        if self.range is not None and self.range not in RANGES:
            raise ValueError(f"A range is one of {RANGES}, not {self.range!r}.")
        if len(self.cuts) != len(RANGES) - 1 or list(self.cuts) != sorted(self.cuts):
            raise ValueError("Five ranges need four cuts, in rising order.")

    @property
    def status(self) -> Literal["misfit", "held_back", "no_result", "scored"]:
        """Only a scored sitting's measures may be spoken of."""
        if self.misfit:
            return "misfit"
        if self.held_back:
            return "held_back"
        return "no_result" if self.range is None else "scored"

    @property
    def positive(self) -> bool:
        return self.status == "scored" and self.range in POSITIVE

    @property
    def difficulties(self) -> tuple[str, ...]:
        """Subscales in the high ranges whose interval stays out of the low ones, worst first."""
        _, moderate, high, _ = self.cuts
        marked = [
            (-measure.value, name)
            for name, measure in self._interpretable.items()
            if measure.value >= high and (measure.low is None or measure.low >= moderate)
        ]
        return tuple(name for _, name in sorted(marked))

    @property
    def strengths(self) -> tuple[str, ...]:
        """Subscales in the low ranges whose interval stays out of the high ones, best first."""
        _, moderate, high, _ = self.cuts
        marked = [
            (measure.value, name)
            for name, measure in self._interpretable.items()
            if measure.value < moderate and (measure.high is None or measure.high < high)
        ]
        return tuple(name for _, name in sorted(marked))

    @property
    def _interpretable(self) -> Mapping[str, Measure]:
        return self.subscales if self.status == "scored" else {}

"""What a method plugs into the life cycle: sample, calibrate, evidence, approve, score."""

from abc import ABC, abstractmethod
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeAlias
from uuid import UUID

from django.utils.module_loading import import_string

from psychometrics.engine.progress import Progress as Progress

if TYPE_CHECKING:
    from psychometrics.calibrations.provenance import Provenance
    from psychometrics.engine.model_file import ModelFile
    from screening.models import Sitting, TestVersion

Options: TypeAlias = dict[str, Any]
Printed: TypeAlias = tuple[list[str], Iterable[Sequence[object]]]


@dataclass(frozen=True)
class Result:
    """One person's result. With a `misfit_reason` or a `note` there is no value and no range."""

    value: float | None = None
    error: float | None = None
    low: float | None = None
    high: float | None = None
    range: str = ""
    misfit_reason: str = ""
    note: str = ""
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Check:
    """One condition of clinical use. `shortfall` says, for a report, how it is not met."""

    condition: str
    found: str
    passed: bool
    shortfall: str


@dataclass(frozen=True)
class Headline:
    """The one held-out figure by which lists compare calibrations, such as "r" or "AUC"."""

    people: int
    measure: str
    value: float | None


@dataclass(frozen=True)
class Sampled:
    """Someone in a sample, with their result from a fit that did not see them."""

    examinee_id: UUID
    sitting_id: UUID | None = None
    held_out: Result = field(default_factory=Result)


@dataclass(frozen=True)
class Fitted:
    model_file: "ModelFile"
    sample: Sequence[Sampled]

    @classmethod
    def on_sittings(
        cls, model_file: "ModelFile", sittings: Sequence["Sitting"], held_out: Iterable[Result]
    ) -> "Fitted":
        pairs = zip(sittings, held_out, strict=True)
        return cls(
            model_file, [Sampled(each.examinee_id, each.pk, result) for each, result in pairs]
        )


class Scorer(Protocol):
    """A model that is ready to score."""

    def scope(self, origin: "Provenance") -> "Provenance":
        """`origin`, with the items and ages that the model itself has."""

    def score_file(self, path: Path) -> Printed:
        """The header and rows that the `score` command prints."""


class SittingScorer(Scorer, Protocol):
    def score_sittings(self, sittings: Sequence["Sitting"]) -> list[Result]: ...


class Starter(Protocol):
    """A model that ships with the product. `score` prints its caveat on standard error."""

    @property
    def caveat(self) -> str: ...

    def score_file(self, path: Path) -> Printed: ...


class Method(ABC):
    """It has the name of the kind of test that it calibrates.

    Pages and `calibrate --help` import every method, so each loads its mathematics only when used.
    """

    # Includes "psychometrics/standing.html", and has `review` as its own context.
    review_template: ClassVar[str]
    # A `CalibrationForm`, whose values reach `fit_records` with `prevalence`.
    form: ClassVar[type[Any]]
    sample_description: ClassVar[str]
    # The ranges that a result can have, lowest first. Without any, it gives sittings no scores.
    ranges: ClassVar[tuple[str, ...]] = ()
    # Whether it is fitted to ratings, which must be experts' and are checked against diagnoses.
    rated: ClassVar[bool] = False
    # Whether its provenance must name a device, whose sittings alone it scores.
    by_device: ClassVar[bool] = False

    @abstractmethod
    def add_arguments(self, parser: ArgumentParser) -> None:
        """Add the inputs and options of `calibrate <method>`."""

    @abstractmethod
    def fit_files(self, options: Options, origin: "Provenance", progress: Progress) -> "ModelFile":
        """Calibrate from the command's arguments."""

    @abstractmethod
    def fit_records(
        self, test: "TestVersion", options: Options, base: "ModelFile | None", progress: Progress
    ) -> Fitted:
        """Calibrate on the organisation's consenting people, or equate them onto `base`."""

    @abstractmethod
    def scorer(self, model_file: "ModelFile") -> Scorer:
        """A `SittingScorer` if it has `ranges`. Raises ValueError if the file is not sound."""

    @abstractmethod
    def summary(self, evidence: dict[str, Any]) -> dict[str, Any]:
        """The few figures that lists and reports quote."""

    @abstractmethod
    def headline(self, summary: dict[str, Any]) -> Headline: ...

    @abstractmethod
    def floors(self, summary: dict[str, Any]) -> list[Check]:
        """The floors of clinical use that the evidence decides."""

    @abstractmethod
    def review(self, model_file: "ModelFile") -> dict[str, Any]:
        """The context of `review_template`, plots included."""

    def items_used(self, origin: "Provenance", test: "TestVersion") -> set[str]:
        """The items that a diagnostician must approve before clinical use."""
        return set(test.items)

    def test_name_for(self, name: str, language: str) -> str:
        """The test that an imported model is to serve, given the one that its file names."""
        return name

    def mismatch(self, origin: "Provenance", test: "TestVersion") -> str:
        """Why an imported model cannot serve the test, or nothing if it can."""
        if test.playable and origin.test.casefold() != test.name.casefold():
            return f"This model was not made from sittings of {test}, so it cannot score them."
        return ""


_METHODS: dict[str, str] = {}
_STARTERS: dict[str, str] = {}


def register(name: str, path: str) -> None:
    """Register a method by its class's dotted path."""
    _METHODS[name] = path


def register_starter(name: str, path: str) -> None:
    """Register the dotted path of what gives a `Starter` when called."""
    _STARTERS[name] = path


def method_names() -> list[str]:
    return list(_METHODS)


@cache
def method_named(name: str) -> Method:
    if name not in _METHODS:
        raise ValueError("This model is for a method that this version of Lexiscope lacks.")
    method: Method = import_string(_METHODS[name])()
    return method


def starter_named(name: str) -> Starter | None:
    return import_string(_STARTERS[name])() if name in _STARTERS else None

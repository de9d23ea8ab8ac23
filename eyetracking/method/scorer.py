"""A gaze model, scoring stored recordings for the pages and files for the command."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from eyetracking.engine.formats import GazeError
from eyetracking.engine.risk.model import RiskModel
from eyetracking.engine.risk.readings import (
    PREDICTORS,
    Reading,
    Unusable,
    predictors_of,
    reading_of,
)
from eyetracking.method.tables import ListedPerson, read_people
from eyetracking.models import Recording
from eyetracking.setups.models import ITEMS, RATE_TOLERANCE
from psychometrics.calibrations.provenance import Provenance, Words
from psychometrics.classifier.results import AT_RISK, result_of
from psychometrics.engine.stored import Share
from psychometrics.methods import Printed, Result
from screening.models import Sitting

Weight = Annotated[float, msgspec.Meta(gt=-1e9, lt=1e9)]


class Scope(msgspec.Struct, frozen=True):
    """What a model's recordings had in common. An empty text or language was not stated."""

    format: Words
    rate_hz: Annotated[float, msgspec.Meta(gt=0, lt=1e6)]
    text: Words = ""
    language: Words = ""

    def check(self, reading: Reading, text: str = "", language: str = "") -> Reading:
        """The reading, if it is within the scope."""
        stated = (
            ("tracker format", self.format, reading.format),
            ("text", self.text, text),
            ("language", self.language, language),
        )
        for name, own, found in stated:
            if own and found and own.casefold() != found.casefold():
                raise Unusable(f'Its {name} is "{found}", and the model is for "{own}".')
        if abs(reading.rate_hz - self.rate_hz) > RATE_TOLERANCE * self.rate_hz:
            raise Unusable(
                f"Its rate is {reading.rate_hz:.0f} Hz, and the model is for {self.rate_hz:.0f} Hz."
            )
        return reading


class Header(msgspec.Struct, frozen=True):
    """The whole model, as its file holds it."""

    scope: Scope
    weights: tuple[Weight, Weight, Weight]
    intercept: Weight
    threshold: Share


class GazeScorer:
    def __init__(self, header: Header, origin: Provenance) -> None:
        self.header, self.origin = header, origin
        self.model = RiskModel(header.weights, header.intercept)

    def scope(self, origin: Provenance) -> Provenance:
        return origin.with_changes(items=ITEMS)

    def score_sittings(self, sittings: Sequence[Sitting]) -> list[Result]:
        results = []
        for sitting, recording in with_recordings(sittings):
            try:
                reading = self.header.scope.check(stored_reading(recording))
                results.append(self._result([reading], sitting.age))
            except Unusable as error:
                results.append(Result(note=f"This recording has no score. {error}"))
        return results

    def score_file(self, path: Path) -> Printed:
        people = read_people(path, labelled=False)
        return ["person", "probability", "at_risk", "note"], map(self._printed, people)

    def _printed(self, person: ListedPerson) -> list[object]:
        readings, notes = [], []
        for each in person.recordings:
            try:
                readings.append(self.header.scope.check(each.reading(), each.text, each.language))
            except (GazeError, Unusable) as error:
                notes.append(f"{each.file or f'Row {each.row}'} was not used. {error}")
        result = self._result(readings, person.age) if readings else Result()
        note = " ".join([*notes, result.note]).strip()
        if result.value is None:
            return [person.name, None, None, note]
        return [person.name, f"{result.value:.4f}", result.range == AT_RISK, note]

    def _result(self, readings: Sequence[Reading], age: float | None) -> Result:
        youngest, oldest = self.origin.youngest or 0, self.origin.oldest or 999
        if age is not None and (age < int(youngest) or age >= int(oldest) + 1):
            return Result(note=f"The model is for ages {self.origin.ages}, and not {int(age)}.")
        predictors = predictors_of(readings)
        measures = dict(zip(PREDICTORS, predictors.round(2).tolist(), strict=True))
        return result_of(float(self.model(predictors)), self.header.threshold, **measures)


def with_recordings(sittings: Sequence[Sitting]) -> Iterator[tuple[Sitting, Recording | None]]:
    recordings = Recording.objects.filter(sitting__in=sittings)
    by_sitting = {recording.sitting_id: recording for recording in recordings}
    return ((sitting, by_sitting.get(sitting.pk)) for sitting in sittings)


def stored_reading(recording: Recording | None) -> Reading:
    # One that was erased a moment ago must not stop the others in its batch.
    with suppress(FileNotFoundError):
        if recording:
            return reading_of(recording.reading())
    raise Unusable("Its samples are no longer stored.")

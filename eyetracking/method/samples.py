"""The people from whom a gaze model is made, from a table or from the records."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

from eyetracking.engine.formats import GazeError
from eyetracking.engine.risk.calibration import Person
from eyetracking.engine.risk.readings import Reading, Unusable
from eyetracking.method.scorer import Scope, stored_reading, with_recordings
from eyetracking.method.tables import Listed, ListedPerson, read_people
from eyetracking.models import Setup
from psychometrics.calibrations.provenance import Provenance
from psychometrics.calibrations.sampling import groups_of
from psychometrics.classifier.sample import draw_sample
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.methods import Options, Progress
from screening.models import Sitting, TestVersion


@dataclass(frozen=True)
class Sample:
    scope: Scope
    people: list[Person]
    groups: dict[str, list[str]]
    left_out: int


def listed_sample(path: Path, origin: Provenance, progress: Progress) -> Sample:
    """The scope is what most recordings share. Each one left out is named through `progress`."""

    def leave_out(listed: Listed, cause: object) -> None:
        progress(0, f"{path.name}, row {listed.row}: {listed.file} is left out. {cause}")

    everyone = read_people(path, labelled=True)
    readings = _usable(path, everyone, leave_out)
    format = _commonest(reading.format for reading in readings.values())
    scope = Scope(
        format,
        round(median_low(each.rate_hz for each in readings.values() if each.format == format), 1),
        _commonest(listed.text for listed in readings)[:300] or origin.test,
        origin.language or _commonest(listed.language for listed in readings)[:300],
    )
    for listed, reading in list(readings.items()):
        try:
            scope.check(reading, listed.text, listed.language)
        except Unusable as error:
            leave_out(listed, error)
            del readings[listed]
    people, sexes = [], []
    for person in everyone:
        if own := [readings[listed] for listed in person.recordings if listed in readings]:
            people.append(Person(person.name, bool(person.at_risk), own, person.age))
            sexes.append(person.sex)
    return Sample(scope, people, {"sex": sexes}, len(everyone) - len(people))


def _usable(
    path: Path, people: Sequence[ListedPerson], leave_out: Callable[[Listed, object], None]
) -> dict[Listed, Reading]:
    """A file that cannot be read is a fault in the table, and stops the calibration."""
    readings = {}
    for person in people:
        for listed in person.recordings:
            try:
                if person.at_risk is None:
                    raise Unusable("It has no label.")
                readings[listed] = listed.reading()
            except Unusable as error:
                leave_out(listed, error)
            except GazeError as error:
                raise ValueError(f"{path.name}, row {listed.row}: {listed.file}: {error}") from None
    if not readings:
        raise CannotCalibrate(f"{path.name}: none of its recordings can be used.")
    return readings


def stored_sample(
    test: TestVersion, options: Options, progress: Progress
) -> tuple[Sample, list[Sitting]]:
    setup = Setup.objects.filter(test=test).first()
    if setup is None:
        raise CannotCalibrate("Nobody has been recorded with this text and tracker yet.")
    scope = Scope(setup.format, setup.rate_hz, setup.text_name, test.language)
    drawn = draw_sample(test, youngest=options.get("youngest"), oldest=options.get("oldest"))
    people, sittings = [], []
    for done, (sitting, recording) in enumerate(with_recordings(drawn.sittings)):
        if done % 50 == 0:
            progress(0.6 * done / len(drawn.sittings), "Measuring the recordings")
        try:
            reading = scope.check(stored_reading(recording))
        except Unusable:
            continue
        age = math.nan if sitting.age is None else sitting.age
        people.append(Person(str(sitting.examinee_id), drawn.positive[done], [reading], age))
        sittings.append(sitting)
    left_out = len(drawn.sittings) - len(sittings)
    return Sample(scope, people, groups_of(sittings, test), left_out), sittings


def ages_of(people: Sequence[Person]) -> dict[str, float]:
    """The youngest and oldest, in whole years, so that neither is anyone's exact age."""
    years = [math.floor(person.age) for person in people if math.isfinite(person.age)]
    return {"youngest": min(years), "oldest": max(years)} if years else {}


def _commonest(names: Iterable[str]) -> str:
    counts = Counter(filter(None, names))
    return max(sorted(counts), key=counts.__getitem__, default="")

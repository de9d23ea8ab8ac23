"""Score people with a calibrated model. Nobody's result depends on who is scored with them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any

import numpy as np

from psychometrics.engine.ages import is_covered
from psychometrics.engine.arrays import Flags, Floats, Integers
from psychometrics.engine.battery.coordinates import remove_age
from psychometrics.engine.battery.link import Predictors
from psychometrics.engine.battery.model import BatteryModel
from psychometrics.engine.battery.observations import Responses
from psychometrics.engine.battery.person_fit import read_signs, reason_for
from psychometrics.engine.battery.stealth import find_gap
from psychometrics.engine.ranges import range_of

# Small enough for a chunk's working arrays to stay in the processor's cache.
CHUNK = 256
UNINFORMATIVE = "The parts of the test that were taken tell too little to give a score."


@dataclass(frozen=True)
class Scores:
    """A row a person. `measures`, `errors`, `lows` and `highs` have a column for each scale.

    A person with a note or a misfit has NaN throughout and no range; so has a subscale whose
    subtests were not taken. `verbal` and `reading` are in SD among people of that age in the
    calibration sample, higher being stronger.
    """

    persons: tuple[str, ...]
    scales: tuple[str, ...]
    measures: Floats
    errors: Floats
    lows: Floats
    highs: Floats
    ranges: tuple[str, ...]
    misfit: Flags
    misfit_reasons: tuple[str, ...]
    notes: tuple[str, ...]
    verbal: Floats
    reading: Floats
    stealth: Flags

    def take(self, rows: Integers) -> "Scores":
        """Some of the people, in the order given."""
        taken: dict[str, Any] = {}
        for name in _BY_PERSON:
            values = getattr(self, name)
            is_text = isinstance(values, tuple)
            taken[name] = tuple(values[row] for row in rows) if is_text else values[rows]
        return Scores(scales=self.scales, **taken)


_BY_PERSON = tuple(field.name for field in fields(Scores) if field.name != "scales")


def join_scores(batches: Sequence[Scores]) -> Scores:
    """One batch after another."""
    joined: dict[str, Any] = {}
    for name in _BY_PERSON:
        values = [getattr(batch, name) for batch in batches]
        is_text = isinstance(values[0], tuple)
        joined[name] = tuple(chain.from_iterable(values)) if is_text else np.concatenate(values)
    return Scores(scales=batches[0].scales, **joined)


def score(model: BatteryModel, responses: Responses) -> Scores:
    """Score from whichever banked columns there are, in any order; others are ignored."""
    if len(responses.persons) <= CHUNK:
        return _score_chunk(model, responses)
    starts = range(0, len(responses.persons), CHUNK)
    return join_scores([_score_chunk(model, responses.take(slice(s, s + CHUNK))) for s in starts])


def _score_chunk(model: BatteryModel, responses: Responses) -> Scores:
    measurement = model.measurement
    sheet, foreign = model.layout.read(responses)
    placement = measurement.place(sheet, np.where(responses.ages > 0, responses.ages, np.nan))
    age_free = remove_age(measurement.bank, sheet, placement.norms)
    predictors = Predictors(placement, *model.axes.locate(age_free, sheet.given))
    variances = predictors.variances(model.link.weights)
    measures = model.link.measure(predictors.means, variances)
    cells = sheet.given @ model.layout.membership
    allowed = model.sufficiency.allows(cells, variances)
    gap = find_gap(model.gap_weights, cells, model.sufficiency.fewest_gap_cells, placement)

    notes = _notes(
        model, responses.ages, sheet.given @ model.layout.counted, foreign, allowed[:, 0]
    )
    scorable = np.array([not note for note in notes], dtype=bool)
    signs = np.where(scorable, model.limits.judge(read_signs(measurement, sheet, placement)), -1)
    scored = scorable & (signs < 0)
    blank = np.where(allowed & scored[:, None], 0, np.nan)
    return Scores(
        persons=responses.persons,
        scales=model.scales,
        measures=measures.values + blank,
        errors=measures.errors + blank,
        lows=measures.lows + blank,
        highs=measures.highs + blank,
        ranges=tuple(
            range_of(value, model.cuts) if has_score else ""
            for value, has_score in zip(measures.values[:, 0].tolist(), scored, strict=True)
        ),
        misfit=signs >= 0,
        misfit_reasons=tuple(reason_for(sign) for sign in signs.tolist()),
        notes=notes,
        verbal=gap.verbal + blank[:, 0],
        reading=gap.reading + blank[:, 0],
        stealth=gap.stealth & scored,
    )


def _notes(
    model: BatteryModel, ages: Floats, answers: Floats, foreign: Flags, informative: Flags
) -> tuple[str, ...]:
    """Why each person has no score, or nothing."""
    notes = []
    strays = foreign.sum(axis=1)
    for row, age in enumerate(ages.tolist()):
        if not math.isnan(age) and not is_covered(age, model.ages):
            notes.append(_outside_ages(age, model.ages))
        elif strays[row]:
            column = model.columns[foreign[row].argmax()]
            notes.append(f"The score for {column} is not one that this calibration has seen.")
        elif answers[row] < model.fewest_answers:
            notes.append(
                f"Too few answers to give a score: {answers[row]:.0f} on items that this "
                f"calibration knows, where at least {model.fewest_answers} are needed."
            )
        else:
            notes.append("" if informative[row] else UNINFORMATIVE)
    return tuple(notes)


def _outside_ages(age: float, scope: tuple[float, float | None]) -> str:
    lowest, highest = scope
    covered = f"{lowest:g} and up" if highest is None else f"{lowest:g} to {highest:g}"
    return f"Age {np.floor(age):g} is outside the ages that this calibration covers ({covered})."

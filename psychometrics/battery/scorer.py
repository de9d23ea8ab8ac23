"""A battery model, scoring sittings for the pages and files for the command."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from psychometrics.battery.records import responses_table
from psychometrics.battery.tables import read_responses
from psychometrics.calibrations.provenance import Provenance
from psychometrics.engine.battery import BatteryModel, Scores, score
from psychometrics.engine.battery.observations import item_of
from psychometrics.methods import Result
from screening.models import Sitting

DECIMALS = 3


def items_of(columns: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(item_of, columns)))


@dataclass(frozen=True)
class BatteryScorer:
    model: BatteryModel

    def scope(self, origin: Provenance) -> Provenance:
        youngest, oldest = self.model.ages
        items = items_of(self.model.columns)
        return origin.with_changes(items=items, youngest=youngest, oldest=oldest)

    def score_sittings(self, sittings: Sequence[Sitting]) -> list[Result]:
        if not sittings:
            return []
        responses = responses_table(sittings, items_of(self.model.columns))
        return list(results_of(score(self.model, responses)))

    def score_file(self, path: Path) -> tuple[list[str], Iterator[Sequence[object]]]:
        responses = read_responses(path, repeats=True)
        if set(self.model.columns).isdisjoint(responses.columns):
            raise ValueError(
                f"{path.name}: none of its columns is an item of this model, "
                f"whose items are named like {self.model.columns[0]}."
            )
        scores = score(self.model, responses)
        paired = [name + suffix for name in scores.scales for suffix in ("", "_se")]
        header = ["person", *paired[:2], "range", "misfit", "misfit_reason", *paired[2:]]
        return [*header, "stealth", "note"], _rows(scores)


def results_of(scores: Scores) -> Iterator[Result]:
    figures = np.stack([scores.measures, scores.errors, scores.lows, scores.highs], axis=2).tolist()
    for row, (overall, *subscales) in enumerate(figures):
        if math.isnan(overall[0]):
            yield Result(misfit_reason=scores.misfit_reasons[row], note=scores.notes[row])
            continue
        verbal, reading = float(scores.verbal[row]), float(scores.reading[row])
        details = {
            "subscales": {
                name: dict(zip(("value", "error", "low", "high"), figure, strict=True))
                for name, figure in zip(scores.scales[1:], subscales, strict=True)
                if not math.isnan(figure[0])
            },
            "verbal": None if math.isnan(verbal) else verbal,
            "reading": None if math.isnan(reading) else reading,
            "stealth": bool(scores.stealth[row]),
        }
        value, error, low, high = overall
        yield Result(value, error, low, high, range=scores.ranges[row], details=details)


def _rows(scores: Scores) -> Iterator[Sequence[object]]:
    # Rounding down keeps a printed measure in its range: 5.9996 is moderate, and 6.0 is not.
    measures = np.floor(scores.measures.astype(float) * 10**DECIMALS) / 10**DECIMALS
    paired = np.stack([measures, scores.errors.astype(float).round(DECIMALS)], axis=2)
    for row, person in enumerate(scores.persons):
        figures = paired[row].ravel().tolist()
        judged = not scores.notes[row]
        yield [
            person,
            *figures[:2],
            scores.ranges[row],
            bool(scores.misfit[row]) if judged else None,
            scores.misfit_reasons[row],
            *figures[2:],
            None if math.isnan(scores.verbal[row]) else bool(scores.stealth[row]),
            scores.notes[row],
        ]

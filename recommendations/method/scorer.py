"""Scoring a file of sheets, with a calibration or with the starter figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from psychometrics.calibrations.provenance import Provenance
from psychometrics.methods import Printed
from recommendations.engine.supports.answers import same_throughout, unanswered
from recommendations.engine.supports.items import ITEMS, SUPPORTS
from recommendations.engine.supports.model import SupportsModel, probabilities
from recommendations.engine.supports.starter import starter_model
from recommendations.method.table import Sheets, read_sheets
from recommendations.questionnaire.services import TEST_LANGUAGE, TEST_NAME
from recommendations.questionnaire.words import wording


@dataclass(frozen=True)
class SupportsScorer:
    model: SupportsModel
    caveat: str = ""

    def scope(self, origin: Provenance) -> Provenance:
        """There is one questionnaire, whatever a file calls it."""
        return origin.with_changes(test=TEST_NAME, language=TEST_LANGUAGE, items=ITEMS)

    def score_file(self, path: Path) -> Printed:
        return ["person", *SUPPORTS, "note"], self._rows(read_sheets(path))

    def _rows(self, sheets: Sheets) -> Iterator[list[str]]:
        for person, fault, chances, answered, same in zip(
            sheets.persons,
            sheets.faults,
            probabilities(self.model, sheets.answers),
            ~unanswered(sheets.answers),
            same_throughout(sheets.answers),
            strict=True,
        ):
            if answered:
                note = wording()["ranking"]["same_throughout"] if same else ""
                yield [person, *(f"{chance:.4f}" for chance in chances.tolist()), note]
            else:
                yield [person, *[""] * len(SUPPORTS), fault or "There are no ratings."]


def starter() -> SupportsScorer:
    words = wording()["ranking"]
    return SupportsScorer(starter_model(), f"{words['starter']}. {words['starter_caveat']}")

"""A game model, scoring sittings for the pages and files for the command."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from psychometrics.calibrations.provenance import Provenance
from psychometrics.classifier.results import result_of
from psychometrics.engine.game.model import GameModel, Risk
from psychometrics.game.archives import ARCHIVE_ITEMS
from psychometrics.game.records import plays_of
from psychometrics.methods import Printed, Result
from screening.models import Sitting

DECIMALS = 5


@dataclass(frozen=True)
class GameScorer:
    model: GameModel
    device: str

    def scope(self, origin: Provenance) -> Provenance:
        reference = self.model.reference
        return origin.with_changes(
            items=origin.items or ARCHIVE_ITEMS,
            youngest=reference.youngest,
            oldest=reference.oldest,
        )

    def score_sittings(self, sittings: Sequence[Sitting]) -> list[Result]:
        elsewhere = Result(note="It was played on another kind of device than the model's sample.")
        return [
            self.result(risk) if sitting.device == self.device else elsewhere
            for sitting, risk in zip(sittings, self.model.score(plays_of(sittings)), strict=True)
        ]

    def result(self, risk: Risk) -> Result:
        if risk.probability is None:
            return Result(note=risk.note)
        threshold = self.model.threshold
        details = {"threshold": threshold, "exercises": risk.exercises}
        # A list, since a database's JSON need not keep keys in order.
        skills = [{"name": name, "standing": standing} for name, standing in risk.skills.items()]
        return result_of(risk.probability, threshold, **details, skills=skills)

    def score_file(self, path: Path) -> Printed:
        from psychometrics.game.table import read_game_file

        file, threshold = read_game_file(path, to_score=True), self.model.threshold
        return ["person", "probability", "at_risk", "note"], (
            (person, None, None, note)
            if probability is None
            else (person, f"{probability:.{DECIMALS}f}", probability >= threshold, "")
            for person, (note, probability, *_) in zip(
                file.names, self.model.score(file.plays), strict=True
            )
        )

"""What may be said of a sitting's probability of dyslexia, from the game or from gaze."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from psychometrics.calibrations.standing import Standing, standing_of
from psychometrics.models import Calibration, Score
from psychometrics.scores.wording import OUTCOME_NAMES, POSITIVE_OUTCOMES
from screening.models import Sitting


@dataclass(frozen=True)
class Risk:
    sitting: Sitting
    standing: Standing | None  # of the calibration in use for its test and device
    score: Score | None

    @property
    def awaited(self) -> bool:
        return self.standing is not None and self.score is None

    @property
    def why_none(self) -> str:
        """Why there is no probability to show, or nothing if there is one."""
        if self.sitting.held_back:
            obstacles = ", and ".join(self.sitting.obstacles)
            return f"The result is held back, because there was {obstacles}."
        if self.standing is None:
            equipment = "tracker" if self.sitting.test.kind == "gaze" else "kind of device"
            return f"No calibration is in use for this test and {equipment} to estimate a risk."
        if self.score is None:
            return "It is being scored."
        return self.score.note or self.score.misfit_reason

    @property
    def probability(self) -> float | None:
        return self.score.value if self.score and not self.why_none else None

    @property
    def shown(self) -> str:
        """A model is never certain, however its arithmetic rounds."""
        if (value := self.probability) is None:
            return ""
        return "under 1%" if value < 0.01 else "over 99%" if value > 0.99 else f"{value:.0%}"

    @property
    def outcome(self) -> str:
        return self.score.range if self.score and not self.why_none else ""

    @property
    def outcome_name(self) -> str:
        return OUTCOME_NAMES.get(self.outcome, "")

    @property
    def flagged(self) -> bool:
        return self.outcome in POSITIVE_OUTCOMES

    @property
    def on_trial(self) -> bool:
        return bool(self.outcome and self.standing and not self.standing.clinical)


def risk_of(sitting: Sitting) -> Risk:
    return risks_of([sitting])[sitting.pk]


def risks_of(sittings: Sequence[Sitting]) -> dict[UUID, Risk]:
    """By each sitting's id. The queries grow only with the number of tests and devices."""
    standings: dict[tuple[UUID, str], Standing | None] = {}
    for sitting in sittings:
        if (scope := (sitting.test_id, sitting.device)) not in standings:
            calibration = Calibration.scoring(sitting)
            standings[scope] = standing_of(calibration) if calibration else None
    in_use = [standing.calibration for standing in standings.values() if standing]
    found = Score.objects.filter(sitting__in=sittings, calibration__in=in_use)
    scores = {score.sitting_id: score for score in found}
    return {
        each.pk: Risk(each, standings[each.test_id, each.device], scores.get(each.pk))
        for each in sittings
    }

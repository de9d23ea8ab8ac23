"""What the game, gaze, colour and the questionnaire add to a report. None enters the range."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from eyetracking.colour.presenting import colour_facts
from eyetracking.recordings.presenting import report_facts
from psychometrics.scores.risk import Risk, risk_of
from recommendations.questionnaire.ranking import top_supports
from reports.game.section import game_section
from screening.models import Sitting, TestVersion

ADULT = 18


@dataclass(frozen=True)
class OtherEvidence:
    sitting: Sitting  # of the battery

    @cached_property
    def game(self) -> dict[str, Any] | None:
        games = self.sitting.examinee.sittings.filter(test__kind=TestVersion.Kind.GAME)
        latest = games.select_related("test").order_by("created_at").last()
        return game_section(risk_of(latest)) if latest else None

    @cached_property
    def gaze(self) -> dict[str, Any] | None:
        return report_facts(self.sitting.examinee)

    @cached_property
    def colour(self) -> dict[str, str] | None:
        return colour_facts(self.sitting.examinee)

    @cached_property
    def supports(self) -> dict[str, Any] | None:
        return top_supports(self.sitting.examinee) if (self.sitting.age or 0) >= ADULT else None

    @property
    def risks(self) -> list[Risk]:
        found = (each["risk"] for each in (self.game, self.gaze) if each)
        return [risk for risk in found if risk.outcome]

    @property
    def flagged_by(self) -> tuple[str, ...]:
        """The kinds of test that flag this person, by a calibration on which advice may rest."""
        return tuple(
            risk.sitting.test.kind
            for risk in self.risks
            if risk.flagged and risk.standing and risk.standing.suffices
        )

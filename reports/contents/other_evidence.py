"""What the game, gaze, colour and the questionnaire add to a report. None enters the range."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.utils.formats import number_format

from eyetracking.colour.presenting import colour_facts
from eyetracking.engine.measures import MEASURES
from eyetracking.recordings.presenting import report_facts
from psychometrics.scores.risk import Risk, risk_of
from recommendations.questionnaire.ranking import top_supports
from records.wording import language_spoken
from reports.game.section import game_section
from reports.language.words import named
from screening.models import Sitting, TestVersion
from screening.sittings.models import AS_TAKEN

ADULT = 18


@dataclass(frozen=True)
class OtherEvidence:
    sitting: Sitting  # of the battery
    _gaze: dict[str, dict[str, Any] | None] = field(default_factory=dict)  # by language

    @cached_property
    def game(self) -> dict[str, Any] | None:
        games = self.sitting.examinee.sittings.filter(test__kind=TestVersion.Kind.GAME)
        latest = games.select_related("test").order_by(*AS_TAKEN).last()
        return game_section(risk_of(latest)) if latest else None

    @property
    def gaze(self) -> dict[str, Any] | None:
        if (language := language_spoken()) not in self._gaze:
            facts = report_facts(self.sitting.examinee)
            self._gaze[language] = facts and facts | {"measures": _worded(facts["measures"])}
        return self._gaze[language]

    @cached_property
    def colour(self) -> dict[str, str] | None:
        return colour_facts(self.sitting.examinee)

    @property
    def supports(self) -> dict[str, Any] | None:
        adult = (self.sitting.age or 0) >= ADULT
        return top_supports(self.sitting.examinee, language=language_spoken()) if adult else None

    @property
    def summary(self) -> list[Any]:
        """Enough to tell, in any language, whether this evidence has changed."""
        risks = [each["risk"] for each in (self.game, self.gaze) if each]
        supports = (self.supports or {}).get("supports", [])
        return [
            [(risk.sitting.pk, risk.probability) for risk in risks],
            self.colour,
            [support["code"] for support in supports],
        ]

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


def _worded(measures: list[dict[str, Any]]) -> list[tuple[str, str]]:
    worded = []
    for each in measures:
        measure = MEASURES[each["name"]]
        value = round(each["value"], measure.decimals)
        number = number_format(value, measure.decimals, force_grouping=True)
        gap = "" if measure.unit.startswith("%") and language_spoken() == "en" else " "
        worded.append((named(measure.label), f"{number}{gap}{named(measure.unit)}".strip()))
    return worded

"""A student's ranked supports. They are worked out when asked for, and never stored."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from psychometrics.models import Calibration
from recommendations.engine.supports.items import DIFFICULTIES, Answer
from recommendations.questionnaire.models import Questionnaire
from recommendations.questionnaire.services import may_be_used, questionnaire_of
from recommendations.questionnaire.words import answer_name, item_name, wording
from records.models import Examinee
from screening.models import TestVersion

if TYPE_CHECKING:
    from recommendations.engine.supports.model import SupportsModel

NOTABLE_GAP = 0.05


@dataclass(frozen=True)
class Reason:
    """An answer that moved a support up or down."""

    code: str
    name: str
    answer: Answer
    raises: bool

    @property
    def is_difficulty(self) -> bool:
        return self.code in DIFFICULTIES


@dataclass(frozen=True)
class RankedSupport:
    """`probability` is of a rating of 3 or more, so it is 1 or 0 once the student has `rated`."""

    code: str
    name: str
    probability: float
    general: float  # the share of students in general who find it useful
    own: Answer | None
    after_use: bool  # whether `own` is feedback
    reasons: tuple[Reason, ...]

    @property
    def rated(self) -> bool:
        return isinstance(self.own, int)

    @property
    def own_name(self) -> str:
        return "" if self.own is None else answer_name(self.own)

    @property
    def percent(self) -> int:
        """A prediction is never shown as certain."""
        return min(max(round(100 * self.probability), 1), 99)

    @property
    def comparison(self) -> str:
        gap = self.probability - self.general
        return "about the same" if abs(gap) < NOTABLE_GAP else "higher" if gap > 0 else "lower"


@dataclass(frozen=True)
class Ranking:
    questionnaire: Questionnaire
    supports: list[RankedSupport]
    calibration: Calibration | None  # None for the starter figures
    source: str
    caveat: str
    cautions: list[str]  # about this student's answers


def calibration_in_use() -> Calibration | None:
    in_use = Calibration.objects.filter(
        method=TestVersion.Kind.SUPPORTS, state=Calibration.State.APPROVED
    )
    return in_use.defer("file_bytes").first()


def model_of(calibration: Calibration | None) -> "SupportsModel":
    from recommendations.engine.supports.starter import starter_model

    return _unpacked(calibration.pk) if calibration else starter_model()


@lru_cache(maxsize=32)
def _unpacked(calibration: UUID) -> "SupportsModel":
    from recommendations.engine.supports.storing import from_arrays

    return from_arrays(Calibration.objects.get(pk=calibration).model_file.arrays)


def feedback_of(examinee: Examinee) -> dict[str, int]:
    """The student's latest rating of each support that they have used."""
    return dict(examinee.support_ratings.order_by("created_at").values_list("support", "rating"))


def ranking_for(examinee: Examinee, language: str = "en") -> Ranking | None:
    """All 39 supports, likeliest first, or None without answers. The caller audits the read."""
    questionnaire = questionnaire_of(examinee)
    if not (questionnaire and questionnaire.answers and may_be_used(questionnaire)):
        return None

    from recommendations.engine.supports.answers import as_array, same_throughout
    from recommendations.engine.supports.ranking import rank

    feedback = feedback_of(examinee)
    sheet = questionnaire.answers | feedback
    calibration = calibration_in_use()
    supports = [
        RankedSupport(
            each.support,
            item_name(each.support, language),
            each.probability,
            each.general,
            sheet.get(each.support),
            each.support in feedback,
            tuple(
                Reason(item, item_name(item, language), sheet[item], raises)
                for item, raises in each.reasons
            ),
        )
        for each in rank(model_of(calibration), sheet)
    ]
    words = wording(language)["ranking"]
    doubts = {
        "unfinished": not questionnaire.finished_at,
        "same_throughout": same_throughout(as_array([questionnaire.answers]))[0],
    }
    cautions = [words[doubt] for doubt, applies in doubts.items() if applies]
    return Ranking(questionnaire, supports, calibration, *_basis(calibration, words), cautions)


def _basis(calibration: Calibration | None, words: dict[str, str]) -> tuple[str, str]:
    if calibration is None:
        return words["starter"], f"{words['starter_caveat']} {words['no_refusal']}"
    people = calibration.provenance.people
    caveats = [
        words["local_caveat"].format(students=calibration.summary["people"]),
        *([] if people == "real" else [words[people]]),
        *([] if calibration.approved_as_clinical else [words["trial"]]),
        words["no_refusal"],
    ]
    return words["local"].format(number=calibration.number), " ".join(caveats)


def top_supports(examinee: Examinee, count: int = 5, language: str = "en") -> dict[str, Any] | None:
    """The first few supports as JSON, for a report. None until the questionnaire is finished."""
    ranking = ranking_for(examinee, language)
    if ranking is None or not ranking.questionnaire.finished_at:
        return None
    return {
        "source": ranking.source,
        "caveat": " ".join([*ranking.cautions, ranking.caveat]),
        "supports": [
            {
                "code": support.code,
                "name": support.name,
                "own_rating": support.own if support.rated else None,
                "percent": None if support.rated else support.percent,
                "general_percent": round(100 * support.general),
            }
            for support in ranking.supports[:count]
        ],
    }

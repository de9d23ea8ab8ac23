"""What a sitting comes to: which result a report rests on, and whether it can be signed."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from psychometrics.calibrations.standing import Standing, standing_of
from psychometrics.engine.ranges import DEFAULT_CUTS, range_of
from psychometrics.models import Calibration, MisfitResolution, Score
from recommendations.engine import Context, Findings, Measure
from reports.contents.other_evidence import OtherEvidence
from screening.models import Sitting
from screening.ratings.scales import OVERALL
from screening.ratings.services import Verdict, verdict_on


@dataclass(frozen=True)
class Conclusion:
    sitting: Sitting
    standing: Standing | None  # of the calibration in use
    score: Score | None  # from that calibration
    verdict: Verdict | None
    resolution: MisfitResolution | None

    @cached_property
    def basis(self) -> Literal["misfit", "score", "rating", "nothing"]:
        """A clinical score outranks a rating, which outranks a trial score."""
        if self.flagged and not (
            self.rated_by_hand and self.verdict and not self.sitting.unratable_reason
        ):
            return "misfit"
        if self.sitting.unratable_reason:
            return "nothing"
        if self.scored and self.standing and self.standing.clinical:
            return "score"
        if self.verdict:
            return "rating"
        return "score" if self.scored else "nothing"

    @property
    def scored(self) -> bool:
        return self.score is not None and self.score.value is not None

    @property
    def flagged(self) -> bool:
        return self.score is not None and self.score.misfit

    @property
    def rated_by_hand(self) -> bool:
        return self._resolved_as(MisfitResolution.Outcome.RATE)

    def _resolved_as(self, outcome: str) -> bool:
        return self.resolution is not None and self.resolution.outcome == outcome

    @property
    def uses_trial_calibration(self) -> bool:
        shown = self.scored or self.flagged
        return shown and self.standing is not None and not self.standing.clinical

    @property
    def cuts(self) -> tuple[float, ...]:
        """The calibration's cuts for its score. A rating is read as its anchors describe it."""
        if self.basis == "score" and self.standing:
            return tuple(self.standing.calibration.summary["cuts"])
        return DEFAULT_CUTS

    @property
    def bar_to_signing(self) -> str:
        """Why a report cannot be signed yet, or nothing if it can."""
        if self.basis == "nothing":
            return "There is no score or rating for a report to rest on."
        if self.basis == "misfit" and self.resolution is None:
            return "A diagnostician must first resolve the misfit flag."
        if self.basis == "misfit" and self.rated_by_hand:
            return "The sitting is to be rated by hand, and has no rating yet."
        if self.basis == "misfit" and self.standing and not self.standing.suffices:
            return "The flag is from a trial calibration. To sign, rate the sitting by hand."
        if self.basis == "rating" and self.verdict and self.verdict.disputed:
            return "The ratings differ by 3 or more, and wait for adjudication."
        if self.basis == "score" and self.standing and not self.standing.suffices:
            return "The score is for trial use only. A diagnostician's rating is needed to sign."
        return ""

    @cached_property
    def other(self) -> OtherEvidence:
        return OtherEvidence(self.sitting)

    @cached_property
    def all_findings(self) -> Findings:
        """What the advice rests on: this sitting's findings, and those of the other tests."""
        colour = self.other.colour["advised"] if self.other.colour else ""
        return replace(self.findings, flagged_by=self.other.flagged_by, colour=colour)

    @cached_property
    def findings(self) -> Findings:
        context = _context_of(self.sitting)
        if self.basis == "misfit":
            referred = self._resolved_as(MisfitResolution.Outcome.REFER)
            return Findings(context, misfit=True, referred=referred)
        if self.basis != "nothing" and self.sitting.held_back:
            return Findings(context, held_back=True)
        if self.basis == "rating" and self.verdict:
            values = self.verdict.by_scale
            overall = values.pop(OVERALL)
            subscales = {name: Measure(value) for name, value in values.items()}
            return Findings(context, range_of(overall), Measure(overall), subscales)
        if self.basis == "score" and self.score and self.score.value is not None:
            details = self.score.details
            return Findings(
                context,
                self.score.range,
                Measure(self.score.value, self.score.low, self.score.high),
                {
                    name: Measure(each["value"], each["low"], each["high"])
                    for name, each in details["subscales"].items()
                },
                verbal=details["verbal"],
                stealth=details["stealth"],
                cuts=self.cuts,
            )
        return Findings(context)


def conclusion_of(sitting: Sitting) -> Conclusion:
    calibration = Calibration.in_use_for(sitting.test)
    return conclusion_under(standing_of(calibration) if calibration else None, sitting)


def conclusion_under(standing: Standing | None, sitting: Sitting) -> Conclusion:
    """For many sittings of a test: its calibration's standing is slow to work out."""
    calibration = standing.calibration if standing else None
    return Conclusion(
        sitting,
        standing=standing,
        score=sitting.scores.filter(calibration=calibration).first() if calibration else None,
        verdict=verdict_on(sitting),
        resolution=sitting.resolutions.select_related("member").last(),
    )


def _context_of(sitting: Sitting) -> Context:
    return Context(
        age=sitting.age,
        second_language=sitting.second_language,
        little_schooling=sitting.little_schooling,
        hearing=sitting.hearing,
        vision=sitting.vision,
        attention=sitting.attention,
        concern=sitting.examinee.concern,
        setting=sitting.setting,
        test_language=sitting.test.language,
    )

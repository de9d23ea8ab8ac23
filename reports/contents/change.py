"""Change since an earlier sitting, and whether it exceeds measurement error."""

from dataclasses import dataclass
from typing import Any

from psychometrics.engine.change import margin_of
from psychometrics.models import Score
from recommendations.engine import Measure
from reports.contents.conclusion import Conclusion
from reports.contents.figures import Figure
from screening.models import Sitting
from screening.ratings.scales import OVERALL, Scale, in_order


@dataclass(frozen=True)
class Shift:
    scale: Scale
    before: Figure
    after: Figure
    margin: float

    @property
    def difference(self) -> float:
        return self.after.measure.value - self.before.measure.value

    @property
    def verdict(self) -> str:
        if abs(self.difference) <= self.margin:
            return "within"
        return "more" if self.difference > 0 else "less"


@dataclass(frozen=True)
class Change:
    earlier: Sitting
    shifts: list[Shift]  # the overall one first; none if the two cannot be compared

    def as_data(self) -> dict[str, Any]:
        scales = {
            shift.scale.name: {
                "difference": shift.difference,
                "margin": shift.margin,
                "exceeds_error": shift.verdict != "within",
            }
            for shift in self.shifts
        }
        return {"sitting": str(self.earlier.pk), "scales": scales}


def earlier_sittings(sitting: Sitting) -> list[Sitting]:
    """The examinee's sittings of this test that are known to have come before, latest first."""
    others = Sitting.objects.filter(examinee=sitting.examinee_id, test=sitting.test_id)
    gaps = [(_gap(other, sitting), other) for other in others.exclude(pk=sitting.pk)]
    return [other for gap, other in sorted(gaps, key=lambda pair: pair[0]) if gap > 0]


def _gap(earlier: Sitting, later: Sitting) -> float:
    """In days. The order in which rows were imported says nothing of when they were taken."""
    if earlier.taken_on and later.taken_on and earlier.taken_on != later.taken_on:
        return (later.taken_on - earlier.taken_on).days
    if earlier.age is not None and later.age is not None and earlier.age != later.age:
        return (later.age - earlier.age) * 365.25
    if earlier.sample_id or later.sample_id:
        return 0
    return (later.created_at - earlier.created_at).total_seconds() / 86400


def change_of(conclusion: Conclusion) -> Change | None:
    """Against the latest earlier sitting that the same calibration could interpret."""
    score = conclusion.score
    if conclusion.findings.status != "scored":
        return None
    if not (earlier := earlier_sittings(conclusion.sitting)):
        return None
    if score and conclusion.basis == "score":
        alike = Score.objects.filter(calibration=score.calibration_id, sitting__in=earlier)
        scores = {each.sitting_id: each for each in alike.exclude(value=None)}
        for sitting in earlier:
            if sitting.pk in scores and not (sitting.held_back or sitting.unratable_reason):
                return Change(sitting, _shifts(scores[sitting.pk], score, conclusion.cuts))
    return Change(earlier[0], [])


def _shifts(earlier: Score, later: Score, cuts: tuple[float, ...]) -> list[Shift]:
    before, after = _by_scale(earlier), _by_scale(later)

    def figure(of: dict[str, Any]) -> Figure:
        return Figure(Measure(of["value"], of["low"], of["high"]), cuts)

    return [
        Shift(
            scale,
            figure(before[scale.name]),
            figure(after[scale.name]),
            margin_of(before[scale.name]["error"], after[scale.name]["error"]),
        )
        for scale in in_order(before.keys() & after.keys())
    ]


def _by_scale(score: Score) -> dict[str, dict[str, Any]]:
    overall = {name: getattr(score, name) for name in ("value", "error", "low", "high")}
    return {OVERALL: overall, **score.details["subscales"]}

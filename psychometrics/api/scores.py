from uuid import UUID

from rest_framework import serializers

from psychometrics.calibrations.standing import Standing
from psychometrics.models import MisfitResolution, Score
from psychometrics.scores import misfit
from psychometrics.scores.risk import Risk, risks_of
from psychometrics.scores.views import ResolutionForm
from records.api.bodies import Values, body_of, cleaned
from records.api.operations import operation
from records.api.paging import Page, Paged, by_id, page_of, page_shape, through_few_examinees
from records.api.shapes import RecordShape, Shape, number, text
from records.audit import log as audit
from records.models import Member
from records.pages.access import MemberRequest
from screening.api.ratings import check_unveiled
from screening.api.sittings import SittingQuery, listed_sittings, sitting_at
from screening.models import Sitting, TestVersion
from screening.ratings import blindness

DEMONSTRATION = "Demonstration, simulated data."
VEILED = "Hidden while you can still rate blind."


class ScoreShape(Shape):
    sitting = serializers.UUIDField()
    examinee = serializers.UUIDField()
    test = serializers.UUIDField()
    calibration = serializers.UUIDField(allow_null=True)
    value = number("A battery's difficulty, from 0 to 10, or a game's probability of dyslexia.")
    low = number("With `high`, a battery's interval.")
    high = number()
    range = text("Empty if there is no value.")
    why_none = text("Why there is no value.")
    caveat = text("Such as that it is for trial use only, and why. Show it with the value.")


class FlagShape(RecordShape):
    examinee = serializers.UUIDField(source="sitting.examinee_id")
    reason = text(source="misfit_reason")

    class Meta:
        model = Score
        fields = ["sitting", "examinee", "calibration", "reason"]


class ResolutionShape(RecordShape):
    class Meta:
        model = MisfitResolution
        fields = ["id", "sitting", "outcome", "note", "created_at"]


class ScoreQuery(SittingQuery):
    sitting = by_id("pk")


def caveat_of(member: Member, standing: Standing | None) -> str:
    """What must be said with a result that comes from this calibration."""
    caveats = [DEMONSTRATION] * member.organisation.is_demonstration
    if standing and not standing.clinical:
        caveats.append(f"For trial use only, because {', and '.join(standing.shortfalls)}.")
    return " ".join(caveats)


@operation("GET scores/", "cases.read", query=ScoreQuery, gives=page_shape(ScoreShape))
def list_scores(request: MemberRequest, query: Values) -> Page:
    """What the calibration in use makes of each sitting of a battery or a game.

    Whoever has read a score can no longer rate that sitting blind. A report may rest on a rating
    instead: see the sitting's result.
    """
    member, kinds = request.user, [TestVersion.Kind.BATTERY, TestVersion.Kind.GAME]
    scorable = listed_sittings().filter(test__kind__in=kinds).select_related("examinee")
    marked = scorable.annotate(veiled=blindness.blind_to(member, "examinee"))
    page = page_of(through_few_examinees(marked.prefetch_related("test"), "examinee"), query)
    risks = risks_of([sitting for sitting in page.results if not sitting.veiled])
    shown = [risk.sitting for risk in risks.values() if risk.score]
    blindness.expose(member, *shown)
    audit.record(member, "sitting.read", *shown)
    page.results = [_score(member, sitting, risks.get(sitting.pk)) for sitting in page.results]
    return page


@operation("GET misfit/", "cases.judge", query=Paged, gives=page_shape(FlagShape))
def list_misfit(request: MemberRequest, query: Values) -> Page:
    """Answers that could not be interpreted, and wait for a diagnostician's decision."""
    page = page_of(misfit.unresolved(request.user).select_related("sitting__examinee"), query)
    sittings = [score.sitting for score in page.results]
    blindness.expose(request.user, *sittings)
    audit.record(request.user, "sitting.read", *sittings)
    return page


@operation(
    "POST sittings/{id}/resolve-misfit/",
    "cases.judge",
    takes=body_of(ResolutionForm),
    gives=ResolutionShape,
    creates=True,
)
def resolve_misfit(request: MemberRequest, pk: UUID, body: Values) -> MisfitResolution:
    sitting = sitting_at(request, pk)
    check_unveiled(request.user, sitting)
    resolved = misfit.resolve_misfit(sitting, **cleaned(ResolutionForm(), body), by=request.user)
    blindness.expose(request.user, sitting)
    return resolved


def _score(member: Member, sitting: Sitting, risk: Risk | None) -> Values:
    unratable = sitting.unratable_reason and "The sitting is marked as unratable."
    why_none = (unratable or risk.why_none) if risk else VEILED
    standing, score = (risk.standing, risk.score) if risk else (None, None)
    shown = score if not why_none else None
    return {
        "sitting": sitting.pk,
        "examinee": sitting.examinee_id,
        "test": sitting.test_id,
        "calibration": standing and standing.calibration.pk,
        **{name: getattr(shown, name, None) for name in ("value", "low", "high")},
        "range": shown.range if shown else "",
        "why_none": why_none,
        "caveat": caveat_of(member, standing if score else None),
    }

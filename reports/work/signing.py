"""The drafts that a diagnostician can sign."""

from django.db.models import OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from psychometrics.calibrations.standing import standing_of
from psychometrics.models import Calibration, MisfitResolution, Score
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.lookups import Found
from records.models import Member
from reports.models import Report
from screening.models import Rating, RatingRequest
from screening.ratings.blindness import blind_to


def report_rows() -> QuerySet[Report]:
    return Report.objects.select_related("sitting__examinee").defer("content")


def listed_drafts() -> QuerySet[Report]:
    return report_rows().filter(signed_at__isnull=True, listed=True)


def ready_to_sign(member: Member) -> QuerySet[Report]:
    """Drafts that `Conclusion.bar_to_signing` lets through, as one query."""
    in_use = Calibration.objects.filter(state=Calibration.State.APPROVED, method="battery").defer(
        "file_bytes"
    )
    sufficing = [each.pk for each in in_use if standing_of(each).suffices]
    same = {"sitting": OuterRef("sitting")}
    scores = Score.objects.filter(**same, calibration__in=[each.pk for each in in_use])
    flagged = Q(Found(scores.exclude(misfit_reason="")))
    scored = Q(Found(scores.filter(calibration__in=sufficing, value__isnull=False)))
    disputed = Found(RatingRequest.objects.filter(**same, kind=RatingRequest.Kind.ADJUDICATION))
    rated = Q(Found(Rating.objects.filter(**same, member__isnull=False))) & ~Q(disputed)
    decided = MisfitResolution.objects.filter(**same).order_by("-created_at").values("outcome")
    by_hand = Q(resolution=MisfitResolution.Outcome.RATE)
    signable_flag = Q(Found(scores.filter(calibration__in=sufficing))) & ~Q(resolution="")
    ratable = Q(sitting__unratable_reason="")
    # Under a trial calibration most drafts wait for a rating, and this passes them over quickly.
    drafts = listed_drafts() if sufficing else listed_drafts().filter(rated)
    return (
        drafts.filter(consenting(Purpose.SCREENING, "sitting__examinee"))
        .alias(resolution=Coalesce(Subquery(decided[:1]), Value("")))
        .filter(
            (flagged & ((by_hand & rated & ratable) | (~by_hand & signable_flag)))
            | (~flagged & (scored | rated) & ratable)
        )
        .exclude(blind_to(member, "sitting__examinee"))
        .order_by("created_at")
    )

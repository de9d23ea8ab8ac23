import statistics
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.dispatch import Signal

from records.audit import log as audit
from records.consent.checks import require_consent
from records.consent.models import Purpose
from records.errors import Refused
from records.members.roles import require
from records.models import Member
from screening.models import Rating, RatingRequest, Sitting
from screening.ratings import queue
from screening.ratings.blindness import is_exposed
from screening.ratings.scales import OVERALL, SCALES, TOP

Kind = RatingRequest.Kind
DISPUTED_GAP = 3

# Sent with `rating`, in the transaction that saves it.
rating_given = Signal()


@dataclass(frozen=True)
class Verdict:
    """What the organisation's own diagnosticians make of a sitting."""

    ratings: tuple[Rating, ...]  # the adjudication if there is one, else each rater's latest

    @property
    def disputed(self) -> bool:
        overall = [rating.overall for rating in self.ratings]
        return max(overall) - min(overall) >= DISPUTED_GAP

    @property
    def by_scale(self) -> dict[str, float]:
        given = [rating.by_scale for rating in self.ratings]
        names = {name for values in given for name in values}
        return {
            name: statistics.fmean(values[name] for values in given if name in values)
            for name in names
        }


def verdict_on(sitting: Sitting) -> Verdict | None:
    current = sitting.ratings.filter(is_current=True, member__isnull=False)
    ratings = list(current.select_related("member"))
    settled = [rating for rating in ratings if rating.adjudicates][-1:]
    return Verdict(tuple(settled or ratings)) if ratings else None


def would_adjudicate(member: Member, sitting: Sitting) -> bool:
    """Whether this member's rating would settle a dispute, or correct their own settlement."""
    own = sitting.ratings.filter(member=member)
    if not own.exists():
        return RatingRequest.objects.filter(sitting=sitting, kind=Kind.ADJUDICATION).exists()
    return (
        own.filter(adjudicates=True).exists()
        or queue.disputes_left_to(member).filter(sitting=sitting).exists()
    )


@transaction.atomic
def rate(
    sitting: Sitting, values: Mapping[str, float], *, adjudicating: bool = False, by: Member
) -> Rating:
    """Give a rating, or correct one's own. `adjudicating` says that the others were on show."""
    _hold_for_rating(sitting, by)
    if OVERALL not in values or any(
        name not in SCALES or not 0 <= value <= TOP for name, value in values.items()
    ):
        raise Refused("Rate from 0 to 10: overall, and on any of the subscales.")
    adjudicates = adjudicating and would_adjudicate(by, sitting)
    sitting.ratings.filter(member=by).update(is_current=False)
    rating = Rating.objects.create(
        organisation=by.organisation,
        sitting=sitting,
        member=by,
        rater=str(by.pk),
        overall=values[OVERALL],
        subscales={name: value for name, value in values.items() if name != OVERALL},
        blind=not adjudicates and not is_exposed(by, sitting),
        adjudicates=adjudicates,
    )
    Sitting.objects.filter(pk=sitting.pk).update(unratable_reason="")
    _requeue(sitting, by)
    audit.record(by, "rating.given", rating)
    rating_given.send(Rating, rating=rating)
    return rating


@transaction.atomic
def mark_unratable(sitting: Sitting, *, reason: str, by: Member) -> None:
    """Take the sitting out of the queue and of later samples. Rating it undoes this."""
    _hold_for_rating(sitting, by)
    sitting.unratable_reason = reason
    sitting.save(update_fields=["unratable_reason"])
    RatingRequest.objects.filter(sitting=sitting).delete()
    audit.record(by, "sitting.reviewed", sitting)


def _hold_for_rating(sitting: Sitting, by: Member) -> None:
    require(by, "ratings.give", sitting)
    if not sitting.test.rated:
        raise Refused("Only sittings of a battery are rated.")
    require_consent(sitting.examinee, Purpose.SCREENING)


def _requeue(sitting: Sitting, rater: Member) -> None:
    """Ask for what the ratings now call for: a second one, a settlement or nothing."""
    verdict = verdict_on(sitting)
    needed = None
    if verdict and verdict.disputed:
        needed = Kind.ADJUDICATION
    elif (
        sitting.ratings.filter(is_current=True, member__isnull=False).count() == 1
        and queue.drawn(sitting.pk, "second", rater.organisation.second_rating_share)
        and rater.colleagues_who_may("ratings.give")
    ):
        needed = Kind.SECOND
    requests = RatingRequest.objects.filter(sitting=sitting)
    if not (needed and requests.filter(kind=needed).exists()):
        requests.delete()
        if needed:
            queue.request_for(sitting, needed).save()

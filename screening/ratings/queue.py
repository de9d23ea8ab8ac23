"""Which sittings wait for a rating, and who gets which."""

import zlib
from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from records import bulk
from records.audit import log as audit
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.lookups import Found
from records.members.roles import require
from records.models import Member
from screening.models import Exposure, Rating, RatingRequest, Sitting, TestVersion

Kind = RatingRequest.Kind
CLAIM_LASTS = timedelta(minutes=30)


def drawn(sitting_id: UUID, lottery: str, share: int) -> bool:
    """A fair and repeatable draw of `share` sittings in a hundred."""
    return zlib.crc32(f"{lottery}{sitting_id}".encode()) % 100 < share


def request_for(sitting: Sitting, kind: str = Kind.FIRST) -> RatingRequest:
    """An unsaved request. Disputes come first, then people who are waiting for a report."""
    return RatingRequest(
        organisation_id=sitting.organisation_id,
        sitting=sitting,
        kind=kind,
        urgency=0 if kind == Kind.ADJUDICATION else 1 + sitting.examinee.unnamed,
    )


def queue_sittings(sittings: Iterable[Sitting], *, share: int) -> None:
    requests = [request_for(each) for each in sittings if drawn(each.pk, "first", share)]
    bulk.insert(requests, ignore_conflicts=True)


def queue_named(test: TestVersion, sittings: QuerySet[Sitting]) -> None:
    """Every one of these sittings of named people, without loading them."""
    request = bulk.maker(RatingRequest, organisation_id=test.organisation_id, urgency=1)
    ids = sittings.values_list("pk", flat=True)
    bulk.insert([request(sitting_id=pk) for pk in ids], ignore_conflicts=True)


def thin_out(test: TestVersion, *, share: int) -> None:
    """Keep only the sampled share of the test's waiting first ratings."""
    waiting = RatingRequest.objects.filter(sitting__test=test, kind=Kind.FIRST, claimed_by=None)
    pairs = list(waiting.values_list("pk", "sitting"))
    dropped = [pk for pk, sitting_id in pairs if not drawn(sitting_id, "first", share)]
    bulk.among(RatingRequest.passed_by.through.objects.all(), "ratingrequest", dropped).delete()
    # `delete` would load each request, and delete them by hundreds.
    bulk.among(RatingRequest.objects.all(), "pk", dropped)._raw_delete(waiting.db)


def open_to(member: Member) -> QuerySet[RatingRequest]:
    """The requests that this member may take, in the order that they are offered."""
    rated = Q(Found(Rating.objects.filter(sitting=OuterRef("sitting"), member=member)))
    exposed = Q(Found(Exposure.objects.filter(sitting=OuterRef("sitting"), member=member)))
    adjudication = Q(kind=Kind.ADJUDICATION)
    suits = ~rated & (adjudication | ~exposed) | Q(pk__in=disputes_left_to(member))
    unclaimed = (
        Q(claimed_by=None) | Q(claimed_by=member) | Q(claimed_at__lt=timezone.now() - CLAIM_LASTS)
    )
    return (
        RatingRequest.objects.filter(
            suits, unclaimed, consenting(Purpose.SCREENING, "sitting__examinee")
        )
        .exclude(passed_by=member)
        .order_by("urgency", "created_at")
    )


def disputes_left_to(member: Member) -> QuerySet[RatingRequest]:
    """Disputes that every colleague is party to or has passed, which a party may then settle."""
    disputes = RatingRequest.objects.filter(urgency=0, kind=Kind.ADJUDICATION)
    if not disputes.exists():  # the rest takes longer to compile than this to ask
        return disputes.none()
    party = Rating.objects.filter(sitting=OuterRef(OuterRef("sitting")), member=OuterRef("pk"))
    passed = RatingRequest.passed_by.through.objects.filter(
        ratingrequest=OuterRef(OuterRef("pk")), member=OuterRef("pk")
    )
    colleagues = [each.pk for each in member.colleagues_who_may("ratings.give")]
    free = bulk.among(Member.objects.filter(~Exists(party), ~Exists(passed)), "pk", colleagues)
    return disputes.filter(~Exists(free))


def claim_next(*, by: Member) -> Sitting | None:
    """The case that the member already holds, or else the next one, which is then theirs."""
    require(by, "ratings.give")
    while request := open_to(by).filter(claimed_by=by).first() or open_to(by).first():
        as_read = RatingRequest.objects.filter(pk=request.pk, claimed_at=request.claimed_at)
        if as_read.update(claimed_by=by, claimed_at=timezone.now()):
            return request.sitting
    return None


@transaction.atomic
def pass_on(sitting: Sitting, *, by: Member) -> None:
    """Leave the case to a colleague."""
    require(by, "ratings.give", sitting)
    for request in RatingRequest.objects.filter(sitting=sitting):
        request.passed_by.add(by)
    RatingRequest.objects.filter(sitting=sitting, claimed_by=by).update(claimed_by=None)
    audit.record(by, "rating.passed", sitting)

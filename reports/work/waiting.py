"""What is in each queue, as one query that an index serves."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from eyetracking.models import Recording
from psychometrics.calibrations import making
from psychometrics.models import Calibration, MisfitResolution, Score
from psychometrics.scores import misfit
from records import bulk
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.jobs.kinds import KINDS
from records.lookups import Found
from records.models import Consent, Examinee, Job, Member
from records.organisations.reach import limited_member
from records.organisations.workplace import out_of_reach
from records.rights import copies, requests, retention
from records.rights.finding import within_reach
from records.rights.models import CopyPart, DataRequest
from reports.models import Report
from reports.work.models import Errand
from screening.models import Invitation, Rating, RatingRequest, Sample, Sitting
from screening.ratings import queue
from screening.ratings.blindness import veiled_from
from screening.sittings.models import MAYBE_HELD_BACK

RUNNING_OUT = timedelta(days=3)
LEFT_OFF = timedelta(days=1)
FAILED_LATELY = timedelta(days=30)
MOST_FAILED = 1000


def decisions() -> QuerySet[Consent]:
    return Consent.objects.filter(purpose=Purpose.SCREENING, is_current=True)


def in_date() -> Q:
    return Q(valid_through=None) | Q(valid_through__gte=timezone.localdate())


def to_rate(member: Member) -> QuerySet[RatingRequest]:
    return _requests(member).exclude(kind=RatingRequest.Kind.ADJUDICATION)


def to_adjudicate(member: Member) -> QuerySet[RatingRequest]:
    return _requests(member).filter(urgency=0, kind=RatingRequest.Kind.ADJUDICATION)


def misfits(member: Member) -> QuerySet[Score]:
    """An archive's nameless rows wait for nobody, so only the full list has them."""
    named = misfit.unresolved(member).filter(sitting__examinee__unnamed=False)
    return named.select_related("sitting__examinee").order_by("created_at")


def held_back(member: Member) -> QuerySet[Sitting]:
    """Those with a draft that has a range to hold, and that nobody has signed without it."""
    same = {"sitting": OuterRef("pk")}
    schooled = Q(schooling_years__gte=1) & (
        Q(first_language="") | Q(first_language=F("test__language"))
    )
    unaided = Q(hearing=Sitting.Sense.UNCORRECTED) | Q(vision=Sitting.Sense.UNCORRECTED)
    flags = Score.objects.filter(**same, calibration__state=Calibration.State.APPROVED)
    rated = Found(Rating.objects.filter(**same, member__isnull=False))
    return _sittings(member).filter(
        MAYBE_HELD_BACK,
        unaided | ~schooled,
        Exists(Report.objects.filter(**same, state=Report.State.DRAFT, listed=True)),
        Found(flags.filter(value__isnull=False)) | rated,
        unratable_reason="",
    )


def outdated(member: Member) -> QuerySet[Errand]:
    """Once a correction is begun, it is among the drafts instead."""
    same = {"sitting": OuterRef("report__sitting")}
    begun = Report.objects.filter(**same, state=Report.State.DRAFT)
    return _errands(Errand.Kind.REVIEW).filter(
        ~Exists(begun), ~Exists(veiled_from(member).filter(**same))
    )


def to_ask(member: Member) -> QuerySet[Examinee]:
    return Examinee.objects.filter(awaits_consent=True).order_by("-created_at")


def to_invite(member: Member) -> QuerySet[Examinee]:
    theirs = {"examinee": OuterRef("pk")}
    return Examinee.objects.filter(
        ~Exists(Invitation.objects.filter(**theirs, is_open=True)),
        Exists(decisions().filter(in_date(), **theirs, decision__in=Consent.AGREED)),
        ~Found(Sitting.objects.filter(**theirs)),
        unscreened=True,
        awaits_consent=False,
        office_only=False,
    ).order_by("created_at")


def stuck(member: Member) -> QuerySet[Invitation]:
    now, at_home = timezone.now(), Q(guardianship__isnull=False)
    readdressed = ~Q(sent_to="") & (
        (at_home & ~Q(sent_to=F("guardianship__guardian__email")))
        | (~at_home & ~Q(sent_to=F("examinee__email")))
    )
    declined = decisions().filter(examinee=OuterRef("examinee"), decision__in=Consent.DECLINED)
    return (
        Invitation.objects.filter(
            Q(expires_at__lte=now + RUNNING_OUT)
            | Q(sitting__created_at__lt=now - LEFT_OFF)
            | Q(guardianship__barred=True)
            | readdressed,
            ~Exists(declined),
            is_open=True,
        )
        .select_related("examinee__organisation", "sitting", "guardianship__guardian")
        .order_by("created_at")
    )


def to_sit_again(member: Member) -> QuerySet[Sitting]:
    again = MisfitResolution.objects.filter(outcome=MisfitResolution.Outcome.SIT_AGAIN)
    since = {"created_at__gt": OuterRef("created_at")}
    changed = MisfitResolution.objects.filter(sitting=OuterRef("sitting"), **since)
    asked = again.filter(~Exists(changed)).order_by().values("sitting")
    unratable = Sitting.objects.filter(unratable_reason__gt="").values("pk")
    if not (ids := [each["sitting"] for each in asked.union(unratable, all=True)]):
        return Sitting.objects.none()
    theirs = {"examinee": OuterRef("examinee"), "test__kind": "battery"}
    return bulk.among(_sittings(member), "pk", ids).filter(
        ~Found(Sitting.objects.filter(**theirs, **since)),
        ~Found(Invitation.objects.filter(**theirs, is_open=True)),
        examinee__unnamed=False,
    )


def unsent(member: Member) -> QuerySet[Errand]:
    return _errands(Errand.Kind.SEND)


def recordings(member: Member) -> QuerySet[Recording]:
    states = (Recording.State.COLUMNS, Recording.State.PREVIEW)
    allowed = (consenting(purpose) for purpose in (Purpose.SCREENING, Purpose.EYE_TRACKING))
    found = Recording.objects.filter(*allowed, state__in=states).select_related("examinee")
    return found.defer("results").order_by("created_at")


def samples(member: Member) -> QuerySet[Sample]:
    uploads = Sample.objects.filter(confirmed_at=None).exclude(responses_file="")
    return uploads.defer("preview").order_by("created_at")


def candidates(member: Member) -> QuerySet[Calibration]:
    found = Calibration.objects.filter(state=Calibration.State.CANDIDATE).select_related("test")
    return found.defer("file_bytes", "summary", "test__items").order_by("-number")


def invited_members(member: Member) -> QuerySet[Member]:
    return member.organisation.members.filter(is_active=True, last_login=None).order_by("name")


def data_requests(member: Member) -> QuerySet[DataRequest]:
    return requests.register(member).filter(outcome="").order_by("due_on")


def due_for_erasure(member: Member) -> QuerySet[Examinee]:
    return retention.due(within_reach(member))


def copies_to_hand_over(member: Member) -> QuerySet[CopyPart]:
    """Those of open requests that nobody has downloaded or e-mailed."""
    left = copies.parts_for(member).filter(
        fetched_at=None, copy__sent_to="", copy__request__outcome=""
    )
    return left.select_related("copy__request").order_by("copy__request__due_on")


def failed_jobs(member: Member) -> QuerySet[Job]:
    """Those that the member can try again, unless the same work has been started afresh."""
    same: dict[str, Any] = {"kind": OuterRef("kind"), "subject_id": OuterRef("subject_id")}
    same["arguments"] = OuterRef("arguments")
    failed = Job.objects.filter(
        ~Exists(Job.objects.filter(**same, created_at__gt=OuterRef("created_at"))),
        state=Job.State.FAILED,
        kind__in=[name for name, kind in KINDS.items() if member.may(kind.to_restart)],
        created_at__gt=timezone.now() - FAILED_LATELY,
    ).order_by("-created_at")
    stale = timezone.now() - making.FAILURE_SHOWN
    failed = failed.exclude(kind=making.calibrate.name, sent_at__lt=stale)
    if limited_member() is None:
        return failed
    subjects = set(failed.values_list("subject_id", flat=True)[:MOST_FAILED])
    return failed.filter(subject_id__in=subjects - out_of_reach(subjects))


def _requests(member: Member) -> QuerySet[RatingRequest]:
    return queue.open_to(member).select_related("sitting__examinee")


def _sittings(member: Member) -> QuerySet[Sitting]:
    veiled = veiled_from(member).filter(sitting=OuterRef("pk"))
    found = Sitting.objects.filter(consenting(Purpose.SCREENING), ~Exists(veiled))
    return found.select_related("examinee").order_by("created_at")


def _errands(kind: str) -> QuerySet[Errand]:
    allowed = consenting(Purpose.SCREENING, "report__sitting__examinee")
    found = Errand.objects.filter(allowed, kind=kind, done=False)
    return (
        found.select_related("report__sitting__examinee")
        .defer("report__content")
        .order_by("created_at")
    )

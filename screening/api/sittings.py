from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from records.api.bodies import Values, body_of, cleaned
from records.api.operations import operation
from records.api.paging import Page, Paged, by_id, page_of, page_shape, since, through_few_examinees
from records.api.resources.examinees import OF_THE_CLINIC
from records.api.shapes import RecordShape, texts
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.examinees.models import BACKGROUND_FIELDS
from records.pages.access import MemberRequest
from screening.api.measures import MeasuresShape, measures_of
from screening.models import Sitting, TestVersion
from screening.sittings import services
from screening.sittings.views import ReleaseForm, SittingBackgroundForm, VoidingForm, open_sitting


class ListedSittingShape(RecordShape):
    class Meta:
        model = Sitting
        fields = ["id", "examinee", "test", "sample", "form", "device", "taken_on", "created_at"]


class SittingShape(ListedSittingShape):
    obstacles = texts("What could explain poor answers without any dyslexia.")
    held_back = serializers.BooleanField(help_text="Until a diagnostician releases the range.")

    class Meta(ListedSittingShape.Meta):
        fields = [
            *ListedSittingShape.Meta.fields,
            *("age", *BACKGROUND_FIELDS, "obstacles", "held_back"),
            *("release_reason", "unratable_reason"),
        ]


class SittingQuery(Paged):
    examinee = by_id()
    group = by_id("examinee__memberships__group")
    test = by_id()
    sample = by_id()
    since = since()


def listed_sittings() -> QuerySet[Sitting]:
    """Gaze needs a consent of its own, and is reached through its recording."""
    sittings = Sitting.objects.filter(consenting(Purpose.SCREENING), **OF_THE_CLINIC)
    return sittings.exclude(test__kind=TestVersion.Kind.GAZE)


def sitting_at(request: MemberRequest, pk: UUID) -> Sitting:
    """Once consent is checked and the read is logged."""
    sitting = open_sitting(request, pk)
    if sitting.examinee.office_only or sitting.test.kind == TestVersion.Kind.GAZE:
        raise Http404
    return sitting


@operation("GET sittings/", "cases.read", query=SittingQuery, gives=page_shape(ListedSittingShape))
def list_sittings(request: MemberRequest, query: Values) -> Page:
    """Finished sittings of those who consent to screening."""
    return page_of(through_few_examinees(listed_sittings(), "examinee"), query)


@operation("GET sittings/{id}/", "cases.read", gives=SittingShape)
def read_sitting(request: MemberRequest, pk: UUID) -> Sitting:
    return sitting_at(request, pk)


@operation(
    "PATCH sittings/{id}/",
    "cases.annotate",
    takes=body_of(SittingBackgroundForm, "Background"),
    gives=SittingShape,
)
def correct_background(request: MemberRequest, pk: UUID, body: Values) -> Sitting:
    """Give things as they were on the day. A signed report does not change."""
    sitting = sitting_at(request, pk)
    values = cleaned(SittingBackgroundForm(initial=vars(sitting)), body)
    services.correct_background(sitting, values, by=request.user)
    return sitting


@operation("GET sittings/{id}/measures/", "cases.read", gives=MeasuresShape)
def read_measures(request: MemberRequest, pk: UUID) -> Values:
    """Accuracy, speed and the answers themselves. Reading them leaves a rating blind."""
    return measures_of(sitting_at(request, pk))


@operation(
    "POST sittings/{id}/release/", "cases.judge", takes=body_of(ReleaseForm), gives=SittingShape
)
def release_range(request: MemberRequest, pk: UUID, body: Values) -> Sitting:
    """Let a range that is held back be reported."""
    sitting = sitting_at(request, pk)
    services.release_range(sitting, **cleaned(ReleaseForm(), body), by=request.user)
    return sitting


@operation("POST sittings/{id}/void/", "sittings.void", takes=body_of(VoidingForm))
def void_sitting(request: MemberRequest, pk: UUID, body: Values) -> None:
    """It is never used again, and any signed report on it is withdrawn. This cannot be undone."""
    standing = Sitting.everything.exclude(state=Sitting.State.VOID)
    sitting = get_object_or_404(standing, pk=pk, **OF_THE_CLINIC)
    services.void_sitting(sitting, **cleaned(VoidingForm(), body), by=request.user)

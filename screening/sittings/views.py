from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from records.audit import log as audit
from records.consent.checks import allows
from records.consent.models import Purpose
from records.errors import Refused
from records.examinees.forms import BackgroundForm
from records.examinees.models import BACKGROUND_FIELDS
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage
from screening.models import Sitting, TestVersion
from screening.sittings import measures, services, summary

SittingBackgroundForm = forms.modelform_factory(Sitting, BackgroundForm, fields=BACKGROUND_FIELDS)


class ReleaseForm(forms.Form):
    reason = forms.CharField(
        label="Why the result can be trusted",
        max_length=300,
        help_text="It is printed in the report.",
    )


class VoidingForm(forms.Form):
    reason = forms.CharField(max_length=300, help_text="Such as: another child took it.")


def open_sitting(request: MemberRequest, pk: UUID) -> Sitting:
    """The sitting that a page is about, once consent is checked and the read is logged."""
    sittings = Sitting.objects.select_related("examinee", "test")
    sitting = get_object_or_404(sittings, pk=pk, examinee__office_only=False)
    if not allows(sitting.examinee, Purpose.SCREENING):
        raise Refused("There is no consent in force for screening, so this sitting is closed.")
    audit.record(request.user, "sitting.read", sitting)
    return sitting


def answers_context(sitting: Sitting) -> dict[str, object]:
    context: dict[str, object] = {"sitting": sitting, "examinee": sitting.examinee}
    if sitting.test.kind == TestVersion.Kind.GAME:
        return context | {"skills": measures.by_skill(sitting)}
    peers = summary.peers_of(sitting)
    return context | {
        "peers": peers,
        "fewest_peers": summary.FEWEST_PEERS,
        "subtests": summary.summarise(sitting, peers),
    }


@page("cases.read")
def answers(request: MemberRequest, pk: UUID) -> HttpResponse:
    sitting = open_sitting(request, pk)
    if sitting.test.kind == TestVersion.Kind.COLOUR:
        return redirect("colour_sitting", pk)
    return render(request, "screening/sitting.html", answers_context(sitting))


@page("cases.annotate", form=True)
def background(request: MemberRequest, pk: UUID) -> HttpResponse:
    sitting = open_sitting(request, pk)
    return FormPage(
        f"Background of {sitting.examinee} at this sitting",
        "Save",
        lead="Give things as they were on the day. A signed report does not change.",
        done="Saved.",
        back=sitting,
    ).respond(
        request,
        SittingBackgroundForm(request.POST or None, initial=vars(sitting)),
        lambda values: services.correct_background(sitting, values, by=request.user),
    )


@page("cases.judge", form=True)
def release(request: MemberRequest, pk: UUID) -> HttpResponse:
    sitting = open_sitting(request, pk)
    if not sitting.held_back:
        raise Refused("This range is not being held back.")
    return FormPage(
        f"Release the range of {sitting.examinee}",
        "Release the range",
        lead=f"It is held back because of {' and '.join(sitting.obstacles)}.",
        done="The range is released.",
        back=sitting,
    ).respond(
        request,
        ReleaseForm(request.POST or None),
        lambda values: services.release_range(sitting, **values, by=request.user),
    )


@page("sittings.void", form=True)
def void(request: MemberRequest, pk: UUID) -> HttpResponse:
    sitting = get_object_or_404(Sitting.everything.exclude(state=Sitting.State.VOID), pk=pk)
    return FormPage(
        f"Void the sitting of {sitting.examinee}",
        "Void the sitting",
        lead=f"{sitting.test}. {sitting.when}. Its answers, scores and ratings are never used "
        "again, and any signed report on it is withdrawn. This cannot be undone.",
        done="The sitting is void.",
        back=sitting,
        final=True,
    ).respond(
        request,
        VoidingForm(request.POST or None),
        lambda values: services.void_sitting(sitting, **values, by=request.user),
    )

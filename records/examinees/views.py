from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from records.audit import log as audit
from records.examinees import forms, services
from records.models import Examinee, Guardianship, OutsideScore
from records.organisations.reach import limited_member
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage


@page("cases.register", form=True)
def register(request: MemberRequest) -> HttpResponse:
    form = forms.RegistrationForm(request.POST or None)
    return FormPage(
        "Register an examinee", "Register", done="Registered.", back="examinees"
    ).respond(
        request,
        form,
        lambda values: redirect(
            services.save_examinee(form.instance, group=values.get("group"), by=request.user)
        ),
    )


@page("cases.register", form=True)
def edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    audit.record(request.user, "examinee.read", examinee)
    return FormPage(
        f"Details of {examinee}",
        "Save",
        done="Saved.",
        back=examinee,
        template="records/examinee_form.html",
    ).respond(
        request,
        forms.ExamineeForm(request.POST or None, instance=examinee),
        lambda _: services.save_examinee(examinee, by=request.user),
    )


@page("cases.register", form=True)
def add_guardian(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    return FormPage(
        f"Add a guardian for {examinee}", "Add guardian", done="Guardian added.", back=examinee
    ).respond(
        request,
        forms.NewGuardianForm(request.POST or None),
        lambda values: services.add_guardian(examinee, **values, by=request.user),
    )


@page("cases.register", form=True)
def edit_guardian(request: MemberRequest, pk: UUID) -> HttpResponse:
    guardianship = get_object_or_404(Guardianship, pk=pk)
    audit.record(request.user, "guardian.read", guardianship)
    return FormPage(
        f"Guardian of {guardianship.examinee}",
        "Save",
        lead="A change of name or contact also applies to any siblings"
        + (" in your groups." if limited_member() else "."),
        done="Saved.",
        back=guardianship.examinee,
    ).respond(
        request,
        forms.GuardianForm(
            request.POST or None, initial=vars(guardianship.guardian) | vars(guardianship)
        ),
        lambda values: services.change_guardian(guardianship, **values, by=request.user),
    )


@page("cases.annotate", form=True)
def add_outside_score(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    return FormPage(
        f"Add an outside score for {examinee}",
        "Add score",
        lead="Raters see it, and it is printed in reports. It does not change Lexiscope's score.",
        done="Score added.",
        back=examinee,
    ).respond(
        request,
        forms.OutsideScoreForm(request.POST or None),
        lambda values: services.add_outside_score(examinee, **values, by=request.user),
    )


@action("cases.annotate")
def remove_outside_score(request: MemberRequest, pk: UUID) -> HttpResponse:
    score = get_object_or_404(OutsideScore, pk=pk)
    services.remove_outside_score(score, by=request.user)
    messages.success(request, f"{score} is removed.")
    return redirect(score.examinee)

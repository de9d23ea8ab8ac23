from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from psychometrics.calibrations import approval, comparing, evidence_pdf, forms, making
from psychometrics.calibrations.review import review_context
from psychometrics.calibrations.standing import standing_of
from psychometrics.methods import method_named, method_names
from psychometrics.models import Calibration
from psychometrics.scores import scoring
from records import files
from records.audit import log as audit
from records.errors import Refused
from records.jobs import queueing as jobs
from records.models import Job, Member
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from screening.models import TestVersion
from screening.ratings.blindness import veiled_from

MOST_SET_ASIDE_SHOWN = 200


def _calibration(pk: UUID) -> Calibration:
    return get_object_or_404(Calibration.objects.select_related("test").defer("file_bytes"), pk=pk)


@page("calibrations.read")
def calibration_list(request: MemberRequest) -> HttpResponse:
    calibrations = Calibration.objects.select_related("test").defer("file_bytes")
    tests = list(TestVersion.objects.defer("items"))
    context = {
        "rows": [
            (calibration, standing_of(calibration) if calibration.in_use else None)
            for calibration in calibrations.order_by("-number")
        ],
        "running": [
            (test, job)
            for test in tests
            if (job := jobs.unfinished(making.calibrate, test.pk))
            and not (job.failed and job.sent_at < timezone.now() - making.FAILURE_SHOWN)
        ],
        "has_tests": bool(tests),
    }
    return render(request, "psychometrics/calibrations.html", context)


@page("calibrations.manage", form=True)
def start(request: MemberRequest) -> HttpResponse:
    tests = TestVersion.objects.filter(kind__in=method_names())
    test = next((each for each in tests if str(each.pk) == request.GET.get("test")), None)
    if test is None:
        return render(request, "psychometrics/choose_test.html", {"tests": tests})

    def begin(values: dict[str, Any]) -> HttpResponse:
        job = making.start_as_asked(test, values, by=request.user)
        return redirect("calibration_progress", job.pk)

    method = method_named(test.kind)
    initial = {name: "\n".join(values) for name, values in request.GET.lists()}
    return FormPage(
        f"Calibrate {test}",
        "Calibrate",
        lead=f"{method.sample_description} "
        "Nothing changes until you have read the evidence and approved it.",
        back="calibrations",
        template="psychometrics/calibrate.html",
    ).respond(request, method.form(request.POST or None, test=test, initial=initial), begin)


@page("calibrations.read")
def progress(request: MemberRequest, pk: UUID) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, kind=making.calibrate.name)
    if job.state == Job.State.DONE:
        return redirect("calibration", job.arguments["calibration"])
    return render(request, "psychometrics/calibrating.html", {"job": job})


@page("calibrations.read")
def review(request: MemberRequest, pk: UUID) -> HttpResponse:
    calibration = _calibration(pk)
    set_aside = calibration.sample.exclude(set_aside="").select_related("sitting__sample")
    background = (comparing.try_candidate, scoring.score_batch, evidence_pdf.render_evidence)
    context = review_context(calibration) | {
        "jobs": [job for kind in background if (job := jobs.unfinished(kind, pk))],
        "comparing": jobs.unfinished(comparing.try_candidate, pk),
        "pdf": evidence_pdf.current_pdf(calibration),
        "scored": calibration.scores.count()
        if calibration.in_use and calibration.plugin.ranges
        else None,
    }
    if request.user.may("calibrations.manage"):
        # The list must not tell a lead who also rates which of their blind cases were flagged.
        set_aside = set_aside.exclude(
            Exists(veiled_from(request.user).filter(sitting=OuterRef("sitting")))
        )
        context["set_aside"] = set_aside.order_by("sitting__sample_row")[:MOST_SET_ASIDE_SHOWN]
    return render(request, "psychometrics/calibration.html", context)


@page("calibrations.manage", form=True)
def approve(request: MemberRequest, pk: UUID) -> HttpResponse:
    calibration = _calibration(pk)
    standing = standing_of(calibration)
    return FormPage(
        f"Put calibration {calibration.number} back in use"
        if calibration.state == Calibration.State.RETIRED
        else f"Approve calibration {calibration.number}",
        "Approve and score" if calibration.plugin.ranges else "Approve",
        lead=f"It takes the place of any calibration of {calibration.test} that is in use, and "
        "drafts follow it. Earlier scores are kept, and no signed report changes.",
        done="The calibration is in use.",
        back=calibration,
        template="psychometrics/approve.html",
    ).respond(
        request,
        forms.ApprovalForm(
            request.POST or None, eligible=standing.eligible, rated=calibration.plugin.rated
        ),
        lambda values: approval.approve(
            calibration, clinical=values["use"] == "clinical", note=values["note"], by=request.user
        ),
        context={"standing": standing},
    )


@page("calibrations.manage", form=True)
def retire(request: MemberRequest, pk: UUID) -> HttpResponse:
    calibration = _calibration(pk)
    return FormPage(
        f"Retire calibration {calibration.number}",
        "Retire",
        lead="It then scores nobody, and drafts stop using its scores. No signed report changes. "
        "To roll back instead, open the earlier calibration and put it back in use.",
        done="The calibration is retired.",
        back=calibration,
    ).respond(
        request,
        forms.RetirementForm(request.POST or None),
        lambda values: approval.retire(calibration, **values, by=request.user),
    )


@action("calibrations.manage")
def compare(request: MemberRequest, pk: UUID) -> HttpResponse:
    calibration = _calibration(pk)
    comparing.compare_again(calibration, by=request.user)
    return redirect(calibration)


@action("calibrations.manage")
def rescore(request: MemberRequest, pk: UUID) -> HttpResponse:
    calibration = _calibration(pk)
    approval.rescore(calibration, by=request.user)
    messages.success(request, "Any sitting that lacks a score from it is being scored.")
    return redirect(calibration)


@page("calibrations.manage", form=True)
def import_model(request: MemberRequest) -> HttpResponse:
    return FormPage(
        "Import a model file",
        "Import",
        lead="It arrives as a candidate, with the evidence of whoever made it. "
        "Lexiscope cannot verify that evidence, so import only from those you trust.",
    ).respond(
        request,
        forms.ModelFileForm(*((request.POST, request.FILES) if request.method == "POST" else ())),
        lambda values: making.import_model(
            values["file"].read(), test=values["test"], by=request.user
        ),
        context={"back": reverse("calibrations")},
    )


def model_download(calibration: Calibration, *, by: Member) -> FileResponse:
    audit.record(by, "calibration.exported", calibration)
    name = f"calibration-{calibration.number}.lexiscope"
    return files.printout(bytes(calibration.file_bytes), name=name)


@page("calibrations.manage")
def export_model(request: MemberRequest, pk: UUID) -> FileResponse:
    return model_download(_calibration(pk), by=request.user)


@action("calibrations.read")
def make_pdf(request: MemberRequest, pk: UUID) -> HttpResponse:
    calibration = _calibration(pk)
    evidence_pdf.request_pdf(calibration, by=request.user)
    return redirect(calibration)


@page("calibrations.read")
def download_pdf(request: MemberRequest, pk: UUID) -> FileResponse:
    calibration = _calibration(pk)
    made = evidence_pdf.current_pdf(calibration)
    if made is None:
        raise Refused("The evidence has moved on since its last PDF. Make a new one.")
    audit.record(request.user, "evidence.downloaded", calibration)
    return files.download(made.pdf, name=f"calibration-{calibration.number}-evidence.pdf")

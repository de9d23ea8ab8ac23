"""The list of recordings, and a recording's page in each of its states."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.formats import date_format

from eyetracking import consent
from eyetracking.colour.lining_up import place_passages
from eyetracking.live.services import gather_batches
from eyetracking.models import RecordedTrial, Recording, Setup
from eyetracking.recordings import presenting, services, uploads
from eyetracking.recordings.forms import MarksForm, ReopeningForm, SetupChoiceForm
from psychometrics.models import Calibration
from psychometrics.scores.risk import risk_of
from psychometrics.scores.scoring import score_batch
from records.audit import log as audit
from records.errors import Refused
from records.jobs import queueing as jobs
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage, confirmation
from records.pages.paging import page_of
from screening.models import TestVersion
from screening.ratings import blindness

State = Recording.State
JOBS = (uploads.read_upload, gather_batches, place_passages, services.measure_recording)


def open_recording(request: MemberRequest, pk: UUID, *, logged: bool = True) -> Recording:
    """The recording that a page is about, once consent is checked and the read is logged."""
    recordings = Recording.objects.select_related("examinee", "setup__test", "sitting__test")
    recording = get_object_or_404(recordings, pk=pk)
    consent.check(recording.examinee)
    if logged:
        audit.record(request.user, "recording.read", recording)
    return recording


@page("cases.read")
def recording_list(request: MemberRequest) -> HttpResponse:
    recordings = Recording.objects.select_related("examinee", "setup__test", "sitting")
    newest = recordings.defer("results", "setup__layout", "setup__text").order_by("-created_at")
    context = {"page": page_of(request, newest), "setups": Setup.objects.select_related("test")}
    return render(request, "eyetracking/recordings.html", context)


@page("cases.read", form=True)
def detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    # The job is read first, so that one which ends in between leaves no page without a sequel.
    job = next(filter(None, (jobs.unfinished(kind, pk) for kind in JOBS)), None)
    recording = open_recording(request, pk)
    context: dict[str, Any] = {"recording": recording, "examinee": recording.examinee, "job": job}
    if recording.state in (State.LIVE, State.COLUMNS):
        return redirect(f"recording_{recording.state}", pk)
    if recording.state in (State.READING, State.REFUSED) or not recording.measured:
        return render(request, "eyetracking/waiting.html", context)
    if recording.for_colour:
        return redirect("colour_gaze", pk)
    trials = recording.trials.only("recording", "number", "name", "seconds", "quality")
    context["trials"] = page_of(request, trials)
    if recording.state == State.PREVIEW:
        return _preview(request, recording, context)
    context["veiled"] = blindness.is_blind_to(request.user, recording.examinee)
    if recording.usable and recording.sitting and not context["veiled"]:
        blindness.expose(request.user, recording.sitting)
        calibration = Calibration.scoring(recording.sitting)
        context |= {
            "job": calibration and jobs.unfinished(score_batch, calibration.pk),
            "risk": risk_of(recording.sitting),
            "measures": presenting.measures_of(recording),
            "trial": _asked_trial(request, recording.trials.filter(results__isnull=False)),
            "caveat": presenting.CAVEAT,
        }
    return render(request, "eyetracking/recording.html", context)


def _preview(request: MemberRequest, recording: Recording, context: dict[str, Any]) -> HttpResponse:
    setups = Setup.objects.filter(format=recording.format).select_related("test")
    rate = recording.results["rate_hz"]
    fitting = [setup for setup in setups if not setup.mismatch(recording.format, rate)]
    chosen = request.GET.get("setup") or recording.setup_id
    used = recording.trials.filter(results__isnull=False) if recording.results["used"] else None
    context |= {
        "fitting": fitting,
        "took_colour": recording.examinee.sittings.filter(
            test__kind=TestVersion.Kind.COLOUR
        ).exists(),
        "mismatch": recording.setup and recording.setup.mismatch(recording.format, rate),
        "trial": _asked_trial(request, recording.trials.all(), usual=used),
    }
    return FormPage(
        "Check the recording",
        "Use this recording",
        done="The recording is accepted.",
        back=recording,
        template="eyetracking/preview.html",
    ).respond(
        request,
        SetupChoiceForm(request.POST or None, fitting, chosen=chosen),
        lambda values: services.accept(recording, values["setup"], by=request.user),
        context=context,
    )


def _asked_trial(
    request: MemberRequest,
    trials: QuerySet[RecordedTrial],
    *,
    usual: QuerySet[RecordedTrial] | None = None,
) -> RecordedTrial | None:
    asked = request.GET.get("trial", "")
    number = int(asked) if asked.isdecimal() and len(asked) < 6 else -1
    found = trials.defer("replay").filter(number=number).first()
    return found or (trials if usual is None else usual).defer("replay").first()


@page("cases.read")
def replay(request: MemberRequest, pk: UUID, number: int) -> HttpResponse:
    recording = open_recording(request, pk)
    if not recording.usable or blindness.is_blind_to(request.user, recording.examinee):
        raise Refused("This recording's results are not open to you now.")
    fixations = get_object_or_404(recording.trials.only("recording", "replay"), number=number)
    return JsonResponse({"fixations": fixations.replay or []})


@page("gaze.record", form=True)
def marks(request: MemberRequest, pk: UUID, number: int) -> HttpResponse:
    recording = open_recording(request, pk)
    trial = get_object_or_404(recording.trials.defer("results", "replay"), number=number)
    if recording.state != State.PREVIEW:
        raise Refused("Marks can be moved only while a recording is being checked.")
    return FormPage(
        f"Start and end of {str(trial).lower()}, {recording.examinee}",
        "Save the marks",
        back=f"{recording.get_absolute_url()}?trial={number}",
        template="eyetracking/marks.html",
    ).respond(
        request,
        MarksForm(request.POST or None, trial),
        lambda values: services.set_marks(trial, **values, by=request.user),
        context={"trial": trial},
    )


@page("gaze.record", form=True)
def reopen(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = open_recording(request, pk)
    return FormPage(
        f"Reopen the recording of {recording.examinee}",
        "Reopen the recording",
        lead="Its score is set aside, and stays on record with your reason. It is scored afresh "
        "when you accept it again. A signed report does not change.",
        back=recording,
    ).respond(
        request,
        ReopeningForm(request.POST or None),
        lambda values: services.reopen(recording, **values, by=request.user),
    )


@page("gaze.record", form=True)
def discard(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = get_object_or_404(Recording, pk=pk)
    return FormPage(
        f"Discard the recording of {recording.examinee}",
        "Discard it",
        lead=f"Its gaze, from {date_format(recording.taken_on, 'j F Y')}, is deleted for good.",
        done="The recording is discarded.",
        back=recording,
        final=True,
    ).respond(
        request,
        confirmation(request),
        lambda _: services.discard(recording, by=request.user),
        then=reverse("case", args=[recording.examinee_id]),
    )

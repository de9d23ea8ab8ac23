from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect

from eyetracking import consent
from eyetracking.live import services, watching
from eyetracking.models import LiveFeed, Recording, Setup
from eyetracking.recordings import presenting
from eyetracking.recordings.forms import SetupChoiceForm
from eyetracking.recordings.views import open_recording
from eyetracking.setups.views import showing_page
from records.models import Examinee, Link
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from screening.ratings import blindness

QUIET = timedelta(seconds=2)


@page("gaze.record", form=True)
def start(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    consent.check(examinee)
    setups = list(Setup.objects.select_related("test"))
    return FormPage(
        f"Record {examinee} live",
        "Start the recording",
        lead="You will get a command to run on the tracker's computer.",
        template="eyetracking/live_start.html",
    ).respond(
        request,
        SetupChoiceForm(request.POST or None, setups),
        lambda values: services.start(examinee, values["setup"], by=request.user),
        context={"back": reverse("case", args=[pk]), "setups": setups},
    )


@page("gaze.record")
def live(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = open_recording(request, pk)
    feed = _feeds().filter(recording=recording).first()
    if feed is None:
        return redirect(recording)
    linked = Link.objects.filter(task=LiveFeed.LINK, subject_id=pk).exists()
    context = _watched(request, feed) | {"linked": linked, "examinee": recording.examinee}
    return render(request, "eyetracking/live.html", context)


@page("gaze.record", poll=True)
def watch(request: MemberRequest, pk: UUID) -> HttpResponse:
    """The part of the live page that changes, or no content while it has not."""
    feed = _feeds().filter(recording=pk).first()
    if feed is None and request.htmx:  # type: ignore[attr-defined]
        kept = Recording.objects.filter(pk=pk).first()
        return HttpResponseClientRedirect(
            kept.get_absolute_url() if kept else reverse("recordings")
        )
    feed = feed or get_object_or_404(_feeds(), recording=pk)
    if request.GET.get("seen") == _version(feed):
        return HttpResponse(status=204)
    consent.check(feed.recording.examinee)
    return render(request, "eyetracking/live_view.html", _watched(request, feed))


def _feeds() -> QuerySet[LiveFeed]:
    live = LiveFeed.objects.filter(recording__state=Recording.State.LIVE)
    return live.select_related("recording__examinee", "recording__setup")


def _quiet(feed: LiveFeed) -> bool:
    return feed.heard_at is not None and timezone.now() - feed.heard_at > QUIET


def _version(feed: LiveFeed) -> str:
    return f"{feed.batch_count}-{_quiet(feed):d}"


def _watched(request: MemberRequest, feed: LiveFeed) -> dict[str, Any]:
    return {
        "recording": feed.recording,
        "feed": feed,
        "version": _version(feed),
        "quiet": _quiet(feed),
        "veiled": blindness.is_blind_to(request.user, feed.recording.examinee),
        "caveat": presenting.CAVEAT,
        **watching.view_of(feed),
    }


@action("gaze.record")
def command(request: MemberRequest, pk: UUID) -> HttpResponse:
    line = services.bridge_command(get_object_or_404(Recording, pk=pk), by=request.user)
    context = {"command": line, "hours": services.TOKEN_HOURS}
    return render(request, "eyetracking/live_command.html", context)


@page("gaze.record", form=True)
def show(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = get_object_or_404(_feeds(), recording=pk).recording
    return showing_page(
        request,
        recording.setup.text if recording.setup else "",
        lambda layout: services.note_showing(recording, layout, by=request.user),
        then="",
    )


@action("gaze.record")
def finish(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = get_object_or_404(Recording, pk=pk)
    services.finish(recording, by=request.user)
    return redirect(recording)

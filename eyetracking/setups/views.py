import json
from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from eyetracking.models import Recording, Setup
from eyetracking.recordings import maps
from eyetracking.recordings.services import set_trial_layout
from eyetracking.setups import layouts, services
from eyetracking.setups.forms import SetupForm, TextForm, WordBoxesForm
from psychometrics.models import Calibration
from records.errors import Refused
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage


@page("gaze.record", form=True)
def add(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    """A new set-up: for the recording `pk` if there is one, whose format and rate it then has."""
    recording = get_object_or_404(Recording.objects.exclude(format=""), pk=pk) if pk else None
    form = SetupForm(request.POST or None)
    if recording:
        del form.fields["format"]
        form.initial["rate_hz"] = round(recording.results["rate_hz"])

    def submit(values: dict[str, Any]) -> HttpResponse:
        if recording:
            values["format"] = recording.format
        setup = services.setup_for(**values, by=request.user)
        return redirect(f"{recording.get_absolute_url()}?setup={setup.pk}" if recording else setup)

    return FormPage(
        "Add a set-up",
        "Add the set-up",
        lead="A set-up is one text, read on one tracker at one rate. Recordings can be compared, "
        "and a calibration holds, only within one set-up.",
        back=recording or "recordings",
    ).respond(request, form, submit)


@page("cases.read")
def detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    setup = get_object_or_404(Setup.objects.select_related("test"), pk=pk)
    context = {
        "setup": setup,
        "calibration": Calibration.in_use_for(setup.test),
        "map": setup.layout and maps.text_map(maps.canvas_for(setup.layout)),
    }
    return render(request, "eyetracking/setup.html", context)


@page("gaze.record", form=True)
def text(request: MemberRequest, pk: UUID) -> HttpResponse:
    setup = get_object_or_404(Setup, pk=pk)
    return FormPage(
        f"Text of {setup}",
        "Save the text",
        lead="Lexiscope can show it full screen, and then knows where each word stands.",
        back=setup,
    ).respond(
        request,
        TextForm(request.POST or None, initial={"text": setup.text}),
        lambda values: services.set_text(setup, values["text"], by=request.user),
    )


@page("gaze.record", form=True)
def word_boxes(request: MemberRequest, pk: UUID) -> HttpResponse:
    setup = get_object_or_404(Setup, pk=pk)
    return _boxes_page(
        request,
        f"every recording of {setup}, earlier ones too",
        setup,
        lambda found: services.set_layout(setup, found, by=request.user),
    )


@page("gaze.record", form=True)
def trial_word_boxes(request: MemberRequest, pk: UUID, number: int) -> HttpResponse:
    recording = get_object_or_404(Recording.objects.exclude(samples_file=""), pk=pk)
    trial = get_object_or_404(recording.trials.only("recording"), number=number)
    return _boxes_page(
        request,
        f"this one trial of {recording.examinee}",
        f"{recording.get_absolute_url()}?trial={number}",
        lambda found: set_trial_layout(trial, found, by=request.user),
    )


def _boxes_page(
    request: MemberRequest, scope: str, back: Setup | str, keep: Callable[[dict[str, Any]], None]
) -> HttpResponse:
    usual = {"width": 1920, "height": 1080}
    return FormPage(
        "Say where the words stood",
        "Save the word boxes",
        lead="A tracker's area-of-interest export has this table. It changes no score, and "
        f"names the places of struggle in {scope}.",
        done="The word boxes are saved.",
        back=back,
    ).respond(
        request,
        WordBoxesForm(request.POST or None, request.FILES or None, initial=usual),
        lambda values: keep(values["layout"]),
    )


@page("gaze.record", form=True)
def show(request: MemberRequest, pk: UUID) -> HttpResponse:
    setup = get_object_or_404(Setup, pk=pk)

    def note(layout: dict[str, Any] | None) -> None:
        if layout and layout != setup.layout:
            services.set_layout(setup, layout, by=request.user)

    return showing_page(request, setup.text, note, then=setup.get_absolute_url())


def showing_page(
    request: MemberRequest, text: str, note: Callable[[dict[str, Any] | None], None], *, then: str
) -> HttpResponse:
    """Show a text full screen. `note` gets its layout when it appears, and None when it goes."""
    if not text:
        raise Refused("Give the set-up its text first.")
    if request.method != "POST":
        lines = [line.split() for line in text.splitlines()]
        return render(request, "eyetracking/showing.html", {"lines": lines, "then": then})
    try:
        sent = request.POST.get("layout")
        note(layouts.checked(json.loads(sent)) if sent else None)
    except (ValueError, Refused) as error:
        return JsonResponse({"detail": str(error)}, status=400)
    return JsonResponse({})

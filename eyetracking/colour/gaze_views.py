"""Recording gaze for the colour task, and checking that it lines up."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import date

from eyetracking.colour import lining_up, presenting
from eyetracking.colour.rounds import rounds_of
from eyetracking.live import services as live
from eyetracking.models import Recording
from eyetracking.recordings.presenting import CAVEAT
from eyetracking.recordings.views import open_recording
from records.models import Examinee
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from screening.models import Sitting
from screening.ratings import blindness

State = Recording.State


class LiningUpForm(forms.Form):
    def __init__(self, data: Any, recording: Recording, sittings: list[Sitting]) -> None:
        by_id = {str(sitting.pk): sitting for sitting in sittings}
        chosen = recording.colour_sitting_id or next(iter(by_id), None)
        super().__init__(data, initial={"sitting": chosen})
        self.fields["sitting"] = forms.TypedChoiceField(
            choices=[(pk, f"{date(each.taken_on)}, {each.test}") for pk, each in by_id.items()],
            widget=forms.RadioSelect,
            coerce=by_id.__getitem__,
        )
        self.fields["start"] = forms.FloatField(
            label="Seconds from the start of the recording to the first timed passage",
            help_text="Leave it empty, and it is worked out. The practice does not count. It is "
            "negative if the tracker started later.",
            min_value=-(10**5),
            max_value=10**5,
            required=False,
        )


@action("gaze.record")
def start(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    return redirect(live.start(examinee, None, by=request.user))


@page("gaze.record", form=True)
def check(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = open_recording(request, pk)
    if recording.state not in (State.PREVIEW, State.COLOUR) or not recording.measured:
        return redirect(recording)
    sittings = presenting.sittings_of(recording.examinee)
    context = {"recording": recording, "examinee": recording.examinee, "sittings": sittings}
    return FormPage(
        "Gaze from the colour task",
        "Line it up again" if recording.alignment else "Line it up",
        template="eyetracking/colour/gaze.html",
    ).respond(
        request,
        LiningUpForm(request.POST or None, recording, sittings),
        lambda values: lining_up.line_up(recording, **values, by=request.user),
        then=recording,
        context=context | _lined(request, recording, sittings),
    )


def _lined(request: MemberRequest, recording: Recording, sittings: list[Sitting]) -> dict[str, Any]:
    lined, sitting = recording.alignment, recording.colour_sitting
    if not lined or sitting is None or sitting not in sittings:
        return {}
    passages = {each.name: (n, each) for n, each in enumerate(rounds_of(sitting).passages, 1)}
    trials = recording.trials.defer("replay", "layout", "trace", "results")
    rows = [
        {
            "trial": trial,
            "place": passages[trial.name][0],
            "colour": passages[trial.name][1].colour,
            "start": start,
            "left": f"{1000 * start / lined['seconds']:.1f}",
            "width": f"{1000 * (end - start) / lined['seconds']:.1f}",
        }
        for trial, (start, end) in zip(trials, lined["spans"], strict=True)
    ]
    used = [row for row in rows if not row["trial"].quality["reason"]]
    asked = (row for row in used if str(row["place"]) == request.GET.get("passage"))
    shown = (
        None
        if blindness.is_blind_to(request.user, recording.examinee)
        else next(asked, used and used[0])
    )
    return {"lined": lined, "rows": rows, "total": len(passages), "shown": shown, "caveat": CAVEAT}


@action("gaze.record")
def use(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = get_object_or_404(Recording, pk=pk)
    lining_up.use(recording, by=request.user)
    return redirect("colour_sitting", recording.colour_sitting_id)

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from eyetracking import consent
from eyetracking.engine.formats import MOST_BYTES
from eyetracking.recordings import uploads
from eyetracking.recordings.forms import TOO_LARGE, ColumnsForm, UploadForm
from eyetracking.recordings.views import open_recording
from records.errors import Refused
from records.models import Examinee
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage

LARGEST_REQUEST = MOST_BYTES + 2**16  # the file, and the rest of its form


# The CSRF check reads the body into a temporary file, so it waits until consent has been checked.
@csrf_exempt
@page("gaze.record", form=True)
def upload(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    consent.check(examinee)
    if int(request.headers.get("Content-Length") or 0) > LARGEST_REQUEST:
        raise Refused(TOO_LARGE)
    return _upload_form(request, examinee)


@csrf_protect
def _upload_form(request: MemberRequest, examinee: Examinee) -> HttpResponse:
    today, for_colour = request.user.organisation.today(), "colour" in request.GET
    return FormPage(
        f"Upload {'gaze from the colour task' if for_colour else 'a recording'} of {examinee}",
        "Check the file",
        lead="Upload the export as it is. You will see its quality before it is used.",
    ).respond(
        request,
        UploadForm(request.POST or None, request.FILES or None, initial={"taken_on": today}),
        lambda values: uploads.upload_recording(
            examinee, **values, for_colour=for_colour, by=request.user
        ),
        context={"back": reverse("case", args=[examinee.pk])},
    )


@page("gaze.record", form=True)
def columns(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = open_recording(request, pk)
    back = "" if recording.fault else recording.get_absolute_url()
    return FormPage(
        f"Say how to read the file of {recording.examinee}",
        "Read the file",
        lead="Columns go by their headings. Whatever you leave empty is worked out.",
        template="eyetracking/columns.html",
    ).respond(
        request,
        ColumnsForm(request.POST or None, recording),
        lambda values: uploads.choose_columns(recording, values, by=request.user),
        then=recording,
        context={"recording": recording, "back": back},
    )

"""The colour task's results, and its gaze."""

from eyetracking.models import Recording
from records.models import Group
from screening.models import Sitting
from screening.versions.publishing import built_in_test
from tests.access.rows import CLINICAL, button, form, page
from tests.eyetracking.recorded import reader

TABLE = {
    "colour_sitting": page(CLINICAL, "colour_sitting"),
    "colour_group": page(CLINICAL, "colour_group"),
    "colour_live": button(CLINICAL, "colour_reader"),
    "colour_gaze": form(CLINICAL, "colour_recording"),
    "colour_gaze_use": button(CLINICAL, "colour_recording"),
}


def records(clinic, known):
    examinee, ours = reader(clinic), {"organisation": clinic.organisation}
    test = built_in_test(clinic.organisation, "colour", "en")
    theirs = ours | {"examinee": examinee, "taken_on": clinic.organisation.today()}
    return {
        "colour_reader": examinee,
        "colour_sitting": Sitting.objects.create(test=test, form="easier", **theirs),
        "colour_group": Group.objects.create(name="Colour readers", **ours),
        "colour_recording": Recording.objects.create(
            state="preview", measured=True, for_colour=True, recorded_by=clinic.staff, **theirs
        ),
    }

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadhandler import FileUploadHandler, MemoryFileUploadHandler

from eyetracking.engine import formats
from eyetracking.engine.gaze import Trial
from eyetracking.models import Recording, Setup
from eyetracking.recordings.uploads import upload_recording
from records.models import Consent, Job
from screening.models import RatingRequest, Sitting
from tests.eyetracking.recorded import a_reading, a_setup, reader, uploaded
from tests.samples import as_table
from tests.visiting import Visitor, run_jobs, text_of, url

TABLE = as_table(a_reading())


@pytest.fixture
def stored(clinic, settings):
    """A function that lists the organisation's files."""
    folder = Path(settings.MEDIA_ROOT, str(clinic.organisation.pk))
    return lambda: sorted(path.suffix for path in folder.rglob("*.*"))


def send(visitor, examinee, content, **options):
    fields = {"file": ContentFile(content, "a.csv"), "taken_on": examinee.organisation.today()}
    return visitor.post(url("recording_upload", examinee), fields, follow=True, **options)


def test_an_upload_is_previewed_and_counts_only_once_accepted(clinic, commits, stored):
    staff, examinee = Visitor(clinic.staff), reader(clinic)
    assert "Reading the file" in text_of(send(staff, examinee, TABLE.encode()))
    run_jobs()
    recording = Recording.objects.get()
    preview = staff.read("recording", recording)
    assert "Rate 60 Hz" in preview
    assert f"Lost {a_reading().lost_share:.1%}" in preview
    assert not Sitting.everything.exists()

    described = {"text_name": "Boat", "language": "en", "tracker": "Desk", "rate_hz": 60}
    staff.send("recording_setup_add", recording, **described)
    with commits():
        assert "No calibration is in use" in staff.send(
            "recording", recording, setup=Setup.objects.get().pk
        )
    sitting = examinee.sittings.get()
    assert (sitting.test.kind, int(sitting.age), sitting.recording) == ("gaze", 9, recording)
    assert not RatingRequest.objects.exists()
    assert stored() == [".npz"]


def test_the_preview_says_which_trials_are_left_out_and_why(clinic):
    whole = a_reading().trials[0]
    patchy = whole.x.copy()
    patchy[::3] = float("nan")
    trials = (
        whole,
        Trial(whole.seconds[:180], whole.x[:180], whole.y[:180]),
        replace(whole, x=patchy),
    )
    recording = uploaded(clinic, as_table(replace(a_reading(), trials=trials)))
    preview = Visitor(clinic.staff).read("recording", recording)
    assert "Trials used 1 of 3" in preview
    assert "5 s are needed" in preview
    assert "of its gaze was lost" in preview


def test_unknown_columns_are_chosen_on_the_page(clinic):
    staff = Visitor(clinic.staff)
    recording = uploaded(clinic, TABLE.replace("time_ms,x,y", "tick,quer,hoch"))
    assert "not clear which columns" in staff.read("recording", recording)
    staff.send("recording_columns", recording, time="tick", x="quer", y="quer")
    run_jobs()
    assert "a different column" in staff.read("recording", recording)
    staff.send("recording_columns", recording, time="tick", x="quer", y="hoch", time_unit="ms")
    run_jobs()
    recording.refresh_from_db()
    assert recording.results["measures"] == uploaded(clinic, TABLE).results["measures"]


def test_one_of_several_people_is_chosen_on_the_page(clinic):
    header, *rows = TABLE.splitlines()
    lines = [f"{header},participant", *(f"{row},A" for row in rows[:600])]
    recording = uploaded(clinic, "\n".join([*lines, *(f"{row},B" for row in rows[:400])]))
    Visitor(clinic.staff).send("recording_columns", recording, person="B")
    run_jobs()
    assert Recording.objects.get().results["samples"] == 400


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "** CONVERTED FROM a.edf\nSTART\t1\tLEFT\tEVENTS\nEFIX L 1 201 200 5 5 900\n",
            "only events",
        ),
        ("Dear colleague\nhere it is\n", "unknown format"),
        ("time_ms,x,y\n" + "".join(f"{17 * row},,\n" for row in range(400)), "no valid gaze"),
    ],
    ids=["events", "unknown", "lost"],
)
def test_a_file_that_cannot_be_used_is_explained_and_not_kept(
    clinic, commits, stored, content, cause
):
    with commits():
        recording = uploaded(clinic, content)
    assert cause in Visitor(clinic.staff).read("recording", recording)
    assert stored() == []


def test_an_empty_or_oversized_file_is_refused_at_once(clinic):
    staff, examinee = Visitor(clinic.staff), reader(clinic)
    assert "This file is empty" in text_of(send(staff, examinee, b""))
    huge = send(staff, examinee, b"1", CONTENT_LENGTH=str(2 * formats.MOST_BYTES))
    assert f"over the limit of {formats.MOST_BYTES // 10**6:,} MB" in text_of(huge)
    assert not Recording.objects.exists()


def test_without_consent_the_upload_is_not_even_parsed(clinic, monkeypatch, stored):
    begun = []
    monkeypatch.setattr(FileUploadHandler, "new_file", lambda *args, **_: begun.append(args))
    monkeypatch.setattr(MemoryFileUploadHandler, "new_file", FileUploadHandler.new_file)
    staff = Visitor(clinic.staff, enforce_csrf_checks=True)
    staff.read("recording_upload", reader(clinic))
    response = send(staff, clinic.register(), TABLE.encode())
    assert "no consent in force for eye tracking" in text_of(response)
    assert (begun, stored()) == ([], [])


def test_an_upload_needs_its_csrf_token(clinic):
    staff = Visitor(clinic.staff, enforce_csrf_checks=True)
    assert send(staff, reader(clinic), TABLE.encode()).status_code == 403


@pytest.mark.parametrize("how", ["withdrawn", "expired", "withdrawn while it is read"])
def test_a_queued_upload_goes_when_consent_does(clinic, commits, stored, monkeypatch, how):
    examinee, read = reader(clinic), formats.read_gaze
    upload_recording(examinee, ContentFile(TABLE.encode(), "a.csv"), by=clinic.staff)
    assert stored() == [".csv"]

    def read_and_withdraw(*args, **kwargs):
        clinic.withdraw(examinee, "eye_tracking")
        return read(*args, **kwargs)

    with commits():
        if how == "withdrawn":
            clinic.withdraw(examinee, "eye_tracking")
        elif how == "expired":
            yesterday = clinic.organisation.today() - timedelta(days=1)
            Consent.objects.filter(purpose="eye_tracking").update(valid_through=yesterday)
        else:
            monkeypatch.setattr(formats, "read_gaze", read_and_withdraw)
        run_jobs()
    assert (stored(), Recording.objects.count()) == ([], 0)
    assert all(job.ended for job in Job.objects.all())


def test_a_preview_offers_only_set_ups_of_its_format_and_rate(clinic):
    others = a_setup(clinic, rate_hz=120), a_setup(clinic, format="SMI", text_name="Other")
    fitting, recording = a_setup(clinic), uploaded(clinic, TABLE)
    staff = Visitor(clinic.staff)
    assert str(fitting) in staff.read("recording", recording)
    for setup in others:
        assert str(setup) not in staff.send("recording", recording, setup=setup.pk)
    assert not Sitting.everything.exists()


def test_discarding_leaves_nothing(clinic, commits, stored):
    recording = uploaded(clinic, TABLE)
    with commits():
        Visitor(clinic.staff).send("recording_discard", recording)
    assert (stored(), Recording.objects.count()) == ([], 0)

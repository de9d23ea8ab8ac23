import os
from datetime import timedelta
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from eyetracking.recordings.uploads import upload_recording
from records.jobs import sweeps
from records.jobs.housekeeping import MOST_STRAYS
from records.links import services as links
from records.models import Job, Link, Member, Roster
from tests.eyetracking.recorded import reader
from tests.visiting import outside_any_organisation

pytestmark = pytest.mark.django_db


@pytest.fixture
def sweep_after(set_clock):
    """A function that sweeps at so long from now."""
    now = timezone.now()

    def run(**later):
        set_clock(now + timedelta(**later))
        outside_any_organisation(sweeps.run_due_sweeps)

    return run


def store(clinic, name):
    return default_storage.save(f"{clinic.organisation.pk}/roster/{name}", ContentFile(b"x"))


def test_a_sweep_runs_once_a_period_in_each_organisation_whatever_another_does(
    clinic, other_clinic, monkeypatch, sweep_after
):
    monkeypatch.setattr(sweeps, "SWEEPS", {})
    seen = []

    @sweeps.sweep(every=sweeps.HOUR)
    def note(organisation):
        seen.append((organisation.name, Job.objects.count()))
        raise OSError

    Job.objects.create(organisation=clinic.organisation, subject_id=clinic.staff.pk)
    sweep_after()
    sweep_after()
    assert sorted(seen) == [("Hill Clinic", 1), ("Vale Clinic", 0)]
    sweep_after(hours=1)
    assert len(seen) == 4


def test_only_what_has_expired_goes(clinic, sweep_after):
    now = timezone.now()
    for days in (1, 40):
        Session.objects.create(session_key=days, expire_date=now + timedelta(days=days))
        links.keep(str(days), clinic.staff, str(days), lifetime=timedelta(days=days))
        cache.set(f"counter{days}", 1, days * 86400)

    sweep_after(days=32)

    assert [each.pk for each in Session.objects.all()] == ["40"]
    assert [each.task for each in Link.objects.all()] == ["40"]
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM cache WHERE cache_key LIKE '%counter%'")
        assert cursor.fetchall() == [(":1:counter40",)]


def test_old_jobs_go_but_no_failure_is_hidden_or_brought_back(clinic, sweep_after):
    def job(kind, state, due_at=None):
        own = {"organisation": clinic.organisation, "subject_id": clinic.staff.pk}
        Job.objects.create(**own, kind=kind, state=state, due_at=due_at)

    job("mended", "failed")
    job("mended", "done")
    job("broken", "failed")
    job("put off", "waiting", timezone.now() + timedelta(days=365))
    sweep_after(days=89)
    assert Job.objects.count() == 4
    sweep_after(days=91)
    assert sorted(each.kind for each in Job.objects.all()) == ["broken", "put off"]


def test_a_file_that_no_row_names_goes_unless_its_row_may_be_on_the_way(
    clinic, settings, sweep_after
):
    named, stray = store(clinic, "named"), store(clinic, "stray")
    os.utime(default_storage.path(stray), (0, 0))  # as a copy that keeps its dates
    foreign = default_storage.save("another database's/file", ContentFile(b"x"))
    half = Path(settings.FILE_UPLOAD_TEMP_DIR, "half.upload")
    half.touch()
    Roster.objects.create(
        organisation=clinic.organisation, file=named, uploaded_by=Member.objects.first()
    )

    sweep_after(hours=23)
    assert default_storage.exists(stray)
    assert half.exists()
    sweep_after(days=2)
    assert [default_storage.exists(each) for each in (named, foreign, stray)] == [True, True, False]
    assert not half.exists()


def test_files_are_kept_when_the_database_knows_too_few_of_them(clinic, sweep_after, caplog):
    names = [store(clinic, number) for number in range(MOST_STRAYS + 1)]
    sweep_after(days=2)
    assert all(map(default_storage.exists, names))
    assert "is this the right database?" in caplog.text


def test_a_trackers_export_that_nobody_accepts_goes(clinic, commits, sweep_after):
    recording = upload_recording(reader(clinic), ContentFile(b"x", "a.csv"), by=clinic.staff)
    name = recording.upload.name
    with commits():
        sweep_after(days=29)
    assert default_storage.exists(name)
    with commits():
        sweep_after(days=31)
    recording.refresh_from_db()
    assert not default_storage.exists(name)
    assert (recording.state, bool(recording.upload)) == ("refused", False)

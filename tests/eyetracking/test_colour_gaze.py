"""Uploaded and live gaze, lined up with a colour sitting."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from django.core.files.base import ContentFile

from demo.colour import sit_colour
from demo.simulators import colour as simulator
from eyetracking.colour import findings, lining_up
from eyetracking.colour.rounds import rounds_of
from eyetracking.engine.analysis import between
from eyetracking.engine.colour.alignment import Shown
from eyetracking.live import services as live
from eyetracking.models import Recording
from eyetracking.recordings.presenting import report_facts
from eyetracking.recordings.services import accept
from records.errors import Refused
from tests.eyetracking.feeding import batch_of
from tests.eyetracking.recorded import a_reading, a_setup, reader, recorded, uploaded
from tests.samples import as_table
from tests.visiting import Visitor, run_jobs, url

LEAD = 31.4


@pytest.fixture
def sitting(clinic):
    quick = simulator.Reader(words_a_minute=140, noise=0.05, understands=1)
    return sit_colour(reader(clinic), reader=quick, by=clinic.staff)


def gaze_of(sitting, count=25):
    """What a tracker saw of the first so many passages."""
    passages, seen = rounds_of(sitting).passages[:count], []
    for each in passages:
        start = (each.showing["at"] - passages[0].showing["at"]) / 1000
        shown = Shown(start, start + each.answer.seconds, start + each.answer.spent_ms / 1000)
        seen.append((simulator.lay_out(each.item.text), shown))
    return simulator.simulate_gaze(seen, lead=LEAD, seed=1)


def lined_up(visitor, recording, sitting, **fields):
    visitor.send("colour_gaze", recording, sitting=sitting.pk, **fields)
    run_jobs()
    recording.refresh_from_db()
    return visitor.read("recording", recording)


def test_an_upload_becomes_a_trial_for_each_passage_and_never_a_probability(clinic, sitting):
    staff, examinee = Visitor(clinic.staff), sitting.examinee
    file = ContentFile(as_table(gaze_of(sitting)).encode(), "colours.csv")
    fields = {"file": file, "taken_on": sitting.taken_on}
    staff.post(url("recording_upload", examinee) + "?colour", fields)
    run_jobs()
    recording = examinee.recordings.get()
    with pytest.raises(Refused, match="belongs to no set-up"):
        accept(recording, a_setup(clinic), by=clinic.staff)

    assert "covers 25 of 25 passages" in lined_up(staff, recording, sitting)
    assert recording.alignment["start"] == pytest.approx(LEAD, abs=0.15)
    for trial, passage in zip(recording.trials.all(), rounds_of(sitting).passages, strict=True):
        assert [word for word, *_ in trial.results["map"]["words"]] == passage.item.text.split()
        assert trial.seconds == pytest.approx(passage.answer.seconds, abs=0.05)
    assert "Score 1" not in staff.read("colour_sitting", sitting)

    assert "Score 2 at 30 Hz" in staff.send("colour_gaze_use", recording)
    assert not Recording.objects.get().upload
    assert list(examinee.sittings.all()) == [sitting]
    assert report_facts(examinee) is None

    clinic.withdraw(examinee, "eye_tracking")
    page = staff.read("colour_sitting", sitting)
    assert "Score 1" not in page
    assert "Confirming round" in page
    assert Recording.objects.get().state == "colour"


def test_gaze_without_the_pattern_is_refused_until_staff_give_the_start(clinic, sitting):
    staff, gaze = Visitor(clinic.staff), gaze_of(sitting, 3)
    recording = uploaded(clinic, as_table(gaze), sitting.examinee)
    assert "It is gaze from the colour task" in staff.read("recording", recording)
    assert "could not be found" in lined_up(staff, recording, sitting)
    assert "No passage of this recording" in staff.send("colour_gaze_use", recording)
    assert "no passage falls within" in lined_up(staff, recording, sitting, start=900)
    assert "covers 3 of 25" in lined_up(staff, recording, sitting, start=LEAD)

    lining_up.use(recording, by=clinic.staff)
    assert len(findings.gaze_of([sitting])[sitting.pk]) == 3
    lined_up(staff, recording, sitting, start=LEAD + 1)
    assert not findings.gaze_of([sitting]), "A correction must be checked again."


def test_a_file_whose_clock_restarts_says_so(clinic, sitting):
    gaze = a_reading()
    recording = uploaded(clinic, as_table(replace(gaze, trials=gaze.trials * 2)), sitting.examinee)
    assert "clock restarts" in lined_up(Visitor(clinic.staff), recording, sitting, start=1)


def test_only_the_examinees_own_unused_gaze_can_be_lined_up(clinic, sitting):
    theirs = uploaded(clinic, as_table(a_reading()))
    with pytest.raises(Refused, match="of this examinee"):
        lining_up.line_up(theirs, sitting, by=clinic.staff)
    with pytest.raises(Refused, match="moved on"):
        lining_up.line_up(recorded(clinic, a_reading(), sitting.examinee), sitting, by=clinic.staff)


@pytest.mark.parametrize(("count", "source", "fast_by"), [(13, "pattern", 40), (2, "clocks", 0)])
def test_live_gaze_lines_up_across_a_restart_of_the_trackers_clock(
    clinic, sitting, set_clock, count, source, fast_by
):
    staff, (whole,) = Visitor(clinic.staff), gaze_of(sitting, count).trials
    staff.send("colour_live", sitting.examinee)
    recording = sitting.examinee.recordings.get()
    token = live.bridge_command(recording, by=clinic.staff).split()[-1]
    began = rounds_of(sitting).first[0].showing["at"] / 1000 - LEAD + fast_by
    parts = [between(whole, start, start + 29.999) for start in np.arange(0, whole.duration, 30)]
    for number, part in enumerate(parts):
        set_clock(datetime.fromtimestamp(began + part.seconds[-1], UTC))
        own = replace(part, seconds=part.seconds - 30 * bool(number))
        batch, headers = batch_of(own, 0, None, number), {"Authorization": f"Bearer {token}"}
        sent = Visitor().post(url("gaze_samples"), batch, "application/json", headers=headers)
        assert sent.status_code == 200
    assert "Where the gaze is, in trial 2" in staff.read("recording_live", recording)
    live.finish(recording, by=clinic.staff)
    run_jobs()

    assert f"covers {count} of 25" in lined_up(staff, recording, sitting)
    assert recording.alignment["source"] == source
    assert recording.alignment["start"] == pytest.approx(LEAD, abs=0.15)

from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from eyetracking.engine.scores import score_trial
from eyetracking.live import services, watching
from eyetracking.models import LiveBatch, LiveFeed, Recording
from records.errors import Refused
from records.models import Consent, Link
from tests.eyetracking.feeding import Live, batch_of
from tests.eyetracking.recorded import HARDEST, LAYOUT, a_reading, recorded, same_samples
from tests.visiting import Visitor, text_of, url

GAZE = a_reading()
TRIAL = GAZE.trials[0]


@pytest.fixture
def live(clinic):
    return Live(clinic)


def send_all(live, cuts, first=0):
    for number, part in enumerate(pairwise([0, *cuts, TRIAL.samples]), first):
        assert live.send(batch_of(TRIAL, *part, number)).status_code == 200


def test_a_finished_live_recording_equals_an_upload_of_its_samples(clinic, live):
    cuts = np.sort(np.random.default_rng(0).choice(TRIAL.samples - 1, 20, replace=False)) + 1
    send_all(live, cuts)
    send_all(live, [5], first=21)  # The clock restarts.
    gaze = replace(GAZE, trials=(TRIAL, TRIAL), screen=None)
    finished, stored = live.finish(), recorded(clinic, gaze, setup=live.recording.setup)
    assert same_samples(finished.gaze(), gaze)
    stored.refresh_from_db()
    assert finished.results == stored.results
    shown = ("quality", "results", "replay", "trace")
    assert list(finished.trials.values(*shown)) == list(stored.trials.values(*shown))
    assert not LiveBatch.objects.exists()
    assert live.send(batch_of(TRIAL, 0, 5, 23)).status_code == 401


@pytest.mark.parametrize("drawn", [8, 100])
def test_the_examiner_sees_the_scores_so_far_and_the_places(clinic, live, monkeypatch, drawn):
    monkeypatch.setattr(watching, "MOST_SECONDS", drawn)
    staff, address = Visitor(clinic.staff), url("recording_watch", live.recording)
    assert "Waiting for gaze" in staff.read("recording", live.recording)
    send_all(live, range(200, TRIAL.samples, 200))
    found = score_trial(TRIAL)
    settled = found.where(found.seconds + 0.251 < TRIAL.seconds[-1]).totals
    response = staff.get(address)
    assert f"crossings: {settled[0]:,} " in text_of(response)
    assert f"reversals: {settled[1]:,} " in text_of(response)
    assert drawn == 8 or HARDEST in text_of(response)
    assert ("of the last" in text_of(response)) == (drawn == 8)
    assert staff.get(address, {"seen": response.context["version"]}).status_code == 204


def test_a_batch_is_safe_to_send_twice_but_not_out_of_turn(live):
    first = batch_of(TRIAL, 0, 10, 0)
    assert live.send(first).json() == live.send(first).json() == {"next": 1, "samples": 10}
    for batch, cause in [
        (batch_of(TRIAL, 20, 30, 2), "Batch 1 must come before batch 2"),
        (batch_of(TRIAL, 10, 20, 0), "with other samples"),
        (batch_of(TRIAL, 10, 20, 1, source={"format": "SMI", "units": "pixels"}), "source differs"),
    ]:
        response = live.send(batch)
        assert response.status_code == 409
        assert cause in response.json()["detail"]
    assert live.finish().results["samples"] == 10


def test_malformed_and_oversized_batches_are_refused(live):
    good = batch_of(TRIAL, 0, 2, 0)
    many = dict.fromkeys(("seconds", "x", "y"), [1] * 5001)
    changes = [
        *({"x": x} for x in ([1], [1, "2"], [1, None], [1, float("nan")], [1, 1e300])),
        *({"seconds": [2, 1]}, {"number": -1}, {"name": "Ottilie"}, many),
        dict.fromkeys(many, ()),
    ]
    for batch in [b"", b"{", b"\xff", [], *(good | change for change in changes)]:
        assert live.send(batch).status_code == 400, batch
    assert live.send(b" " * 2**20).status_code == 413
    assert live.send(good).json()["next"] == 1


@pytest.mark.parametrize("how", ["replaced", "expired", "withdrawn", "consent ran out"])
def test_a_token_stops_working(clinic, live, set_clock, how):
    assert live.send(batch_of(TRIAL, 0, 10, 0)).status_code == 200
    assert live.token not in Link.objects.get().token_hash
    if how == "replaced":
        services.bridge_command(live.recording, by=clinic.staff)
    elif how == "expired":
        set_clock(timezone.now() + timedelta(hours=services.TOKEN_HOURS))
    elif how == "withdrawn":
        clinic.withdraw(live.recording.examinee, "eye_tracking")
        assert Link.objects.get().closed_at
    else:
        Consent.objects.update(valid_through=clinic.organisation.today() - timedelta(days=1))
    assert live.send(batch_of(TRIAL, 10, 20, 1)).status_code == 401
    assert LiveBatch.objects.count() == (how != "withdrawn")


def test_a_batch_reads_no_earlier_batch(live):
    send_all(live, [600])
    with CaptureQueriesContext(connection) as queries:
        live.send(batch_of(TRIAL, 0, 10, 2))
    touching = [query["sql"] for query in queries if "eyetracking_livebatch" in query["sql"]]
    assert [sql.split()[0] for sql in touching] == ["INSERT"]
    assert len(str(LiveFeed.objects.get().running)) < 2000


def test_a_shown_text_sets_the_marks_by_the_offset_between_the_clocks(clinic, live, set_clock):
    began = timezone.now()
    layout = LAYOUT | {"screen": [1281, 720]}
    for number, delay in enumerate([0.9, 0.02, 0.5]):
        set_clock(began + timedelta(seconds=TRIAL.seconds[350 * number + 349] + delay))
        live.send(batch_of(TRIAL, 350 * number, 350 * number + 350, number))
    for at, shown in ((3.02, layout), (15.02, None)):
        set_clock(began + timedelta(seconds=at))
        services.note_showing(live.recording, shown, by=clinic.staff)
    row = live.finish().trials.get()
    assert row.clock_offset - began.timestamp() == pytest.approx(0.02, abs=1e-4)
    assert (row.start, row.end, row.layout) == (3, 15, layout)


def test_live_gaze_of_another_format_needs_another_set_up(clinic):
    live = Live(clinic, format="Gazepoint")
    send_all(live, [])
    staff = Visitor(clinic.staff)
    assert "This set-up is for Gazepoint data" in staff.read("recording", live.recording)
    assert "does not match the set-up" in staff.read("recording", live.finish())


def test_nothing_starts_twice_or_without_consent_or_finishes_empty(clinic, live):
    recording = live.recording
    for examinee, cause in ((recording.examinee, "already"), (clinic.register(), "no consent")):
        with pytest.raises(Refused, match=cause):
            services.start(examinee, recording.setup, by=clinic.staff)
    with pytest.raises(Refused, match="No gaze has arrived"):
        live.finish()
    assert Recording.objects.get().state == "live"

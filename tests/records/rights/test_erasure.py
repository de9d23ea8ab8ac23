import random
from datetime import date
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client

from psychometrics.models import Score
from psychometrics.scores import scoring
from records.errors import Refused
from records.examinees.ages import months_after
from records.merging.services import merge_examinees
from records.models import AuditEntry, Examinee, Job, Roster
from records.rights import erasure
from records.rights.models import DataRequest
from records.rights.retention import place_hold
from screening.invitations.services import invite
from screening.player.sittings import begin, deliver
from screening.versions.publishing import built_in_test
from tests.classes import upload
from tests.recommendations.office.desk import BORN, Desk
from tests.records.rights import asking
from tests.visiting import Visitor, run_jobs, url


def register(clinic, member, who, born="", **more):
    usual = {"kind": "erasure", "asked_by": "person", "checked": "on"}
    usual["received_on"] = clinic.organisation.today()
    return Visitor(member).send("data_request_add", who=who, born=born, **usual | more)


def test_a_request_leads_through_a_preview_and_a_typed_reference_to_an_erasure(clinic, commits):
    person, admin = clinic.register(given_name="Zoë"), Visitor(clinic.administrator)
    clinic.sit(person)
    for who, born in (
        ("Zoë", person.date_of_birth),
        ("Zoë Quarrington", ""),
        (person.reference, BORN),
    ):
        assert "No record has exactly" in register(clinic, clinic.administrator, who, born)
    page = register(clinic, clinic.administrator, "quarrington, ZOE", person.date_of_birth)
    request = DataRequest.objects.get()
    preview = admin.read("data_request_erase", request)
    assert "Sittings 1" in preview
    assert "1 guardian with no other child" in preview
    assert "Quarrington" not in page + preview
    assert "not the case's" in admin.send("data_request_erase", request, case="12345678", sure="on")
    assert "still held" in admin.send("data_request_close", request, outcome="met")
    assert Examinee.objects.exists()

    with commits():
        admin.send("data_request_erase", request, case=person.reference, sure="on")
    run_jobs()

    assert not Examinee.objects.exists()
    assert "were deleted on" in admin.send("data_request_erase", request, case=person.reference)
    assert f"{person.reference} Erased" in admin.read("data_requests")
    assert AuditEntry.objects.get(action="examinee.erased").member == clinic.administrator


def test_namesakes_are_chosen_and_a_stranger_is_registered_too(clinic):
    one, _ = clinic.register(), clinic.register()
    details = (clinic, clinic.administrator, one.name, one.date_of_birth)
    assert "2 records match" in register(*details)
    register(*details, chosen=[one.pk])
    register(clinic, clinic.administrator, "Nobody Known", chosen=["nobody"])
    assert set(DataRequest.objects.values_list("examinee", flat=True)) == {one.pk, None}


def test_due_dates_follow_the_calendar_and_a_guardian_cannot_ask_for_an_adult(clinic):
    assert months_after(date(2024, 1, 31), 1) == date(2024, 2, 29)
    assert months_after(date(2024, 11, 30), 3) == date(2025, 2, 28)
    adult = clinic.register(date_of_birth=BORN, purposes=())
    details = (clinic, clinic.administrator, adult.name, BORN)
    assert "From the age of 16" in register(*details, asked_by="guardian")
    assert "Overdue" in register(*details, received_on="2020-01-31")
    page = Visitor(clinic.administrator).send("data_request_extend", DataRequest.objects.get())
    assert "30 Apr 2020 (extended)" in page


def test_neither_side_learns_of_the_others_people(clinic):
    desk = Desk(clinic)
    both = clinic.register(external_id="S9", date_of_birth=BORN, purposes=())
    only_clinic = clinic.register(given_name="Cleo", date_of_birth=BORN, purposes=())
    desk.student("Tilly Q", number="S9")
    only_office = desk.student(number="S2")
    in_clinic, in_office = (clinic.hire("administrator", role) for role in ("staff", "adviser"))
    for member, who in ((in_clinic, "S2"), (in_clinic, "Tilly Q"), (in_office, only_clinic.name)):
        assert "No record has exactly" in register(clinic, member, who, BORN)
    register(clinic, clinic.administrator, "s2", BORN)
    assert only_office.examinee.reference not in Visitor(in_clinic).read("data_requests")
    assert only_office.examinee.reference in Visitor(in_office).read("data_requests")
    request = asking.asked(clinic, both, "erasure")
    assert "Documents" not in Visitor(in_clinic).read("data_request_erase", request)
    preview = Visitor(in_office).read("data_request_erase", request)
    assert "Documents 1" in preview
    assert "Guardians" not in preview

    asking.erase(clinic, only_office.examinee)
    assert set(Examinee.objects.all()) == {both, only_clinic}


def test_a_hold_or_an_open_request_for_a_copy_stops_an_erasure(clinic):
    held, waiting = clinic.register(purposes=()), clinic.register(purposes=())
    twin = clinic.register(purposes=())
    for each in (held, twin):
        place_hold(each, "claim", by=clinic.administrator)
    place_hold(merge_examinees(held, twin, by=clinic.staff), "claim", by=clinic.administrator)
    asking.asked(clinic, waiting, "copy")
    for person, words in ((held, "on hold"), (waiting, "asked for a copy")):
        with pytest.raises(Refused, match=words):
            asking.erase(clinic, person)
    assert Examinee.objects.count() == 2


def test_files_go_though_the_process_dies_after_the_commit(clinic):
    person = clinic.register()
    path = Path(asking.copied(clinic, person).file.path)
    erasure.erase_examinee(person)  # what was put off until the commit never runs here
    assert path.exists()
    run_jobs()
    assert not path.exists()


def test_only_uploads_that_may_name_the_person_go(clinic):
    person = clinic.register(given_name="Zoë", purposes=())
    upload(clinic, "1,ZOE,Quarrington,2015-03-14,4B,,")
    other = upload(clinic, "2,Max,Quarrington,2015-03-14,4B,,")
    erasure.erase_examinee(person)
    assert list(Roster.objects.exclude(file="")) == [other]


def test_the_signal_names_merged_records_too(clinic):
    kept, gone = (clinic.register(purposes=()) for _ in range(2))
    merge_examinees(kept, gone, by=clinic.staff)
    heard = []

    def listen(ids, organisation, **kwargs):
        heard.append((ids, organisation))

    erasure.examinee_erased.connect(listen)
    for _ in range(2):
        erasure.erase_examinee(kept)
    assert heard == [([kept.pk, gone.pk], clinic.organisation)]


def test_a_sitting_in_hand_can_deliver_nothing_more(clinic):
    battery = built_in_test(clinic.organisation, "battery", "en")
    way = invite(clinic.register(), battery, by=clinic.staff)
    sitting = begin(way.invitation, device="tablet")
    erasure.erase_examinee(sitting.examinee)
    assert Client().get(way.link).status_code == 410
    with pytest.raises(Refused):
        deliver(sitting, [])


def test_a_running_job_writes_nothing_of_them_and_goes_on_for_others(clinic, monkeypatch):
    calibration = clinic.put_to_use()
    gone, kept = clinic.sit(), clinic.sit()
    Job.objects.all().delete()
    scoring.score_soon(calibration, [gone, kept])
    scorer = scoring.scorer_of(calibration.pk)

    class Interrupted:
        def score_sittings(self, sittings):
            results = scorer.score_sittings(sittings)
            erasure.erase_examinee(gone.examinee)
            return results

    monkeypatch.setattr(scoring, "scorer_of", lambda _: Interrupted())
    run_jobs()
    assert list(Score.objects.values_list("sitting", flat=True)) == [kept.pk]
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}


def test_a_copy_that_is_being_made_is_not_kept(clinic, monkeypatch, settings):
    person = clinic.register()
    monkeypatch.setattr(
        "records.rights.copies.write_zip", lambda *_, **__: erasure.erase_examinee(person)
    )
    Visitor(clinic.administrator).post(
        url("data_request_copy", asking.asked(clinic, person, "copy"))
    )
    run_jobs()
    assert not Examinee.objects.exists()
    assert list(Path(settings.MEDIA_ROOT).rglob("*.zip")) == []


def test_sqlite_keeps_no_scrap_in_pages_that_were_split(clinic, database_file):
    if database_file is None:
        pytest.skip("PostgreSQL's dead rows are left to its vacuum")
    chance = random.Random(1)
    people = [
        Examinee(
            organisation=clinic.organisation,
            given_name=f"Kept{n}",
            history="x" * chance.randrange(300),
        )
        for n in range(600)
    ]
    for number, each in enumerate(people[::3]):
        each.given_name = f"Zqxjkvw{number}"
    for each in people:
        each.index()
    Examinee.objects.bulk_create(people)
    erasure.erase([each.pk for each in people[::3]], by=None)
    run_jobs()
    raw = b"".join(each.read_bytes() for each in database_file.parent.glob("*.sqlite3*")).lower()
    assert (b"zqxjkvw" in raw, b"kept1" in raw) == (False, True)


def test_a_large_database_is_rewritten_once_and_at_night(clinic, database_file, monkeypatch):
    monkeypatch.setattr(erasure, "REWRITTEN_AT_ONCE", 0)
    for _ in range(2):
        erasure.erase_examinee(clinic.register(purposes=()))
        run_jobs()
    waiting = Job.objects.filter(kind=erasure.rewrite_database.name)
    assert [each.due_at.hour for each in waiting] == [2] * (connection.vendor == "sqlite")

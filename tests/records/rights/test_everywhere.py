"""One person with a marker in every personal field, of whom erasure must leave nothing."""

import json
from datetime import date, timedelta
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.db import models

from psychometrics.models import EvidenceFile, SampleMember, Score
from psychometrics.scores.scoring import score_batch
from records.examinees.services import add_guardian
from records.groups.services import add_to_group, create_group
from records.jobs.queueing import enqueue
from records.links import services as links
from records.merging.services import merge_examinees
from records.models import AuditEntry, Consent, Examinee, Guardian, Job, Link
from records.rights.contents import sections_of, write_zip
from records.rights.erasure import erase_examinee
from records.rights.inventory import inventory
from records.rights.models import DataRequest, ResearchFile
from records.rights.walk import paths
from reports.research.services import ask_for_export
from tests.clinic import USUAL_PURPOSES
from tests.eyetracking.recorded import a_reading, uploaded
from tests.records.rights.asking import copied, opened
from tests.records.rights.marking import Marker, personal_fields, zipped
from tests.records.rights.searching import everything, places_of, unpacked
from tests.samples import as_table
from tests.visiting import Visitor, run_jobs, url

PURPOSES = (*USUAL_PURPOSES, "eye_tracking", "research")
SHARED = {"Recording", "ResearchFile_examinees"}  # a sibling's rows that held the other too


def markers(clinic):
    return (
        Marker(clinic, "Zqxjkvw", date(1931, 7, 13), 7.6543219),
        Marker(clinic, "Wvkjxqy", date(1932, 8, 14), 6.5432198),
    )


def siblings(clinic, gone, kept):
    pair = [clinic.register(given_name=each.word, purposes=PURPOSES) for each in (gone, kept)]
    for each in pair:
        add_guardian(each, name="Sam Shared", email="sam@home.example", by=clinic.staff)
    return pair


def leave_traces(clinic, marker, person, sibling, sitting, calibration):
    """In the places that no foreign key ties to the person."""
    name = f"{marker.word} Quarrington"
    table = as_table(a_reading()).splitlines()
    rows = [f"{who},{line}" for who in (name, "P2") for line in table[1:20]]
    several = uploaded(clinic, "\n".join([f"participant,{table[0]}", *rows]), sibling)
    assert name in several.people

    sample = clinic.upload(
        f"person,age,w.1,w.2\n{marker.word},9,1,0\n", f"person,rater,overall\n{marker.word},a,3\n"
    )
    faulty = clinic.upload(f"person,age,w.1\n{marker.word},9,1\n{marker.word},9,1\n")
    assert marker.word in faulty.faults[0]
    marker.mark(sample)
    marker.ids.discard(sample.pk)

    ask_for_export("A study", by=clinic.lead)
    copied(clinic, person)
    marker.mark(ResearchFile.objects.get(examinees=person))
    marker.mark(DataRequest.objects.get(examinee=person))
    marker.ids.discard(DataRequest.objects.get(examinee=person).pk)
    DataRequest.objects.update(received_on=date.today(), due_on=date.today(), closed_on=None)  # noqa: DTZ011
    marker.mark(marker.make(EvidenceFile, calibration=calibration))

    for model, entry in inventory().items():
        if entry.uploads:
            for content in (f"Name\nQuarrington;{marker.word}".encode("utf-16"), zipped(name)):
                files = {each: ContentFile(content, "list.csv") for each in entry.fields("uploads")}
                row = marker.make(model, **files)
                marker.mark(row)
                marker.ids.discard(row.pk)
        elif entry.shared and model not in paths() and not model.objects.exists():
            holder = marker.make(model)  # such as a group's download of reports
            for field in model._meta.many_to_many:
                if field.related_model in paths():
                    getattr(holder, field.name).add(*marker.rows(field.related_model))
            marker.mark(holder)

    staff, group = Visitor(clinic.staff), create_group("4B", by=clinic.staff)
    add_to_group(group, [person, sibling], by=clinic.staff)
    staff.post(url("group_remove", group, person))  # its message is not shown yet
    add_to_group(group, [person], by=clinic.staff)
    cache.set("live:class", {sitting.pk: 3})
    links.keep("sitting", sitting, "a token", lifetime=timedelta(days=1))
    marker.ids.add(Link.objects.get(subject_id=sitting.pk).pk)
    enqueue(score_batch, calibration, wait=timedelta(days=1), sittings=[str(sitting.pk)])
    Job.objects.filter(subject_id=faulty.pk).update(message=f"{name} is in two rows.")
    marker.note(
        "sessions.Session.session_data", "records.Link.subject_id", "records.Link.token_hash"
    )
    marker.note(*(f"records.Job.{each}" for each in ("subject_id", "arguments", "message")))
    return staff


def test_erasure_leaves_no_marker_anywhere_and_the_sibling_whole(clinic, database_file, commits):
    gone, kept = markers(clinic)
    calibration = clinic.put_to_use()
    person, sibling = siblings(clinic, gone, kept)
    twin = clinic.register(given_name=f"{gone.word}e", sex="other", purposes=())
    person = merge_examinees(person, twin, by=clinic.staff)
    sitting = clinic.scored(person)
    clinic.rate(sitting, 9)
    clinic.sign(sitting)
    clinic.scored(sibling)
    gone.examinee = person
    gone.make(SampleMember, calibration=calibration, sitting=sitting)
    pdfs = [unpacked(path.read_bytes()) for path in Path(settings.MEDIA_ROOT).rglob("*.pdf")]
    assert pdfs
    assert all(gone.word.lower() in each for each in pdfs)
    with commits():
        staff = leave_traces(clinic, gone, person, sibling, sitting, calibration)
    gone.fill(person)
    kept.examinee = sibling
    several = sibling.recordings.get()
    kept.make(type(several))
    kept.fill(sibling)
    type(several).objects.filter(pk=several.pk).update(people=several.people, fault=several.fault)
    for guardian in Guardian.objects.filter(guardianships__examinee=person).exclude(
        name="Sam Shared"
    ):
        gone.mark(guardian)
    assert personal_fields() - gone.marked == set()
    ids = [spelt for each in gone.ids for spelt in (str(each), each.hex)]
    before = everything()
    assert {"django_session", "cache", "records_job"} <= places_of([*gone.as_text, *ids], before)
    siblings_rows, entries = kept.snapshot(), AuditEntry.objects.count()
    siblings_files = {name for name in places_of(kept.as_text, before) if "/" in name}

    with commits():
        erase_examinee(person)
    run_jobs()

    after = everything()
    assert places_of(gone.as_text, after) == set()
    assert [each for each in gone.files if each.exists()] == []
    assert places_of(ids, after) == {"records_auditentry", "config_ledgerentry"}
    assert AuditEntry.objects.count() == entries + 1
    if database_file:
        raw = b"".join(each.read_bytes() for each in database_file.parent.glob("*.sqlite3*"))
        assert [each for each in gone.as_bytes if each in raw or each in raw.lower()] == []
        assert all(each in raw or each in raw.lower() for each in kept.as_bytes)

    now = kept.snapshot()
    assert {model.__name__ for model in now if now[model] != siblings_rows[model]} <= SHARED
    assert len(now[type(several)]) == 2
    lost = {name.partition("/")[0] for name in siblings_files - after.keys()}
    assert lost <= {"recording"}  # the uploads that held several people
    assert Examinee.objects.get(pk=sibling.pk).given_name == kept.word
    assert (
        sibling.guardianships.get(guardian__name="Sam Shared").guardian.email == "sam@home.example"
    )
    assert Consent.objects.filter(examinee=sibling, guardian__isnull=False).count() == len(PURPOSES)
    assert "4B" in staff.read("groups")

    assert Score.objects.filter(
        sitting=clinic.scored(), calibration=calibration, value__gt=5
    ).exists()
    assert "held out" in Visitor(clinic.lead).read("calibration", calibration)


def test_a_copy_has_every_personal_value_and_nobody_elses(clinic, tmp_path):
    own, other = markers(clinic)
    for marker, examinee in zip((own, other), siblings(clinic, own, other), strict=True):
        marker.fill(examinee)
    person = Examinee.objects.get(pk=own.examinee.pk)
    for model, entry in inventory().items():
        for name in entry.fields("withheld", "mentions", "staff") if model in paths() else ():
            field = model._meta.get_field(name)
            if isinstance(field, models.CharField | models.TextField) and not field.choices:
                for number, row in enumerate(own.rows(model)):
                    model._base_manager.filter(pk=row.pk).update(**{name: f"secret{number}"})
    with (tmp_path / "copy.zip").open("w+b") as file:
        write_zip(file, person, sections_of(person))

    content = (tmp_path / "copy.zip").read_bytes()
    text, files = unpacked(content), opened(content)
    others = [*other.as_text, *map(str, other.ids), "sam@home.example", "secret", "member 1"]
    assert [each for each in others if each in text] == []
    records = json.loads(files["data.json"])["records"]
    expected = [model for model in paths() if model in inventory() and inventory()[model].copied]
    assert {apps.get_model(label) for label in records} >= set(expected)
    for model in expected:
        rows = records[model._meta.label]
        assert len(rows) == own.rows(model).count()
        for name in inventory()[model].copied:
            if "." not in name and isinstance(model._meta.get_field(name), models.FileField):
                assert any(own.word.lower() in unpacked(files[r[name]]) for r in rows if r[name])
    assert own.word in files["index.html"].decode()
    assert records["records.Examinee"][0]["date_of_birth"] == own.day.isoformat()

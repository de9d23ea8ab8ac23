import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from recommendations.office.students.services import add_note
from records.models import AuditEntry
from records.rights.copies import expired_copies
from screening.ratings.blindness import is_exposed
from tests.recommendations.office.desk import Desk
from tests.records.rights.asking import copied, opened
from tests.records.rights.searching import unpacked
from tests.visiting import Visitor, run_jobs, text_of, url


@pytest.fixture
def person(clinic):
    """Known to both sides."""
    examinee = clinic.register(external_id="S9", given_name="<b>x</b>", history="Late talker.")
    examinee.guardianships.update(relationship="father")
    guardian = examinee.guardianships.get().guardian
    guardian.email = "pat@home.example"
    guardian.save()
    student = Desk(clinic).student("Tilly Q", number="S9", born=examinee.date_of_birth)
    add_note(student, "Anxious in exams.", by=clinic.adviser)
    return examinee


def test_each_side_hands_over_only_its_own_part(clinic, person):
    copy = copied(clinic, person)
    parts = {part.side: part for part in copy.parts.all()}
    staff, adviser, admin = map(Visitor, (clinic.staff, clinic.adviser, clinic.administrator))
    ours, theirs = (
        staff.download("data_copy", parts["clinic"]),
        adviser.download("data_copy", parts["office"]),
    )
    words = ("late talker", "quarrington", "anxious", "tilly", "disability office&#x27;s records")
    assert [each in unpacked(ours) for each in words] == [True, True, False, False, False]
    assert [each in unpacked(theirs) for each in words] == [False, False, True, True, True]
    assert b"&lt;b&gt;x" in opened(ours)["index.html"]
    assert "Quarrington" not in adviser.read("data_copies")
    for visitor, side in (
        (staff, "office"),
        (staff, ""),
        (adviser, ""),
        (admin, ""),
        (adviser, "clinic"),
        (admin, "clinic"),
        (admin, "office"),
    ):
        assert visitor.get(url("data_copy", parts[side])).status_code == 403
    assert AuditEntry.objects.filter(action="copy.downloaded", case=person.reference).count() == 2
    whole = unpacked(Visitor(clinic.hire("staff", "adviser")).download("data_copy", parts[""]))
    assert all(each in whole for each in words)


def test_the_clinic_gets_no_part_for_a_student_of_the_office_alone(clinic):
    copy = copied(clinic, Desk(clinic).student().examinee)
    assert {part.side for part in copy.parts.all()} == {"", "office"}
    assert "Copies to hand over 1" not in Visitor(clinic.staff).read("home")
    assert "Copies to hand over 1" in Visitor(clinic.adviser).read("home")


def test_a_rater_cannot_look_behind_the_veil(clinic):
    sitting = clinic.sit()
    part = copied(clinic, sitting.examinee).parts.get(side="")  # no office holds records
    assert "may still rate this case blind" in Visitor(clinic.diagnostician).read("data_copy", part)
    Visitor(clinic.staff).download("data_copy", part)
    assert is_exposed(clinic.staff, sitting)


def test_the_whole_goes_by_a_link_that_the_administrator_never_sees(
    clinic, person, settings, mailoutbox
):
    settings.SENDS_EMAIL = True
    copy, admin, stranger = copied(clinic, person), Visitor(clinic.administrator), Visitor()
    refused = admin.send("data_request_send", copy.request, address=clinic.administrator.email)
    assert "not an address on record" in refused
    page = admin.post(url("data_request_send", copy.request), {"address": "Pat@home.example"})
    code = re.search(r'"code">(\w{3}-\w{3}-\w{3})<', page.content.decode())[1]
    run_jobs()
    (message,) = (each for each in mailoutbox if each.to == ["pat@home.example"])
    link = re.search(r"http\S+", message.body)[0]
    assert code not in message.body
    assert link not in page.content.decode()
    assert "not the code" in text_of(stranger.post(link, {"code": "CCC-CCC-CCC"}))

    files = opened(b"".join(stranger.post(link, {"code": code.lower()}).streaming_content))
    data = json.loads(files["data.json"])
    assert data["records"]["recommendations.Note"][0]["text"] == "Anxious in exams."
    assert data["records"]["records.Examinee"][0]["history"] == "Late talker."
    assert "may keep the examinee's details" in data["records"]["records.Consent"][0]["text"]
    assert "registered" in data["uses"][0]["what"].lower()
    assert "downloaded by its link" in admin.read("data_request", copy.request)

    person.guardianships.update(barred=True)
    assert stranger.post(link, {"code": code}).status_code == 410


def test_a_copy_expires(clinic, set_clock, commits):
    copy = copied(clinic, clinic.register())
    part = copy.parts.get(side="clinic")
    set_clock(timezone.now() + timedelta(days=15))
    assert Visitor(clinic.staff).get(url("data_copy", part)).status_code == 404
    with commits():
        expired_copies(clinic.organisation)
    assert not any(Path(each.file.path).exists() for each in (copy, part))

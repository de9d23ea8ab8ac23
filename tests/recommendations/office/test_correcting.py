import pytest

from recommendations.models import Student
from recommendations.office.students.correcting import merge_students
from recommendations.office.students.services import change_student
from records.consent.by_link import consent_by_link
from records.consent.checks import allows
from records.consent.models import Purpose
from records.consent.texts import current_texts
from records.examinees.services import find_examinees
from records.groups.services import create_group
from records.models import Examinee, FormerRecord
from records.rights.contents import uses_of
from records.roster.services import preview_roster
from reports.services import share_with_office
from tests.classes import upload
from tests.recommendations.office.desk import BORN
from tests.visiting import Visitor, url


def test_an_adviser_records_a_withdrawal_and_neither_side_learns_of_the_other(clinic, desk):
    known = clinic.register(external_id="S9", date_of_birth=BORN, purposes=())
    clinic.consent(known, {"screening": True, "calibration": True}, guardianship=None)
    for student in (desk.student(number="S9"), desk.student("Bo Li")):
        page = desk.browser.send("office_student_withdraw", student, purposes=["calibration"])
        assert "Any consent that they had given for this is withdrawn" in page
    assert (allows(known, Purpose.CALIBRATION), allows(known, Purpose.SCREENING)) == (False, True)
    assert known.consents.get(decision="withdrawn").recorded_by is None


@pytest.mark.parametrize("clinic_knows", [None, "S1", "S2"])
def test_an_adviser_merges_two_students(clinic, desk, clinic_knows):
    known = clinic_knows and clinic.register(
        external_id=clinic_knows, date_of_birth=BORN, purposes=()
    )
    kept, gone = desk.student(), desk.with_letter("Ines Marcheti")
    assert "No student has both" in desk.browser.send(
        "office_student_merge", kept, number="S2", name="x", sure="on"
    )
    page = desk.browser.send("office_student_merge", kept, number="s2", name=gone.name, sure="on")
    merged = Student.objects.get()
    assert (merged.pk, merged.name, merged.number) == (kept.pk, "Ines Marchetti", "S1")
    assert (merged.documents.count(), merged.plans.count(), merged.enrolments.count()) == (2, 1, 1)
    assert "It had name: Ines Marcheti" in page
    assert Examinee.objects.count() == 1
    assert list(find_examinees()) == ([known] if known else [])
    assert FormerRecord.objects.get().is_bare == bool(known)


@pytest.mark.parametrize("clinic_knows", [False, True])
def test_a_mistyped_date_of_birth_is_corrected_by_registering_again(clinic, desk, clinic_knows):
    if clinic_knows:
        clinic.register(external_id="S9", date_of_birth=BORN, purposes=())
    wrong = desk.student(number="S9", born=BORN.replace(year=2021))
    desk.plan(wrong)
    wrong.number = "spare"
    change_student(wrong, by=desk.adviser)
    right = desk.student(number="S9", evidence="")
    same = {"number": "spare", "name": wrong.name, "sure": "on"}
    assert "two different people" in desk.browser.send("office_student_merge", right, **same)
    assert Student.objects.count() == 2
    desk.browser.send("office_student_merge", right, **same, birth_mistyped="on")
    merged = Student.objects.get()
    assert (merged.number, merged.examinee.date_of_birth, merged.plans.count()) == ("S9", BORN, 1)


@pytest.mark.parametrize("joined_by", ["referral", "merge"])
def test_joining_the_clinics_record_keeps_the_history_and_shows_no_sign(clinic, desk, joined_by):
    student, twin = desk.student(number="S9"), desk.student("Ines Marcheti")
    former = {student.examinee_id, twin.examinee_id}
    merge_students(student, twin, by=desk.adviser)
    roster = upload(clinic, "7,Ines,Marcheti,2001-05-04,4B,,")
    assert len(preview_roster(roster, by=clinic.staff).new) == 1
    number = {"referral": "S9", "merge": "S8"}[joined_by]
    known = clinic.register(external_id=number, date_of_birth=BORN, purposes=())
    if joined_by == "referral":
        clinic.consent(known, {"screening": True, "sharing": True}, guardianship=None)
        share_with_office(clinic.signed_report(known), shared=True, by=clinic.staff)
    else:
        merge_students(desk.student(number="S8"), student, by=desk.adviser)

    assert list(Examinee.objects.all()) == [known]
    assert set(known.former_records.values_list("pk", flat=True)) == former
    told = [each["what"] for each in uses_of(known)]
    assert told.count("Registered a student") == {"referral": 2, "merge": 3}[joined_by]
    assert "merged" not in Visitor(clinic.staff).read("examinee_edit", known)
    assert len(preview_roster(roster, by=clinic.staff).new) == 1


def test_clinic_staff_cannot_compare_or_open_the_offices_own_students(clinic, desk):
    hidden, known = desk.student().examinee, clinic.register(purposes=())
    staff = Visitor(clinic.staff)
    assert "Nobody has this id" in staff.send(
        "duplicates", one=hidden.reference, other=known.reference
    )
    assert staff.get(url("merge", known, hidden)).status_code == 404
    for name in ("consent_take", "consent_withdraw", "consent_history"):
        assert staff.get(url(name, hidden)).status_code == 404
    consent_by_link(hidden, {current_texts()[Purpose.CALIBRATION]: True}, guardianship=None)
    assert staff.get(url("consent_pdf", hidden.consents.get())).status_code == 404
    group = create_group("4B", by=clinic.staff)
    assert staff.post(url("group_remove", group, hidden)).status_code == 404

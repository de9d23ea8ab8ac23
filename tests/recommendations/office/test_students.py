from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from recommendations.models import Document, Letter, Student
from recommendations.office.letters import sending
from recommendations.office.plans.services import ask_for_feedback
from records.merging.services import merge_examinees
from records.models import AuditEntry, Examinee
from reports.services import share_with_office
from tests.recommendations.office.desk import BORN
from tests.visiting import Visitor, url


@pytest.mark.parametrize(("born", "same_person"), [(BORN, True), (date(1999, 1, 1), False)])
def test_registering_a_number_that_the_clinic_has_tells_the_adviser_nothing(
    clinic, desk, born, same_person
):
    known = clinic.register(external_id="S9", date_of_birth=BORN, email="o@h.example", purposes=())
    details = {"name": "Tilly Q", "number": "S9", "language": "en", "need": "reading"}
    assert "Ottilie" not in desk.browser.send("office_students", words="S9")
    page = desk.browser.send("office_register", **details, date_of_birth=born)
    assert "Registered." in page
    assert not any(text in page for text in ("Ottilie", "o@h.example", "clinic's report"))
    assert (Student.objects.get().examinee == known) == same_person
    assert Examinee.objects.get(external_id="S9").name == "Ottilie Quarrington"
    assert "already has this number" in desk.browser.send(
        "office_register", **details, date_of_birth=born
    )


def test_the_clinic_knows_nothing_of_a_student_until_it_refers_them(clinic, desk):
    details = {"name": "Ottilie Quarrington", "number": "S9", "language": "en", "need": "illness"}
    desk.browser.send("office_register", **details, date_of_birth=BORN)
    student, staff = Student.objects.get(), Visitor(clinic.staff)
    assert "Ottilie" not in staff.read("examinees") + staff.send("examinees", words="ottilie")
    assert staff.get(url("case", student.examinee)).status_code == 404

    screened = clinic.register(external_id="S9", date_of_birth=BORN, purposes=())
    assert "Ottilie" not in staff.read("duplicates")
    clinic.consent(screened, {"screening": True, "sharing": True}, guardianship=None)
    share_with_office(clinic.signed_report(screened), shared=True, by=clinic.staff)

    assert Examinee.objects.get(office_only=False, student=student) == screened
    assert (Examinee.objects.count(), student.referrals.count()) == (1, 1)


def test_a_document_is_private_audited_and_really_removed(clinic, desk, commits):
    student = desk.student(evidence=None)
    details = {"kind": "assessment", "issuer": "Dr Vane", "dated": desk.day(-1)}
    file = SimpleUploadedFile("Ines dyslexia.pdf", b"%PDF")
    desk.browser.send("office_document_add", student, **details, file=file)
    document = Document.objects.get()
    assert "dyslexia" not in document.file.name
    assert desk.browser.download("office_document", document) == b"%PDF"
    assert AuditEntry.objects.get(action="document.downloaded").case == student.examinee.reference
    with commits():
        desk.browser.send("office_document_remove", document)
    assert not document.file.storage.exists(document.file.name)


def test_withdrawing_from_sharing_takes_the_copy_and_leaves_the_offices_own_plan(clinic, desk):
    report = clinic.signed_report()
    share_with_office(report, shared=True, by=clinic.staff)
    student = Student.objects.get()
    assert "Waiting for a plan 1" in desk.browser.read("office")
    assert "Extra time In the report" in desk.browser.read("office_plan", student, desk.term)
    desk.plan(student, until=desk.day(30))
    assert "Allow 25% extra time for reading" in desk.browser.read("office_student", student)
    clinic.withdraw(report.examinee, "sharing")
    page = desk.browser.read("office_student", student)
    assert "Allow 25% extra time for reading" not in page
    assert "Extra time: 25%" in page


def test_a_new_link_closes_the_old_and_the_page_speaks_spanish(desk):
    student = desk.with_letter()
    old, new = desk.token(student), desk.token(student)
    assert Visitor().get(url("own_page", old)).status_code == 410
    assert Visitor().get(url("instructor_page", new)).status_code == 410
    page = Visitor().send("own_page", new, language="es")
    assert "Tiempo adicional: 25 %" in page
    assert "Conceda un 25 %" in page


def test_a_student_cannot_choose_for_another(desk):
    one, other = desk.student(), desk.student("Ana Ruiz")
    for student in (one, other):
        desk.plan(student)
    Visitor().send("own_page", desk.token(one), choice=desk.term.pk, tell=desk.enrol(other).pk)
    assert not Letter.objects.exists()


def test_merging_two_students_loses_nothing_and_shows_the_clinic_nothing(clinic, desk):
    kept, gone = desk.with_letter(), desk.with_letter("Inés Marchetti", need="hearing")
    desk.plan(gone, "extra-time", "slides")
    for student, told in ((kept, ["BIO101"]), (gone, [])):
        desk.enrol(student, "CHE110", "chem@uni.example")
        desk.tell(student, *told)
    desk.token("bio@uni.example")
    ask_for_feedback(desk.term, by=desk.adviser)
    tokens = [desk.token(student) for student in (kept, gone)]
    for rating, token in enumerate(tokens):
        rated = {f"{desk.term.reference}-extra-time": rating + 2}
        Visitor().send("own_page", token, feedback=desk.term.pk, **rated)

    merged = merge_examinees(kept.examinee, gone.examinee, by=clinic.staff)

    student = Student.objects.get()
    counts = [each.count() for each in (student.documents, student.plans, student.feedback)]
    assert counts == [2, 3, 2]
    assert "need: hearing" in student.notes.get().text
    assert "hearing" not in str(list(merged.former_records.values("set_aside")))
    (letter,) = sending.live_letters().filter(state="current")
    assert (letter.instructor.email, "slides" in str(letter.lines)) == ("bio@uni.example", True)
    assert all("Your support" in Visitor().read("own_page", token) for token in tokens)


def test_the_clinic_has_no_page_for_someone_known_only_to_the_office(clinic, desk):
    examinee = desk.student().examinee
    browser = Visitor(clinic.diagnostician)
    for name in ("diagnosis", "recording_upload", "recording_start"):
        assert browser.get(url(name, examinee)).status_code == 404
    assert browser.post(url("colour_live", examinee)).status_code == 404
    assert Visitor(clinic.staff).get(url("invite", examinee)).status_code == 404

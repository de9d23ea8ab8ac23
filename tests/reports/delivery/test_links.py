import re
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from demo.delivery import share_a_report
from records.errors import Refused
from records.examinees.services import add_guardian, change_guardian
from records.models import AuditEntry, Guardian
from reports.delivery.links.services import revoke, share_by_link
from reports.editions.pdf import pdf_of
from reports.models import ReportLink
from reports.services import start_correction
from screening.sittings.services import void_sitting
from tests.reports.delivery.sending import signed
from tests.visiting import Visitor, run_jobs, text_of, url

pytestmark = pytest.mark.usefixtures("plain_pdfs")


def for_guardian(clinic, report, tie=None, **options):
    tie = tie or report.examinee.guardianships.first()
    return share_by_link(report, audience="family", guardianship=tie, **options, by=clinic.staff)


def for_school(clinic, report, **options):
    options |= {"audience": "professional", "professional": "Hill School"}
    return share_by_link(report, **options, by=clinic.staff)


def admitted(shared):
    reader = Visitor()
    assert "Ottilie" in text_of(reader.post(shared.address, {"code": shared.code}, follow=True))
    return reader


def statuses(reader, shared):
    return [reader.get(shared.address + rest).status_code for rest in ("", "pdf/")]


def wrong_code(shared):
    return "111111" if shared.code == "000 000" else "000000"


def set_bar(clinic, tie, barred):
    same = {"name": tie.guardian.name, "email": tie.guardian.email, "relationship": "", "phone": ""}
    change_guardian(tie, **same, barred=barred, by=clinic.staff)


def test_without_e_mail_staff_pass_on_both_and_see_that_it_was_opened(clinic):
    report, staff = signed(clinic), Visitor(clinic.staff)
    fields = {"to": report.examinee.guardianships.get().pk, "audience": "family", "days": 7}
    page = staff.post(url("report_link_make", report), fields).content.decode()
    address, code = re.search(r'value="(http\S+)"', page)[1], re.search(r'"code">(.+?)<', page)[1]
    assert "Not opened" in staff.read("report", report)

    reader = Visitor()
    assert not re.search("Ottilie|Quarrington|dyslexia|report\\b", text_of(reader.get(address)))
    assert reader.get(address + "pdf/").status_code == 302
    assert "Ottilie" in text_of(reader.post(address, {"code": code.replace(" ", "-")}, follow=True))
    assert reader.get(address + "pdf/").getvalue() == pdf_of(report, "family")
    reader.get(address)

    log = AuditEntry.objects.filter(case=report.examinee.reference, member=None)
    counts = [log.filter(action=f"report_link.{each}").count() for each in ("opened", "downloaded")]
    assert counts == [2, 1]
    assert re.search("Opened on .* PDF downloaded", staff.read("report", report))
    assert "Ottilie" not in text_of(reader.post(address, {"leave": ""}, follow=True))


def test_the_e_mail_is_in_the_familys_language_without_code_child_or_subject(
    clinic, settings, mailoutbox
):
    settings.SENDS_EMAIL = True
    report = signed(clinic, first_language="es")
    with pytest.raises(Refused, match="no e-mail address"):
        for_guardian(clinic, report, send_email=True)
    tie = add_guardian(report.examinee, name="Ana", email="ana@home.example", by=clinic.staff)
    replaced = for_guardian(clinic, report, tie, send_email=True)
    shared = for_guardian(clinic, report, tie, send_email=True)
    run_jobs()

    (mail,) = mailoutbox
    address = re.search(r"http\S+", mail.body)[0]
    said = mail.subject + mail.body.replace(address, "")
    assert (mail.to, mail.subject) == (["ana@home.example"], "Un documento de Hill Clinic")
    assert not re.search(r"\d{3} ?\d{3}|Ottilie|Quarrington|dislexia|informe", said)
    assert "Su código" in text_of(Visitor().get(address))
    assert "Descargar" in text_of(Visitor().post(address, {"code": shared.code}, follow=True))
    assert Visitor().get(replaced.address).status_code == 410
    Guardian.objects.filter(name="Ana").update(email="right@home.example")
    assert Visitor().get(address).status_code == 410


def test_wrong_codes_wait_and_then_lock_but_slips_of_form_do_not_count(clinic, set_clock):
    report, now = signed(clinic), timezone.now()
    shared, other = for_guardian(clinic, report), for_school(clinic, report)

    def typed(code):
        return text_of(Visitor().post(shared.address, {"code": code}, follow=True))

    assert all("A code has six digits" in typed(slip) for slip in ("12345", "abcdef", "12345²"))
    assert "Tries left: 9" in typed(wrong_code(shared))
    for wrong in range(2, 11):
        page = typed(wrong_code(shared))
        if wrong % 3 == 0:
            assert "Wait 5 minutes" in page
            assert "Wait 5 minutes" in typed(shared.code)
            set_clock(now := now + timedelta(minutes=6))
    assert "This link is locked" in typed(shared.code)
    assert AuditEntry.objects.filter(action="report_link.locked").count() == 1

    # A pass to one link opens no other.
    reader, third = admitted(other), for_guardian(clinic, report)
    assert statuses(reader, third) == [200, 302]


def test_an_open_page_closes_at_once_and_for_good(clinic, monkeypatch):
    report = signed(clinic)
    examinee, tie = report.examinee, report.examinee.guardianships.get()
    family, school = for_guardian(clinic, report), for_school(clinic, report)
    readers = [(admitted(family), family), (admitted(school), school)]
    now = timezone.now()

    def withdraw_and_give(purpose):
        clinic.withdraw(examinee, purpose)
        clinic.consent(examinee, {purpose: True})

    def bar_and_lift():
        set_bar(clinic, tie, True)
        set_bar(clinic, tie, False)

    def correct():
        start_correction(report, reason="A slip", by=clinic.diagnostician)
        clinic.sign(report.sitting)

    def come_of_age():
        examinee.date_of_birth = examinee.date_of_birth.replace(year=now.year - 16)
        examinee.save()

    events = [
        (lambda: clinic.withdraw(examinee, "calibration"), [200, 200]),
        (lambda: withdraw_and_give("sharing"), [200, 410]),
        (lambda: withdraw_and_give("screening"), [410, 410]),
        (lambda: revoke(family.link, by=clinic.staff), [410, 200]),
        (bar_and_lift, [410, 200]),
        (correct, [410, 410]),
        (
            lambda: void_sitting(report.sitting, reason="A twin", by=clinic.diagnostician),
            [410, 410],
        ),
        (come_of_age, [410, 200]),
        (lambda: ReportLink.objects.update(expires_at=now), [410, 410]),
    ]
    for number, (event, expected) in enumerate(events):
        with transaction.atomic():
            event()
            assert [statuses(*each) for each in readers] == [[e, e] for e in expected], number
            transaction.set_rollback(True)


def test_only_those_entitled_can_be_sent_it(clinic, settings):
    settings.SENDS_EMAIL = True
    report = signed(clinic, purposes=["screening"])
    tie = add_guardian(report.examinee, name="Lee", email="lee@home.example", by=clinic.staff)
    set_bar(clinic, tie, True)
    stranger = clinic.register().guardianships.get()
    refusals = {
        "no consent in force": lambda: for_school(clinic, report),
        "barred": lambda: for_guardian(clinic, report, tie),
        "this examinee's guardians": lambda: for_guardian(clinic, report, stranger),
        "under the age": lambda: share_by_link(report, audience="family", by=clinic.staff),
    }
    for words, attempt in refusals.items():
        with pytest.raises(Refused, match=words):
            attempt()
    assert "Lee" not in Visitor(clinic.staff).read("report_link_make", report)
    clinic.consent(
        report.examinee,
        {"sharing": True},
        guardianship=report.examinee.guardianships.get(barred=False),
    )
    with pytest.raises(Refused, match="barred"):
        for_school(clinic, report, email="Lee@home.example", send_email=True)
    assert not ReportLink.objects.exists()
    admitted(share_a_report(report, by=clinic.staff))

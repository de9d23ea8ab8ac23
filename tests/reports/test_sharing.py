from datetime import timedelta

import pytest
from django.utils import timezone

from recommendations.models import Referral, Student
from recommendations.office.students.referrals import referrals_in_force
from recommendations.rules.services import add_rule, edit_rule
from records.errors import Refused
from reports.services import share_with_office, start_correction
from screening.sittings.services import void_sitting
from tests.recommendations.office.desk import Desk
from tests.visiting import Visitor, url

pytestmark = pytest.mark.django_db


def office_sees(clinic, report):
    adviser = Visitor(clinic.adviser)
    readable = adviser.get(url("report", report)).status_code == 200
    assert ("Ottilie" in adviser.read("shared_reports")) == readable
    found = adviser.get(url("shared_report", report.sitting)).get("Location")
    assert (found == url("report", report)) == readable
    assert readable or adviser.get(url("report_pdf", report)).status_code == 403
    assert referrals_in_force().exists() == readable
    return readable


def test_the_office_reads_a_report_only_while_it_is_shared(clinic):
    report, staff = clinic.signed_report(), Visitor(clinic.staff)
    assert not office_sees(clinic, report)
    staff.send("report_share", report)
    assert office_sees(clinic, report)
    staff.send("report_unshare", report)
    assert not office_sees(clinic, report)


def test_sharing_needs_consent_and_a_signature(clinic):
    report = clinic.signed_report(clinic.register(purposes=["screening"]))
    with pytest.raises(Refused, match="no consent"):
        share_with_office(report, shared=True, by=clinic.staff)
    draft = clinic.rate(clinic.sit(), 9).sitting.reports.get()
    with pytest.raises(Refused, match="signed"):
        share_with_office(draft, shared=True, by=clinic.staff)


def test_withdrawal_ends_sharing_and_new_consent_does_not_restart_it(clinic):
    report = clinic.signed_report()
    share_with_office(report, shared=True, by=clinic.staff)
    clinic.withdraw(report.examinee, "sharing")
    assert not office_sees(clinic, report)
    clinic.consent(report.examinee, {"sharing": True})
    assert not office_sees(clinic, report)


def test_sharing_ends_when_its_consent_runs_out(clinic, set_clock):
    report = clinic.signed_report()
    clinic.consent(report.examinee, {"sharing": True}, valid_through=clinic.organisation.today())
    share_with_office(report, shared=True, by=clinic.staff)
    set_clock(timezone.now() + timedelta(days=1))
    assert not office_sees(clinic, report)


def test_sharing_refers_once_with_the_accommodations_and_their_values(clinic):
    report = clinic.signed_report()
    for _ in range(2):
        share_with_office(report, shared=True, by=clinic.staff)
    referral = Referral.objects.get()
    assert referral.student.name == "Ottilie Quarrington"
    assert {"extra-time": 25} in [each["amounts"] for each in referral.accommodations]


def test_a_plan_starts_from_the_words_that_were_signed_and_never_from_a_rules_old_amount(clinic):
    by, term = clinic.diagnostician, Desk(clinic).term
    doubled = {"title": "Allow 50% extra time", "text": "In every exam."}
    edit_rule("extra-time-primary", doubled, by=by)
    own = {"title": "Use a scribe", "text": "For essays.", "kind": "accommodation", "priority": 2}
    own |= {"basis": "Ours.", "strength": "Clinical opinion", "when": {"all": ["positive"]}}
    add_rule(own, by=by)
    report = clinic.signed_report()
    edit_rule("extra-time-primary", {"title": "Allow 75% extra time"}, by=by)
    share_with_office(report, shared=True, by=clinic.staff)

    page = Visitor(clinic.adviser).get(url("office_plan", Student.objects.get(), term))

    form = page.context["form"]
    assert (form["grant-extra-time"].value(), form["amount-extra-time"].value()) == (False, None)
    assert form["grant-reader"].value() is True
    assert [each["title"] for each in form.advice_to_read()] == [own["title"], doubled["title"]]
    assert "In every exam." in page.text


def test_a_corrected_report_replaces_what_the_office_was_given(clinic):
    first = clinic.signed_report()
    share_with_office(first, shared=True, by=clinic.staff)
    clinic.rate(first.sitting, 1)
    start_correction(first, reason="Rated again", by=clinic.diagnostician)

    assert office_sees(clinic, clinic.sign(first.sitting))
    assert Referral.objects.get().accommodations == []


@pytest.mark.parametrize("ending", ["unshared", "withdrawn", "voided"])
def test_the_office_keeps_nothing_of_a_referral_that_has_ended(clinic, ending):
    report = clinic.signed_report()
    share_with_office(report, shared=True, by=clinic.staff)
    if ending == "unshared":
        share_with_office(report, shared=False, by=clinic.staff)
    elif ending == "withdrawn":
        clinic.withdraw(report.examinee, "sharing")
    else:
        void_sitting(report.sitting, reason="Another child took it", by=clinic.diagnostician)
    assert (Referral.objects.count(), Student.objects.count()) == (0, 0)

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.files.base import ContentFile

from psychometrics.calibrations.sampling import usable_sittings
from records.consent.checks import allows, statuses
from records.consent.models import Purpose
from records.consent.texts import current_texts, revise_texts
from records.errors import Refused
from records.organisations.workplace import working_in
from reports.editions.pdf import request_pdf
from screening.ratings.queue import open_to
from tests.screening.invited import Invited
from tests.visiting import Visitor, run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def child(clinic):
    return clinic.register(purposes=())


def allowed(examinee):
    return {status.purpose for status in statuses(examinee) if status.allowed}


def revise_screening_text(clinic):
    wording = {purpose: text.text for purpose, text in current_texts().items()}
    revise_texts(wording | {"screening": "Newer words."}, by=clinic.administrator)


def answer_form(clinic, child, **fields):
    usual = {
        "screening": "yes-1",
        "guardianship": child.guardianships.get().pk,
        "child_assented": "on",
        "way": "in_person",
        "decided_on": clinic.organisation.today(),
    }
    return Visitor(clinic.staff).send("consent_take", child, **usual | fields)


@pytest.mark.parametrize("refused", Purpose)
def test_refusing_one_purpose_blocks_only_that_one(clinic, child, refused):
    assert allowed(child) == set()
    clinic.consent(child, {purpose: purpose != refused for purpose in Purpose})
    assert allowed(child) == set(Purpose) - {refused}


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ({"child_assented": False}, "child's agreement"),
        ({"guardianship": None}, "a guardian consents"),
        ({"way": "paper"}, "scan"),
        ({"decided_on": date(2999, 1, 1)}, "future"),
    ],
)
def test_an_incomplete_consent_is_refused(clinic, child, details, cause):
    with pytest.raises(Refused, match=cause):
        clinic.consent(child, {"screening": True}, **details)
    assert not child.consents.exists()


def test_neither_a_barred_nor_another_childs_guardian_consents(clinic, child):
    child.guardianships.update(barred=True)
    for guardianship in (child.guardianships.get(), clinic.register().guardianships.get()):
        with pytest.raises(Refused, match="may not consent"):
            clinic.consent(child, {"screening": True}, guardianship=guardianship)


def test_from_the_age_of_consent_the_examinee_decides(clinic):
    born = date(clinic.organisation.today().year - 16, 1, 1)
    student = clinic.register(purposes=(), date_of_birth=born)
    with pytest.raises(Refused, match="the examinee consents"):
        clinic.consent(student, {"screening": True})
    clinic.consent(student, {"screening": True}, guardianship=None)
    assert student.consents.get().decided_by == "Ottilie Quarrington"


def test_a_consent_keeps_the_text_that_was_agreed_to(clinic, child):
    answer_form(clinic, child)
    revise_screening_text(clinic)
    record = Visitor(clinic.staff).read("consent_history", child)
    assert "Hill Clinic may keep" in record
    assert "Newer words" not in record


def test_a_text_revised_meanwhile_is_not_agreed_to_unseen(clinic, child):
    revise_screening_text(clinic)
    assert "text has just changed" in answer_form(clinic, child)
    assert allowed(child) == set()


def test_one_scan_is_kept_for_every_purpose_on_the_paper(clinic, child):
    scan = ContentFile(b"%PDF signed", "Ottilie.pdf")
    answer_form(clinic, child, way="paper", scan=scan, research="no-1")
    staff, consents = Visitor(clinic.staff), child.consents.all()
    assert [staff.download("consent_scan", each) for each in consents] == [b"%PDF signed"] * 2
    assert "Ottilie" not in consents[0].scan.name


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles"])
def test_consent_lasts_through_its_last_local_day(clinic, set_clock, zone):
    clinic.set_policies(time_zone=zone)
    late = datetime(2025, 6, 30, 23, 30, tzinfo=ZoneInfo(zone)).astimezone(UTC)
    set_clock(late)
    child = clinic.register(purposes=())
    clinic.consent(child, {"screening": True}, valid_through=date(2025, 6, 30))
    with working_in(clinic.organisation):  # anew, in its new time zone
        sitter = Invited(clinic, child).begin()
        in_time, too_late, *_ = (sitter.right(name) for name in sitter.items if "words" in name)
        assert allows(child, Purpose.SCREENING)
        assert sitter.send([in_time]).status_code == 200
        set_clock(late + timedelta(minutes=30))
        assert not allows(child, Purpose.SCREENING)
        assert sitter.send([too_late]).status_code == 410


@pytest.mark.parametrize("days_before", [0, 3])
def test_a_paper_form_that_turns_up_late_does_not_undo_a_withdrawal(clinic, days_before):
    child = clinic.register()
    clinic.withdraw(child, "screening")
    signed_on = clinic.organisation.today() - timedelta(days=days_before)
    answer_form(clinic, child, way="paper", scan=ContentFile(b"%", "a.pdf"), decided_on=signed_on)
    assert not allows(child, Purpose.SCREENING)


def test_withdrawal_stops_queued_scoring_until_consent_returns(clinic):
    clinic.put_to_use()
    sitting = clinic.sit()
    clinic.withdraw(sitting.examinee, "screening")
    run_jobs()
    assert (sitting.scores.count(), sitting.reports.count()) == (0, 0)
    clinic.consent(sitting.examinee, {"screening": True})
    run_jobs()
    assert (sitting.scores.count(), sitting.reports.count()) == (1, 1)


def test_withdrawal_closes_the_queue_the_answers_and_the_draft(clinic):
    child = clinic.register()
    waiting, rated = clinic.sit(child), clinic.sit(child)
    clinic.rate(rated, 9)
    request_pdf(rated.reports.get(), by=clinic.staff)
    staff = Visitor(clinic.staff)
    staff.send("consent_withdraw", child, purposes="screening", asked_by="The child")
    run_jobs()
    assert not rated.reports.get().editions.exists()
    assert not open_to(clinic.diagnostician).exists()
    assert "Accuracy and speed" not in staff.read("sitting", waiting)
    assert "out of 10" not in staff.read("case", child) + staff.read("report", rated.reports.get())
    with pytest.raises(Refused, match="no consent"):
        clinic.rate(waiting, 5)
    with pytest.raises(Refused, match="no consent"):
        clinic.sign(rated)


@pytest.mark.parametrize("purpose", ["screening", "calibration"])
def test_withdrawal_takes_a_person_out_of_later_samples(clinic, purpose):
    leaver, stayer = clinic.sit(), clinic.sit()
    clinic.withdraw(leaver.examinee, purpose)
    clinic.withdraw(stayer.examinee, "sharing")
    assert list(usable_sittings(clinic.test)) == [stayer]

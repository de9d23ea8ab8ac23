"""What is done after a backup, and must hold after a restore.

Rolling back to a savepoint stands for the restore: the database forgets, and the ledger does not.
"""

from contextlib import contextmanager

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError
from django.db import transaction

from config.backup import closing, ledger, replaying
from config.models import LedgerEntry
from recommendations.models import Letter, Questionnaire
from recommendations.office.students.correcting import merge_students
from recommendations.office.students.referrals import refer
from recommendations.questionnaire.answering import delete_answers
from records.api.tokens import live_tokens, make_token
from records.consent.checks import allows
from records.errors import Refused
from records.examinees.services import change_guardian
from records.jobs import queueing as jobs
from records.jobs.kinds import KINDS
from records.links import services as links
from records.members.second_factor import factors
from records.members.services import PASSWORD_LINK, change_member, mint_password_link
from records.merging.services import merge_examinees
from records.models import Examinee, Job, Member
from records.rights.erasure import erase_examinee
from reports.delivery.links.services import share_by_link
from tests.recommendations.office.desk import BORN, Desk
from tests.recommendations.supports.students import answered


@pytest.fixture(autouse=True)
def own_ledger(clinic, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path


@pytest.fixture
def since_the_backup(commits):
    @contextmanager
    def forgotten(*, crash=False):
        with transaction.atomic():
            if crash:
                yield
            else:
                with commits():
                    yield
            transaction.set_rollback(True)

    return forgotten


def replay(**choices):
    return replaying.replay(ledger.read(), **choices)


def is_here(examinee):
    return Examinee.objects.filter(pk=examinee.pk).exists()


def change(member, *, by, **changes):
    standing = {"roles": member.roles, "is_active": True} | changes
    change_member(member, name=member.name, job_title="", **standing, by=by)


def test_an_erasure_is_repeated_and_the_ledger_names_nobody(clinic, since_the_backup):
    gone, kept = clinic.register(external_id="PUPIL-7"), clinic.register(given_name="Tam")
    with since_the_backup():
        clinic.withdraw(gone, "sharing")
        erase_examinee(gone)
        erase_examinee(clinic.register(given_name="Newcomer"))
    written = ledger.path().read_text()
    assert is_here(gone)
    assert f"Case {gone.reference}: erased" in replay()
    assert (is_here(gone), is_here(kept)) == (False, True)
    assert not any(word in written for word in ("Ottilie", "Quarrington", "PUPIL", "father"))
    assert (replay(), ledger.path().read_text()) == ([], written)


@pytest.mark.parametrize("erased", [True, False])
def test_records_merged_since_are_all_reached(clinic, since_the_backup, erased):
    people = [clinic.register() for _ in range(3)]
    with since_the_backup():
        merged = merge_examinees(people[1], people[0], by=clinic.staff)
        merged = merge_examinees(people[2], merged, by=clinic.staff)
        erase_examinee(merged) if erased else clinic.withdraw(merged, "calibration")
    replay()
    assert [is_here(each) for each in people] == [not erased] * 3
    assert not any(allows(each, "calibration") for each in people)


@pytest.mark.parametrize("way", ["adviser", "referral"])
def test_so_is_a_record_that_only_the_office_knew(clinic, since_the_backup, way):
    desk = Desk(clinic)
    student = desk.student(number="S1")
    known = clinic.register(
        external_id="S1" if way == "referral" else "S2", date_of_birth=BORN, purposes=()
    )
    clinic.consent(known, {"screening": True, "sharing": True}, guardianship=None)
    with since_the_backup():
        if way == "referral":
            refer(known, accommodations=[], source=known.pk, by=clinic.staff)
        else:
            merge_students(desk.student(number="S2"), student, by=clinic.adviser)
        erase_examinee(known)
    assert Examinee.objects.count() == 2
    replay()
    assert Examinee.objects.count() == 0


def test_a_course_that_is_no_longer_to_be_told_gets_no_letter(clinic, since_the_backup):
    desk = Desk(clinic)
    student = desk.with_letter()
    desk.enrol(student, "ART100", "art@uni.example")
    desk.tell(student)
    with since_the_backup():
        desk.tell(student, "ART100")
    assert Letter.objects.count() == 2
    replay()
    assert [each.enrolment.course.code for each in Letter.objects.all()] == ["ART100"]


def test_renewed_recovery_codes_do_not_come_back(clinic, since_the_backup):
    factors.set_up(clinic.staff, factors.new_secret())
    with since_the_backup():
        factors.renew_codes(clinic.staff)
    replay()
    member = Member.objects.get(pk=clinic.staff.pk)
    assert factors.unused_codes(member) == []
    assert member.has_second_factor
    assert member.has_usable_password()


def test_a_no_holds_even_if_a_yes_followed_it(clinic, since_the_backup):
    child = clinic.register()
    with since_the_backup():
        clinic.withdraw(child, "sharing")
        clinic.consent(child, {"calibration": False, "research": False})
        clinic.consent(child, {"sharing": True})
    replay()
    assert dict(child.consents.filter(is_current=True).values_list("purpose", "decision")) == {
        "screening": "given",
        "sharing": "withdrawn",
        "calibration": "refused",
        "research": "refused",
    }


def test_a_yes_that_the_backup_has_is_not_undone_by_the_no_before_it(clinic, commits):
    child = clinic.register()
    with commits():
        clinic.withdraw(child, "sharing")
        clinic.consent(child, {"sharing": True})
    assert replay() == []
    assert allows(child, "sharing")


def test_a_rolled_back_change_is_not_made(clinic, since_the_backup):
    child = clinic.register()
    with since_the_backup(crash=True):
        clinic.withdraw(child, "sharing")
        erase_examinee(child)
    ledger.settle()
    assert replay() == []
    assert allows(child, "sharing")


def test_a_crash_after_the_commit_is_settled_from_the_database(clinic, since_the_backup):
    child = clinic.register()
    with since_the_backup(crash=True):
        erase_examinee(child)
        ledger.settle()
    replay()
    assert not is_here(child)


@pytest.mark.parametrize("choice", ["erase", "keep"])
def test_with_the_database_lost_too_a_no_holds_and_an_erasure_is_asked_about(
    clinic, since_the_backup, choice
):
    child, other = clinic.register(), clinic.register(given_name="Tam")
    with since_the_backup(crash=True):
        clinic.withdraw(other, "sharing")
        erase_examinee(child)
    with pytest.raises(CommandError, match=f"cannot tell.*{child.reference}"):
        replay()
    replay(unsettled=choice)
    assert (is_here(child), allows(other, "sharing")) == (choice == "keep", False)


def test_an_old_copy_of_the_database_settles_nothing(clinic, since_the_backup):
    child = clinic.register()
    with since_the_backup():
        clinic.withdraw(child, "sharing")
    with since_the_backup(crash=True):
        erase_examinee(child)
    ledger.settle()
    assert ledger.read().undone == set()


def test_without_its_disk_an_erasure_waits_and_a_withdrawal_does_not(clinic, settings, tmp_path):
    child = clinic.register()
    settings.DATA_FOLDER = tmp_path / "unmounted"
    with pytest.raises(Refused, match="Nobody was erased"):
        erase_examinee(child)
    clinic.withdraw(child, "sharing")
    assert (is_here(child), allows(child, "sharing")) == (True, False)
    settings.DATA_FOLDER.mkdir()
    ledger.settle()
    assert LedgerEntry.objects.get(kind="withdrawn").pk in ledger.read().entries


def test_half_a_last_line_is_dropped_and_an_altered_line_is_noticed(clinic):
    child = clinic.register()
    clinic.withdraw(child, "sharing")
    ledger.path().write_bytes(ledger.path().read_bytes() + b'0a1b2c3d {"type":"ent')
    assert ledger.read().damaged_lines == 0
    clinic.withdraw(child, "calibration")
    assert (len(ledger.read().entries), ledger.read().damaged_lines) == (2, 0)
    ledger.path().write_text(ledger.path().read_text().replace("sharing", "sharinf"))
    assert ledger.read().damaged_lines == 1


def test_deleted_answers_and_a_bar_hold(clinic, since_the_backup):
    sheet, tie = answered(clinic).questionnaire, clinic.register().guardianships.get()
    with since_the_backup():
        delete_answers(sheet, by=None)
        contact = {"name": "P", "relationship": "", "email": "", "phone": ""}
        change_guardian(tie, **contact, barred=True, by=clinic.staff)
    assert Questionnaire.objects.get().answers
    replay()
    tie.refresh_from_db()
    assert (Questionnaire.objects.get().answers, tie.barred) == ({}, True)


def test_members_lose_what_they_have_lost_since_and_gain_nothing(clinic, since_the_backup):
    head, both = clinic.administrator, clinic.hire("staff", "diagnostician")
    Authenticator.objects.create(user=clinic.adviser, type="totp", data={})
    with since_the_backup():
        change(clinic.staff, is_active=False, by=head)
        change(both, roles=["staff", "lead"], by=head)
        change(clinic.lead, is_active=False, by=head)
        change(clinic.lead, is_active=True, by=head)
        clinic.diagnostician.set_password("the old one has leaked")
        clinic.diagnostician.save()
        Authenticator.objects.all().delete()
    replay()
    now = Member.objects.in_bulk()
    assert [each for each in now.values() if not each.is_active] == [clinic.staff]
    assert now[both.pk].roles == ["staff"]
    locked_out = {each for each in now.values() if not each.has_usable_password()}
    assert locked_out == {clinic.diagnostician, clinic.adviser}
    assert not Authenticator.objects.exists()


def test_an_organisation_is_not_left_without_an_administrator(clinic):
    assert closing.locked_out() == set()
    Member.objects.filter(pk=clinic.administrator.pk).update(password="!")
    with pytest.raises(CommandError, match="No administrator of Hill Clinic"):
        closing.appoint([], closing.locked_out())
    (said,) = closing.appoint([clinic.staff.email], {clinic.organisation})
    assert links.find(PASSWORD_LINK, said.split("/")[-2]).subject_id == clinic.staff.pk
    assert Member.objects.get(pk=clinic.staff.pk).may("organisation.manage")


def test_links_and_tokens_are_closed_and_no_message_goes_twice(clinic):
    token = mint_password_link(clinic.staff).split("/")[-2]
    make_token(name="A program", days=1, by=clinic.staff)
    report = clinic.signed_report()
    shared = share_by_link(report, audience="family", professional="A doctor", by=clinic.staff).link
    queued = {name: jobs.enqueue(kind, clinic.staff).pk for name, kind in KINDS.items()}
    closing.close_the_unknown()
    shared.refresh_from_db()
    assert shared.end() == "expired"
    assert (links.find(PASSWORD_LINK, token), live_tokens().count()) == (None, 0)
    stopped = {name for name, pk in queued.items() if Job.objects.get(pk=pk).failed}
    sending = {
        name
        for name, kind in KINDS.items()
        if {"mail", "send_all"} & set(kind.handler.__code__.co_names)
    }
    assert "screening.send_invitation" in sending
    assert sending | {"records.import_roster", "records.erase_due"} <= stopped
    assert not stopped & {"psychometrics.score_batch", "records.finish_erasure"}

import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from psychometrics.calibrations.making import start_calibration
from records.members.services import offer_password_link
from records.models import AuditEntry, Link
from tests.records.members.signing_in import (
    PASSWORD,
    enrol,
    give_password,
    is_signed_in,
    logged_about,
    sign_in,
)
from tests.visiting import Visitor, run_jobs, text_of, url

pytestmark = pytest.mark.django_db


@pytest.fixture
def with_mail(settings):
    settings.SENDS_EMAIL = True


def choose(link, password=PASSWORD):
    return Visitor().post(link, {"password": password, "again": password}).status_code


def test_only_the_right_password_signs_in_and_both_tries_are_logged(member):
    assert not is_signed_in(sign_in(member, "a guess"))
    assert is_signed_in(sign_in(member))
    assert logged_about(member) == ["member.sign_in_failed", "factor.set_up", "member.signed_in"]


def test_many_wrong_passwords_shut_out_even_the_right_one(member):
    for _ in range(6):
        sign_in(member, "a guess")
    assert not is_signed_in(sign_in(member))
    page = Visitor().post(url("account_login"), {"login": member.email, "password": PASSWORD})
    assert "Wait five minutes, then try again. E-mail address Password" in text_of(page)


def test_an_idle_member_is_signed_out(member, set_clock):
    visitor = sign_in(member)
    assert is_signed_in(visitor)
    set_clock(timezone.now() + timedelta(minutes=31))
    assert not is_signed_in(visitor)


def test_polling_neither_audits_nor_keeps_a_member_in(clinic, set_clock):
    job, lead = start_calibration(clinic.test, {}, by=clinic.lead), Visitor(clinic.lead)
    ends, entries = Session.objects.get().expire_date, AuditEntry.objects.count()
    set_clock(timezone.now() + timedelta(minutes=20))
    assert "Calibrating" in lead.read("job", job)
    assert (Session.objects.get().expire_date, AuditEntry.objects.count()) == (ends, entries)
    lead.read("home")
    assert Session.objects.get().expire_date > ends


def test_a_password_link_is_stored_hashed_and_works_once(clinic):
    link = offer_password_link(clinic.lead, by=clinic.administrator)
    assert link.split("/")[-2] not in str(list(Link.objects.values()))
    assert choose(link, "short") == 200
    assert choose(link) == 302
    assert choose(link, "another long password") == 410
    assert is_signed_in(sign_in(clinic.lead))


def test_a_password_link_ends_when_replaced_or_old(clinic, set_clock):
    first, second = (offer_password_link(clinic.lead, by=clinic.administrator) for _ in range(2))
    assert [Visitor().get(link).status_code for link in (first, second)] == [410, 200]
    set_clock(timezone.now() + timedelta(days=8))
    assert choose(second) == 410


def test_a_password_link_does_not_pass_the_second_factor(clinic, member):
    enrol(member)
    before = sign_in(member)
    choose(offer_password_link(member, by=clinic.administrator), "plum orchard lantern")
    after = give_password(member, "plum orchard lantern")
    assert "Give your code" in after.read("second_factor")
    assert not is_signed_in(after)
    assert not is_signed_in(before)


def test_a_forgotten_password_is_reset_by_a_link_that_lasts_an_hour(
    member, with_mail, mailoutbox, set_clock
):
    enrol(member)
    for _ in range(2):
        Visitor().send("password_forgotten", email=member.email.upper())
    run_jobs()
    first, second = (re.search(r"http\S+", message.body)[0] for message in mailoutbox)
    assert mailoutbox[0].to == [member.email]
    assert is_signed_in(sign_in(member))  # asking changes nothing
    now = timezone.now()
    set_clock(now + timedelta(minutes=61))
    assert choose(first) == 410
    set_clock(now)
    assert choose(first, "plum orchard lantern") == 302
    assert choose(second) == 410
    assert is_signed_in(sign_in(member, "plum orchard lantern"))


def test_asking_for_a_reset_tells_nothing_and_a_mailbox_alone_opens_no_account(
    clinic, with_mail, mailoutbox
):
    enrol(clinic.staff)
    enrol(clinic.adviser)
    clinic.organisation.members.filter(pk=clinic.adviser.pk).update(is_active=False)
    addresses = [clinic.staff.email, clinic.lead.email, clinic.adviser.email, "no@hill.example"]
    assert len({Visitor().send("password_forgotten", email=each) for each in addresses}) == 1
    run_jobs()
    assert [message.to for message in mailoutbox] == [[clinic.staff.email]]
    answers = [Visitor().send("password_forgotten", email="no@hill.example") for _ in range(3)]
    assert ["Too many" in answer for answer in answers] == [False, False, True]


def test_without_e_mail_a_forgotten_password_leads_to_the_administrator(clinic):
    assert "Your administrator can give you a link" in Visitor().read("password_forgotten")


def test_the_limit_on_an_address_follows_the_client_and_no_header(clinic, settings):
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"login_failed": "2/m/ip"}
    for claimed in ("192.0.2.8", "192.0.2.9"):
        give_password(clinic.lead, "a guess", REMOTE_ADDR="192.0.2.1", HTTP_X_FORWARDED_FOR=claimed)
    same, other = (give_password(clinic.staff, REMOTE_ADDR=f"192.0.2.{n}") for n in (1, 2))
    assert "Forgotten your password?" in same.read("second_factor")
    assert "Set up your second factor" in other.read("second_factor")


def test_the_idle_warning_asks_without_prolonging_and_can_prolong(member, set_clock):
    visitor = sign_in(member)
    set_clock(timezone.now() + timedelta(minutes=28))
    for _ in range(2):
        assert visitor.get(url("session")).json()["seconds"] == pytest.approx(120, abs=30)
    assert visitor.post(url("session")).json()["seconds"] == 30 * 60


def test_changing_a_password_ends_other_sessions(member):
    here, there, new = sign_in(member), sign_in(member), "plum orchard lantern"
    page = here.send("account_change_password", oldpassword=PASSWORD, password1=new, password2=new)
    assert "Chose a password" in page
    assert (is_signed_in(here), is_signed_in(there)) == (True, False)

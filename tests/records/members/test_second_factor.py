import html
import re
from collections import defaultdict
from datetime import timedelta
from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.utils import timezone

from records.api.tokens import live_tokens, make_token
from records.members.second_factor import factors
from tests.authenticator import code_for
from tests.records.members.signing_in import (
    PASSWORD,
    codes_on,
    enrol,
    give_password,
    is_signed_in,
    key_on,
    logged_about,
    sign_in,
)
from tests.visiting import Visitor, outside_any_organisation, tables_written, text_of, url

pytestmark = pytest.mark.django_db


def gets_in(member, code):
    visitor = give_password(member)
    visitor.send("second_factor", code=code)
    return is_signed_in(visitor)


def test_a_password_alone_opens_nothing_until_an_app_is_set_up(member):
    visitor = Visitor()
    credentials = {"login": member.email, "password": PASSWORD, "next": url("examinees")}
    key = key_on(visitor.post(url("account_login"), credentials, follow=True))
    for name in ("home", "examinees", "account", "recovery_codes", "factor_replace"):
        assert key_on(visitor.get(url(name), follow=True)) == key
    assert "That code is wrong" in visitor.send("second_factor", code=code_for(key, 5))
    assert not is_signed_in(visitor)

    done = visitor.post(url("second_factor"), {"code": code_for(key)}, follow=True)

    assert len(set(codes_on(text_of(done)))) == 10
    assert done.context["then"] == url("examinees")
    assert is_signed_in(visitor)
    assert codes_on(visitor.read("recovery_codes")) == []
    visitor.send("api_tokens", name="Mine", days=1)
    assert live_tokens().exists()  # the code that set it up is fresh


def test_the_demonstration_needs_no_second_factor(clinic):
    clinic.set_policies(is_demonstration=True)
    assert is_signed_in(give_password(clinic.staff))


def test_no_secret_is_stored_in_the_clear_even_while_setting_up(member):
    visitor = give_password(member)
    key = key_on(visitor.get(url("second_factor"))).replace(" ", "")
    stored = str([each.get_decoded() for each in Session.objects.all()])
    codes = codes_on(visitor.send("second_factor", code=code_for(key)))
    stored += str([each.get_decoded() for each in Session.objects.all()])
    stored += str(list(Authenticator.objects.values()))
    assert not any(secret.replace(" ", "") in stored for secret in (key, *codes))
    assert Authenticator.objects.get(type="recovery_codes").data["seed"].startswith("gAAAA")


def test_each_code_works_once_and_however_it_is_spaced(member):
    key = enrol(member)
    code, spare = code_for(key), factors.unused_codes(member)[0]
    assert not any(gets_in(member, wrong) for wrong in (code_for(key, -3), "", "é"))
    assert [gets_in(member, each) for each in (f"{code[:3]} {code[3:]}", code)] == [True, False]
    assert [gets_in(member, each) for each in (f"{spare[:4]}-{spare[4:]}", spare)] == [True, False]
    assert factors.codes_left(member) == 9
    assert logged_about(member).count("factor.wrong_code") == 4
    assert logged_about(member).count("factor.recovery_code_used") == 1


def test_a_sign_in_left_at_setting_up_cannot_replace_a_factor_set_up_since(member):
    late = give_password(member)
    key = key_on(late.get(url("second_factor")))
    enrol(member)
    assert "That code is wrong" in late.send("second_factor", code=code_for(key))
    assert not is_signed_in(late)


@pytest.mark.parametrize(("tries", "limits"), [(5, {}), (20, {"login_failed": None})])
def test_guessing_codes_is_limited_by_the_minute_and_by_the_day(member, settings, tries, limits):
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | limits
    key, visitor = enrol(member), give_password(member)
    for _ in range(tries):
        assert "That code is wrong" in visitor.send("second_factor", code="1")
    assert "Too many" in visitor.send("second_factor", code=code_for(key))
    assert not is_signed_in(visitor)


def test_after_a_recovery_code_a_new_phone_replaces_the_lost_one(member):
    old_key = enrol(member)
    lost, here = sign_in(member), sign_in(member)
    old_code = factors.unused_codes(member)[0]

    key = key_on(here.get(url("factor_replace")))
    assert len(codes_on(here.send("factor_replace", code=code_for(key)))) == 10

    assert (is_signed_in(here), is_signed_in(lost)) == (True, False)
    codes = (code_for(old_key), old_code, code_for(key, 1))
    assert [gets_in(member, code) for code in codes] == [False, False, True]


def test_a_computer_left_signed_in_cannot_change_the_factor_or_make_a_token(member, set_clock):
    key, visitor = enrol(member), sign_in(member)
    before = factors.unused_codes(member)
    set_clock(timezone.now() + timedelta(minutes=11))
    for name in ("factor_replace", "recovery_codes"):
        assert "Confirm that it is you" in visitor.send(name, code="1")
    assert "Confirm that it is you" in visitor.send("api_tokens", name="Mine", days=365)
    assert (factors.unused_codes(member), list(live_tokens())) == (before, [])

    assert "Confirm that it is you" in visitor.read("factor_replace")
    page = visitor.send("factor_replace", **{"confirm-code": code_for(key)})
    assert "Set up your second factor" in page
    assert "Nothing was saved" not in page
    visitor.send("api_tokens", name="Mine", days=365)
    assert live_tokens().count() == 1
    fresh = codes_on(visitor.send("recovery_codes"))

    assert [gets_in(member, code) for code in (before[0], fresh[0])] == [False, True]


def test_a_computer_left_signed_in_gives_nobody_an_account_or_a_role(clinic, member, set_clock):
    head = clinic.administrator
    key, visitor = enrol(head), sign_in(head)
    set_clock(timezone.now() + timedelta(minutes=11))
    new = {"name": 'Al "<b>" Ng', "email": "al@hill.example", "roles": ["staff", "lead"]}
    acts = {
        "member": {"name": "Sam", "roles": "administrator", "is_active": "on"},
        "member_groups": {"reach": "everyone"},
        "member_link": {},
        "member_reset_factor": {"checked": "on"},
        "member_unbind": {},
    }
    with tables_written() as written:
        for name, fields in acts.items():
            assert "Confirm that it is you" in visitor.send(name, member, **fields)
        page = visitor.post(url("member_invite"), new)
    assert not written

    def answer(page, code):
        fields = defaultdict(list, {"confirm-code": code})
        for name, value in re.findall(r'"hidden" name="(\w+)" value="([^"]*)"', page.text):
            fields[name].append(html.unescape(value))
        return visitor.post(url("member_invite"), fields)

    page = answer(page, "1")
    assert "That code is wrong" in text_of(page)
    invited = clinic.organisation.members.filter(email=new["email"])
    assert not invited.exists()
    answer(page, code_for(key))
    assert invited.values(*new).get() == new


@pytest.mark.parametrize("action", ["factor.reset", "factor.reset_by_command"])
def test_a_reset_ends_sessions_and_tokens_and_asks_for_a_new_factor(clinic, member, action):
    visitor = sign_in(member)
    make_token(name="A script", days=1, by=member)
    if action == "factor.reset":
        head = Visitor(clinic.administrator)
        assert "Nothing was saved" in head.send("member_reset_factor", member)
        head.send("member_reset_factor", member, checked="on")
    else:
        email = member.email.upper()
        outside_any_organisation(call_command, "reset_second_factor", email, stdout=StringIO())
    assert logged_about(member)[-1] == action
    assert not is_signed_in(visitor)
    assert not live_tokens().exists()
    assert "Set up your second factor" in give_password(member).read("second_factor")


def test_nobody_resets_their_own_factor_or_an_unknown_members(clinic):
    head = clinic.administrator
    assert "go to your account" in sign_in(head).send("member_reset_factor", head, checked="on")
    assert head.has_second_factor
    with pytest.raises(CommandError, match="No member has the address"):
        call_command("reset_second_factor", "no@hill.example")


def test_a_changed_secret_key_is_named_as_the_cause(member, settings):
    key = enrol(member)
    settings.SECRET_KEY = "another"
    page = give_password(member).send("second_factor", code=code_for(key))
    assert "secret key has changed" in page

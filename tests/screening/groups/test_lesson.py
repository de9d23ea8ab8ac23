import re
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from records.consent.by_link import record_assent
from records.errors import Refused
from records.links import codes
from records.models import Examinee, Link
from screening.groups import cards
from screening.groups.inviting import invite_group
from screening.groups.live import seats_of
from screening.invitations.services import invite
from screening.models import GroupInvitation, Invitation
from screening.player.sittings import Delivered, begin, deliver, end_early
from screening.versions.publishing import built_in_test, package_of
from tests.classes import HARD_NAMES, make_class, return_forms
from tests.visiting import Visitor, pages_of, text_of, url

CODE = re.compile(r"\b\w{3}-\w{3}-\w{3}\b")


@pytest.fixture
def battery(clinic):
    return built_in_test(clinic.organisation, "battery", "en")


@pytest.fixture
def invited(clinic, battery):
    def make(*names):
        group, children = make_class(clinic, *names)
        return_forms(clinic, *children)
        invite_group(group, battery, by=clinic.staff)
        return GroupInvitation.latest_of(group), children

    return make


def start(child):
    record_assent(child, agrees=True)
    return begin(child.invitations.get(is_open=True), device="tablet")


def enter(code):
    return text_of(Client().post(url("start"), {"code": code}, follow=True))


def test_a_group_is_invited_in_one_step_and_the_rest_have_their_reasons(clinic, battery):
    group, (ann, _, cy, dee, eve, fay) = make_class(clinic, "Ann", "Bo", "Cy", "Dee", "Eve", "Fay")
    return_forms(clinic, ann, dee, eve)
    return_forms(clinic, cy, yes=False)
    Examinee.objects.filter(pk=dee.pk).update(date_of_birth=date(timezone.now().year - 4, 1, 1))
    invite(eve, battery, by=clinic.staff)
    start(eve)
    end_early(eve.invitations.get(), by=clinic.staff)
    eve.invitations.update(expires_at=timezone.now())
    invite(fay, battery, guardianship=fay.guardianships.get(), by=clinic.staff)
    staff = Visitor(clinic.staff)

    page = text_of(staff.get(url("group_invite", group), {"test": battery.pk}))
    assert "1 will be invited" in page
    assert "Bo No consent yet Cy Consent was refused Dee This test is not for the age of 4" in page
    assert re.search("Eve Took it on .* within the retest interval", page)
    for _ in range(2):
        staff.send("group_invite", group, test=battery.pk)
    assert [each.examinee for each in cards.card_holders(GroupInvitation.objects.get())] == [ann]

    (again,) = invite_group(group, battery, retest_reason="The sound failed", by=clinic.staff)
    assert (again.examinee, again.retest_reason) == (eve, "The sound failed")
    with pytest.raises(Refused, match="no such form"):
        invite_group(group, battery, form="full", by=clinic.staff)


def test_a_group_takes_the_form_that_was_chosen(clinic):
    game = built_in_test(clinic.organisation, "game", "en")
    group, (ann,) = make_class(clinic, "Ann")
    return_forms(clinic, ann)
    Visitor(clinic.staff).send("group_invite", group, test=game.pk, form="full")
    assert start(ann).form == "full"
    assert seats_of(GroupInvitation.objects.get())[0].note.startswith("Part 1 of ")


def test_cards_show_every_name_and_their_codes_work_but_are_not_kept(clinic, invited):
    whole, _ = invited(*HARD_NAMES)
    (page,) = pages_of(Visitor(clinic.staff).post(url("group_cards", whole.group)).getvalue())
    # Text is extracted in the order of its glyphs, which is not that of its letters in Arabic.
    assert all(name in page for name in HARD_NAMES if name != "محمد")
    assert set("محمد") <= set(page)
    assert "http://testserver/start/" in page
    welcomed = {enter(code).partition(", would you like")[0] for code in CODE.findall(page)}
    assert len(welcomed) == len(HARD_NAMES)
    assert CODE.search(page)[0].replace("-", "") not in str(list(Link.objects.values()))


def test_a_card_speaks_the_tests_language(clinic, invited, monkeypatch):
    monkeypatch.setattr(cards, "render_pdf", lambda html, **_: html)
    whole, _ = invited("Ana")
    whole.test.language = "es"
    html = cards.cards_pdf(whole, cards.mint_cards(whole, again=False, by=clinic.staff))
    assert re.search(r'lang="es".*Escribe tu código.*el \d+ de [a-z]+\.', html, re.S)


def test_a_lost_card_is_replaced_and_printing_again_stops_no_other(clinic, invited):
    whole, _ = invited("Ann", "Bo")
    (lost, old), (_, kept) = cards.mint_cards(whole, again=False, by=clinic.staff)
    cards.mint_cards(whole, again=True, by=clinic.staff)
    shown = Visitor(clinic.staff).send("card_replace", whole.group, lost)
    assert "does not work" in enter(old)
    assert "Ann , would you like" in enter(CODE.search(shown)[0])
    assert "Bo , would you like" in enter(kept)
    assert [card[0] for card in cards.mint_cards(whole, again=False, by=clinic.staff)] == [lost]


def test_a_class_at_one_address_is_not_locked_out_by_its_typos(
    clinic, invited, monkeypatch, set_clock
):
    monkeypatch.setattr(codes, "MOST_WRONG", 4)
    whole, _ = invited("Ann", "Bo", "Cy")

    def find(code):
        return codes.find("sitting_link", code, address="10.0.0.1")

    for _, code in cards.mint_cards(whole, again=False, by=clinic.staff):
        for typo in (code[:-1], f"{code[:-1]}0", "CCC-CCC-CCC", "DDD-DDD-DDD", "FFF-FFF-FFF"):
            assert find(typo) is None
        assert find(code)
    for _ in range(4 + 3 * codes.SLIPS_EACH - 9):
        assert find(code)
        find("CCC-CCC-CCC")
    with pytest.raises(Refused, match="Too many"):
        find(code)
    set_clock(timezone.now() + timedelta(minutes=11))
    assert find(code)


def test_the_live_view_tells_who_needs_help_and_shows_no_score(clinic, invited, battery, set_clock):
    whole, (_, bo, cy, dee, eve) = invited("Ann", "Bo", "Cy", "Dee", "Eve")
    working, stuck, _ = start(bo), start(cy), start(dee)
    end_early(dee.invitations.get(), by=clinic.staff)
    record_assent(eve, agrees=False)
    first, second, *_ = package_of(battery.pk).content.columns(working.form)
    for sitting in (working, stuck):
        deliver(sitting, [Delivered(first, "timed_out")])
    staff = Visitor(clinic.staff)
    assert "Seems stuck 0 Not started 1 Working 2 Finished 1" in staff.read(
        "group_live", whole.group
    )

    set_clock(timezone.now() + timedelta(minutes=4))
    deliver(working, [Delivered(second, "timed_out")])
    assert re.fullmatch(
        r".*Where Cy Seems stuck Part 1 of 9: [\w ]+\. No answer for 4 minutes Ann Not started "
        r"Bo Working Part 1 of 9: [\w ]+ Dee Finished Eve Not taking part Consent was refused",
        staff.read("group_seats", whole.group),
    )
    assert [seat.answered for seat in seats_of(whole)] == [1, 0, 2, 0, 0]


@pytest.mark.parametrize("view", ["group", "group_seats", "group_cards"])
def test_a_larger_class_takes_no_more_queries(clinic, invited, view):
    staff, counts = Visitor(clinic.staff), []
    for names in (["Ann"], ["Ann", "Bo", "Cy", "Dee"]):
        whole, children = invited(*names)
        for child in children[: len(names) // 2 + 1]:
            start(child)
        staff.read(view, whole.group)
        with CaptureQueriesContext(connection) as queries:
            staff.read(view, whole.group)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert Invitation.objects.count() == 4


def test_namesakes_cards_differ_by_their_birthdays(clinic, invited, monkeypatch):
    monkeypatch.setattr(cards, "render_pdf", lambda html, **_: text_of(html))
    whole, (_, bo, _) = invited("Ann", "Bo", "Cy")
    bo.given_name, bo.date_of_birth = "Ann", bo.date_of_birth.replace(month=3)
    bo.save()
    sheet = cards.cards_pdf(whole, cards.mint_cards(whole, again=False, by=clinic.staff))
    assert sorted(re.findall(r"(\w+) Birthday: 1 (\w+)", sheet)) == [
        ("Ann", "January"),
        ("Ann", "March"),
    ]
    assert Visitor(clinic.staff).read("group_seats", whole.group).count("born") == 2


def test_a_group_is_led_to_invitations_only_once_most_have_answered(clinic):
    def step():
        return Visitor(clinic.staff).get(url("group", group)).context["step"]

    group, children = make_class(clinic, "Ann", "Bo", "Cy")
    return_forms(clinic, children[0])
    assert step() == 2
    return_forms(clinic, children[1])
    assert step() == 3


@pytest.mark.parametrize(("address", "warns"), [("127.0.0.1:8000", True), ("hill.example", False)])
def test_an_invitation_says_if_it_opens_only_here(clinic, battery, settings, address, warns):
    settings.PUBLIC_URL = f"http://{address}"
    made = Visitor(clinic.staff).send("invite", clinic.register(), test=battery.pk)
    assert ("With a code" in made, "only on this computer" in made) == (True, warns)

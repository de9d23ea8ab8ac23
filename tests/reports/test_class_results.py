"""From a class's games to whom to look at first."""

from datetime import date

import pytest
from django.utils import timezone

from records.errors import Refused
from records.models import Group
from reports.game.triage import triage_of
from reports.letterhead.services import set_letterhead
from reports.models import FollowUp, Report
from screening.models import Invitation, RatingRequest, Sitting
from screening.player.sittings import end_early
from screening.ratings.services import mark_unratable
from tests.classes import HARD_NAMES, make_class, return_forms
from tests.screening.invited import Invited
from tests.visiting import Visitor, pages_of, url

NAMES = (*HARD_NAMES, *(f"Child{letter}" for letter in "abcdefghijklmnop"))


@pytest.fixture
def lesson(clinic, games):
    """The first child does worst and the second best. The last has not played."""
    group, children = make_class(clinic, *NAMES)
    for child in children[:-1]:
        clinic.consent(child, {"screening": True})
    return_forms(clinic, children[-1])
    levels = {0: 0.1, 1: 1}
    sittings = [
        games.play(child, n, as_well=levels.get(n)) for n, child in enumerate(children[:-1])
    ]
    return group, children, sittings


def test_without_a_calibration_the_class_is_ranked_and_nobody_gets_a_risk(clinic, lesson):
    group, children, sittings = lesson

    ranked = triage_of(group).ranked
    page = Visitor(clinic.staff).read("group_results", group)

    assert [ranked[0].examinee, ranked[-1].examinee] == children[:2]
    assert "a low rank clears nobody" in page
    assert "Childp Has not played" in page
    assert "At risk" not in page
    assert "%" not in page

    Sitting.objects.filter(pk=sittings[0].pk).update(hearing="uncorrected")
    clinic.withdraw(children[1], "screening")
    reasons = {row.examinee: row.reason for row in triage_of(group).others}
    assert "hearing problem" in reasons[children[0]]
    assert reasons[children[1]] == "No consent is in force."

    clinic.withdraw(children[2], "screening")
    assert not triage_of(group).ranked
    assert "needs at least 20 children" in Visitor(clinic.staff).read("group_results", group)


def test_a_calibration_takes_the_ranks_place_on_its_own_device(clinic, games, game_model, lesson):
    group, children, _ = lesson
    clinic.consent(children[-1], {"screening": True})
    games.play(children[-1], 30, device="desktop")

    games.calibrate(game_model, clinical=False)

    triage = triage_of(group)
    assert (triage.scored[0].examinee, triage.scored[0].risk.flagged) == (children[0], True)
    assert [row.examinee for row in triage.others] == children[-1:]
    page, sample = Visitor(clinic.staff).read("group_results", group), game_model.evidence["sample"]
    assert "For trial use only" in page
    assert f"in which {sample['positive']} of 160 people had a diagnosis" in page
    assert "No calibration is in use" in Visitor(clinic.staff).read("case", children[-1])
    assert not Report.objects.exists()
    assert not RatingRequest.objects.exists()


def test_children_are_referred_once_and_their_letters_hold_no_result(clinic, lesson):
    group, children, sittings = lesson
    staff, ticked = Visitor(clinic.staff), [each.pk for each in sittings[:6]]
    children[3].first_language = "es"
    children[3].save()

    assert "Tick at least one" in staff.send("group_refer", group)
    for _ in range(2):
        staff.send("group_refer", group, sitting=ticked[:2])
    set_letterhead(address="1 Quay Street", contact="", by=clinic.administrator)
    printed = staff.post(url("group_letters", group), {"sitting": ticked})

    referred = Group.objects.get(name="4B: referred")
    invitations = Invitation.objects.filter(test__kind="battery")
    assert {each.examinee for each in invitations} == set(referred.examinees.all())
    assert len(invitations) == 2
    assert FollowUp.objects.get(sitting=sittings[0], step="referral").rank == 100
    assert "A referred group is not ranked" in staff.read("group_results", referred)
    letters = pages_of(b"".join(printed.streaming_content))
    by_name = {name: letter for letter in letters for name in NAMES if name in letter}
    assert ["1 Quay Street" in letter for letter in letters] == [True] * 6
    assert "longer set of reading tasks" in by_name["李明"]
    assert "get in touch" in by_name["<b>x</b>"]
    assert sum("No es un diagnóstico" in letter for letter in letters) == 1
    assert not any(word in letter for letter in letters for word in ("rank", "risk", "%"))


def test_nothing_follows_for_a_child_who_withdrew_or_has_no_battery(clinic, games, lesson):
    group, children, sittings = lesson
    staff = Visitor(clinic.staff)
    clinic.withdraw(children[0], "screening")
    games.test.language = "es"
    games.test.save()

    assert "has changed" in staff.send("group_letters", group, sitting=sittings[0].pk)
    assert "no battery in the language" in staff.send("group_refer", group, sitting=sittings[1].pk)
    assert not FollowUp.objects.exists()
    assert not Invitation.objects.exists()


def test_no_step_is_recorded_that_cannot_be_taken(clinic, games):
    group, children = make_class(clinic, "Ann", "Bo")
    for child in children:
        clinic.consent(child, {"screening": True})
    staff, ticked = Visitor(clinic.staff), [games.play(child).pk for child in children]
    end_early(Invited(clinic, children[1]).begin().invitation, by=clinic.staff)
    Invitation.objects.update(expires_at=timezone.now())
    assert "Bo cannot be invited" in staff.send("group_refer", group, sitting=ticked)

    group.examinees.filter(given_name="Ann").update(date_of_birth=date(2000, 1, 1))
    assert "age of consent: Ann." in staff.send("group_letters", group, sitting=ticked)
    assert not FollowUp.objects.exists()


def test_a_game_that_was_taken_earlier_and_entered_later_is_not_the_latest(clinic, games):
    group, (child,) = make_class(clinic, "Childa")
    clinic.consent(child, {"screening": True})
    recent, old = games.play(child, 0), games.play(child, 1)
    for sitting, year in ((recent, 2024), (old, 2023)):
        Sitting.objects.filter(pk=sitting.pk).update(taken_on=date(year, 5, 1))

    assert triage_of(group).rows[0].sitting == recent
    shown = Visitor(clinic.staff).get(url("case", child)).context["games"]
    assert [each["sitting"] for each in shown] == [recent, old]


def test_a_game_cannot_be_marked_unratable_as_no_rating_could_undo_it(clinic, games):
    game = games.play(clinic.register(), 0)
    with pytest.raises(Refused, match="Only sittings of a battery"):
        mark_unratable(game, reason="Interrupted", by=clinic.diagnostician)

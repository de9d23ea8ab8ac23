"""A coordinator takes a class from its roster to its sittings, without e-mail."""

import pytest

from tests.browser import class_steps as steps

pytestmark = pytest.mark.installation

ZOE, MING, OMAR, UNHEARD = NAMES = ("Zoë O'Neil-Nuñez", "李明", "Omar Haddad", "Tess Vale")


def test_a_class_goes_from_its_roster_to_the_live_view(served, visit, tmp_path):
    staff = visit(served).sign_in(served.add_member("Noor Amin", "staff"))
    steps.import_roster(staff, steps.write_roster(tmp_path / "4b.csv", NAMES))

    forms = steps.take_consent_on_paper(staff, agree=[ZOE, MING], refuse=[OMAR])
    cards = steps.invite_and_print_cards(staff, [ZOE, MING], test="game.*English")
    steps.open_live_view(staff)
    steps.sign_in_with_card(visit(served), ZOE, cards[ZOE])

    assert sorted(name for name in NAMES for form in forms if name in form) == sorted(NAMES)
    steps.sees_live(staff, ZOE, "Working")
    steps.sees_live(staff, MING, "Not started")
    steps.sees_live(staff, OMAR, "Consent was refused")
    steps.sees_live(staff, UNHEARD, "No consent yet")
    staff.check_accessibility()

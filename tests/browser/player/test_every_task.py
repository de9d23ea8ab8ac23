"""One item of every part, by each means of input, and the screens around them."""

import pytest

from tests.browser.player.battery import (
    CONTENT,
    FORMS,
    ITEMS,
    PART_OF,
    YOUNGEST,
    largest_of_each_part,
    written_items,
)
from tests.browser.player.invited import Invited
from tests.browser.player.seat import OVERFLOW, RIGHT, RIGHT_UNTIMED

pytestmark = pytest.mark.installation


@pytest.mark.parametrize(
    ("by", "age", "width", "height"),
    [("touch", 7, 1024, 690), ("touch", 30, 768, 950), ("keyboard", 30, 1366, 650)],
)  # common screens, less the browser's own bars
@pytest.mark.thorough
def test_each_task_can_be_answered_without_scrolling(by, age, width, height, site, sit):
    invited = Invited(site, age=age)
    left = largest_of_each_part(invited.form)
    seat = sit(by, viewport={"width": width, "height": height}).enter(invited.with_only(left))

    def fits(name):
        assert seat.page.evaluate(OVERFLOW) == [0, 0], name

    seat.reach("finished", at_each=fits)

    timed = {name: RIGHT if PART_OF[name].timed else RIGHT_UNTIMED for name in left}
    assert invited.marks() == timed | {left[0]: RIGHT_UNTIMED}  # the first after a resumption
    assert seat.stored() == []


@pytest.mark.thorough
def test_the_sample_is_accessible_and_keeps_nothing(sit):
    seat, posted, checked = sit(), [], set()
    seat.page.on("request", lambda request: request.method == "GET" or posted.append(request.url))

    def check(name):
        assert seat.stored() == []
        if name not in ITEMS and name not in checked:
            checked.add(name)
            seat.visitor.check_accessibility()

    seat.page.goto("/try/")
    seat.reach("finished", at_each=check)

    seat.sees(CONTENT.wording.sample_end)
    assert checked >= {"start", "sound-check", "welcome", "instructions", "finished"}
    assert posted == []


def test_each_kind_of_item_is_accessible(site, sit):
    left = largest_of_each_part(YOUNGEST)
    seat, checked = sit().enter(Invited(site).with_only(left)), set()

    def check(name):
        item = ITEMS.get(name)
        settings = ("options_are", "keys", "passage", "flash")
        kind = (type(item), *(getattr(item, each, None) for each in settings))
        if (item or name == "break") and kind not in checked:
            checked.add(kind)
            seat.visitor.check_accessibility()

    seat.reach("finished", at_each=check)

    assert {kind[0] for kind in checked} >= {type(item) for item in ITEMS.values()}


def test_a_wrong_practice_answer_is_explained_and_not_kept(site, sit):
    left = written_items(None)
    invited = Invited(site).with_only(left)
    seat = sit().enter(invited)
    practice = f"{left[0].partition('.')[0]}.{PART_OF[left[0]].practice[0].id}"
    seat.reach(practice)
    seat.visitor.check_accessibility()

    seat.answer(1 - ITEMS[practice].right_response())

    assert seat.turn() == "feedback"
    seat.visitor.sees(ITEMS[practice].feedback)
    seat.go_on()
    assert seat.turn() == practice
    assert seat.reach() == left[0]
    assert invited.answers() == {}


@pytest.mark.thorough
def test_the_item_review_pages_are_accessible(site, visit):
    diagnostician = visit(site).sign_in("diagnostician@demo.example", site.password)
    diagnostician.menu("Tests")
    diagnostician.sees(CONTENT.title)
    diagnostician.follow(CONTENT.title)
    diagnostician.sees(f"Ages {FORMS[0]}")
    test = diagnostician.page.url

    for section in CONTENT.sections:
        diagnostician.page.goto(f"{test}sections/{section.name}/")
        diagnostician.sees(section.parts[0].instructions)

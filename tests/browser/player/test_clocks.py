"""What pauses, replays and time limits make of an answer. The times are the virtual clock's."""

import pytest

from screening.content import Typed
from tests.browser.player.battery import ITEMS, PART_OF, part_where, written_items
from tests.browser.player.invited import Invited
from tests.browser.player.seat import RIGHT, RIGHT_UNTIMED, THINKING_MS

pytestmark = pytest.mark.installation

# A headless browser never hides a tab.
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.mark.thorough
def test_a_pause_or_a_hidden_tab_voids_only_that_items_time(site, sit):
    left = first, escaped, paused, hidden, last = written_items(5)
    invited = Invited(site).with_only(left)
    seat = sit().enter(invited)

    def hide_and_return():
        seat.page.evaluate(SET_HIDDEN, True)
        assert seat.turn() == "paused"
        seat.go_on()
        assert seat.turn() == "paused"  # nothing starts while the tab is hidden
        seat.page.evaluate(SET_HIDDEN, False)

    for name, interrupt in (
        (escaped, lambda: seat.page.keyboard.press("Escape")),
        (paused, seat.button("Pause").click),
        (hidden, hide_and_return),
    ):
        seat.reach(name)
        interrupt()
        seat.visitor.sees("Nothing is being timed")
        assert seat.reach() == name
        seat.answer()
    seat.reach("finished")

    voided = dict.fromkeys([first, escaped, paused, hidden], RIGHT_UNTIMED)
    assert invited.marks() == voided | {last: RIGHT}


def test_an_items_time_running_out_is_timed_out_unless_something_is_typed(site, sit):
    [unanswered] = written_items(1)
    typed = part_where(lambda part, item: isinstance(item, Typed) and part.timed)[1][0]
    invited = Invited(site).with_only([unanswered, typed])
    seat = sit("keyboard").enter(invited)

    for _ in range(2):
        name = seat.reach()
        if name == typed:
            seat.enter_draft(ITEMS[typed], ITEMS[typed].right_response())
        seat.wait(PART_OF[name].item_seconds * 1000 - 1)
        assert seat.turn() == name
        seat.wait(1)
    seat.reach("finished")

    assert invited.marks() == {unanswered: (0, None), typed: RIGHT_UNTIMED}
    assert invited.answers()[unanswered]["outcome"] == "timed_out"


def test_a_parts_time_runs_on_over_a_reload_and_a_pause_and_leaves_the_rest_not_reached(site, sit):
    part, names = part_where(lambda part, item: part.part_seconds)
    step_ms = part.item_seconds * 900
    count, rest_ms = divmod(part.part_seconds * 1000, step_ms)
    answered, unseen = names[: int(count)], names[int(count) : int(count) + 6]
    invited = Invited(site).with_only(answered + unseen)
    seat = sit().enter(invited)
    for name in answered:
        seat.reach(name)
        seat.wait(step_ms - THINKING_MS)
        seat.answer()

    seat.page.reload()
    seat.reach(unseen[0])
    seat.wait(rest_ms / 2)
    seat.page.keyboard.press("Escape")
    seat.reach(unseen[0])
    seat.wait(rest_ms / 2 - 1)
    assert seat.turn() == unseen[0]
    seat.wait(1)

    assert seat.page.locator("[data-ready]").count() == 0
    assert seat.turn() == "time-up"
    seat.visitor.check_accessibility()
    seat.reach("finished")
    outcomes = {name: (each["outcome"], each["score"]) for name, each in invited.answers().items()}
    assert outcomes == dict.fromkeys(answered, ("answered", 1)) | dict.fromkeys(
        unseen, ("not_reached", None)
    )


def test_a_replay_voids_the_time_and_starts_the_items_limit_again(site, sit):
    part, names = part_where(lambda part, item: part.replay and part.timed)
    first, replayed, last = names[:3]
    invited = Invited(site).with_only(names[:3])
    seat = sit("keyboard").enter(invited)
    seat.reach(replayed)
    nearly_all_ms = part.item_seconds * 1000 - THINKING_MS - 1

    seat.wait(nearly_all_ms)
    seat.press(seat.button("Listen again"))
    seat.wait(nearly_all_ms)
    seat.reach("finished")

    assert invited.marks() == {first: RIGHT_UNTIMED, replayed: RIGHT_UNTIMED, last: RIGHT}

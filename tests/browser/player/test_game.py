"""The game in a browser: every exercise, every means of input, and interruptions."""

import pytest

from screening.content import Round
from screening.content.exercises import EXERCISES
from screening.player.words import LANGUAGES
from tests.browser.player.game import FOR_EVER_MS, GAMES, Gamer, invited_to_game, stored_counts
from tests.browser.player.seat import OVERFLOW, TABLET, THINKING_MS

pytestmark = pytest.mark.installation

UPRIGHT = {"viewport": {"width": 768, "height": 950}}
LAPTOP = {"viewport": {"width": 1366, "height": 650}}
MOVING = "document.getAnimations().map((each) => each.animationName)"


@pytest.fixture
def gamer(site, visit):
    def seat(by="mouse", language="en", **options):
        device = TABLET | UPRIGHT if by == "touch" else LAPTOP
        # Playwright waits, in real time, for a moving button to come to rest.
        return Gamer(visit(site, **device | {"reduced_motion": "reduce"} | options), by, language)

    return seat


def play_exercise(child, number):
    """Play it with some deliberate misses. Returns the clicks, hits and misses that were made."""
    first = child.scored[name := child.turn()]
    assert name == f"e{number:02}.01"
    if isinstance(first, Round):
        plan = [] if number == 3 else [True, False, True][: 1 + number % 3]
    else:
        plan = [True, False, True, False] if number >= 30 else [True, False]
    clicks = sum(child.give(child.scored[child.turn()], right=right) for right in plan)
    if number < 30:
        child.turn()
        child.wait(FOR_EVER_MS)
    return clicks, plan.count(True), plan.count(False)


@pytest.mark.parametrize(
    ("language", "by"), [("en", "mouse"), pytest.param("es", "touch", marks=pytest.mark.thorough)]
)
def test_the_six_measures_of_every_exercise_are_what_was_done(language, by, site, gamer, visit):
    invited = invited_to_game(site, language)
    child, done, seen = gamer(by, language).enter(invited), [], []

    def look(name):
        overflow, text = child.page.evaluate(f"[({OVERFLOW})(), document.body.innerText]")
        assert overflow == [0, 0], name
        seen.extend(text.splitlines())

    for exercise in EXERCISES:
        child.reach(at_each=look)
        done.append(play_exercise(child, exercise.number))
    assert child.reach(at_each=look) == "finished"

    assert stored_counts(invited) == {e.name: [*c] for e, c in zip(EXERCISES, done, strict=True)}
    staff = visit(site).sign_in("staff@demo.example", site.password)
    staff.page.goto(f"/sittings/{invited.run('str(sitting.pk)')}/")
    staff.sees("Measures by exercise")
    assert staff.page.locator("td.number").all_inner_texts() == [
        measure
        for clicks, hits, misses in done
        for measure in (
            *map(str, (clicks, hits, misses, hits)),
            *(f"{count / max(clicks, 1) + 1e-9:.2f}" for count in (hits, misses)),
        )
    ]
    assert child.stored() == []
    other = "en" if language == "es" else "es"
    foreign = {*map(str, LANGUAGES[other]["player"].values()), *GAMES[other].wording.said()}
    assert not foreign & {line.strip() for line in seen}


@pytest.mark.thorough
def test_each_kind_is_accessible_and_works_by_keyboard(site, gamer):
    numbers = [14, 18, 22, 26, 27, 29, 30]
    invited = invited_to_game(site, only=[f"e{number}" for number in numbers])
    child, done = gamer("keyboard").enter(invited), {}
    child.reach("instructions")
    child.visitor.check_accessibility()

    for number in numbers:
        child.reach()
        child.visitor.check_accessibility()
        done[f"e{number}"] = [*play_exercise(child, number)]

    assert child.reach() == "finished"
    child.visitor.check_accessibility()
    assert stored_counts(invited).items() >= done.items()


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_dragging_counts_as_tapping_does(by, site, gamer):
    invited = invited_to_game(site, only=["e28", "e29"])
    child = gamer(by).enter(invited)

    word = child.scored[child.reach()]
    child.wait(THINKING_MS)
    for slot, place in reversed(list(enumerate(word.solution()))):
        child.drag(child.centre(".home", place), child.centre(".slot", slot))
    child.turn()
    child.wait(FOR_EVER_MS)

    words = child.scored[child.reach()].answer.split()
    child.wait(THINKING_MS)
    first, second = len(words[0]), len(words[0] + words[1])
    child.drag(child.centre(".strip span", first), child.centre(".strip span", second - 1))
    for gap in child.scored["e29.01"].solution()[2:]:
        x, y = child.centre(".gap", gap)
        child.drag((x, y - 30), (x, y + 30))
    child.done()
    child.turn()
    child.wait(FOR_EVER_MS)

    assert child.reach() == "finished"
    counts = stored_counts(invited)
    assert (counts["e28"], counts["e29"]) == ([len(word.pieces), 1, 0], [len(words) - 1, 1, 0])


@pytest.mark.thorough
def test_an_interruption_costs_no_time_and_doubles_nothing(site, gamer):
    invited = invited_to_game(site, only=["e02", "e25"])
    child = gamer().enter(invited)
    child.visitor.expect_console_error("ERR_INTERNET_DISCONNECTED")

    letter = child.scored[child.reach()]
    child.give(letter, right=False)
    child.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert child.reach("paused") == "paused"
    assert child.reach() == "e02.01"
    child.give(letter, right=False)
    child.page.reload()
    assert child.reach() == "e02.01"
    child.wait(12_000)
    child.give(letter)
    child.wait(FOR_EVER_MS)

    child.reach()
    child.visitor.context.set_offline(True)
    child.give(child.scored["e25.01"])
    child.turn()
    child.wait(20_000)
    child.page.keyboard.press("Escape")
    assert child.reach() == "e25.02"
    assert "e25" not in stored_counts(invited)
    child.visitor.context.set_offline(False)
    child.page.reload()
    assert child.reach() == "e25.02"
    child.wait(20_000)
    child.give(child.scored["e25.02"])
    child.turn()
    child.wait(FOR_EVER_MS)

    assert child.reach() == "finished"
    counts = stored_counts(invited)
    assert (counts["e02"], counts["e25"]) == ([1, 1, 0], [2, 2, 0])


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
@pytest.mark.thorough
def test_things_move_only_for_those_who_allow_it(motion, site, gamer):
    child = gamer(reduced_motion=motion).enter(invited_to_game(site, only=["e02"]))
    child.reach("instructions")
    on_the_map = child.page.evaluate(MOVING)
    child.reach()
    child.wait(THINKING_MS)
    after_a_tap = child.page.evaluate(f"document.querySelector('.mole').click(), {MOVING}")
    on_the_board = set(after_a_tap) - {"burn"}  # the clock, which then only steps

    assert [bool(on_the_map), bool(on_the_board)] == [motion != "reduce"] * 2


def test_the_spanish_sample_keeps_nothing(gamer):
    child, posted = gamer(language="es"), []
    child.page.on("request", lambda sent: sent.method == "GET" or posted.append(sent.url))
    child.page.goto("/try/?test=game&lang=es")

    assert child.reach() == "finished"
    child.sees(GAMES["es"].wording.sample_end)
    assert (posted, child.stored()) == ([], [])

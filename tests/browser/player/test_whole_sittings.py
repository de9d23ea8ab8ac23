"""Simulated people sit a whole form, and the worker scores it while the case page is open."""

import pytest

from tests.browser.player.battery import (
    CONTENT,
    FORMS,
    PART_OF,
    YOUNGEST,
    random_tapping,
    simulated_reader,
)
from tests.browser.player.invited import Invited

pytestmark = pytest.mark.installation

STRONG, WEAK = 0.1, 0.9  # quantiles of difficulty


@pytest.fixture
def staff(site, visit):
    site.finish_jobs()
    return visit(site).sign_in("staff@demo.example", site.password)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.thorough
def test_a_strong_and_a_weak_reader_get_different_results(form, site, sit, staff):
    scores = {}
    for difficulty, by_code in ((STRONG, False), (WEAK, True)):
        age, script = simulated_reader(form, difficulty=difficulty)
        invited = Invited(site, age=age)

        when_they_sit(sit(), invited, script, watched_by=staff, by_code=by_code)

        then_the_server_holds_the_script(invited, script, form)
        score = scores[difficulty] = then_there_is_a_score_and_a_draft(invited)
        assert score["misfit_reason"] == ""
        staff.sees(f"risk of dyslexia is {score['range'].replace('_', ' ')}")

    assert scores[STRONG]["range"] in ("very_low", "low")
    assert scores[WEAK]["range"] in ("high", "very_high")
    assert scores[STRONG]["high"] < scores[WEAK]["low"]


def test_random_tapping_is_flagged_and_gets_no_range(site, sit, staff):
    invited, script = Invited(site), random_tapping(YOUNGEST)

    when_they_sit(sit(), invited, script, watched_by=staff)

    then_the_server_holds_the_script(invited, script, YOUNGEST)
    score = then_there_is_a_score_and_a_draft(invited)
    assert score["misfit_reason"]
    assert (score["value"], score["range"]) == (None, "")
    staff.sees("The answers could not be interpreted")


def when_they_sit(seat, invited, script, *, watched_by, by_code=False):
    seat.enter(invited, by_code=by_code)
    watched_by.page.goto(invited.case)
    watched_by.sees("Under way: 0 of")
    seat.play_through(script)
    seat.sees("Your answers have arrived")
    assert seat.stored() == []


def then_the_server_holds_the_script(invited, script, form):
    stored = invited.answers()
    assert list(stored) == list(CONTENT.columns(form))
    for name, answer in stored.items():
        meant = script[name]
        assert (answer["outcome"], answer["response"]) == (meant["outcome"], meant.get("response"))
        timed = PART_OF[name].timed and meant["outcome"] == "answered"
        assert answer["seconds"] == (meant["ms"] / 1000 if timed else None), name


def then_there_is_a_score_and_a_draft(invited):
    invited.site.finish_jobs()
    assert invited.run("[report.state for report in sitting.reports.all()]") == ["draft"]
    [score] = invited.run("list(sitting.scores.values())")
    return score

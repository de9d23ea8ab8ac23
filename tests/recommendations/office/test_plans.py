import re

import pytest

from demo.office import seed_office
from recommendations.engine.loading import built_in_rules
from recommendations.engine.supports.items import DIFFICULTIES, SUPPORTS
from recommendations.models import Accommodation, Letter, Plan, Student
from recommendations.office.catalogue.defaults import amounts_advised_by
from recommendations.office.plans.services import give_feedback
from recommendations.office.totals import band, totals_for
from recommendations.office.words import words
from recommendations.questionnaire.ranking import feedback_of, ranking_for
from records.errors import Refused
from tests.recommendations.supports.students import answered
from tests.visiting import Visitor, url


def test_the_first_catalogue_is_sound_and_covers_the_advice_and_the_supports(clinic):
    entries = list(Accommodation.objects.all())
    for entry in entries:
        entry.full_clean(
            validate_constraints=False, validate_unique=False, exclude=["organisation"]
        )
    assert sorted(entry.support for entry in entries if entry.support) == sorted(SUPPORTS)
    for rule in built_in_rules():
        amounts = amounts_advised_by(rule.id)
        for_study = rule.when.stages != ("work",)
        assert bool(amounts) == (rule.kind == "accommodation" and for_study), rule.id
        if "extra-time" in amounts:
            assert f"{amounts['extra-time']}%" in rule.text
    keys = [
        {(part, key) for part, said in words(at).items() for key in said} for at in ("en", "es")
    ]
    assert keys[0] == keys[1]


def test_what_a_decision_needs(desk):
    screened, assessed = desk.student(evidence="screening"), desk.student("Ana Ruiz")
    declined = {"status": "declined", "ground": "no_need"}
    for student, decision, why in [
        (screened, {}, "only a provisional plan"),
        (screened, {"until": desk.day(-1)}, "needs a last day"),
        (assessed, {"amounts": {"extra-time": 900}}, "from 1 to 200"),
        (assessed, declined, "Explain"),
        (assessed, declined | {"ground": "ranking", "message": "No."}, "Choose the reason"),
        (assessed, declined | {"message": "It is low in your ranking."}, "never justifies"),
    ]:
        with pytest.raises(Refused, match=why):
            desk.plan(student, **decision)
    assert not Plan.objects.exists()
    assert desk.plan(assessed) == desk.plan(assessed)
    desk.plan(assessed, **declined, message="Please come and talk.")
    page = Visitor().read("own_page", desk.token(assessed))
    assert "does not show a need" in page
    assert "Which courses" not in page


def test_another_disability_gets_a_plan_without_a_ranking(desk):
    student = desk.student(need="hearing", evidence="medical")
    page = desk.browser.send(
        "office_plan", student, desk.term, status="approved", **{"grant-captions": "on"}
    )
    assert "Approved Change the plan Captions" in page
    assert not re.search("Ranked|questionnaire", page)


def test_feedback_opens_when_asked_for_and_moves_the_ranking_at_once(clinic, desk):
    student = desk.student()
    answered(clinic, student.examinee)
    desk.plan(student, "extra-time", "recording", "slides")
    token, prefix = desk.token(student), desk.term.reference
    rated = {f"{prefix}-recording": 0, f"{prefix}-extra-time": 5, f"{prefix}-slides": "not_used"}

    def chances():
        return {each.code: each.probability for each in ranking_for(student.examinee).supports}

    before = chances()
    Visitor().send("own_page", token, feedback=desk.term.pk, **rated)
    assert chances() == before
    desk.browser.send("office_feedback_ask", desk.term)
    for _ in range(2):
        Visitor().send("own_page", token, feedback=desk.term.pk, **rated)
    assert student.feedback.count() == 3
    assert chances()["S15"] == 0
    assert chances()["T15"] < before["T15"]  # recordings of lessons go with recording them
    assert 0 < chances()["S14"] < 1
    Visitor().send("own_page", token, feedback=desk.term.pk, **{f"{prefix}-recording": "not_used"})
    assert chances() == before
    assert not student.examinee.support_ratings.filter(support="S15").exists()


def test_not_used_takes_back_only_that_terms_rating(desk):
    slides, earlier = Accommodation.objects.get(code="slides"), desk.add_term("Summer", -90, -40)
    desk.term.feedback_asked = True
    for number in range(6):
        student = desk.student(f"Student {number}")
        desk.plan(student, "slides")
        if number:
            give_feedback(student, earlier, {slides: 4})
        for rating in (0, None):
            give_feedback(student, desk.term, {slides: rating})
        assert feedback_of(student.examinee) == ({"S14": 4} if number else {})
    assert totals_for([earlier, desk.term])[-1].rows == {slides.name_en: "4.0"}
    assert "They gave it 4 of 5 after use" in desk.browser.read("office_plan", student, desk.term)


def test_the_plan_form_shows_the_rankings_cautions(clinic, desk):
    student = desk.student()
    answered(clinic, student.examinee, answers=dict.fromkeys(DIFFICULTIES, 5))
    assert "Every answer is the same" in desk.browser.read("office_plan", student, desk.term)


def test_renewal_carries_what_still_holds_and_names_the_rest(desk):
    usual = desk.with_letter("Usual")
    desk.plan(desk.student("Long", evidence=None), until=desk.day(100))
    desk.plan(desk.student("Short", evidence=None), until=desk.day(20))
    desk.plan(desk.student("Partial"), only_in={"extra-time": ["BIO101"]})
    desk.plan(desk.student("Declined"), status="declined", ground="no_need", message="No need.")
    spring = desk.add_term("Spring", 70, 160)
    assert "1 plan is renewed" in desk.browser.send("office_plan_renew", usual, spring)
    page = desk.browser.send("office_renew", spring)
    assert "0 plans are renewed" in desk.browser.send("office_renew", spring)
    assert {(p.student.name, p.until, str(p.grants.get())) for p in spring.plans.all()} == {
        ("Usual", None, "Extra time: 25%"),
        ("Long", desk.day(100), "Extra time: 25%"),
    }
    assert "Partial Part of it was for particular courses. Short The provisional plan" in page
    assert Letter.objects.count() == 1


def test_counts_are_given_in_bands():
    assert [band(n) for n in (0, 4, 5, 39)] == [*["fewer than 5"] * 2, "5 to 9", "35 to 39"]


def test_the_simulated_term_fills_the_queue_and_the_totals(clinic):
    seed_office(clinic.adviser)
    adviser = Visitor(clinic.adviser)
    home = adviser.read("office")
    for sign in ("Waiting for a plan 1", "running out 1", "choose their courses 1", "late change"):
        assert sign in home
    year = Plan.objects.first().term.starts_on
    year = year.year - (year.month < 8)
    totals = adviser.get(url("office_totals"), {"year": year, "csv": ""}).content.decode()
    for row in ("With a decision,5 to 9", "Extra time,5 to 9", "Hearing,fewer", "Captions,fewer"):
        assert row in totals
    assert not any(student.name in totals for student in Student.objects.all())


def test_feedback_is_not_offered_before_a_term_begins(desk):
    assert "Ask for feedback" in desk.browser.read("office_term", desk.term)
    assert "Ask for feedback" not in desk.browser.read(
        "office_term", desk.add_term("Spring", 70, 99)
    )

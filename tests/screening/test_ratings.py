import pytest

from psychometrics.agreement.dashboard import dashboard_for
from psychometrics.battery.sample import draw_sample
from records.errors import Refused
from screening.models import RatingRequest
from screening.ratings.blindness import unveil
from screening.ratings.queue import claim_next, pass_on
from screening.ratings.services import verdict_on
from tests.visiting import Visitor, url

pytestmark = pytest.mark.django_db


@pytest.fixture
def second(clinic):
    clinic.set_policies(second_rating_share=100)
    return clinic.hire("diagnostician")


def waiting():
    return [request.kind for request in RatingRequest.objects.all()]


def sampled(clinic):
    return sorted(rating.overall for rating in draw_sample(clinic.test, None, None).ratings)


def test_a_rater_takes_a_case_rates_it_and_moves_on(clinic):
    first, following, rater = clinic.sit(), clinic.sit(), Visitor(clinic.diagnostician)
    assert f"Rate case {first.examinee.reference}" in rater.send("rate_next")
    rater.send("rate", first, overall=0, naming_speed=0, word_reading=10)
    assert first.ratings.get().by_scale == {"overall": 0, "naming_speed": 0, "word_reading": 10}
    assert claim_next(by=clinic.diagnostician) == following


@pytest.mark.parametrize("overall", [11, -1, float("nan")])
def test_a_rating_off_the_scale_is_refused(clinic, overall):
    with pytest.raises(Refused, match="0 to 10"):
        clinic.rate(clinic.sit(), overall)


def test_a_case_is_one_raters_until_they_pass(clinic, second):
    sitting = clinic.sit()
    assert (claim_next(by=clinic.diagnostician), claim_next(by=second)) == (sitting, None)
    pass_on(sitting, by=clinic.diagnostician)
    assert (claim_next(by=clinic.diagnostician), claim_next(by=second)) == (None, sitting)


@pytest.mark.parametrize(("other", "then"), [(4, []), (5, ["adjudication"])])
def test_a_gap_of_three_goes_to_adjudication(clinic, second, other, then):
    sitting = clinic.sit()
    clinic.rate(sitting, 2)
    assert (claim_next(by=clinic.diagnostician), claim_next(by=second)) == (None, sitting)
    clinic.rate(sitting, other, by=second)
    assert waiting() == then


def test_an_adjudication_settles_the_report_and_enters_no_sample(clinic, second):
    third, sitting = clinic.hire("diagnostician"), clinic.sit()
    clinic.rate(sitting, 2)
    clinic.rate(sitting, 8, by=second)
    assert (claim_next(by=second), claim_next(by=third)) == (None, sitting)
    with pytest.raises(Refused, match="adjudication"):
        clinic.sign(sitting)
    assert "The ratings to settle" in Visitor(third).read("rate", sitting)
    Visitor(third).send("rate", sitting, overall=7, adjudicating="True")
    assert (waiting(), sampled(clinic)) == ([], [2, 8])
    assert clinic.sign(sitting).content["findings"]["range"] == "high"


def test_two_diagnosticians_can_settle_their_own_dispute(clinic, second):
    sitting = clinic.sit()
    clinic.rate(sitting, 2)
    clinic.rate(sitting, 8, by=second)
    assert claim_next(by=second) == sitting
    Visitor(second).send("rate", sitting, overall=6, adjudicating="True")
    assert (verdict_on(sitting).by_scale, sampled(clinic)) == ({"overall": 6}, [2, 8])


def test_a_dispute_does_not_start_from_the_rating_of_whoever_settles_it(clinic, second):
    def chosen():
        return Visitor(second).get(url("rate", sitting)).context["form"]["overall"].value()

    sitting = clinic.sit()
    clinic.rate(sitting, 8, by=second)
    assert chosen() == 8
    clinic.rate(sitting, 2)
    assert chosen() is None


def test_the_dashboard_counts_the_age_groups_that_a_calibration_does(clinic):
    def by_age():
        needs = dashboard_for(clinic.test, clinic.lead).needs
        return {need.group: need.rated for need in needs if need.group.startswith("Aged")}

    for age in (9.99, 10, None):
        clinic.rate(clinic.sit(age=age, answers={}), 5)
    assert by_age() == {"Aged 7-9": 1, "Aged 10-15": 1, "Aged 16 up": 0}
    clinic.rate(clinic.sit(age=6.5, answers={}), 5)
    assert by_age()["Aged under 7"] == 1


def test_a_lone_diagnostician_waits_for_nobody(clinic):
    clinic.set_policies(second_rating_share=100)
    assert clinic.signed_report().state == "signed"
    assert waiting() == []


def test_an_unratable_sitting_leaves_the_queue_and_the_sample(clinic, second):
    sitting = clinic.sit()
    clinic.rate(sitting, 5)
    Visitor(second).send("rate_unratable", sitting, reason="The fire alarm rang")
    assert (waiting(), sampled(clinic)) == ([], [])
    with pytest.raises(Refused):
        clinic.sign(sitting)


def test_a_correction_keeps_the_earlier_value(clinic):
    sitting = clinic.sit()
    clinic.rate(sitting, 2)
    clinic.rate(sitting, 8)
    assert list(sitting.ratings.values_list("overall", "is_current")) == [(2, False), (8, True)]
    assert (verdict_on(sitting).by_scale, sampled(clinic)) == ({"overall": 8}, [8])


def test_only_blind_ratings_enter_a_sample(clinic):
    blind, informed = clinic.sit(), clinic.sit()
    clinic.rate(blind, 3)
    for sitting in (blind, informed):
        unveil(sitting, by=clinic.diagnostician)
        clinic.rate(sitting, 9)
    assert sampled(clinic) == [3]


def test_the_dashboard_shows_agreement_leniency_and_what_is_needed(clinic, second):
    for overall in [0, 1, 2, 3, 4, 6, 7, 8, 9] * 2:
        sitting = clinic.sit(answers={})
        clinic.rate(sitting, overall)
        clinic.rate(sitting, overall + 1, by=second)
    dashboard = dashboard_for(clinic.test, clinic.lead)
    missing = {need.group: need.missing for need in dashboard.needs}
    leniency = {name: rater.leniency for name, rater in dashboard.raters}
    assert (missing["Everyone"], missing["Aged 7-9"], missing["Aged 10-15"]) == (132, 12, 30)
    assert (missing["Rated 6 or more"], dashboard.double_rated) == (22, 18)
    assert 0.9 < dashboard.agreement[0][1].value < 1
    assert leniency[second.name] > 0 > leniency[clinic.diagnostician.name]
    assert "18 cases rated twice" in Visitor(clinic.lead).read("agreement")

"""When a calibration is clinical, and when it is for trial use only."""

from datetime import date
from types import SimpleNamespace

import pytest

from psychometrics.battery.floors import floors
from psychometrics.calibrations import diagnosis_check
from psychometrics.calibrations.approval import approve
from psychometrics.calibrations.standing import standing_of
from psychometrics.models import Score
from records.consent.models import Purpose
from records.consent.services import withdraw_consent
from records.errors import Refused
from reports.work.stranded import follow_lost_standing
from screening.models import RatingRequest
from screening.versions.services import approve_items
from tests.visiting import Visitor, run_jobs

AT_THE_FLOORS = {
    "r": 0.70,
    "reliability": 0.85,
    "used": 150,
    "positive": 30,
    "negative": 30,
    "age_groups": {"7-9": 30, "10-15": 120},
}


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"r": 0.699},
        {"r": None},
        {"reliability": 0.849},
        {"used": 149},
        {"positive": 29},
        {"negative": 29},
        {"age_groups": {"7-9": 29, "10-15": 121}},
        {"age_groups": {"7-9": 30, "10-15": 120, "16 up": 0}},
    ],
    ids=str,
)
def test_each_floor_holds_exactly(change):
    figures = AT_THE_FLOORS | {"error_includes_raters": False} | change
    failed = [each for each in floors({"sample": figures, "held_out": figures}) if not each.passed]
    assert len(failed) == len(change)
    assert not {each.found for each in failed} & {"0.70", "0.85"}


@pytest.mark.django_db
class TestApproval:
    def test_clinical_use_needs_the_items_approved_and_the_leads_word(self, clinic):
        calibration = clinic.candidate()
        with pytest.raises(Refused, match="items"):
            approve(calibration, clinical=True, by=clinic.lead)
        clinic.approve_items()
        assert not standing_of(calibration).clinical
        assert not standing_of(clinic.put_to_use(calibration, clinical=False)).clinical
        assert standing_of(clinic.put_to_use(calibration)).clinical

    def test_items_added_since_the_page_was_read_are_not_approved(self, clinic):
        with pytest.raises(Refused, match="gained items"):
            approve_items(clinic.test, seen=len(clinic.test.items) - 1, by=clinic.diagnostician)

    @pytest.mark.parametrize("origin", [{"people": "not_stated"}, {"ratings": "derived"}], ids=str)
    def test_a_doubtful_origin_allows_trial_use_only(self, clinic, origin):
        calibration = clinic.candidate(**origin)
        clinic.approve_items()
        Visitor(clinic.lead).send("calibration_approve", calibration, use="clinical")
        calibration.refresh_from_db()
        assert calibration.state == "candidate"


def diagnose(clinic, outcome, level, people):
    for _ in range(people):
        clinic.diagnose(clinic.sit(level=level).examinee, outcome)


@pytest.mark.django_db
def test_diagnoses_count_from_thirty_of_each_and_must_agree_four_times_in_five(clinic):
    diagnose(clinic, "confirmed", 9, 24)
    diagnose(clinic, "confirmed", 1, 6)
    diagnose(clinic, "excluded", 1, 29)
    calibration = clinic.put_to_use()
    assert not standing_of(calibration).diagnoses.applies
    diagnose(clinic, "excluded", 1, 1)
    run_jobs()
    standing = standing_of(calibration)
    assert (standing.diagnoses.applies, standing.clinical) == (True, True)

    missed = clinic.scored(level=1)
    clinic.diagnose(missed.examinee, "confirmed")
    assert not standing_of(calibration).clinical
    assert "too little with recorded diagnoses" in Visitor(clinic.staff).read(
        "case", missed.examinee
    )
    with pytest.raises(Refused, match="trial use only"):
        clinic.sign(missed)
    with pytest.raises(Refused, match="recorded diagnoses"):
        clinic.put_to_use()

    clinic.diagnose(missed.examinee, "retracted")
    assert standing_of(calibration).clinical

    # A withdrawal tips it too, and whoever then lacks a rating reaches the raters.
    clinic.set_policies(monitoring_share=0)
    diagnose(clinic, "confirmed", 9, 4)
    diagnose(clinic, "confirmed", 1, 1)
    waiting = clinic.scored()
    follow_lost_standing(clinic.organisation)
    run_jobs()
    assert not RatingRequest.objects.filter(sitting=waiting).exists()
    caught = Score.objects.filter(range="very_high", sitting__examinee__diagnoses__isnull=False)
    clinic.withdraw(caught.first().sitting.examinee, "calibration")
    follow_lost_standing(clinic.organisation)
    run_jobs()
    assert RatingRequest.objects.filter(sitting=waiting).exists()


@pytest.mark.django_db
def test_someone_in_the_sample_is_judged_as_held_out_even_after_sitting_again(clinic):
    calibration, first = clinic.put_to_use(), clinic.sit(level=9)
    calibration.sample.create(
        organisation=clinic.organisation, examinee=first.examinee, sitting=first, range="moderate"
    )
    again = clinic.scored(first.examinee, level=9)
    clinic.diagnose(first.examinee, "confirmed")
    assert again.scores.get().range == "very_high"
    check = standing_of(calibration).diagnoses
    assert (check.confirmed, check.caught) == (1, 0)


@pytest.mark.django_db
def test_only_a_page_reuses_a_slow_check_and_not_after_a_new_diagnosis(clinic, monkeypatch):
    def confirmed(*, in_transaction=False):
        # The test itself runs in one.
        monkeypatch.setattr(
            diagnosis_check, "connection", SimpleNamespace(in_atomic_block=in_transaction)
        )
        return standing_of(calibration).diagnoses.confirmed

    monkeypatch.setattr(diagnosis_check, "SLOW_FROM", 1)
    calibration = clinic.put_to_use()
    people = [clinic.scored().examinee for _ in range(3)]
    for number, person in enumerate(people, 1):
        clinic.diagnose(person, "confirmed")
        assert confirmed() == number
    for person in people[:2]:
        withdraw_consent(person, [Purpose.CALIBRATION], asked_by="A parent", by=clinic.staff)
        before = confirmed()
        assert confirmed(in_transaction=True) == before - 1
    monkeypatch.setattr(diagnosis_check, "KEPT_SECONDS", -1)
    confirmed(in_transaction=True)
    withdraw_consent(people[2], [Purpose.CALIBRATION], asked_by="A parent", by=clinic.staff)
    assert confirmed() == 0


@pytest.mark.django_db
def test_the_latest_sitting_is_the_one_taken_last_and_not_entered_last(clinic):
    calibration = clinic.put_to_use()
    latest = clinic.scored(level=9, taken_on=date(2026, 5, 1))
    clinic.scored(latest.examinee, level=1, taken_on=date(2025, 5, 1))
    clinic.diagnose(latest.examinee, "confirmed")
    assert standing_of(calibration).diagnoses.caught == 1

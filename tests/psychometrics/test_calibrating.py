"""Calibrations that are made from an organisation's own records."""

import io
import zipfile
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from demo.simulators.battery import simulate
from psychometrics.battery.floors import floors
from psychometrics.battery.method import Battery
from psychometrics.calibrations.approval import approve
from psychometrics.calibrations.provenance import Provenance
from psychometrics.calibrations.standing import standing_of
from psychometrics.engine.battery import Ratings, Settings, calibrate
from psychometrics.engine.model_file import ModelFile
from records.errors import Refused
from records.models import Examinee, Job
from screening.models import Sitting
from tests.simulation import as_files, cohort
from tests.visiting import Visitor, url

pytestmark = pytest.mark.django_db


def import_cohort(clinic, sample, **ratings):
    clinic.import_sample(*as_files(sample.responses, replace(sample.ratings, **ratings)))


def test_a_rated_sample_gives_a_clinical_model_that_names_nobody(clinic):
    raters = tuple(f"Doctor Featherstone {name}" for name in cohort().ratings.raters)
    import_cohort(clinic, cohort(), raters=raters)
    own = clinic.sit(behaviour="random")
    clinic.rate(own, 9)
    _, calibration = clinic.calibrate()
    assert (calibration.state, calibration.sample.count()) == ("candidate", 201)
    assert standing_of(clinic.put_to_use(calibration)).clinical
    assert calibration.scores.count() == 201

    lead = Visitor(clinic.lead)
    assert "Ottilie" not in lead.read("calibration", calibration)
    archive = zipfile.ZipFile(io.BytesIO(lead.download("model_export", calibration)))
    contents = b"".join(map(archive.read, archive.namelist())).decode("latin-1")
    personal = ["Ottilie", "Featherstone", str(clinic.diagnostician.pk), clinic.lead.name]
    personal += [*cohort().responses.persons, *(str(each.pk) for each in Sitting.objects.all())]
    assert [word for word in personal if word in contents] == []


def test_shuffled_ratings_fail_the_floors(clinic):
    sample = cohort(items=6)
    import_cohort(
        clinic, sample, values=np.random.default_rng(0).permutation(sample.ratings.values)
    )
    clinic.approve_items()
    _, calibration = clinic.calibrate()
    assert calibration.summary["held_out"]["r"] < 0.25
    with pytest.raises(Refused, match="correlation"):
        approve(calibration, clinical=True, by=clinic.lead)


@pytest.mark.parametrize(("sittings", "rated"), [(0, 0), (4, 0), (4, 4)])
def test_a_sample_that_is_too_small_gets_an_explanation(clinic, sittings, rated):
    for level in range(sittings):
        sitting = clinic.sit(level=2 * level + 1)
        if level < rated:
            clinic.rate(sitting, 2 * level + 1)
    job, calibration = clinic.calibrate()
    assert (calibration, job.state, job.attempt) == (None, "failed", 1)
    assert job.message in Visitor(clinic.lead).read("calibration_progress", job)


def test_the_model_leaves_out_other_ages_and_whoever_withdrew_meanwhile(clinic, monkeypatch):
    import_cohort(clinic, cohort(100, items=6))
    leaver = Examinee.objects.filter(sittings__age__lt=10).earliest("external_id")
    fit = Battery.fit_records

    def fit_then_withdraw(*args):
        fitted = fit(*args)
        clinic.withdraw(leaver, "calibration")
        return fitted

    monkeypatch.setattr(Battery, "fit_records", fit_then_withdraw)
    _, calibration = clinic.calibrate(oldest=15)
    children = Sitting.objects.filter(age__lt=16).exclude(examinee=leaver)
    assert {member.sitting for member in calibration.sample.all()} == set(children)
    clinic.put_to_use(calibration, clinical=False)
    adult = calibration.scores.filter(sitting__age__gte=16)
    assert {(score.value, score.range, bool(score.note)) for score in adult} == {(None, "", True)}
    assert "fewer than 150 people" in " ".join(standing_of(calibration).shortfalls)


def test_equating_adds_items_and_keeps_the_scale(clinic):
    base, sitting = clinic.put_to_use(), clinic.scored()
    clinic.import_sample(as_files(with_new_item(), cohort().ratings)[0])
    clinic.test.refresh_from_db()
    _, equated = clinic.calibrate(equate=True)
    assert set(equated.provenance.items) - set(base.provenance.items) == {"words.99"}
    assert not standing_of(equated).eligible
    clinic.put_to_use(equated)
    before, after = (sitting.scores.get(calibration=each).value for each in (base, equated))
    assert after == pytest.approx(before, abs=1e-6)


def test_equating_is_offered_with_a_calibration_in_use_and_refuses_other_cuts(clinic):
    lead, address = Visitor(clinic.lead), f"{url('calibration_start')}?test={clinic.test.pk}"
    assert "Keep the scale" not in lead.get(address).text
    clinic.put_to_use()
    assert "Keep the scale" in lead.get(address).text
    asked = {"equate": "on", "seed": 0}
    assert "keeps its cuts" in lead.post(address, asked | {"cuts": "1 3 5 7"}).text
    assert lead.post(address, asked | {"cuts": "2 4 6 8"}).status_code == 302


def test_a_sample_that_is_too_small_leaves_the_home_page_after_a_day(clinic):
    job, _ = clinic.calibrate()
    assert "did not finish 1" in Visitor(clinic.lead).read("home")
    Job.objects.update(sent_at=job.sent_at - timedelta(hours=25))
    assert "did not finish 1" not in Visitor(clinic.lead).read("home")


def test_equating_does_not_bring_back_an_item_that_the_lead_dropped():
    sample, settings = cohort(), Settings(drop_items=("words.04",))
    fit = calibrate(sample.responses, sample.ratings, settings)
    base = ModelFile("battery", *fit.model.to_parts(), fit.evidence)
    equated = Battery()._equate(base, with_new_item(), Settings(), Provenance(), lambda *_: None)
    summary = equated.evidence["equating"]
    assert summary["new_items"] == ["words.99"]
    assert "words.04" in [item["name"] for item in summary["set_aside"]]


def test_equating_does_not_wipe_a_failed_check_against_diagnoses(clinic):
    base = clinic.put_to_use()
    clinic.import_sample(as_files(with_new_item(), cohort().ratings)[0])
    clinic.test.refresh_from_db()
    for number, examinee in enumerate(Examinee.objects.order_by("external_id")[:70]):
        clinic.diagnose(examinee, "confirmed" if number % 2 else "excluded")
    assert not standing_of(base).eligible
    _, equated = clinic.calibrate(equate=True)
    clinic.approve_items()
    assert standing_of(equated).shortfalls == ["it agrees too little with recorded diagnoses"]


def with_new_item():
    responses = cohort().responses
    right = np.random.default_rng(0).normal(cohort().truth.measures[:, 0], 3) < 5
    values = np.column_stack([responses.values, right])
    return replace(responses, columns=(*responses.columns, "words.99"), values=values)


def test_a_lone_raters_noise_does_not_count_against_reliability():
    cohort = simulate(300, seed=5)
    people = np.arange(300)
    noisy = cohort.truth.measures[:, :1] + np.random.default_rng(5).normal(0, 1.5, (300, 1))
    alone = Ratings(cohort.responses.persons, ("A",) * people.size, ("overall",), noisy.clip(0, 10))
    evidence = calibrate(cohort.responses, alone).evidence
    assert evidence["held_out"]["reliability"] < 0.85 < evidence["held_out"]["split_half"] < 0.99
    assert all(check.passed for check in floors(evidence))
    evidence["sample"]["age_groups"]["10-15"] = 0
    assert [check.shortfall for check in floors(evidence) if not check.passed] == [
        "it had fewer than 30 people in an age group"
    ]

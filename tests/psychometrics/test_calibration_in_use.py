import pytest

from psychometrics.calibrations.approval import retire
from psychometrics.calibrations.evidence_pdf import request_pdf
from psychometrics.calibrations.review import review_context
from psychometrics.models import Calibration
from psychometrics.scores.misfit import unresolved
from psychometrics.scores.scoring import score_all
from reports.contents.conclusion import conclusion_of
from reports.work.queues import ready_to_sign
from screening.ratings.queue import open_to
from screening.versions.services import flag_item
from tests.visiting import Visitor, pages_of, run_jobs

pytestmark = pytest.mark.django_db


def test_a_candidate_changes_nothing_and_is_compared_with_the_one_in_use(clinic):
    first = clinic.put_to_use()
    sitting, _ = clinic.scored(), clinic.scored(level=1)
    changes = review_context(clinic.candidate())["changes"]
    assert (changes.total, changes.changed) == (2, 0)
    assert conclusion_of(sitting).score.calibration == first


def test_replacing_and_rolling_back_keep_every_score(clinic):
    first, sitting = clinic.put_to_use(), clinic.scored()
    original = sitting.scores.get()
    second = clinic.put_to_use()
    assert conclusion_of(sitting).score.calibration == second
    later = clinic.scored()
    clinic.put_to_use(first)
    assert list(Calibration.objects.filter(state="approved")) == [first]
    assert (conclusion_of(sitting).score, sitting.scores.count()) == (original, 2)
    assert conclusion_of(later).score.calibration == first


def test_rescoring_reaches_every_batch_and_doubles_nothing(clinic, monkeypatch):
    monkeypatch.setattr("psychometrics.scores.scoring.BATCH", 2)
    sittings = [clinic.sit() for _ in range(5)]
    score_all(clinic.put_to_use())
    run_jobs()
    assert {(each.scores.count(), each.reports.count()) for each in sittings} == {(1, 1)}


def test_calibrations_and_scores_cannot_be_rewritten(clinic):
    calibration, score = clinic.put_to_use(), clinic.scored().scores.get()
    with pytest.raises(ValueError, match="immutable"):
        calibration.save(update_fields=["summary"])
    with pytest.raises(ValueError, match="never overwritten"):
        score.save()


@pytest.mark.parametrize("sitting", [{"age": 5.5}, {"answers": {}}], ids=str)
def test_a_sitting_that_gets_no_score_says_why_and_waits_for_a_rating(clinic, sitting):
    clinic.set_policies(monitoring_share=0)
    clinic.put_to_use()
    sitting = clinic.scored(**sitting)
    page = Visitor(clinic.staff).read("case", sitting.examinee)
    assert f"gave no score. {sitting.scores.get().note}" in page
    assert "out of 10" not in page
    assert [request.sitting for request in open_to(clinic.diagnostician)] == [sitting]


def test_retiring_a_clinical_calibration_sends_unsigned_cases_back_to_the_raters(
    clinic, monkeypatch
):
    monkeypatch.setattr("reports.work.stranded.BATCH", 2)
    clinic.set_policies(monitoring_share=0)
    sittings, rater = {clinic.sit() for _ in range(3)}, clinic.diagnostician
    calibration = clinic.put_to_use()
    assert (open_to(rater).count(), ready_to_sign(rater).count()) == (0, 3)
    retire(calibration, by=clinic.lead)
    assert not ready_to_sign(rater).exists()
    assert all(conclusion_of(sitting).bar_to_signing for sitting in sittings)
    run_jobs()
    assert {request.sitting for request in open_to(rater)} == sittings


@pytest.mark.parametrize("clinical", [False, True])
def test_a_new_sitting_waits_for_a_rating_unless_its_score_can_carry_the_report(clinic, clinical):
    clinic.set_policies(monitoring_share=0)
    clinic.put_to_use(clinical=clinical)
    clinic.scored()
    assert open_to(clinic.diagnostician).count() == (not clinical)
    flag_item(clinic.test, clinic.test.items[0], note="Ambiguous", by=clinic.diagnostician)
    run_jobs()
    later = clinic.scored()
    assert later in [request.sitting for request in open_to(clinic.diagnostician)]


@pytest.mark.parametrize("outcome", ["sit_again", "rate", "refer"])
def test_a_flag_waits_in_the_queue_until_it_is_resolved(clinic, outcome):
    clinic.set_policies(monitoring_share=0)
    clinic.put_to_use()
    flagged, _ = clinic.scored(behaviour="random"), clinic.scored()
    assert [score.sitting for score in unresolved(clinic.diagnostician)] == [flagged]
    Visitor(clinic.diagnostician).send("misfit_resolve", flagged, outcome=outcome)
    assert flagged.resolutions.get().outcome == outcome
    assert not unresolved(clinic.diagnostician).exists()


def test_the_review_and_its_pdf_say_why_it_is_for_trial_use(clinic):
    calibration, lead = clinic.candidate(), Visitor(clinic.lead)
    why = "trial use only, because no diagnostician has approved"
    assert why in lead.read("calibration", calibration)
    request_pdf(calibration, by=clinic.lead)
    run_jobs()
    assert why in " ".join(pages_of(lead.download("evidence_pdf", calibration)))

"""What the case page, the report and its PDF claim."""

import re

import pytest

from psychometrics.calibrations.approval import retire
from psychometrics.scores.misfit import resolve_misfit
from reports.editing.services import set_override
from reports.editions.document import document_of
from screening.sittings.services import release_range
from tests.reports.reading import draft, versions
from tests.visiting import Visitor, pages_of, run_jobs, text_of

pytestmark = pytest.mark.django_db

RANGE = re.compile(r"out of 10|very high|very low|risk of dyslexia is|Stands out as", re.I)


def report_text(sitting):
    return text_of(document_of(sitting.reports.get())["professional"].html)


def pdf_pages(clinic, sitting):
    staff, report = Visitor(clinic.staff), sitting.reports.get()
    staff.send("report_make_pdf", report)
    run_jobs()
    return pages_of(staff.download("report_pdf", report))


def everywhere(clinic, sitting):
    case = Visitor(clinic.staff).read("case", sitting.examinee)
    return [case, report_text(sitting), " ".join(pdf_pages(clinic, sitting))]


def test_a_first_day_report_names_its_rating_and_has_no_interval(clinic):
    sitting = clinic.sit()
    clinic.rate(sitting, 7, naming_speed=8)
    text = text_of(document_of(clinic.sign(sitting))["professional"].html)
    assert "By a diagnostician's rating, the risk of dyslexia is high" in text
    assert "7 out of 10" in text
    assert "95%" not in text
    assert "not a diagnosis" in text


def test_a_clinical_report_gives_an_interval_and_says_what_is_unchecked(clinic):
    clinic.put_to_use()
    sitting = clinic.scored(level=1)
    clinic.sign(sitting)
    pages = pdf_pages(clinic, sitting)
    text = " ".join(pages)
    assert "with a 95% interval" in pages[0]
    assert "unchecked against confirmed diagnoses" in text
    assert "cannot rule it out" in text
    assert not re.search("draft|trial use", text, re.I)


def test_a_moderate_result_is_inconclusive_and_advises_assessment(clinic):
    sitting = clinic.rate(clinic.sit(), 5).sitting
    advice = clinic.sign(sitting).content["advice"]
    assert "moderate, which is inconclusive" in report_text(sitting)
    assert "further_assessment" in {each["kind"] for each in advice}


def test_a_trial_draft_says_both_on_every_page(clinic):
    clinic.put_to_use(clinical=False)
    sitting = clinic.scored()
    pages = pdf_pages(clinic, sitting)
    assert len(pages) > 1
    assert all("Draft" in page for page in pages)
    for page in [*pages, Visitor(clinic.staff).read("case", sitting.examinee)]:
        assert "trial use only" in page
        assert "no diagnostician has approved" in page


def test_a_trial_score_stands_beside_a_rating_and_disagreement_is_stated(clinic):
    clinic.put_to_use(clinical=False)
    text = report_text(clinic.rate(clinic.scored(), 3).sitting)
    assert "rating, the risk of dyslexia is low" in text
    assert "A trial score" in text
    assert "The two disagree" in text


def test_a_retired_trial_calibrations_range_keeps_its_label(clinic):
    calibration, sitting = clinic.put_to_use(clinical=False), clinic.scored()
    retire(calibration, by=clinic.lead)
    page = Visitor(clinic.staff).read("case", sitting.examinee)
    assert "very high" in page
    assert "trial use only" in page


def test_misfit_has_no_range_and_accuses_nobody(clinic):
    clinic.put_to_use()
    sitting = clinic.scored(behaviour="random")
    for text in everywhere(clinic, sitting):
        assert "could not be interpreted" in text
        assert not RANGE.search(text)
        assert not re.search("fak(e|ing)|cheat|malinger", text, re.I)


def test_a_referral_after_misfit_does_not_advise_sitting_again(clinic):
    clinic.put_to_use()
    sitting = clinic.scored(behaviour="random")
    assert "Plan a new sitting" in report_text(sitting)
    resolve_misfit(sitting, outcome="refer", by=clinic.diagnostician)
    text = report_text(sitting)
    assert "Arrange a full assessment in person" in text
    assert not re.search("Plan a new sitting|if worried", text)


def test_a_lowered_range_does_not_claim_that_the_screening_found_few_signs(clinic):
    report = draft(clinic, 7)
    set_override(report, "low", reason="Unwell that day", by=clinic.diagnostician)
    for text in versions(report):
        assert "Review progress in six months" in text
        assert "in the low range. The screening itself placed the risk higher." in text
        assert "few signs" not in text


def test_misfit_hides_the_range_of_an_earlier_calibration(clinic):
    earlier, sitting = clinic.put_to_use(), clinic.scored(behaviour="random")
    sitting.scores.filter(calibration=earlier).update(misfit_reason="", value=9, range="very_high")
    clinic.put_to_use()
    page = Visitor(clinic.staff).read("case", sitting.examinee)
    assert "could not be interpreted" in page
    assert not RANGE.search(page)


def test_a_rating_by_hand_borrows_no_accuracy_from_the_calibration(clinic):
    clinic.put_to_use()
    sitting = clinic.scored(behaviour="random")
    resolve_misfit(sitting, outcome="rate", by=clinic.diagnostician)
    text = report_text(clinic.rate(sitting, 7).sitting)
    assert "rated them by hand" in text
    assert "of those with a positive result" not in text


@pytest.mark.parametrize(
    "context",
    [
        {"hearing": "uncorrected"},
        {"vision": "uncorrected"},
        {"first_language": "es", "schooling_years": 0.5},
    ],
    ids=str,
)
def test_an_obstacle_holds_the_range_back_until_a_diagnostician_releases_it(clinic, context):
    clinic.put_to_use()
    sitting = clinic.scored(**context)
    Visitor(clinic.staff).send("sitting_background", sitting, hearing="fine", vision="fine")
    for text in everywhere(clinic, sitting):
        assert "held back" in text
        assert not RANGE.search(text)
    release_range(sitting, reason="Followed every task", by=clinic.diagnostician)
    assert RANGE.search(report_text(sitting))
    assert "Followed every task" in report_text(sitting)

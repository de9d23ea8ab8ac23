"""Change since an earlier sitting."""

from datetime import date

import pytest

from psychometrics.engine.change import margin_of
from reports.editions.document import document_of
from screening.ratings.blindness import is_exposed
from screening.ratings.queue import queue_sittings
from tests.reports.reading import draft, versions
from tests.visiting import Visitor

THEN, NOW = {"taken_on": date(2020, 5, 6)}, {"taken_on": date(2021, 5, 6)}


def test_the_margin_is_that_of_a_difference():
    assert margin_of(0.3, 0.4) == pytest.approx(1.96 * 0.5, abs=1e-3)


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [(9, 2, "shows less difficulty"), (2, 9, "shows more difficulty"), (7, 7.3, "is within")],
)
def test_change_is_claimed_only_beyond_measurement_error(clinic, before, after, words):
    child = clinic.register()
    clinic.put_to_use()
    later = clinic.sit(child, level=after, **NOW)
    earlier = clinic.scored(child, level=before, **THEN)  # entered afterwards
    for text in versions(later.reports.get()):
        assert words in text
        assert "also taken on 6 May 2020" in text
        assert "Having done the tasks before" in text
    old, new = earlier.scores.get(), later.scores.get()
    overall = document_of(later.reports.get()).content["change"]["scales"]["overall"]
    assert overall["difference"] == pytest.approx(new.value - old.value)
    assert overall["margin"] == pytest.approx(margin_of(old.error, new.error))
    assert document_of(earlier.reports.get()).content["change"] is None


def test_only_interpretable_scores_of_one_calibration_are_compared(clinic):
    child = clinic.register()
    clinic.put_to_use()
    clinic.sit(child, behaviour="random", **THEN)
    clinic.sit(child, hearing="uncorrected", **THEN)
    retired = clinic.scored(child, **THEN)
    in_use = clinic.put_to_use()
    retired.scores.filter(calibration=in_use).delete()
    professional, family = versions(clinic.scored(child, level=1, **NOW).reports.get())
    assert "no comparison is made" in professional
    assert "Since last time" not in family


def test_a_report_gives_away_no_earlier_sitting_that_awaits_a_blind_rating(clinic):
    child = clinic.register()
    earlier = clinic.sit(child, **THEN)
    queue_sittings([earlier], share=100)
    report = draft(clinic, examinee=child, **NOW)
    assert "Another sitting" in Visitor(clinic.diagnostician).read("report", report)
    Visitor(clinic.staff).read("report", report)
    assert is_exposed(clinic.staff, earlier)


def test_last_years_report_is_closed_to_whoever_can_still_rate_this_years_sitting_blind(clinic):
    report = clinic.sign(draft(clinic, **THEN).sitting)
    queue_sittings([clinic.sit(report.examinee, **NOW)], share=100)
    page = Visitor(clinic.diagnostician).read("report", report)
    assert "Another sitting" in page
    assert "risk of dyslexia" not in page

import re

import pytest

from psychometrics.scores.misfit import unresolved
from screening.ratings.queue import open_to
from tests.visiting import Visitor, run_jobs, url

pytestmark = pytest.mark.django_db

RESULT = re.compile("risk of dyslexia|out of 10|very high|not be interpreted|too quickly", re.I)


@pytest.mark.parametrize("behaviour", ["honest", "random"])
def test_no_page_shows_a_result_to_someone_who_is_yet_to_rate_blind(clinic, behaviour):
    clinic.set_policies(second_rating_share=100)
    rater = clinic.hire("diagnostician", "staff", "lead", "adviser", "administrator")
    calibration = clinic.put_to_use(clinical=False)
    sitting = clinic.scored(behaviour=behaviour)
    clinic.rate(sitting, 9)
    clinic.diagnose(sitting.examinee, "confirmed")
    report, visitor = sitting.reports.get(), Visitor(rater)
    assert RESULT.search(Visitor(clinic.staff).read("case", sitting.examinee))
    pages = [
        *([name] for name in ("home", "drafts", "misfit_queue", "examinees", "audit")),
        *([name, sitting] for name in ("sitting", "rate", "misfit_resolve", "rate_unratable")),
        *([name, report] for name in ("report", "report_pdf")),
        ["case", sitting.examinee],
    ]
    for page in pages:
        text = visitor.read(*page)
        assert not RESULT.search(text), page
        assert "Dyslexia confirmed" not in text, page
    assert sitting.reference not in visitor.read("calibration", calibration)
    assert not unresolved(rater).exists()
    assert clinic.rate(sitting, 8, by=rater).blind


def test_a_signed_pdf_is_kept_from_the_second_rater(clinic, plain_pdfs):
    clinic.set_policies(second_rating_share=100)
    second = Visitor(clinic.hire("diagnostician"))
    report = clinic.signed_report()
    run_jobs()
    assert second.get(url("report_pdf", report)).status_code == 302


def test_the_dashboard_does_not_give_away_a_colleagues_only_rating(clinic):
    clinic.set_policies(second_rating_share=100)
    second, sitting = clinic.hire("diagnostician"), clinic.sit()
    clinic.rate(sitting, 7)
    page = Visitor(second).read("agreement")
    assert "7.0" not in page
    assert clinic.rate(sitting, 7, by=second).blind


def test_choosing_to_see_the_result_ends_blindness(clinic):
    clinic.put_to_use(clinical=False)
    sitting = clinic.scored()
    assert RESULT.search(Visitor(clinic.diagnostician).send("unveil", sitting))
    assert not open_to(clinic.diagnostician).exists()
    assert not clinic.rate(sitting, 9).blind


@pytest.mark.parametrize("page", ["case", "report"])
def test_what_was_seen_as_staff_counts_after_becoming_a_rater(clinic, page):
    clinic.put_to_use(clinical=False)
    sitting, member = clinic.scored(), clinic.staff
    Visitor(member).read(page, sitting.examinee if page == "case" else sitting.reports.get())
    member.roles = ["diagnostician"]
    assert not clinic.rate(sitting, 9, by=member).blind

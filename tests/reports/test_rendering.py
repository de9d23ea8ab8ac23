import unicodedata

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from reports.services import share_with_office
from tests.access.rows import MEMBERS
from tests.access.table import TABLE
from tests.classes import HARD_NAMES
from tests.visiting import Visitor, pages_of, run_jobs, url


@pytest.mark.django_db
def test_any_name_is_plain_text_in_pages_and_legible_in_the_pdf(clinic):
    examinee = clinic.register(given_name=" ".join(HARD_NAMES), family_name="")
    report, staff = clinic.signed_report(examinee), Visitor(clinic.staff)
    run_jobs()
    pages = [["home"], ["examinees"], ["case", examinee], ["consent_take", examinee]]
    for page in [*pages, ["sitting", report.sitting], ["report", report]]:
        markup = staff.get(url(*page)).content.decode()
        assert escape(examinee.name) in markup, page
        assert "<b>x</b>" not in markup, page
    printed = unicodedata.normalize("NFKC", pages_of(staff.download("report_pdf", report))[0])
    # A PDF may give right-to-left letters in the order drawn.
    assert [name for name in HARD_NAMES if name not in printed and name[::-1] not in printed] == []


@pytest.mark.django_db
def test_no_list_needs_more_queries_for_more_rows(clinic, plain_pdfs):
    clinic.set_policies(monitoring_share=0, second_rating_share=0)
    clinic.put_to_use()
    visitor = Visitor(clinic.hire(*MEMBERS))
    lists = [name for name, access in TABLE.items() if access.get and not access.records]

    def queries(name):
        with CaptureQueriesContext(connection) as captured:
            visitor.get(url(name))
        return sum(
            "django_session" not in q["sql"] and "SAVEPOINT" not in q["sql"] for q in captured
        )

    def grow(rows):
        for _ in range(rows):
            share_with_office(clinic.signed_report(), shared=True, by=clinic.staff)
            clinic.register(purposes=())
            clinic.sit()
            clinic.sit(behaviour="random")
            clinic.candidate()
        return {name: queries(name) for name in lists}

    queries("tests")  # its first visit publishes the built-in test
    assert grow(1) == grow(2)

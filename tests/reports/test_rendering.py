import unicodedata

from django.utils.html import escape

from tests.classes import HARD_NAMES
from tests.visiting import Visitor, pages_of, run_jobs, url


def test_any_name_is_plain_text_in_pages_and_legible_in_the_pdf(clinic, caplog):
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
    assert ".notdef" not in caplog.text  # no letter is drawn as an empty box

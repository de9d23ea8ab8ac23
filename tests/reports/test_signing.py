from io import BytesIO

import pytest

from psychometrics.scores.misfit import resolve_misfit
from recommendations.rules.services import edit_rule
from records.errors import Refused
from records.models import Job
from reports.contents.conclusion import conclusion_of
from reports.editions.document import document_of
from reports.letterhead.services import set_letterhead
from reports.models import Report
from reports.services import share_with_office, sign_report, start_correction
from reports.work.queues import ready_to_sign
from screening.ratings.blindness import expose
from screening.ratings.services import mark_unratable
from tests.reports.logos import picture
from tests.visiting import Visitor, run_jobs, url

pytestmark = pytest.mark.django_db

# The calibration, the answers, what happens next, and whether a report may then be signed.
SITUATIONS = [
    ("none", "honest", [7], True),
    ("none", "honest", [7, 2], False),
    ("none", "honest", [7, "unratable"], False),
    ("trial", "honest", [], False),
    ("trial", "honest", [7], True),
    ("clinical", "honest", [], True),
    ("clinical", "honest", [7, 2], True),
    ("clinical", "honest", ["unratable"], False),
    ("clinical", "random", [], False),
    ("clinical", "random", [7], False),
    ("clinical", "random", ["refer"], True),
    ("clinical", "random", ["sit_again"], True),
    ("clinical", "random", ["rate"], False),
    ("clinical", "random", ["rate", 7], True),
    ("clinical", "random", ["refer", "rate"], False),
    ("clinical", "random", ["rate", "unratable"], False),
]


@pytest.mark.parametrize(("use", "behaviour", "events", "signable"), SITUATIONS, ids=str)
def test_the_queue_holds_just_what_may_be_signed(clinic, use, behaviour, events, signable):
    clinic.set_policies(second_rating_share=0)
    signer = clinic.diagnostician
    if use != "none":
        clinic.put_to_use(clinical=use == "clinical")
    sitting = clinic.scored(behaviour=behaviour)
    for event in events:
        if event == "unratable":
            mark_unratable(sitting, reason="Interrupted", by=signer)
        elif isinstance(event, str):
            resolve_misfit(sitting, outcome=event, by=signer)
        else:
            clinic.rate(sitting, event, by=clinic.hire("diagnostician"))
    expose(signer, sitting)
    queued, allowed = ready_to_sign(signer).exists(), not conclusion_of(sitting).bar_to_signing
    report = sitting.reports.get()
    fields = {"seen": document_of(report).digest, "confirmed": "on", "sign": ""}
    Visitor(signer).post(url("report", report), fields)
    assert (queued, allowed, sitting.reports.get().state == "signed") == (signable,) * 3


def test_a_draft_that_changed_unseen_is_not_signed_and_keeps_the_comment(clinic):
    sitting = clinic.sit()
    clinic.rate(sitting, 2)
    report = sitting.reports.get()
    fields = {"seen": document_of(report).digest, "confirmed": "on", "comment": "Tried hard."}
    clinic.rate(sitting, 9)
    page = Visitor(clinic.diagnostician).send("report", report, sign="", **fields)
    assert "changed since you opened it" in page
    assert "Tried hard." in page
    assert sitting.reports.get().is_draft


def test_two_people_signing_give_one_report_and_one_pdf(clinic):
    sitting = clinic.sit()
    clinic.rate(sitting, 9)
    theirs = Report.objects.get()
    seen = document_of(theirs).digest
    clinic.sign(sitting)
    with pytest.raises(Refused, match="already been signed"):
        sign_report(theirs, seen=seen, by=clinic.hire("diagnostician"))
    assert Report.objects.get().signed_by == clinic.diagnostician
    assert Job.objects.filter(subject_id=theirs.pk).count() == 1


def test_nothing_that_happens_later_changes_a_signed_report(clinic):
    logo = BytesIO(picture())
    set_letterhead(address="Old Road", contact="", logo=logo, by=clinic.administrator)
    report, staff = clinic.signed_report(), Visitor(clinic.staff)
    run_jobs()

    def its_bytes():
        pdfs = [staff.download(name, report) for name in ("report_pdf", "report_family_pdf")]
        return pdfs, [page.html for page in document_of(Report.objects.get(pk=report.pk)).pages]

    before, advised = its_bytes(), report.content["advice"][-1]
    clinic.put_to_use()
    clinic.rate(report.sitting, 8)
    edit_rule(advised["rule"], {"title": "Reworded rule"}, by=clinic.diagnostician)
    set_letterhead(address="New Road", contact="", remove_logo=True, by=clinic.administrator)
    clinic.set_policies(paper="letter")
    kept = clinic.register(given_name="Renamed", first_language="es")
    staff.send("merge", report.examinee, kept, keep=kept.pk, sure="on")
    staff.send("report_make_pdf", report)
    run_jobs()
    assert its_bytes() == before

    start_correction(Report.objects.get(), reason="All is new", by=clinic.diagnostician)
    corrected = document_of(clinic.sign(Report.objects.first().sitting))["professional"].html
    assert all(new in corrected for new in ("New Road", "Renamed", "95% interval"))
    assert its_bytes() == before


def test_a_correction_replaces_the_signed_version_only_once_signed(clinic):
    first, adviser = clinic.signed_report(), Visitor(clinic.adviser)
    share_with_office(first, shared=True, by=clinic.staff)
    clinic.rate(first.sitting, 5)
    second = start_correction(first, reason="Rated again", by=clinic.diagnostician)
    assert start_correction(first, by=clinic.diagnostician) == second
    assert [adviser.get(url("report", each)).status_code for each in (first, second)] == [200, 403]
    clinic.sign(first.sitting)
    assert [adviser.get(url("report", each)).status_code for each in (first, second)] == [403, 200]
    page = Visitor(clinic.staff).read("report", first)
    assert "Superseded" in page
    assert "risk of dyslexia is very high" in page

import csv
from datetime import UTC, datetime

import pytest
from django.db import DatabaseError, connection, transaction

from records.models import AuditEntry
from tests.visiting import Visitor, run_jobs, url

pytestmark = pytest.mark.django_db


def logged(member, examinee):
    return AuditEntry.objects.filter(member=member, case=examinee.reference).count()


def test_each_read_and_download_of_a_case_is_logged(clinic, plain_pdfs):
    report = clinic.signed_report()
    run_jobs()
    examinee, staff = report.examinee, Visitor(clinic.staff)
    reads = {
        "case": examinee,
        "examinee_edit": examinee,
        "consent_history": examinee,
        "guardian_edit": examinee.guardianships.get(),
        "sitting": report.sitting,
        "report": report,
        "report_pdf": report,
    }
    for name, record in reads.items():
        before = logged(clinic.staff, examinee)
        staff.get(url(name, record)).getvalue()
        assert logged(clinic.staff, examinee) == before + 1, name


def test_reading_a_named_childs_flag_in_the_misfit_queue_is_logged(clinic):
    clinic.set_policies(monitoring_share=0)
    clinic.put_to_use()
    sitting = clinic.scored(behaviour="random")
    assert "Ottilie" in Visitor(clinic.diagnostician).read("misfit_queue")
    assert logged(clinic.diagnostician, sitting.examinee) == 1


def test_changes_are_logged_without_their_contents(clinic):
    examinee = clinic.register(history="Late to talk", external_id="pupil-417")
    clinic.signed_report(examinee)
    clinic.diagnose(examinee, "confirmed")
    clinic.withdraw(examinee, "sharing")
    entries = AuditEntry.objects.filter(case=examinee.reference)
    assert {entry.action for entry in entries} >= {
        "examinee.registered",
        "guardian.added",
        "consent.given",
        "rating.given",
        "report.signed",
        "assessment.recorded",
        "consent.withdrawn",
    }
    stored = str(list(AuditEntry.objects.values()))
    for contents in ("Ottilie", "Quarrington", "Late to talk", "pupil-417", "confirmed", "high"):
        assert contents not in stored


@pytest.mark.parametrize(
    "statement", ["UPDATE records_auditentry SET action = ''", "DELETE FROM records_auditentry"]
)
def test_the_database_refuses_to_alter_the_log(clinic, statement):
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        connection.cursor().execute(statement)


def found(clinic, **asked):
    page = Visitor(clinic.administrator).get(url("audit"), asked)
    return [entry.action for entry, *_ in page.context["rows"]]


def test_the_log_is_filtered_by_member_action_account_case_and_local_day(clinic):
    clinic.set_policies(time_zone="Pacific/Auckland")
    examinee = clinic.register(purposes=())
    for action, hour in (("late", 10), ("next", 11)):  # 23:30 and 00:30 in Auckland
        AuditEntry.objects.create(
            organisation=clinic.organisation,
            at=datetime(2020, 1, 1, hour, 30, tzinfo=UTC),
            action=action,
            record_type="member",
            record_id=clinic.lead.pk,
        )
    both = ["guardian.added", "examinee.registered"]
    assert found(clinic, member=clinic.staff.pk) == both
    assert found(clinic, case=f" {examinee.reference.upper()} ") == both
    assert found(clinic, member=clinic.staff.pk, action="guardian.added") == ["guardian.added"]
    assert found(clinic, about=clinic.lead.pk) == ["next", "late"]
    assert found(clinic, until="2020-01-01") == ["late"]
    assert found(clinic, since="2020-01-02", until="2020-01-02") == ["next"]
    for wrong in ({"case": "x"}, {"since": "0001-01-01"}, {"member": "x"}, {"action": "\0"}):
        assert found(clinic, **wrong) == []


def test_the_filter_offers_in_plain_words_what_this_organisation_has_done(clinic, other_clinic):
    clinic.register(purposes=())
    assert "Registered an examinee" in Visitor(clinic.administrator).read("audit")
    assert "Registered an examinee" not in Visitor(other_clinic.administrator).read("audit")


def test_the_download_is_whole_logged_and_safe_in_a_spreadsheet(clinic, other_clinic, monkeypatch):
    monkeypatch.setattr("records.pages.downloads.BATCH", 2)
    clinic.organisation.members.filter(pk=clinic.staff.pk).update(name="=1+1")
    examinee = clinic.register()
    content = Visitor(clinic.administrator).download("audit_download").decode("utf-8-sig")
    rows = list(csv.DictReader(content.splitlines()))
    assert len(rows) == AuditEntry.objects.count()
    assert (rows[0]["who"], rows[0]["what"]) == ("The head", "Downloaded the audit log")
    [row] = [row for row in rows if row["action"] == "examinee.registered"]
    assert (row["who"], row["case"]) == ("'=1+1", f"case {examinee.reference}")

"""SQLite has no statistics, and so takes `organisation = ?` for as good a key as any other."""

import pytest
from django.db import connection

from eyetracking.models import Recording
from records.models import Job
from reports.models import Report
from reports.work.models import Errand


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps statistics")
def test_one_cases_rows_are_not_found_by_reading_everyones(clinic):
    some = clinic.staff.pk
    for key, rows in [
        ("sitting_id", Report.objects.filter(sitting=some, state="signed")),
        ("examinee_id", Report.objects.filter(sitting__examinee=some)),
        ("report_id", Errand.objects.filter(report=some, done=False)),
        ("examinee_id", Recording.objects.filter(examinee=some).order_by("-created_at")),
        ("kind", Job.objects.filter(kind="any", due_at__isnull=False)),
    ]:
        assert f"({key}=?" in rows.explain().splitlines()[0], rows.model

"""Making each large change in a grown demonstration, and timing its transactions."""

import tempfile
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path
from time import perf_counter
from typing import Any
from unittest.mock import patch

from django.core.files.base import ContentFile
from django.db import connection, transaction

from benchmarks.timings import large_clinic, large_office
from benchmarks.timings.measuring import CannotMeasure
from benchmarks.timings.roster import roster_of
from demo import accounts
from demo.simulators.battery import simulate
from psychometrics.battery.tables import write_ratings, write_responses
from psychometrics.calibrations.approval import approve, retire
from psychometrics.models import Calibration
from psychometrics.samples.services import confirm_sample
from psychometrics.scores.scoring import score_batch
from recommendations.models import Letter
from recommendations.office.terms.enrolling import enrol
from recommendations.office.terms.services import save_term
from records.examinees.outside import importing as outside
from records.jobs.running import run_all_due
from records.models import Job, Member
from records.organisations.workplace import working_in
from records.roster.services import confirm_roster, preview_roster, upload_roster
from screening.models import Sample

# A name, a size in words, and the change, which is made before the next one is set up.
Changes = Iterator[tuple[str, str, Callable[[], object]]]


def measure(clinic: int, sample: int, rows: int, students: int) -> dict[str, list[str | float]]:
    with working_in(large_clinic.grown_to(clinic)):
        by = accounts.member("all")
        parts = (
            _calibration(clinic, by),
            _tables(rows, by),
            _term(students, by),
            _sample(sample, by),
        )
        return {name: [size, *_timed(change)] for part in parts for name, size, change in part}


def _timed(change: Callable[[], object]) -> list[float]:
    """The whole time; that of the longest transaction; and the database's on its writes."""
    transactions: list[list[float]] = []
    set_autocommit, commit = connection.set_autocommit, connection.commit

    def beginning_or_ending(autocommit: bool, **options: Any) -> None:
        if autocommit:
            transactions[-1][0] += perf_counter()
        else:
            transactions.append([-perf_counter(), 0])
        set_autocommit(autocommit, **options)

    def writing(write: Any, *arguments: Any) -> Any:
        start, outcome = perf_counter(), write(*arguments)
        transactions[-1][1] += perf_counter() - start
        return outcome

    def executing(execute: Any, sql: str, *rest: Any) -> Any:
        writes = connection.in_atomic_block and not sql.startswith("SELECT")
        return writing(execute, sql, *rest) if writes else execute(sql, *rest)

    with (
        patch.multiple(
            connection, set_autocommit=beginning_or_ending, commit=lambda: writing(commit)
        ),
        connection.execute_wrapper(executing),
    ):
        start = perf_counter()
        change()
        Job.objects.filter(kind=score_batch.name, due_at__isnull=False).delete()
        run_all_due()
        whole = perf_counter() - start
    if stuck := Job.objects.exclude(message="").first():
        raise CannotMeasure(f"The job {stuck.kind} says: {stuck.message}")
    return [whole, *max(transactions)]


def _calibration(clinic: int, by: Member) -> Changes:
    if (used := Calibration.in_use_for(accounts.english_test("battery"))) is None:
        raise CannotMeasure("The demonstration has no calibration in use.")
    size = f"{clinic:,} examinees"
    yield "retiring a calibration", size, lambda: retire(used, by=by)
    yield "approving it again", size, lambda: approve(used, clinical=False, by=by)


def _tables(rows: int, by: Member) -> Changes:
    size, first = f"{rows:,} rows", 10 * rows
    roster = upload_roster(ContentFile(roster_of(first, rows), "roster.csv"), by=by)
    listed = preview_roster(roster, by=by).digest
    yield "importing a roster", size, lambda: confirm_roster(roster, seen=listed, by=by)
    lines = (f"{first + n:06},TOWRE-2,2024-04-25,{70 + n % 60}" for n in range(rows))
    text = "\n".join(["Id,Instrument,Date,Standard score", *lines])
    scores = upload_roster(ContentFile(text.encode(), "scores.csv"), of_scores=True, by=by)
    if len((plan := outside.preview(scores, by=by)).scores) != rows:
        raise CannotMeasure("Some outside scores would be left out.")
    seen = plan.digest
    yield "importing outside scores", size, lambda: outside.confirm(scores, seen=seen, by=by)


def _term(students: int, by: Member) -> Changes:
    size = f"{students:,} students"
    with transaction.atomic():
        term, listings = large_office.new_term(students, by)
    yield "importing enrolments", size, lambda: enrol(term, listings, complete=True, by=by)
    with transaction.atomic():
        large_office.issue_letters(term, by)
        Letter.objects.update(is_known=True)
    term.ends_on += timedelta(days=7)
    yield "changing a term's last day", size, lambda: save_term(term, by=by)


def _sample(people: int, by: Member) -> Changes:
    cohort = simulate(people, seed=people)
    sample = Sample(organisation=by.organisation, uploaded_by=by, real_people=False, preview={})
    sample.test_name, sample.language, sample.device = f"Archive of {people}", "en", "tablet"
    sample.legal_basis, sample.ratings_source = "Simulated people", Sample.Source.EXPERTS
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        write_responses(cohort.responses, path)
        sample.responses_file = ContentFile(path.read_bytes(), "responses.csv")
        write_ratings(cohort.ratings, path)
        sample.ratings_file = ContentFile(path.read_bytes(), "ratings.csv")
    sample.save()
    yield "importing a sample", f"{people:,} people", lambda: confirm_sample(sample, by=by)
    if sample.sittings.count() != people:
        raise CannotMeasure("The sample was not imported whole.")

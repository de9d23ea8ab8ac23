"""Erasing people: their rows in one transaction, and then their files and the database's scraps."""

from collections.abc import Collection, Iterable
from datetime import datetime, time, timedelta
from functools import partial
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import OperationalError, connection, transaction
from django.dispatch import Signal
from django.utils import timezone

from records.audit import log as audit
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.models import Examinee, FormerRecord, Guardian, Job, Link, Member
from records.organisations.workplace import working_in
from records.relations import references_to
from records.rights import traces as loose
from records.rights.models import DataRequest, Erasure
from records.rights.walk import (
    Rows,
    depending_on,
    files_of,
    holders_of,
    ids_in,
    left_alone,
    outlives,
    select,
)

# Sent with `traces` while the rows are still there, for what only a higher app can find.
erasing = Signal()
# Sent for each person, in the erasure's transaction, with `organisation` and `ids`: their id,
# and then those of the records that had been merged into theirs.
examinee_erased = Signal()

# Rewriting SQLite's file stops every other write, so a larger one waits for the night.
REWRITTEN_AT_ONCE = 100 * 2**20
NIGHT = time(2)


def erase_examinee(examinee: Examinee) -> None:
    """Erase, with no member and no questions: it heeds no hold. A restore repeats erasures so."""
    with working_in(examinee.organisation):
        erase([examinee.pk], by=None)


@transaction.atomic
def erase(ids: Collection[UUID], *, by: Member | None) -> Erasure | None:
    """Erase those of these examinees who are still there. The caller has checked that it may."""
    people = lock_for_erasure(ids)
    if not people:
        return None
    rows = depending_on({Examinee: {each.pk for each in people}})
    traces = loose.Traces(rows)
    erasing.send(Examinee, traces=traces)
    loose.clear_uploads(traces)
    former = list(select(FormerRecord, rows.get(FormerRecord, ())).values_list("examinee", "pk"))
    doomed = depending_on(_joined(rows, holders_of(rows), {Guardian: left_alone(Guardian, rows)}))
    erasure = Erasure.objects.create(
        organisation=people[0].organisation,
        people=len(people),
        files=sorted({*files_of(doomed), *traces.files} - {""}),
    )
    select(DataRequest, rows[Examinee], "examinee").update(erasure=erasure)
    audit.record(by, "examinee.erased", *people)
    _delete(doomed)
    loose.clear_job_arguments(traces)
    loose.clear_mentions(traces)
    loose.clear_sessions(traces)
    loose.clear_cache(traces)
    for each in people:
        own = [each.pk, *(pk for kept, pk in former if kept == each.pk)]
        examinee_erased.send(Examinee, organisation=erasure.organisation, ids=own)
    # The job repeats this, in case the process dies first.
    transaction.on_commit(partial(_delete_files, erasure.files), robust=True)
    jobs.enqueue(finish_erasure, erasure)
    return erasure


def lock_for_erasure(ids: Collection[UUID]) -> list[Examinee]:
    """Wait for whatever is writing about them, and keep out whatever would.

    A job takes its own row and then its case, so this does too. Once its row is deleted, a job
    that is running can write nothing.
    """
    present = Examinee.objects.filter(pk__in=ids).order_by("pk")
    if connection.features.has_select_for_update:
        rows = depending_on({Examinee: set(present.values_list("pk", flat=True))})
        list(select(Job, ids_in(rows), "subject_id").select_for_update().values_list("pk"))
    return list(present.select_for_update())


def _joined(*parts: Rows) -> Rows:
    models = {model for part in parts for model in part}
    return {model: {pk for part in parts for pk in part.get(model, ())} for model in models}


def _delete(rows: Rows) -> None:
    """Keys are checked at the commit, so the order is free, and PROTECT cannot stand in the way."""
    for model in (Link, Job):
        select(model, ids_in(rows), "subject_id").delete()
    for kind, ids in rows.items():
        for field in filter(outlives, references_to(kind)):
            select(field.model, ids, field.name).update(**{field.name: None})
        select(kind, ids)._raw_delete(connection.alias)


def _delete_files(names: Iterable[str]) -> None:
    for name in names:
        default_storage.delete(name)


@jobs.job("Deleting the files", permission="rights.handle")
def finish_erasure(run: Run) -> None:
    erasure = Erasure.objects.get(pk=run.job.subject_id)
    _delete_files(erasure.files)
    # Inside a transaction, which is how a test runs a job, SQLite can do neither.
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        _empty_log()
        if _pragma("page_count") * _pragma("page_size") > REWRITTEN_AT_ONCE:
            _rewrite_tonight(erasure)
        else:
            _rewrite()
    with run.finishing():
        Erasure.objects.filter(pk=erasure.pk).update(files=[], finished_at=timezone.now())


def _rewrite_tonight(erasure: Erasure) -> None:
    if not Job.objects.filter(kind=rewrite_database.name, due_at__isnull=False).exists():
        now = timezone.localtime()
        night = datetime.combine(now.date(), NIGHT, now.tzinfo)
        jobs.enqueue(rewrite_database, erasure, wait=(night - now) % timedelta(days=1))


@jobs.job("Rewriting the database", permission="rights.handle")
def rewrite_database(run: Run) -> None:
    run.held().update(due_at=timezone.now() + timedelta(hours=1))  # no lease is renewed meanwhile
    _rewrite()


def _rewrite() -> None:
    """`secure_delete` zeroes a deleted row, but not copies left when its page was once split."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    _empty_log()


def _empty_log() -> None:
    if _pragma("wal_checkpoint(TRUNCATE)"):
        raise OperationalError("A reader holds the write-ahead log.")


def _pragma(name: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA {name}")
        return int(cursor.fetchone()[0])

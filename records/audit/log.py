from collections.abc import Iterable
from typing import Any, TypeAlias

from django.db.models import QuerySet

from records import bulk
from records.models import AuditEntry, Examinee, Member, Organisation, Record
from records.organisations.models import REFERENCE_LENGTH

Subject: TypeAlias = Record | Member | Organisation


def record(by: Member | None, action: str, *subjects: Subject) -> None:
    """Log a read or a change, in the caller's transaction. `by` is None for a job or a link."""
    entries = (AuditEntry(member=by, action=action, **_naming(subject)) for subject in subjects)
    AuditEntry.objects.bulk_create(entries)


def record_thousands(by: Member | None, action: str, subjects: Iterable[Subject]) -> None:
    bulk.write(recording(by, action, subjects))


def recording(by: Member | None, action: str, subjects: Iterable[Subject]) -> bulk.Write:
    entry = bulk.maker(AuditEntry, member=by, action=action)
    return bulk.inserting([entry(**_naming(subject)) for subject in subjects])


def record_rows(by: Member | None, action: str, rows: QuerySet[Any], *, examinee: str) -> None:
    """Log thousands of rows without loading them. `examinee` is the path to whose they are."""
    entry = bulk.maker(
        AuditEntry, member=by, action=action, record_type=str(rows.model._meta.verbose_name)
    )
    entries = [
        entry(organisation_id=owner, record_id=pk, case=whose.hex[:REFERENCE_LENGTH])
        for owner, pk, whose in rows.values_list("organisation", "pk", examinee)
    ]
    bulk.insert(entries)


def _naming(subject: Subject) -> dict[str, object]:
    examinee = subject if isinstance(subject, Examinee) else getattr(subject, "examinee", None)
    owner = subject.pk if isinstance(subject, Organisation) else subject.organisation_id
    return {
        "organisation_id": owner,
        "record_type": str(subject._meta.verbose_name),
        "record_id": subject.pk,
        "case": examinee.reference if examinee else "",
    }

"""The demonstration, grown to a given size by copying its cases."""

import copy
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import Any

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.utils import timezone

from benchmarks.timings.measuring import CannotMeasure
from demo import accounts, seeding
from psychometrics.models import Score
from records.groups.limits import limit_to_groups
from records.groups.models import group_key
from records.members.services import add_member
from records.models import AuditEntry, Consent, Examinee, Group, Member, Membership, Organisation
from records.organisations.workplace import working_in
from reports.work.models import Errand
from screening.models import Diagnosis, Invitation, Rating, RatingRequest, Sitting
from screening.ratings.queue import request_for

# In each hundred: the demonstration's cases that are copied, and how often.
MIX = (
    ["low-risk"] * 52
    + ["high-risk"] * 26
    + ["stealth"] * 8
    + ["misfit"] * 3
    + ["first-day"] * 2
    + ["held-back", "withdrawn", "adult", "to-rate-child"]
    + ["not asked"] * 2
    + ["not invited", "invited", "invited"]
)
# Chance decides whether the demonstration queues these for a rating. Here a tenth of them wait.
MONITORED = ("low-risk", "high-risk", "stealth")
CLASS_SIZE = 30
BETWEEN_ARRIVALS = timedelta(minutes=25)  # 100,000 in about five years
BATCH = 9000
TEACHER = "teacher@demo.example"


def grown_to(examinees: int) -> Organisation:
    """A database that has been grown before is only topped up."""
    call_command("migrate", verbosity=0)
    organisation = Organisation.objects.filter(is_demonstration=True).first()
    organisation = organisation or seeding.seed(password=None)
    seeding.finish_here(organisation)
    with working_in(organisation):
        if Examinee.objects.count() > examinees + CLASS_SIZE:
            raise CannotMeasure(
                f"This database has over {examinees:,} examinees. Name an empty one."
            )
        grow(examinees - Examinee.objects.count())
        if not organisation.members.filter(email=TEACHER).exists():
            guide = accounts.member("all")
            teacher = add_member(name="Demo Teacher", email=TEACHER, roles=["staff"], by=guide)
            limit_to_groups(
                teacher, Group.objects.filter(name__in=["Class 0", "Class 1"]), by=guide
            )
    return organisation


@contextmanager
def undone() -> Iterator[None]:
    """So that a change can be timed again. Its time then leaves out the commit."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def grow(more: int) -> None:
    copied = Examinee.objects.filter(external_id__startswith="copy").count()
    numbers = range(copied, copied + more)
    connection, staff = connections[DEFAULT_DB_ALIAS], accounts.member("staff")
    patterns = {key: _pattern(key, staff) for key in set(MIX)}
    groups = {group.name: group.pk for group in Group.objects.all()}
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size=-1000000")  # until the connection closes
    for start in range(0, len(numbers), BATCH):
        made: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        for number in numbers[start : start + BATCH]:
            pattern = patterns[MIX[number * 37 % len(MIX)]]
            for model, row in _copied(pattern, number, groups, staff):
                made[model].append(row)
        with transaction.atomic():
            for model, rows in made.items():
                _insert(model, rows)
    if numbers and connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as the server would by itself, in time
    connection.close()


def _pattern(key: str, staff: Member) -> list[Any]:
    """A case's rows. Of its answers only the summaries are kept, and no page of its reports."""
    early = key in ("not asked", "not invited", "invited")
    examinee = Examinee.objects.get(external_id="low-risk" if early else key)
    sitting = Sitting.objects.get(examinee=examinee, test__kind="battery")
    consents = list(Consent.objects.filter(examinee=examinee))
    for consent in consents:
        consent.guardian = None
    if early:
        examinee.unscreened, examinee.awaits_consent = True, key == "not asked"
        invitation = Invitation(
            organisation=staff.organisation,
            examinee=examinee,
            test=sitting.test,
            invited_by=staff,
            expires_at=timezone.now(),
        )
        return [examinee, *consents * (key != "not asked"), *[invitation] * (key == "invited")]
    subtests = list(sitting.subtests.all())
    for subtest in subtests:
        subtest.rows = []
    waiting = RatingRequest.objects.filter(sitting=sitting)
    return [
        examinee,
        sitting,
        *consents,
        *subtests,
        *(row for model in (Score, Rating) for row in model.objects.filter(sitting=sitting)),
        *([request_for(sitting)] if key in MONITORED else waiting),
        *sitting.reports.all(),
        *Errand.objects.filter(report__sitting=sitting),
        *AuditEntry.objects.filter(case=examinee.reference)[:2],
    ]


def _copied(
    pattern: list[Any], number: int, groups: dict[str, uuid.UUID], staff: Member
) -> Iterator[tuple[Any, dict[str, Any]]]:
    ids = {row.pk: uuid.uuid4() for row in pattern}
    moment = timezone.now() - number * BETWEEN_ARRIVALS
    examinee = copy.copy(pattern[0])
    examinee.id, examinee.external_id = ids[examinee.pk], f"copy{number}"
    examinee.family_name = f"Family{number * 7919 % 20_000}"
    examinee.date_of_birth -= timedelta(days=number % 1499)
    examinee.index()
    own: dict[Any, dict[str, Any]] = {
        Examinee: vars(examinee),
        Sitting: {"age": 7 + number % 97 / 10},
        Errand: {"done": number % 53 > 0},
    }
    passed_over = pattern[0].external_id in MONITORED and number % 10
    for row in pattern:
        if passed_over and isinstance(row, RatingRequest):
            continue
        values = vars(row) | own.get(type(row), {}) | {"created_at": moment}
        for name in ("id", "examinee_id", "sitting_id", "report_id"):
            values[name] = ids.get(values.get(name), values.get(name))
        for name in ("signed_at", "shared_at"):
            values[name] = values.get(name) and moment
        yield type(row), values

    def new(model: Any, **values: Any) -> tuple[Any, dict[str, Any]]:
        ours = {"id": uuid.uuid4(), "organisation_id": staff.organisation_id}
        return model, _defaults(model) | ours | values

    if (name := f"Class {number // CLASS_SIZE}") not in groups:
        groups[name] = uuid.uuid4()
        yield new(Group, id=groups[name], name=name, key=group_key(name))
    yield new(Membership, group_id=groups[name], examinee_id=examinee.id)
    if number % 101 == 0:
        yield new(
            Diagnosis,
            examinee_id=examinee.id,
            outcome="excluded" if pattern[0].external_id == "low-risk" else "confirmed",
            assessed_on=moment.date(),
            recorded_by_id=staff.pk,
        )


@cache
def _defaults(model: Any) -> dict[str, Any]:
    return dict(vars(model()))


def _insert(model: Any, rows: list[dict[str, Any]]) -> None:
    """Most cells are the very object that the pattern has, so each is made ready only once."""
    connection, meta = connections[DEFAULT_DB_ALIAS], model._meta
    fields, columns = [field for field in meta.fields if field is not meta.auto_field], []
    for field in fields:
        values = [row[field.attname] for row in rows]
        distinct = {id(value): value for value in values}
        ready = {key: field.get_db_prep_save(each, connection) for key, each in distinct.items()}
        columns.append([ready[id(value)] for value in values])
    table = f"{meta.db_table} ({', '.join(connection.ops.quote_name(f.column) for f in fields)})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            places = ", ".join(["%s"] * len(fields))
            statement = f"INSERT INTO {table} VALUES ({places})"  # noqa: S608
            cursor.executemany(statement, list(zip(*columns, strict=True)))
            return
        with cursor.copy(f"COPY {table} FROM STDIN") as stream:
            for cells in zip(*columns, strict=True):
                stream.write_row(cells)

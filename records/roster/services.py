"""Upload, preview, import. Only the last step writes anything about a person, and all at once."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import TypeVar
from uuid import UUID

from django.core.files.base import File
from django.db import transaction
from django.dispatch import Signal

from records import bulk, files
from records.ahead import WorkedAhead
from records.audit import log as audit
from records.consent.checks import lock_cases
from records.errors import Refused
from records.examinees.siblings import set_apart
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.members.roles import require
from records.models import Examinee, Group, Member, Membership, Organisation, Roster
from records.organisations.workplace import acting_as
from records.roster.guardians import LABELS
from records.roster.plan import FIELDS, Plan, plan_import
from records.roster.reading import read_roster
from records.tables import DateOrder

T = TypeVar("T")

PREVIEW_LASTS = timedelta(days=1)

# Sent with `ids`, when a roster gives names to people who came from an imported sample.
examinees_named = Signal()


@transaction.atomic
def upload_roster(
    file: "File[bytes]", *, group: Group | None = None, of_scores: bool = False, by: Member
) -> Roster:
    require(by, _permission(of_scores), group)
    roster = Roster.objects.create(
        organisation=by.organisation,
        file=file,
        name=file.name or "",
        group=group,
        of_scores=of_scores,
        uploaded_by=by,
    )
    audit.record(by, "roster.uploaded", roster)
    jobs.enqueue(expire_roster, roster, wait=PREVIEW_LASTS)
    return roster


def state_date_order(roster: Roster, order: str, *, by: Member) -> None:
    require(by, _permission(roster.of_scores), roster)
    roster.date_order = order
    roster.save(update_fields=["date_order"])


def preview_roster(roster: Roster, *, by: Member) -> Plan:
    """Raises TableError if the file is unusable, or its dates are ambiguous."""
    require(by, "cases.register", roster)
    audit.record(by, "roster.read", roster)
    return plan_import(read_upload(roster, read_roster), roster.organisation, roster.group)


@transaction.atomic
def confirm_roster(roster: Roster, *, seen: str, by: Member) -> None:
    """`seen` is the digest of the plan that was previewed."""
    require(by, "cases.register", roster)
    audit.record(by, "roster.confirmed", roster)
    jobs.enqueue(import_roster, roster, seen=seen, by=str(by.pk))


@jobs.job("Importing the roster", permission="cases.register")
def import_roster(run: Run) -> None:
    """It sees what its member may see by then, as the preview did."""
    by = run.job.organisation.members.get(pk=run.job.arguments["by"])
    if not by.may("cases.register"):
        raise Refused("Whoever confirmed this roster may no longer import it.")
    with acting_as(by):
        _import(run, by=by)


def _import(run: Run, *, by: Member) -> None:
    waiting = Roster.objects.filter(pk=run.job.subject_id).exclude(file="")
    if (roster := waiting.first()) is None:
        return
    file, organisation = read_upload(roster, read_roster), roster.organisation

    def prepare() -> tuple[Plan, list[UUID], list[bulk.Write]]:
        plan = plan_import(file, organisation, roster.group)
        nameless = [
            pk for pk, examinee in plan.edited.items() if examinee.unnamed and examinee.name
        ]
        return plan, nameless, _writes(plan, by=by)

    ahead = WorkedAhead(prepare)
    with run.finishing():
        # Two rosters at once would each register the people whom they share.
        Organisation.objects.select_for_update(no_key=True).get(pk=organisation.pk)
        if not waiting.exists():
            return
        plan, nameless, writes = ahead.result()
        if plan.digest != run.job.arguments["seen"]:
            raise Refused("The records changed after the preview. Nothing was imported.")
        lock_cases(each.examinee.pk for each in plan.changed)
        set_apart(plan.families.changed)
        bulk.write(*writes)
        examinees_named.send(Examinee, ids=nameless)
        roster.outcome = {
            "new": len(plan.new),
            "changed": len(plan.changed),
            "unchanged": plan.unchanged,
            "duplicate": [fault.row for fault in plan.duplicate],
            "wrong": [fault.row for fault in plan.wrong],
            "groups": [str(group.pk) for group in plan.groups.values()],
        }
        _drop_file(roster)


@transaction.atomic
def discard_roster(roster: Roster, *, by: Member) -> None:
    require(by, "cases.register", roster)
    roster = Roster.objects.select_for_update().get(pk=roster.pk)
    if roster.outcome:
        raise Refused("This roster has been imported already.")
    audit.record(by, "roster.discarded", roster)
    _drop_file(roster)


@jobs.job("Clearing an upload", permission="cases.register")
def expire_roster(run: Run) -> None:
    """The file names people with no record of whom, so erasure could not find it."""
    with run.finishing():
        _drop_file(Roster.objects.select_for_update().get(pk=run.job.subject_id))


def read_upload(roster: Roster, reader: Callable[..., T]) -> T:
    """The file through a reader of tables, with what has been said of its dates."""
    order = DateOrder(roster.date_order) if roster.date_order else None
    today = roster.organisation.today()
    return reader(Path(roster.file.path), today=today, name=roster.name, order=order)


def _permission(of_scores: bool) -> str:
    return "cases.annotate" if of_scores else "cases.register"


def _writes(plan: Plan, *, by: Member) -> list[bulk.Write]:
    new, edited = [each.examinee for each in plan.new], list(plan.edited.values())
    families, membership = plan.families, bulk.maker(Membership, organisation=by.organisation)
    memberships = [membership(group_id=to.pk, examinee_id=who.pk) for to, who in plan.joining]
    for examinee in (*new, *edited):
        examinee.index()
    return [
        bulk.inserting(new),
        bulk.inserting(plan.new_groups),
        bulk.inserting(memberships),
        bulk.inserting(families.added),
        bulk.inserting(families.tied),
        bulk.updating(edited, [*FIELDS, *Examinee.INDEXED]),
        bulk.updating(list(families.changed.values()), LABELS),
        audit.recording(by, "group.created", plan.new_groups),
        audit.recording(by, "examinee.registered", new),
        audit.recording(by, "examinee.changed", (each.examinee for each in plan.changed)),
    ]


def _drop_file(roster: Roster) -> None:
    files.drop(roster.file)
    roster.save()

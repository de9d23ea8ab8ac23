"""What importing a roster would change. The preview shows a plan, and the import saves one."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from records.examinees.likeness import Identity
from records.groups.models import group_key
from records.models import Examinee, FormerRecord, Group, Guardianship, Membership, Organisation
from records.roster.guardians import Families
from records.roster.matching import Entry, Person, match
from records.roster.reading import Fault, Line, RosterFile
from records.tables.dates import spelled_out

FIELDS = ["external_id", *Identity._fields, "email", "sex", "first_language"]


@dataclass(frozen=True)
class Outcome:
    line: Line
    examinee: Examinee
    changes: list[str]


@dataclass
class Plan:
    file: RosterFile
    families: Families
    duplicate: list[Fault]
    wrong: list[Fault]
    new: list[Outcome] = field(default_factory=list)
    changed: list[Outcome] = field(default_factory=list)
    unchanged: int = 0
    edited: dict[UUID, Examinee] = field(default_factory=dict)
    groups: dict[str, Group] = field(default_factory=dict)  # those that the roster names, by key
    memberships: list[Membership] = field(default_factory=list)

    @property
    def new_groups(self) -> list[Group]:
        return [group for group in self.groups.values() if group._state.adding]

    @property
    def digest(self) -> str:
        """It differs if the import would no longer do what the preview showed."""
        new = [each.line.row for each in self.new]
        changed = [(each.line.row, each.examinee.pk, each.changes) for each in self.changed]
        return hashlib.sha256(repr((new, changed)).encode()).hexdigest()


def plan_import(file: RosterFile, organisation: Organisation, group: Group | None = None) -> Plan:
    """Everyone joins `group`, as well as any that their line names."""
    groups = {each.key: each for each in Group.objects.all()}
    joined: defaultdict[UUID, set[str]] = defaultdict(set)
    for pk, key in Membership.objects.values_list("examinee", "group__key"):
        joined[pk].add(key)
    entries = _entries(joined)
    formerly = {(entry.pk, entry.who) for entry in entries if entry.former}
    found = match(file.lines, entries, group=group.name if group else "")
    known = Examinee.objects.in_bulk({each.entry.pk for each in found.people if each.entry})
    wrong = sorted(file.wrong + found.wrong, key=lambda fault: fault.row)
    plan = Plan(file, _families(file, known), sorted(found.duplicate), wrong)
    seen: set[UUID] = set()
    for person in found.people:
        line, entry = person.lines[0], person.entry
        examinee = known[entry.pk] if entry else Examinee(organisation=organisation)
        changes = []
        # The spelling of a record that was merged away must not undo the merge's choice.
        if not (entry and (entry.former or (entry.pk, line.who) in formerly or entry.pk in seen)):
            changes = _edit(examinee, person)
            seen.add(examinee.pk)
        if changes and entry:
            plan.edited[examinee.pk] = examinee
        for each in person.lines:
            for name in (*each.groups, *([group.name] if group else [])):
                changes += _join(plan, examinee, name, groups, joined[examinee.pk])
            for contact in each.guardians:
                changes += plan.families.enter(examinee, contact)
        if changes:
            (plan.changed if entry else plan.new).append(Outcome(line, examinee, changes))
        else:
            plan.unchanged += 1
    return plan


def _entries(joined: dict[UUID, set[str]]) -> list[Entry]:
    columns = "external_id", *Identity._fields
    current = Examinee.objects.order_by().values_list("pk", *columns)
    former = FormerRecord.objects.values_list("examinee", *columns)
    return [
        Entry(pk, external_id, Identity(*who), rows is former, frozenset(joined.get(pk, ())))
        for rows in (current, former)
        for pk, external_id, *who in rows
    ]


def _families(file: RosterFile, known: dict[UUID, Examinee]) -> Families:
    """Those of the roster's people, and those whom one of its addresses or phones reaches."""
    contacts = [contact for line in file.lines for contact in line.guardians]
    ways = {way for contact in contacts for way in (contact.email, contact.phone) if way}
    every = Guardianship.objects.values_list("pk", "examinee", "guardian__email", "guardian__phone")
    wanted = [pk for pk, of, *its in every if of in known or not ways.isdisjoint(its)]
    ties = Guardianship.objects.select_related("guardian").in_bulk(wanted).values()
    return Families(sorted(ties, key=lambda tie: (not tie.barred, tie.created_at)), contacts)


def _edit(examinee: Examinee, person: Person) -> list[str]:
    """An empty cell erases nothing, and an id that has lost its zeros does not replace ours."""
    values: dict[str, str | date | None] = {}
    for line in reversed(person.lines):
        given = {"external_id": line.external_id, **line.who._asdict(), **line.details}
        values |= {name: value for name, value in given.items() if value}
    if len(person.lines[0].external_id) < len(examinee.external_id):
        values.pop("external_id", None)
    if person.lines[0].who.name == examinee.name:  # a full name may have been split elsewhere
        values = {name: values[name] for name in values if not name.endswith("_name")}
    changes = []
    for name, new in values.items():
        if (old := getattr(examinee, name)) != new:
            setattr(examinee, name, new)
            label = name.replace("_", " ").replace("email", "e-mail address").capitalize()
            changes.append(f"{label}: {_shown(old)} → {_shown(new)}")
    return changes


def _shown(value: str | date | None) -> str:
    return spelled_out(value) if isinstance(value, date) else value or "none"


def _join(
    plan: Plan, examinee: Examinee, name: str, groups: dict[str, Group], joined: set[str]
) -> list[str]:
    key, organisation = group_key(name), examinee.organisation_id
    if key not in groups:
        groups[key] = Group(organisation_id=organisation, name=name, key=key)
    group = plan.groups[key] = groups[key]
    if key in joined:
        return []
    joined.add(key)
    plan.memberships.append(
        Membership(organisation_id=organisation, group=group, examinee=examinee)
    )
    return [f"Joins {group}"]

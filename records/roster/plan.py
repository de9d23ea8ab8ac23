"""What importing a roster would change. The preview shows a plan, and the import saves one."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from records.bulk import among, maker
from records.examinees.likeness import Identity, searchable
from records.groups.models import group_key
from records.models import (
    Examinee,
    FormerRecord,
    Group,
    Guardian,
    Guardianship,
    Membership,
    Organisation,
)
from records.organisations.reach import limited_member
from records.organisations.workplace import whole_organisation
from records.roster.guardians import Families
from records.roster.matching import Entry, Person, match
from records.roster.reach import keep_within
from records.roster.reading import Contact, Fault, Line, RosterFile
from records.tables.dates import spelled_out

FIELDS = ["external_id", *Identity._fields, "email", "sex", "first_language"]
NAMES_AN_IMPORT = "Takes over the imported results that have this id. Check that they are theirs."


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
    joining: list[tuple[Group, Examinee]] = field(default_factory=list)

    @property
    def new_groups(self) -> list[Group]:
        return [group for group in self.groups.values() if group._state.adding]

    @property
    def crowded(self) -> list[Guardian]:
        """Those who would be the guardian of more children than a family has."""
        children = Counter(tie.guardian for tie in self.families.tied)
        return [each for each, count in children.items() if count > Guardian.MOST_CHILDREN]

    @property
    def digest(self) -> str:
        """It differs if the import would no longer do what the preview showed."""
        new = [(each.line.row, *each.line.who, each.changes) for each in self.new]
        changed = [(each.line.row, each.examinee.pk, each.changes) for each in self.changed]
        return hashlib.sha256(repr((new, changed)).encode()).hexdigest()


def plan_import(file: RosterFile, organisation: Organisation, group: Group | None = None) -> Plan:
    """Everyone joins `group`, as well as any that their line names."""
    groups = {each.key: each for each in Group.objects.all()}
    entries = _entries(file.lines, group)
    joined = defaultdict(set, {entry.pk: set(entry.groups) for entry in entries})
    formerly = {(entry.pk, entry.who) for entry in entries if entry.former}
    found = match(file.lines, entries, group=group.name if group else "")
    if limited_member():
        inside = {entry.pk for entry in entries}
        with whole_organisation():
            outside = [each for each in _entries(file.lines, group) if each.pk not in inside]
        keep_within(found, outside, set(groups), grouped=group is not None)
    matched = [each.entry.pk for each in found.people if each.entry]
    known = {each.pk: each for each in among(Examinee.objects.all(), "pk", matched)}
    wrong = sorted(file.wrong + found.wrong, key=lambda fault: fault.row)
    plan = Plan(file, _families(found.people, organisation), sorted(found.duplicate), wrong)
    newcomer = maker(Examinee, organisation=organisation, awaits_consent=True)
    seen: set[UUID] = set()
    for person in found.people:
        line, entry = person.lines[0], person.entry
        examinee = known[entry.pk] if entry else newcomer()
        changes = []
        # The spelling of a record that was merged away must not undo the merge's choice.
        if not (entry and (entry.former or (entry.pk, line.who) in formerly or entry.pk in seen)):
            changes = _edit(examinee, person)
            seen.add(examinee.pk)
        if changes and entry:
            plan.edited[examinee.pk] = examinee
        named = {contact.name for each in person.lines for contact in each.guardians} - {""}
        for each in person.lines:
            for name in (*each.groups, *([group.name] if group else [])):
                changes += _join(plan, examinee, name, groups, joined[examinee.pk])
            for contact in each.guardians:
                changes += plan.families.enter(examinee, contact, named)
        if changes:
            (plan.changed if entry else plan.new).append(Outcome(line, examinee, changes))
        else:
            plan.unchanged += 1
    return plan


def _entries(lines: list[Line], group: Group | None) -> list[Entry]:
    """Whom a line could be about: those with its id, a look-alike, a classmate, or once merged."""
    columns = "external_id", *Identity._fields
    of_the_clinic = FormerRecord.objects.filter(examinee__office_only=False)
    former = list(of_the_clinic.values_list("examinee", *columns))
    names = {name for line in lines for name in line.groups} | {group.name if group else ""}
    every = Examinee.objects.order_by().values_list("pk", *columns)
    rows = {row[0]: row for row in among(every, "external_id", [e.external_id for e in lines])}
    sure = {row[1:] for row in rows.values()}
    keys = [line.who.keys() for line in lines if (line.external_id, *line.who) not in sure]
    for key, values in zip(Examinee.KEYS, zip(*keys, strict=True), strict=False):
        rows |= {row[0]: row for row in among(every, key, values)}
    if keys:
        with whole_organisation():
            named = among(Group.objects.all(), "key", set(map(group_key, names)))
            classmates = Membership.objects.filter(group__in=named).values("examinee")
        rows |= {row[0]: row for row in every.filter(pk__in=classmates)}
    joined: defaultdict[UUID, frozenset[str]] = defaultdict(frozenset)
    memberships = Membership.objects.values_list("examinee", "group__key")
    for pk, its_key in among(memberships, "examinee", [*rows, *(row[0] for row in former)]):
        joined[pk] |= {its_key}
    return [
        Entry(pk, external_id, Identity(*who), some is former, joined[pk])
        for some in (rows.values(), former)
        for pk, external_id, *who in some
    ]


def _families(people: list[Person], organisation: Organisation) -> Families:
    """Those of the roster's people, and those whom one of its addresses or phones reaches."""
    contacts: list[Contact] = []
    listed: defaultdict[UUID, set[str]] = defaultdict(set)
    for person in people:
        contacts += (own := [contact for line in person.lines for contact in line.guardians])
        if person.entry:
            listed[person.entry.pk].update(contact.email for contact in own)
    every = Guardianship.objects.select_related("guardian")
    ties = list(among(every, "examinee", listed)) if contacts else []
    ties += among(every, "guardian", [tie.guardian_id for tie in ties if not tie.guardian.name])
    for way in ("email", "phone"):
        unseen = {getattr(contact, way) for contact in contacts}
        unseen -= {getattr(tie.guardian, way) for tie in ties}
        ties += among(every, f"guardian__{way}", unseen)
    ties = sorted(set(ties), key=lambda tie: (not tie.barred, tie.created_at, tie.pk))
    return Families(organisation, ties, listed)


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
    if person.entry is None:
        vars(examinee).update(values)
        return ["New"]
    changes = [NAMES_AN_IMPORT] if examinee.unnamed and person.lines[0].who.name else []
    for name, new in values.items():
        old = getattr(examinee, name)
        if old != new and not (name.endswith("_name") and _flattened(old, str(new))):
            setattr(examinee, name, new)
            label = name.replace("_", " ").replace("email", "e-mail address").capitalize()
            changes.append(f"{label}: {_shown(old)} → {_shown(new)}")
    return changes


def _flattened(old: str, new: str) -> bool:
    """The same name from a system that keeps no accents, or only one case."""
    poorer = new.isupper() or new.islower() or (new.isascii() and not old.isascii())
    return poorer and searchable(old) == searchable(new)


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
    plan.joining.append((group, examinee))
    return [f"Joins {group}"]

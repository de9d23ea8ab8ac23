"""Which person each line of a roster is about: someone on record, or someone new."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from records.examinees.likeness import OTHER, SLIP, Identity, name_gap
from records.groups.models import group_key
from records.roster.reading import Fault, Line
from records.tables import quote
from records.tables.dates import spelled_out


@dataclass(frozen=True)
class Entry:
    """An examinee on record, or a record that was merged into them."""

    pk: UUID
    external_id: str
    who: Identity
    former: bool = False
    groups: frozenset[str] = frozenset()  # their keys


@dataclass
class Person:
    """The lines about one person, who is new if there is no `entry`."""

    lines: list[Line]
    entry: Entry | None = None


@dataclass
class Matches:
    people: list[Person] = field(default_factory=list)
    duplicate: list[Fault] = field(default_factory=list)
    wrong: list[Fault] = field(default_factory=list)


def described(who: Identity) -> str:
    born = f", born {spelled_out(who.date_of_birth)}" if who.date_of_birth else ""
    return who.name + born


def match(lines: Iterable[Line], entries: Iterable[Entry], *, group: str = "") -> Matches:
    """Sure matches are made first, so that a twin is never taken for a corrected name."""
    found, register = Matches(), _Register(entries)
    people = [person for person in _people(lines, found) if register.by_id(person, found)]
    for person in people:
        register.by_name(person)
    register.by_correction([person for person in people if person.entry is None], group)
    for person in people:
        first = person.lines[0]
        if person.entry is None and not (first.who.given_name and first.who.date_of_birth):
            lacking = "date of birth" if first.who.given_name else "given name"
            _refuse(found.wrong, person, f"there is no {lacking}, which a new examinee needs.")
        elif person.entry is None and (cause := register.namesake(person)):
            _refuse(found.duplicate, person, cause)
        else:
            found.people.append(person)
    return found


def _refuse(faults: list[Fault], person: Person, cause: str) -> None:
    faults.extend(Fault(line.row, cause) for line in person.lines)


def _key(who: Identity) -> tuple[str, date | None]:
    return who.name_key, who.date_of_birth


def _people(lines: Iterable[Line], found: Matches) -> list[Person]:
    """A person has several lines if the file has one for each group or guardian."""
    people: dict[object, Person] = {}
    with_id: dict[object, str] = {}
    for line in sorted(lines, key=lambda line: not line.external_id):
        key = line.external_id or with_id.get(_key(line.who)) or _key(line.who)
        if line.external_id:
            with_id.setdefault(_key(line.who), line.external_id)
        people.setdefault(key, Person([])).lines.append(line)
    agreed = []
    for person in people.values():
        first, *others = person.lines
        if clash := next((line for line in others if line.who.gap(first.who)), None):
            cause = f"rows {first.row} and {clash.row} give the id {quote(first.external_id)}"
            _refuse(found.wrong, person, f"{cause} to different names or dates of birth.")
            continue
        seen: dict[object, Line] = {}
        for line in person.lines:
            earlier = seen.setdefault((line.groups, line.guardians, *line.details.values()), line)
            if earlier is not line:
                found.duplicate.append(Fault(line.row, f"this repeats row {earlier.row}."))
        agreed.append(Person(list(seen.values())))
    return sorted(agreed, key=lambda person: person.lines[0].row)


class _Register:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.taken: set[UUID] = set()
        self.ids: dict[str, Entry] = {}
        self.named: defaultdict[str, list[Entry]] = defaultdict(list)
        self.born: defaultdict[date | None, list[Entry]] = defaultdict(list)
        self.members: defaultdict[str, set[UUID]] = defaultdict(set)
        for entry in sorted(entries, key=lambda entry: entry.former):
            for key in entry.groups:
                self.members[key].add(entry.pk)
            if entry.external_id:
                self.ids.setdefault(entry.external_id, entry)
            if entry.who.name:
                self.named[entry.who.name_key].append(entry)
                self.born[entry.who.date_of_birth].append(entry)

    def by_id(self, person: Person, found: Matches) -> bool:
        """False if the id is plainly someone else's."""
        line = person.lines[0]
        if entry := self.ids.get(line.external_id):
            alike = {each.pk for each in self._same(line.who)}
            # Without a date of birth, another given name may as well be a sibling's.
            renamed = name_gap(line.who.given_name, entry.who.given_name) == OTHER
            unvouched = renamed and line.who.gap(entry.who) and not line.who.date_of_birth
            if entry.pk not in alike and (line.who.gap(entry.who) > OTHER or alike or unvouched):
                cause = (
                    f"the id {quote(line.external_id)} belongs to {described(entry.who)}, and "
                    f"this row is about {described(line.who)}. Correct the id, or, if they are "
                    "one person, correct the details on the case page."
                )
                _refuse(found.wrong, person, cause)
                return False
            self._take(person, [entry])
        return True

    def by_name(self, person: Person) -> None:
        line = person.lines[0]
        if person.entry is None:
            same = [each for each in self._same(line.who) if _may_share_id(line, each)]
            self._take(person, [e for e in same if not line.external_id or e.pk not in self.taken])

    def by_correction(self, people: list[Person], group: str) -> None:
        """Only a file that lists most of a class corrects it. Any other may bring a twin."""
        guesses = [(person, self._near(person, group)) for person in people]
        listed = self.taken | {entry.pk for _, entries in guesses for entry in entries}
        whole = {key for key, pks in self.members.items() if len(pks & listed) > len(pks) / 2}
        for person, entries in guesses:
            free = (entry for entry in entries if entry.pk not in self.taken)
            self._take(person, [each for each in free if each.groups & whole or not each.groups])

    def _near(self, person: Person, group: str) -> list[Entry]:
        """Classmates whom no other line names, with a slip in the name or another date of birth."""
        line = person.lines[0]
        names = [group, *(name for each in person.lines for name in each.groups)]
        groups = {group_key(name) for name in names if name}
        namesakes = self.named.get(line.who.name_key, [])
        return [
            entry
            for entry in (*namesakes, *self.born.get(line.who.date_of_birth, []))
            if entry.pk not in self.taken
            and not entry.former
            and _may_share_id(line, entry)
            and (groups & entry.groups or not (groups or entry.groups))
            and (entry in namesakes or (line.who.given_name and line.who.gap(entry.who) <= SLIP))
        ]

    def namesake(self, person: Person) -> str:
        """Why someone who seems new may be on record already, if they may."""
        line = person.lines[0]
        for entry in self._same(line.who):
            if not line.external_id:
                return "several examinees have this name and date of birth. Give an id."
            if entry.pk not in self.taken:
                return (
                    f"{described(entry.who)}, is on record with the id {quote(entry.external_id)}. "
                    "For one person, make the ids the same. For two, register this one by hand."
                )
        return ""

    def _same(self, who: Identity) -> list[Entry]:
        born = who.date_of_birth
        return [e for e in self.named.get(who.name_key, []) if born and e.who.date_of_birth == born]

    def _take(self, person: Person, candidates: list[Entry]) -> None:
        if len({entry.pk for entry in candidates}) == 1:
            person.entry = candidates[0]
            self.taken.add(person.entry.pk)


def _may_share_id(line: Line, entry: Entry) -> bool:
    """One of them has none, or a spreadsheet has taken the zeros off one."""
    ids = line.external_id, entry.external_id
    return not all(ids) or ids[0].lstrip("0").casefold() == ids[1].lstrip("0").casefold()

"""The guardians that a roster adds or changes. Siblings share one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from uuid import UUID

from records.bulk import maker
from records.examinees.likeness import SLIP, name_gap, words_of
from records.models import Examinee, Guardian, Guardianship, Organisation
from records.roster.reading import Contact

LABELS = {"name": "name", "email": "e-mail address", "phone": "phone"}


class Families:
    """The guardians on record, as the lines so far have left them. Nothing is saved here."""

    def __init__(
        self,
        organisation: Organisation,
        ties: Iterable[Guardianship],
        listed: Mapping[UUID, set[str]],
    ) -> None:
        """`listed` has the addresses that the roster gives for each examinee on record."""
        self._guardian = maker(Guardian, organisation=organisation)
        self._tie = maker(Guardianship, organisation=organisation)
        self.added: list[Guardian] = []
        self.tied: list[Guardianship] = []
        self.changed: dict[UUID, Guardian] = {}
        # Names that differ from a barred guardian's, yet are taken for theirs.
        self.kept_out: list[tuple[Examinee, str, Guardian]] = []
        self._listed = listed
        self._children: defaultdict[UUID, list[UUID]] = defaultdict(list)
        self._settled: defaultdict[UUID, set[str]] = defaultdict(set)
        self._ties: defaultdict[UUID, list[Guardianship]] = defaultdict(list)
        self._reached: defaultdict[str, list[Guardian]] = defaultdict(list)
        shared: dict[UUID, Guardian] = {}
        for tie in ties:
            tie.guardian = shared.setdefault(tie.guardian_id, tie.guardian)
            self._ties[tie.examinee_id].append(tie)
            self._children[tie.guardian_id].append(tie.examinee_id)
        for guardian in shared.values():
            self._index(guardian)

    def enter(self, examinee: Examinee, contact: Contact, named: Collection[str]) -> list[str]:
        """Give the examinee this guardian, and say what changes.

        `named` has the names of all the guardians whom the roster gives them.
        """
        ties = self._ties[examinee.pk]
        possible = [t for t in ties if t.barred or not _is_another(t.guardian, contact, named)]
        tie, changes = self._own(possible, contact), []
        if tie is None:
            tie = self._tie(examinee_id=examinee.pk, relationship=contact.relationship)
            tie.guardian = self._a_siblings(contact, named) or self._new(contact)
            ties.append(tie)
            self.tied.append(tie)
            changes.append(f"New guardian: {', '.join(filter(None, contact[:3]))}")
        elif tie.barred and contact.name and name_gap(tie.guardian.name, contact.name):
            self.kept_out.append((examinee, contact.name, tie.guardian))
        guardian, settled = tie.guardian, self._settled[tie.guardian_id]
        for field, label in LABELS.items():
            old, new = getattr(guardian, field), getattr(contact, field)
            # Where siblings' rows disagree the first holds, or each import would undo the last.
            if tie.barred or not new or field in settled:
                continue
            settled.add(field)
            if new != old:
                setattr(guardian, field, new)
                self._index(guardian)
                self.changed[guardian.pk] = guardian
                changes.append(f"Guardian's {label}: {old or 'none'} → {new}")
        return changes

    def _own(self, ties: list[Guardianship], contact: Contact) -> Guardianship | None:
        """Neither another spelling nor another address brings back a guardian who is barred."""
        if len(ties) > 1:
            ties.sort(key=lambda tie: (not tie.barred, name_gap(tie.guardian.name, contact.name)))
        for tie in ties:
            at_address = contact.email and tie.guardian.email == contact.email
            if _is(tie.guardian, contact) or (tie.barred and at_address):
                return tie
        for tie in ties:
            guardian = tie.guardian
            if guardian.name and contact.name:
                slip = not (guardian.email or contact.email) and _named_alike(guardian, contact)
                if slip or not name_gap(guardian.name, contact.name):
                    return tie
            elif not guardian.name and self._readdressed(guardian, contact.email):
                return tie
        barred = (tie for tie in ties if tie.barred and tie.guardian.name and contact.name)
        return next((t for t in barred if name_gap(t.guardian.name, contact.name) <= SLIP), None)

    def _readdressed(self, guardian: Guardian, address: str) -> bool:
        """An address was all we knew, and each of their children now has this one in its place."""
        lists = [self._listed.get(child, set()) for child in self._children[guardian.pk]]
        replaced = (address in each and guardian.email not in each for each in lists)
        return bool(address and lists) and all(replaced)

    def _a_siblings(self, contact: Contact, named: Collection[str]) -> Guardian | None:
        near = (*self._reached.get(contact.email, ()), *self._reached.get(contact.phone, ()))
        same = (g for g in near if _is(g, contact) and not _is_another(g, contact, named))
        return min(same, key=lambda guardian: name_gap(guardian.name, contact.name), default=None)

    def _new(self, contact: Contact) -> Guardian:
        details = {field: getattr(contact, field) for field in LABELS}
        self.added.append(self._guardian(**details))
        self._index(self.added[-1])
        return self.added[-1]

    def _index(self, guardian: Guardian) -> None:
        for way in filter(None, (guardian.email, guardian.phone)):
            self._reached[way].append(guardian)


def _is(guardian: Guardian, contact: Contact) -> bool:
    """The same address, or else the same phone, under much the same name or none."""
    if guardian.email and contact.email:
        reached = guardian.email == contact.email
    else:
        reached = bool(contact.phone) and guardian.phone == contact.phone
    return reached and _named_alike(guardian, contact)


def _is_another(guardian: Guardian, contact: Contact, named: Collection[str]) -> bool:
    """The roster names both for one child, so they are two however alike: Mr and Mrs Lane."""
    differs = name_gap(guardian.name, contact.name) > 0
    return differs and any(not name_gap(guardian.name, name) for name in named)


def _named_alike(guardian: Guardian, contact: Contact) -> bool:
    """Two parents can share a family name, which may be most of each one's letters."""
    first_words = (" ".join(words_of(name)[:1]) for name in (guardian.name, contact.name))
    return name_gap(guardian.name, contact.name) <= SLIP and name_gap(*first_words) <= SLIP

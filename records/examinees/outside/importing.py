"""What a table of outside scores and history would add, and adding it. It never overwrites."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import TextField, Value
from django.db.models.functions import Cast, Left, Replace

from records import bulk, files
from records.ahead import WorkedAhead
from records.audit import log as audit
from records.consent.checks import lock_cases
from records.errors import Refused
from records.examinees.likeness import words_of
from records.examinees.near_ids import near_ids
from records.examinees.outside.reading import Entry, read_entries
from records.examinees.services import by_external_id, check_outside_score
from records.members.roles import require
from records.models import Examinee, Member, OutsideScore, Roster
from records.organisations.models import REFERENCE_LENGTH
from records.roster.reading import Fault
from records.roster.services import read_upload
from records.tables import quote

LONGEST_HISTORY = Examinee._meta.get_field("history").max_length or 0


@dataclass
class Plan:
    unused: tuple[str, ...]
    scores: list[OutsideScore] = field(default_factory=list)
    histories: list[tuple[Examinee, str]] = field(default_factory=list)  # with the added text
    unchanged: int = 0
    wrong: list[Fault] = field(default_factory=list)

    @property
    def digest(self) -> str:
        """It differs if the import would no longer do what the preview showed."""
        scores = [(_key(each), _values(each)) for each in self.scores]
        histories = [(examinee.pk, text) for examinee, text in self.histories]
        return hashlib.sha256(repr((scores, histories)).encode()).hexdigest()


def preview(upload: Roster, *, by: Member) -> Plan:
    """Raises TableError if the file is unusable, or its dates are ambiguous."""
    require(by, "cases.annotate", upload)
    audit.record(by, "roster.read", upload)
    return _plan(*read_upload(upload, read_entries), by=by)


def confirm(upload: Roster, *, seen: str, by: Member) -> Plan:
    """`seen` is the digest of the plan that was previewed."""
    require(by, "cases.annotate", upload)
    entries, unused = read_upload(upload, read_entries)

    def prepare() -> tuple[Plan, str, list[bulk.Write]]:
        plan = _plan(entries, unused, by=by)
        return plan, plan.digest, _writes(plan, by=by)

    named, ahead = [each.pk for each in _people(entries).values()], WorkedAhead(prepare)
    with transaction.atomic():
        lock_cases(named)
        plan, digest, writes = ahead.result()
        if digest != seen:
            raise Refused("The records changed after the preview. Nothing was imported.")
        bulk.write(*writes)
        files.drop(upload.file)
        upload.save()
    return plan


def _writes(plan: Plan, *, by: Member) -> list[bulk.Write]:
    edited = list(dict(plan.histories))
    return [
        bulk.inserting(plan.scores),
        bulk.updating(edited, ["history"]),
        audit.recording(by, "outside_score.added", plan.scores),
        audit.recording(by, "examinee.changed", edited),
    ]


def _people(entries: list[Entry]) -> dict[str, Examinee]:
    """By id or case reference, with one object for each person."""
    typed = {entry.person for entry in entries}
    found = by_external_id(typed)
    digits = Replace(Cast("pk", TextField()), Value("-"), output_field=TextField())
    referenced = Examinee.objects.annotate(start=Left(digits, REFERENCE_LENGTH))
    matches = list(bulk.among(referenced, "start", typed - found.keys()))
    counts = Counter(each.reference for each in matches)
    found |= {each.reference: each for each in matches if counts[each.reference] == 1}
    shared: dict[UUID, Examinee] = {}
    return {key: shared.setdefault(e.pk, e) for key, e in found.items() if not e.office_only}


def _plan(entries: list[Entry], unused: tuple[str, ...], *, by: Member) -> Plan:
    plan, people = Plan(unused), _people(entries)
    theirs = bulk.among(OutsideScore.objects.all(), "examinee", [e.pk for e in people.values()])
    known = {_key(each): _values(each) for each in theirs}
    near = near_ids({entry.person for entry in entries} - people.keys())
    for entry in entries:
        try:
            examinee = _whose(entry, people, near)
            score, history = _score(entry, examinee, by), _history(entry, examinee)
            if score and known.get(_key(score), _values(score)) != _values(score):
                raise Refused("This instrument and date already have another score.")
        except Refused as refusal:
            plan.wrong.append(Fault(entry.row, str(refusal)))
            continue
        new = score is not None and _key(score) not in known
        if score and new:
            known[_key(score)] = _values(score)
            plan.scores.append(score)
        if history:
            examinee.history = f"{examinee.history}\n\n{history}".strip()
            plan.histories.append((examinee, history))
        plan.unchanged += not (new or history)
    return plan


def _whose(entry: Entry, people: dict[str, Examinee], near: dict[str, str]) -> Examinee:
    if not entry.person:
        raise Refused("There is no id.")
    if meant := near.get(entry.person):
        raise Refused(
            f"Nobody has the id {quote(entry.person)}. If it is {quote(meant)}, write it so, "
            "in a column of text."
        )
    if (examinee := people.get(entry.person)) is None:
        raise Refused(f"Nobody whom you can see has the id or reference {quote(entry.person)}.")
    # A sibling's id is an easy slip, so a shared family name is not enough.
    typed, ours = words_of(entry.name), words_of(examinee.name)
    alike = set(typed) <= set(ours) or set(ours) <= set(typed) or "".join(typed) == "".join(ours)
    if not alike:
        raise Refused(f"The id {quote(entry.person)} belongs to {examinee}, not {entry.name}.")
    return examinee


def _score(entry: Entry, examinee: Examinee, by: Member) -> OutsideScore | None:
    if not entry.instrument and entry.standard_score is None and entry.percentile is None:
        return None
    if not entry.instrument or entry.taken_on is None:
        raise Refused("A score needs an instrument and a date.")
    if entry.standard_score is not None and not entry.standard_score.is_integer():
        raise Refused("A standard score is a whole number.")
    score = OutsideScore(
        organisation=by.organisation,
        examinee=examinee,
        instrument=entry.instrument,
        taken_on=entry.taken_on,
        standard_score=None if entry.standard_score is None else int(entry.standard_score),
        percentile=entry.percentile,
        recorded_by=by,
    )
    try:
        score.clean_fields(exclude=["organisation", "examinee", "recorded_by"])
    except ValidationError as error:
        name, causes = next(iter(error.message_dict.items()))
        raise Refused(f"{name.replace('_', ' ')}: {causes[0]}") from None
    check_outside_score(score)
    return score


def _history(entry: Entry, examinee: Examinee) -> str:
    """The row's text, unless it is on record as whole lines. Part of one may mean the opposite."""
    if _lines(entry.history) in _lines(examinee.history):
        return ""
    if len(examinee.history) + len(entry.history) + 2 > LONGEST_HISTORY:
        raise Refused(f"Their history would be over the limit of {LONGEST_HISTORY:,} characters.")
    return entry.history


def _lines(text: str) -> str:
    """Each between line breaks, and without its spacing."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(["", *filter(None, lines), ""])


def _key(score: OutsideScore) -> tuple[object, ...]:
    return score.examinee_id, score.instrument.casefold(), score.taken_on


def _values(score: OutsideScore) -> tuple[object, ...]:
    return score.standard_score, score.percentile

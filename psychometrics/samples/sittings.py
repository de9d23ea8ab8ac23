"""Matching a table's rows to examinees and to sittings, for any kind of test."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import msgspec

from psychometrics.samples.plan import Plan
from records.bulk import among
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.examinees.ages import exact_age_on
from records.examinees.models import BACKGROUND_FIELDS
from records.examinees.near_ids import near_ids
from records.examinees.services import by_external_id
from records.languages import language_code
from records.models import Examinee
from records.tables import Faults, quote
from screening.models import Sample, Sitting, SubtestAnswers, TestVersion

LONGEST_NAME = 100
AGE_TOLERANCE = 1.5  # years between a row's age and the examinee's date of birth


@dataclass(frozen=True)
class Row:
    """One person's row. `answers` has a list for each subtest given."""

    person: str
    number: int
    age: float | None
    answers: dict[str, list[Any]]
    sex: str = ""
    first_language: str = ""


def stated_age(age: float) -> float | None:
    return None if math.isnan(age) else round(float(age), 2)


def fingerprint(age: float | None, answers: dict[str, list[Any]]) -> str:
    """The same for the same answers, whatever the order of the file's subtests."""
    encoded = msgspec.json.encode([age, sorted(answers.items())])
    return hashlib.blake2b(encoded, digest_size=16).hexdigest()


def plan_sittings(
    plan: Plan,
    sample: Sample,
    rows: Sequence[Row],
    store: Callable[[Sitting, str, Any], SubtestAnswers],
    in_order: Callable[[list[Any]], list[Any]] = list,
) -> dict[str, Sitting]:
    """Each consenting person's sitting, new or imported before.

    `store` makes a subtest's row, and `in_order` frees its answers from the order of the columns.
    """
    faults = Faults(sample.responses_name)
    if plan.test and plan.test.kind != sample.kind:
        raise faults.fatal(f"{plan.test} is another kind of test. Choose another name.")
    known, allowed, earlier = _look_up(plan.test, [row.person for row in rows])
    _check_new_ids(rows, known, faults)
    first_rows: dict[Examinee, int] = {}
    sittings: dict[str, Sitting] = {}
    notes: dict[str, Any] = {"no_consent": [], "no_answers": [], "repeated": 0, "matched": 0}
    for row in rows:
        if len(row.person) > LONGEST_NAME:
            faults.add(f"the person's id is longer than {LONGEST_NAME} characters.", row.number)
        examinee, age = known.get(row.person), row.age
        if examinee and (first := first_rows.setdefault(examinee, row.number)) != row.number:
            cause = f"a merge has made this person and that of row {first} one examinee."
            faults.add(f"{cause} Import the two rows separately.", row.number)
        if examinee and examinee.pk not in allowed:
            notes["no_consent"].append(row.number)
            continue
        mark = fingerprint(age, {name: in_order(own) for name, own in row.answers.items()})
        if examinee is None:
            examinee = _new_examinee(sample, row)
            plan.examinees.append(examinee)
        else:
            plan.known.append(examinee)
            if (examinee.pk, mark) in earlier:
                sittings[row.person] = earlier[examinee.pk, mark]
                notes["repeated"] += 1
                continue
            age = _age_of(examinee, age, sample, faults, row.number)
            notes["matched"] += 1
        if not row.answers:
            notes["no_answers"].append(row.number)
        sittings[row.person] = sitting = Sitting(
            organisation=sample.organisation,
            examinee=examinee,
            sample=sample,
            sample_row=row.number,
            fingerprint=mark,
            age=age,
            taken_on=sample.taken_on,
            device=sample.device,
            **{name: getattr(examinee, name) for name in BACKGROUND_FIELDS},
        )
        plan.sittings.append(sitting)
        plan.answers += [store(sitting, *each) for each in row.answers.items()]
    faults.check()
    plan.preview |= notes | _describe(plan, rows)
    return sittings


def _look_up(
    test: TestVersion | None, persons: Sequence[str]
) -> tuple[dict[str, Examinee], set[UUID], dict[tuple[UUID, str], Sitting]]:
    """Whom the file's ids already name, who of them consents, and their sittings of this test."""
    known = by_external_id(persons)
    ids = [examinee.pk for examinee in known.values()]
    allowed = among(Examinee.objects.filter(consenting(Purpose.SCREENING, "")), "pk", ids)
    sittings = among(Sitting.everything.filter(test=test), "examinee", ids) if test else ()
    earlier = {(each.examinee_id, each.fingerprint): each for each in sittings}
    return known, set(allowed.values_list("pk", flat=True)), earlier


def _check_new_ids(rows: Sequence[Row], known: dict[str, Examinee], faults: Faults) -> None:
    """A second record of a child would escape their refusal of consent."""
    near = near_ids([row.person for row in rows if row.person not in known])
    for row in rows:
        if (ours := near.get(row.person)) and ours not in known:
            faults.add(
                f"nobody has the id {quote(row.person)}, but someone has {quote(ours)}. For the "
                "same person, write it so, in a column of text. For another, put a letter first.",
                row.number,
            )


def _new_examinee(sample: Sample, row: Row) -> Examinee:
    examinee = Examinee(
        organisation=sample.organisation,
        external_id=row.person,
        legal_basis=sample.legal_basis,
        unscreened=False,
        sex=row.sex,
        first_language=language_code(row.first_language),
    )
    examinee.index()
    return examinee


def _age_of(
    examinee: Examinee, stated: float | None, sample: Sample, faults: Faults, row: int
) -> float | None:
    """The age at the sitting. If the date of birth rules it out, the id is another person's."""
    if examinee.date_of_birth is None:
        return stated
    on_record = exact_age_on(sample.taken_on or sample.organisation.today(), examinee.date_of_birth)
    if stated is None:
        return on_record if sample.taken_on else None
    too_young = sample.taken_on is not None and stated < on_record - AGE_TOLERANCE
    if too_young or stated > on_record + AGE_TOLERANCE:
        faults.add(
            f"the age {stated:g} does not fit the date of birth of the examinee whose id is "
            f"{quote(examinee.external_id)}. Is it the same person?",
            row,
        )
    return stated


def _describe(plan: Plan, rows: Sequence[Row]) -> dict[str, Any]:
    ages = [row.age for row in rows if row.age is not None]
    return {
        "people": len(rows),
        "new_examinees": len(plan.examinees),
        "sittings": len(plan.sittings),
        "ages": [min(ages), max(ages)] if ages else None,
        "no_age": len(rows) - len(ages),
        "item_count": len(plan.items),
        "test_exists": plan.test is not None,
        "new_items": len(set(plan.items) - set(plan.test.items if plan.test else ())),
    }

"""Choosing the sittings from which a diagnosis is learnt."""

from dataclasses import dataclass

from django.db.models import F, Q, QuerySet

from psychometrics.calibrations.sampling import of_ages, usable_sittings
from screening.models import Diagnosis, Sitting, TestVersion
from screening.sittings.models import AS_TAKEN

MOST_PEOPLE = 20_000


@dataclass(frozen=True)
class DiagnosedSample:
    sittings: list[Sitting]
    positive: list[bool]


def diagnosed_sittings(test: TestVersion) -> QuerySet[Sitting]:
    """Usable sittings of people whose dyslexia is confirmed or excluded, with their `outcome`.

    Someone who was never assessed is in neither class.
    """
    outcomes = Diagnosis.Outcome.CONFIRMED, Diagnosis.Outcome.EXCLUDED
    assessed = Q(examinee__diagnoses__is_current=True, examinee__diagnoses__outcome__in=outcomes)
    usable = usable_sittings(test).filter(assessed)
    return usable.annotate(outcome=F("examinee__diagnoses__outcome"))


def draw_sample(
    test: TestVersion,
    *conditions: Q,
    youngest: int | None = None,
    oldest: int | None = None,
) -> DiagnosedSample:
    """One sitting a person, so that nobody is in two folds.

    It is their first that meets the conditions: that is the one which screening has to judge,
    before practice or teaching has changed them.
    """
    usable = diagnosed_sittings(test).filter(*conditions, of_ages(youngest, oldest))
    first: dict[object, Sitting] = {}
    in_order = usable.order_by(*AS_TAKEN, "pk")
    for sitting in in_order.iterator():
        first.setdefault(sitting.examinee_id, sitting)
    chosen = list(first.values())[-MOST_PEOPLE:]
    confirmed = Diagnosis.Outcome.CONFIRMED
    return DiagnosedSample(chosen, [vars(sitting)["outcome"] == confirmed for sitting in chosen])

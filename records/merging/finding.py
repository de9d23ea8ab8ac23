"""Examinees who are likely to be one person."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter, itemgetter
from uuid import UUID

from django.db.models import Count

from records.examinees.likeness import OTHER, SLIP, Identity, words_of
from records.models import DistinctPair, Examinee

NEIGHBOURS = 4  # bounds the work if a great many share a key


def likely_duplicates(most: int) -> list[list[Examinee]]:
    """In each pair, the older record comes first."""
    pairs = list(islice(_pairs(), most))
    people = Examinee.objects.in_bulk({pk for pair in pairs for pk in pair})
    return [sorted((people[pk] for pk in pair), key=attrgetter("created_at")) for pair in pairs]


def _pairs() -> Iterator[tuple[UUID, UUID]]:
    seen = {frozenset(pair) for pair in DistinctPair.objects.values_list("examinee", "other")}
    for key in reversed(Examinee.KEYS):
        keyed = Examinee.objects.filter(**{f"{key}__isnull": False})
        shared = keyed.values(key).annotate(n=Count("*")).filter(n__gt=1).values(key)
        rows = Examinee.objects.filter(**{f"{key}__in": shared}).order_by(key)
        found = rows.values_list(key, "pk", *Identity._fields).iterator(200)
        for _, alike in groupby(found, itemgetter(0)):
            people = [(pk, Identity(*who)) for _, pk, *who in alike]
            for place, (pk, who) in enumerate(people, start=1):
                for other, its in people[place : place + NEIGHBOURS]:
                    if frozenset((pk, other)) not in seen and _alike(who, its):
                        seen.add(frozenset((pk, other)))
                        yield pk, other


def _alike(one: Identity, other: Identity) -> bool:
    limit = OTHER if one.name_key == other.name_key else SLIP
    return one.gap(other) <= limit or _a_letter_apart(one, other)


def _a_letter_apart(one: Identity, other: Identity) -> bool:
    """Amy and Ami, whom `gap` keeps apart because a roster corrects a slip without asking.

    Twins' names often differ in the first letter, or in one of two characters. Those are left.
    """
    names = (
        (" ".join(words_of(a)), " ".join(words_of(b)))
        for a, b in zip(one[:2], other[:2], strict=True)
    )
    match [(a, b) for a, b in names if a != b]:
        case [(a, b)] if len(a) == len(b) == 3 and a[0] == b[0]:
            return one.date_of_birth == other.date_of_birth and (a[1] == b[1] or a[2] == b[2])
    return False

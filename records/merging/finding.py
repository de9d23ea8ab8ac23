"""Examinees who are likely to be one person."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter, itemgetter
from uuid import UUID

from django.db.models import Count

from records.examinees.likeness import OTHER, SLIP, Identity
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
                    limit = OTHER if who.name_key == its.name_key else SLIP
                    if frozenset((pk, other)) not in seen and who.gap(its) <= limit:
                        seen.add(frozenset((pk, other)))
                        yield pk, other

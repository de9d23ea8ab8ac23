"""Choosing the sittings of a battery calibration."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from psychometrics.calibrations.sampling import (
    last_of_each_rater,
    of_ages,
    usable_ratings,
    usable_sittings,
)
from screening.models import Rating, Sitting, TestVersion
from screening.sittings.models import AS_TAKEN

# Unrated people still sharpen the items, but beyond this many they only cost time.
MOST_UNRATED = 2000
MOST_RATED = 25_000


@dataclass(frozen=True)
class BatterySample:
    sittings: list[Sitting]
    ratings: list[Rating]


def draw_sample(test: TestVersion, youngest: int | None, oldest: int | None) -> BatterySample:
    """One sitting a person, the latest rated if any, so that nobody is in two folds."""
    usable = usable_sittings(test).filter(of_ages(youngest, oldest))
    is_rated = Exists(Rating.objects.filter(sitting=OuterRef("pk"), blind=True))
    newest = usable.select_related("examinee").order_by(*AS_TAKEN, "-pk").reverse()
    chosen: dict[object, Sitting] = {}
    for sitting in [
        *newest.filter(is_rated)[:MOST_RATED],
        *newest.exclude(is_rated)[:MOST_UNRATED],
    ]:
        chosen.setdefault(sitting.examinee_id, sitting)
    ids = {sitting.pk for sitting in chosen.values()}
    ratings = last_of_each_rater(each for each in usable_ratings(test) if each.sitting_id in ids)
    return BatterySample(list(chosen.values()), ratings)

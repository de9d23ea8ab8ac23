"""How well the raters of one test agree, and how many rated cases the test still needs."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Count, F

from psychometrics.battery.records import ratings_table
from psychometrics.calibrations.sampling import last_of_each_rater, usable_ratings
from psychometrics.engine.ages import AGE_STARTS, count_covered
from psychometrics.engine.agreement import RaterLeniency, rater_agreement
from psychometrics.engine.metrics import Estimate
from psychometrics.engine.ranges import POSITIVE, range_of
from psychometrics.floors import FEWEST_IN_A_GROUP, FEWEST_PEOPLE
from records.models import Member
from screening.models import RatingRequest, TestVersion
from screening.ratings.blindness import veiled_from
from screening.ratings.scales import Scale, in_order

MOST_RATINGS = 2000


@dataclass(frozen=True)
class Need:
    group: str
    rated: int
    floor: int

    @property
    def missing(self) -> int:
        return max(self.floor - self.rated, 0)


@dataclass(frozen=True)
class Dashboard:
    needs: list[Need]
    double_rated: int
    agreement: list[tuple[Scale, Estimate | None]]
    raters: list[tuple[str, RaterLeniency]]
    waiting: list[tuple[str, int]]
    limited_to: int | None  # when only the newest ratings are counted


def dashboard_for(test: TestVersion, viewer: Member) -> Dashboard:
    # With few ratings, a mean would give away a colleague's rating of a case still to be rated.
    second = veiled_from(viewer).filter(kind=RatingRequest.Kind.SECOND)
    newest = usable_ratings(test).exclude(sitting__in=second.values("sitting"))
    described = newest.only("sitting", "rater", "overall", "subscales").annotate(
        person=F("sitting__examinee"), age=F("sitting__age")
    )[:MOST_RATINGS]
    ratings = last_of_each_rater(described)
    agreement = rater_agreement(ratings_table(ratings))
    names = {str(member.pk): member.name for member in test.organisation.members.all()}

    overall: dict[object, list[float]] = {}
    for rating in ratings:
        overall.setdefault(rating.sitting_id, []).append(rating.overall)
    # Like a calibration, this counts a person once, by their latest rated sitting.
    people = {each.person: (each.sitting_id, each.age) for each in list(described)[::-1]}.values()
    ages = np.array([age for _, age in people], float)
    by_age = count_covered(ages, (0 if (ages < AGE_STARTS[0]).any() else AGE_STARTS[0], None))
    positive = sum(range_of(sum(overall[pk]) / len(overall[pk])) in POSITIVE for pk, _ in people)
    requests = RatingRequest.objects.values_list("sitting__test", "kind").annotate(Count("pk"))
    kinds = {kind: count for test_id, kind, count in requests if test_id == test.pk}
    return Dashboard(
        needs=[
            Need("Everyone", len(people), FEWEST_PEOPLE),
            Need("Rated 6 or more", positive, FEWEST_IN_A_GROUP),
            Need("Rated under 6", len(people) - positive, FEWEST_IN_A_GROUP),
            *(Need(f"Aged {group}", rated, FEWEST_IN_A_GROUP) for group, rated in by_age.items()),
        ],
        double_rated=agreement.double_rated,
        agreement=[(scale, agreement.icc[scale.name]) for scale in in_order(agreement.icc)],
        raters=[(names.get(rater.name, rater.name), rater) for rater in agreement.raters],
        limited_to=MOST_RATINGS if len(described) == MOST_RATINGS else None,
        waiting=[(str(kind.label), kinds.get(kind, 0)) for kind in RatingRequest.Kind],
    )

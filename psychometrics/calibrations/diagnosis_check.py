"""Agreement with raters is not truth: how a calibration does on people who were later assessed."""

import time
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING
from uuid import UUID

from django.db import connection
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from psychometrics.engine.ranges import POSITIVE
from psychometrics.models import Calibration, SampleMember, Score
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.lookups import Found
from records.models import Examinee
from records.organisations.workplace import whole_organisation
from screening.models import Diagnosis, Sitting
from screening.sittings.models import AS_TAKEN

if TYPE_CHECKING:
    from psychometrics.engine.metrics import Estimate

FEWEST_OF_EACH = 30
FLOOR = 0.80
SLOW_FROM, KEPT_SECONDS = 500, 300  # diagnoses; and how long pages then reuse a result


@dataclass(frozen=True)
class DiagnosisCheck:
    """Counts of people. A moderate range is not positive, so it counts against sensitivity."""

    confirmed: int = 0
    caught: int = 0
    excluded: int = 0
    cleared: int = 0

    @property
    def applies(self) -> bool:
        return min(self.confirmed, self.excluded) >= FEWEST_OF_EACH

    @property
    def passed(self) -> bool:
        return self.caught / self.confirmed >= FLOOR and self.cleared / self.excluded >= FLOOR

    @property
    def wrongly_positive(self) -> int:
        return self.excluded - self.cleared

    @property
    def sensitivity(self) -> "Estimate":
        return _share(self.caught, self.confirmed)

    @property
    def specificity(self) -> "Estimate":
        return _share(self.cleared, self.excluded)


_kept: dict[UUID, tuple[int, float, DiagnosisCheck]] = {}


@whole_organisation()
def check_against_diagnoses(calibration: Calibration) -> DiagnosisCheck:
    """A transaction, such as signing or approving, always has it worked out afresh."""
    recorded = Diagnosis.objects.count()
    if recorded < SLOW_FROM:
        return _judged(calibration)
    then, until, check = _kept.get(calibration.pk, (0, 0.0, DiagnosisCheck()))
    if connection.in_atomic_block or then != recorded or time.monotonic() > until:
        check = _judged(calibration)
        _kept[calibration.pk] = recorded, time.monotonic() + KEPT_SECONDS, check
    return check


def _judged(calibration: Calibration) -> DiagnosisCheck:
    """Judge each diagnosed person's latest sitting, or their held-out one if they were sampled.

    A later sitting of theirs would be scored by a model that had learnt from their ratings.
    """
    sitting = OuterRef("pk")
    fitted = calibration
    while fitted.base:  # equating keeps its base's scale, so that is whose sample counts
        fitted = fitted.base
    held_out = SampleMember.objects.filter(calibration=fitted.pk, sitting=sitting)
    scored = Score.objects.filter(calibration=calibration.pk, sitting=sitting)
    own = Sitting.objects.filter(
        examinee=OuterRef("examinee"), test=calibration.test_id, unratable_reason=""
    )
    sampled = own.annotate(range=Subquery(held_out.values("range"))).filter(range__isnull=False)
    latest = own.annotate(range=Subquery(scored.values("range"))).order_by(*AS_TAKEN).reverse()
    willing = Examinee.objects.filter(consenting(Purpose.CALIBRATION, ""), pk=OuterRef("examinee"))
    diagnoses = Diagnosis.objects.filter(Found(willing), is_current=True)
    ranges = (Subquery(each.values("range")[:1]) for each in (sampled, latest))
    pairs = diagnoses.annotate(range=Coalesce(*ranges))
    counts = Counter(
        (outcome, name in POSITIVE)
        for outcome, name in pairs.values_list("outcome", "range")
        if name
    )
    confirmed, excluded = Diagnosis.Outcome.CONFIRMED, Diagnosis.Outcome.EXCLUDED
    return DiagnosisCheck(
        confirmed=counts[confirmed, True] + counts[confirmed, False],
        caught=counts[confirmed, True],
        excluded=counts[excluded, True] + counts[excluded, False],
        cleared=counts[excluded, False],
    )


def _share(hits: int, total: int) -> "Estimate":
    from psychometrics.engine.metrics import proportion

    return proportion(hits, total)

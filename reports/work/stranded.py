"""Nobody who is waiting for a report may fall between the queues.

Only a share of sittings is queued for rating while scores can carry a report. Whoever then turns
out to have no such score needs a rating after all.
"""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet

from psychometrics.calibrations.standing import standing_of
from psychometrics.models import Calibration, Score
from reports.models import Report
from screening.models import Rating, Sitting, TestVersion
from screening.ratings.queue import queue_all_named, queue_sittings


def queue_the_unscorable(sittings: Sequence[Sitting]) -> None:
    no_score = Score.objects.filter(
        sitting=OuterRef("pk"), calibration__state=Calibration.State.APPROVED
    ).exclude(note="")
    named = [sitting.pk for sitting in sittings if not sitting.examinee.unnamed]
    queue_sittings(_waiting().filter(Exists(no_score), pk__in=named), share=100)


def queue_all_unless_scores_suffice(test: TestVersion) -> None:
    if not test.rated:
        return
    calibration = Calibration.in_use_for(test)
    if calibration is None or not standing_of(calibration).suffices:
        queue_all_named(test, _waiting())


def _waiting() -> QuerySet[Sitting]:
    rated = Rating.objects.filter(sitting=OuterRef("pk"), member__isnull=False)
    signed = Report.objects.filter(sitting=OuterRef("pk"), state=Report.State.SIGNED)
    return Sitting.objects.select_related("examinee").filter(
        ~Exists(rated), ~Exists(signed), examinee__unnamed=False, unratable_reason=""
    )

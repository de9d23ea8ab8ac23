"""Trying a calibration on the organisation's own people before it is put to use."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction

from psychometrics.calibrations.sampling import usable_sittings
from psychometrics.methods import Result
from psychometrics.models import Calibration, Comparison
from psychometrics.scores import scoring
from psychometrics.scores.wording import OUTCOME_NAMES, POSITIVE_OUTCOMES
from records.audit import log as audit
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.models import Queue
from records.jobs.running import Run
from records.members.roles import require
from records.models import Member

MOST_COMPARED = 2000


@jobs.job("Trying the calibration on your cases", permission="calibrations.read", queue=Queue.HEAVY)
def try_candidate(run: Run) -> None:
    """Score the diagnosed people, for the check on them, and compare with the one in use."""
    calibration = Calibration.objects.get(pk=run.job.subject_id)
    usable = usable_sittings(calibration.test).filter(calibration.in_scope)
    checked = usable if calibration.plugin.rated else usable.none()
    diagnosed = list(checked.filter(examinee__diagnoses__is_current=True))
    results = scoring.scorer_of(calibration.pk).score_sittings(diagnosed)
    in_use = Calibration.in_use_for(calibration.test, calibration.device)
    pairs: Counter[tuple[str, str]] = Counter()
    if in_use and in_use != calibration:
        sittings = list(usable.order_by("pk")[:MOST_COMPARED])
        before, after = (
            map(_outcome, scoring.scorer_of(each.pk).score_sittings(sittings))
            for each in (in_use, calibration)
        )
        pairs.update(zip(before, after, strict=True))
    with run.finishing():
        scoring.save_scores(calibration, diagnosed, results)
        if in_use and pairs:
            calibration.comparisons.all().delete()
            calibration.comparisons.create(
                organisation_id=calibration.organisation_id,
                against=in_use,
                counts=[[*pair, count] for pair, count in pairs.items()],
            )


@transaction.atomic
def compare_again(calibration: Calibration, *, by: Member) -> None:
    require(by, "calibrations.manage", calibration)
    if not calibration.plugin.ranges:
        raise Refused("This calibration gives no scores to compare.")
    audit.record(by, "calibration.compared", calibration)
    jobs.enqueue(try_candidate, calibration)


def _outcome(result: Result) -> str:
    return "misfit" if result.misfit_reason else result.range or "no_score"


@dataclass(frozen=True)
class RangeChanges:
    """A comparison, as the review page shows it."""

    comparison: Comparison
    ranges: tuple[str, ...]

    def _people(self) -> dict[tuple[str, str], int]:
        return {(before, after): count for before, after, count in self.comparison.counts}

    @property
    def total(self) -> int:
        return sum(self._people().values())

    @property
    def changed(self) -> int:
        return sum(n for (before, after), n in self._people().items() if before != after)

    @property
    def newly_positive(self) -> int:
        return self._turned(positive=True)

    @property
    def no_longer_positive(self) -> int:
        return self._turned(positive=False)

    def _turned(self, *, positive: bool) -> int:
        return sum(
            n
            for (before, after), n in self._people().items()
            if (before in POSITIVE_OUTCOMES) != (after in POSITIVE_OUTCOMES) == positive
        )

    @property
    def names(self) -> list[str]:
        return [OUTCOME_NAMES[outcome] for outcome in self._outcomes()]

    def rows(self) -> list[tuple[str, list[tuple[int, bool]]]]:
        """For each outcome now, the people under each new one, and whether it is the same."""
        people, outcomes = self._people(), self._outcomes()
        return [
            (OUTCOME_NAMES[now], [(people.get((now, new), 0), now == new) for new in outcomes])
            for now in outcomes
        ]

    def _outcomes(self) -> list[str]:
        seen = {outcome for pair in self._people() for outcome in pair}
        return [outcome for outcome in OUTCOME_NAMES if outcome in self.ranges or outcome in seen]

"""Everything that the review page and its PDF say of a calibration."""

from functools import lru_cache
from typing import Any
from uuid import UUID

from psychometrics.calibrations.comparing import RangeChanges
from psychometrics.calibrations.diagnosis_check import FEWEST_OF_EACH
from psychometrics.calibrations.standing import standing_of
from psychometrics.models import Calibration


def review_context(calibration: Calibration) -> dict[str, Any]:
    in_use = Calibration.in_use_for(calibration.test, calibration.device)
    rival = in_use if in_use != calibration else None
    comparison = calibration.comparisons.filter(against=rival).first() if rival else None
    return {
        "calibration": calibration,
        "organisation": calibration.organisation,
        "origin": calibration.provenance,
        "standing": standing_of(calibration),
        "fewest_diagnoses": FEWEST_OF_EACH,
        "events": list(calibration.events.select_related("member")),
        "rival": rival,
        "changes": RangeChanges(comparison, calibration.plugin.ranges) if comparison else None,
        "review_template": calibration.plugin.review_template,
        "review": _method_review(calibration.pk),
    }


@lru_cache(maxsize=16)
def _method_review(calibration_id: UUID) -> dict[str, Any]:
    calibration = Calibration.objects.get(pk=calibration_id)
    return calibration.plugin.review(calibration.model_file)

"""Whether a calibration is clinical today. It is never stored, as diagnoses keep arriving."""

from dataclasses import dataclass
from typing import Any

from psychometrics.calibrations.diagnosis_check import (
    FEWEST_OF_EACH,
    FLOOR,
    DiagnosisCheck,
    check_against_diagnoses,
)
from psychometrics.calibrations.provenance import Provenance
from psychometrics.methods import Check, Method
from psychometrics.models import Calibration


@dataclass(frozen=True)
class Standing:
    calibration: Calibration
    checks: list[Check]
    diagnoses: DiagnosisCheck  # empty for a method that is fitted to diagnoses themselves

    @property
    def eligible(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def clinical(self) -> bool:
        return self.eligible and self.calibration.in_use and self.calibration.approved_as_clinical

    @property
    def shortfalls(self) -> list[str]:
        """Why its scores are for trial use only, as clauses that follow "because"."""
        failed = [check.shortfall for check in self.checks if not check.passed]
        return failed or ([] if self.clinical else ["it is not approved for clinical use"])

    @property
    def suffices(self) -> bool:
        """Whether its scores can carry a signed report with no rating."""
        return self.clinical or self.calibration.organisation.is_demonstration


def standing_of(calibration: Calibration) -> Standing:
    method = calibration.plugin
    diagnoses = check_against_diagnoses(calibration) if method.rated else DiagnosisCheck()
    checks = model_checks(method, calibration.provenance, calibration.summary)
    if method.ranges:
        checks.append(_items_check(calibration))
    if diagnoses.applies:
        checks.append(
            Check(
                f"Sensitivity and specificity of {FLOOR:.0%} on recorded diagnoses, "
                f"once there are {FEWEST_OF_EACH} of each kind",
                f"{diagnoses.caught} of {diagnoses.confirmed} confirmed were positive; "
                f"{diagnoses.cleared} of {diagnoses.excluded} excluded were not",
                diagnoses.passed,
                "it agrees too little with recorded diagnoses",
            )
        )
    return Standing(calibration, checks, diagnoses)


def model_checks(method: Method, origin: Provenance, summary: dict[str, Any]) -> list[Check]:
    """The conditions that a model file alone decides."""
    simulated = origin.people == "simulated"
    people = Check(
        "Made from real people",
        origin.people.replace("_", " ").capitalize(),
        origin.people == "real",
        "it was made from simulated people"
        if simulated
        else "it is not known to be made from real people",
    )
    ratings = Check(
        "Rated by experts",
        origin.ratings_name[0].upper() + origin.ratings_name[1:],
        origin.ratings == "experts",
        f"it was fitted to {origin.ratings_name}",
    )
    return [people, *[ratings] * (method.rated and not simulated), *method.floors(summary)]


def _items_check(calibration: Calibration) -> Check:
    test = calibration.test
    used = calibration.plugin.items_used(calibration.provenance, test)
    waiting = len(used - test.approved_items())
    return Check(
        "A diagnostician has approved the test's items",
        f"{waiting:,} not approved" if waiting else "Approved",
        bool(used) and not waiting,
        "no diagnostician has approved all of the test's items",
    )

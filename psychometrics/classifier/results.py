"""A classifier's probability, as a result of the life cycle."""

from typing import Any

from psychometrics.methods import Result

NOT_AT_RISK, AT_RISK = RANGES = ("not_at_risk", "at_risk")


def result_of(probability: float, threshold: float, /, **details: Any) -> Result:
    outcome = AT_RISK if probability >= threshold else NOT_AT_RISK
    return Result(value=float(probability), range=outcome, details=details)

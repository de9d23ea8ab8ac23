"""A classifier's result, and the options that set its threshold."""

from argparse import ArgumentParser
from typing import Any

from psychometrics.methods import Result

NOT_AT_RISK, AT_RISK = RANGES = ("not_at_risk", "at_risk")


def result_of(probability: float, threshold: float, /, **details: Any) -> Result:
    outcome = AT_RISK if probability >= threshold else NOT_AT_RISK
    return Result(value=float(probability), range=outcome, details=details)


def add_threshold_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--sensitivity", type=float, help="a target such as 0.9 (equal error rates)"
    )
    parser.add_argument("--prevalence", type=float, help="for predictive values (0.1)")

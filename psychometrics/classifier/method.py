"""The part of a method that is the same for any classifier of a diagnosis."""

from argparse import ArgumentParser
from typing import Any, ClassVar

from psychometrics.classifier import floors
from psychometrics.classifier.forms import ThresholdForm
from psychometrics.classifier.results import RANGES
from psychometrics.methods import Check, Headline, Method


class Classifier(Method):
    form: ClassVar[type[Any]] = ThresholdForm
    sample_description = (
        "It uses everyone who consents to calibration and whose dyslexia is recorded as confirmed "
        "or excluded."
    )
    ranges = RANGES

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--sensitivity", type=float, help="a target such as 0.9 (equal error rates)"
        )
        parser.add_argument("--prevalence", type=float, help="for predictive values (0.1)")

    def summary(self, evidence: dict[str, Any]) -> dict[str, Any]:
        return floors.summary(evidence)

    def headline(self, summary: dict[str, Any]) -> Headline:
        return Headline(summary["sample"]["used"], "AUC", summary["held_out"]["auc"])

    def floors(self, summary: dict[str, Any]) -> list[Check]:
        return floors.floors(summary)

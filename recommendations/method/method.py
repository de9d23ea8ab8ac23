"""The ranking of study supports, as a method of the calibration life cycle."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django import forms

from psychometrics.calibrations.forms import CalibrationForm
from psychometrics.calibrations.provenance import Provenance
from psychometrics.methods import Check, Fitted, Headline, Method, Options, Progress, Scorer
from screening.models import TestVersion

if TYPE_CHECKING:
    from psychometrics.engine.model_file import ModelFile


class SupportsForm(CalibrationForm):
    asked = ("paper_search",)

    paper_search = forms.BooleanField(
        label="Compare with the paper's search over 67 set-ups",
        required=False,
        help_text="It takes a minute or two and changes no ranking. It covers the supports that "
        "nearly every student has rated.",
    )


class Supports(Method):
    review_template = "recommendations/review/review.html"
    form = SupportsForm
    sample_description = (
        "It starts from the starter figures, and adds the questionnaires and end-of-term ratings "
        "of every student who consents to calibration."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("table", type=Path, help="a row a student: P1 to P12, and supports")
        parser.add_argument(
            "--paper-search", action="store_true", help="compare with the paper's 67 set-ups"
        )

    def fit_files(self, options: Options, origin: Provenance, progress: Progress) -> "ModelFile":
        from recommendations.method.fitting import fit_file

        return fit_file(options, origin, progress)

    def fit_records(
        self, test: TestVersion, options: Options, base: "ModelFile | None", progress: Progress
    ) -> Fitted:
        from recommendations.method.fitting import fit_stored

        return fit_stored(test, options, progress)

    def scorer(self, model_file: "ModelFile") -> Scorer:
        from recommendations.engine.supports.evidence import Evidence
        from recommendations.engine.supports.storing import from_arrays
        from recommendations.method.scorer import SupportsScorer

        Evidence.read(model_file.evidence)
        return SupportsScorer(from_arrays(model_file.arrays))

    def summary(self, evidence: dict[str, Any]) -> dict[str, Any]:
        return {"people": evidence["sample"]["used"], "auc": evidence["held_out"]["auc"]}

    def headline(self, summary: dict[str, Any]) -> Headline:
        return Headline(summary["people"], "AUC", summary["auc"])

    def floors(self, summary: dict[str, Any]) -> list[Check]:
        """There are none: a ranking is advice, and never a ground for refusing a support."""
        return []

    def review(self, model_file: "ModelFile") -> dict[str, Any]:
        from recommendations.method.review import review_of

        return review_of(model_file.evidence)

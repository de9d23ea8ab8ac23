"""A battery calibration's evidence, shaped for its review page and PDF."""

from typing import Any, cast

from psychometrics.battery.review import accuracy, dimensions, fairness, items
from psychometrics.battery.review.equating import equating_of
from psychometrics.battery.review.summary import summary_of
from psychometrics.calibrations.provenance import Provenance
from psychometrics.engine.battery.evidence.schema import StoredEvidence
from psychometrics.engine.model_file import ModelFile


def review_of(model_file: ModelFile) -> dict[str, Any]:
    """A key for each section. Figures arrive as text, so the templates do no arithmetic."""
    evidence = cast(StoredEvidence, model_file.evidence)
    settings = Provenance.read(model_file.provenance).settings
    return {
        "summary": summary_of(evidence),
        "equating": equating_of(evidence.get("equating")),
        "sample": accuracy.sample_of(evidence),
        "agreement": accuracy.agreement_of(evidence),
        "screening": accuracy.screening_of(evidence),
        "scales": accuracy.scales_of(evidence),
        "groups": fairness.groups_of(evidence),
        "raters": fairness.raters_of(evidence),
        "misfit": fairness.misfit_of(evidence),
        "dimensions": dimensions.dimensions_of(evidence),
        "bank": items.bank_of(evidence, settings),
    }

"""What gaze plugs into the calibration life cycle. Its mathematics loads only when used."""

import re
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from eyetracking.models import Setup
from psychometrics.calibrations.provenance import Provenance
from psychometrics.calibrations.sampling import origin_of
from psychometrics.classifier.method import Classifier
from psychometrics.classifier.results import result_of
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.stored import read_as
from psychometrics.methods import Fitted, Options, Progress, Result
from records.errors import Refused
from screening.models import TestVersion

if TYPE_CHECKING:
    from eyetracking.method.samples import Sample
    from eyetracking.method.scorer import GazeScorer
    from psychometrics.engine.model_file import ModelFile


class GazeMethod(Classifier):
    review_template = "eyetracking/review/review.html"
    sample_description = (
        "It uses the first recording of everyone whose dyslexia is confirmed or excluded, "
        "and who consents to eye tracking and to calibration."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("table", type=Path, help="a row a recording: file, person, at_risk")
        super().add_arguments(parser)

    def fit_files(self, options: Options, origin: Provenance, progress: Progress) -> "ModelFile":
        from eyetracking.method.samples import listed_sample

        sample = listed_sample(options["table"], origin, progress)
        named = {"test": origin.test or sample.scope.text, "language": sample.scope.language}
        return _fit(sample, options, origin.with_changes(**named), progress)[0]

    def fit_records(
        self, test: TestVersion, options: Options, base: "ModelFile | None", progress: Progress
    ) -> Fitted:
        from eyetracking.method.samples import stored_sample

        if base:
            raise CannotCalibrate("A gaze model has no scale to keep. Calibrate it afresh.")
        sample, sittings = stored_sample(test, options, progress)
        model_file, held_out = _fit(sample, options, origin_of(test, sittings), progress)
        return Fitted.on_sittings(model_file, sittings, held_out)

    def scorer(self, model_file: "ModelFile") -> "GazeScorer":
        from eyetracking.engine.risk.calibration import GazeEvidence
        from eyetracking.method.scorer import GazeScorer, Header

        GazeEvidence.read(model_file.evidence)
        header = read_as(Header, model_file.header, "gaze model")
        return GazeScorer(header, Provenance.read(model_file.provenance))

    def review(self, model_file: "ModelFile") -> dict[str, Any]:
        from eyetracking.engine.risk.calibration import GazeEvidence
        from eyetracking.method.review import review

        return review(GazeEvidence.read(model_file.evidence), self.scorer(model_file).header.scope)

    def test_name_for(self, name: str, language: str) -> str:
        """A model from the command line names only its text, and no recording has such a test."""
        if re.fullmatch(r".+, .+, \d+ Hz", name):
            return name
        setups = list(Setup.objects.filter(text_name__iexact=name, test__language=language))
        if not setups:
            raise Refused(
                f"No eye-tracking set-up has the text “{name}” in this model's language. "
                "Ask clinic staff to add one, and import it again.",
                field="test",
            )
        if len(setups) > 1:
            raise Refused(f"Several set-ups have the text “{name}”. Choose one.", field="test")
        return setups[0].test.name

    def mismatch(self, origin: Provenance, test: TestVersion) -> str:
        """Format and rate are checked as each recording is scored."""
        texts = Setup.objects.filter(test=test).values_list("text_name", flat=True)
        if origin.test.casefold() in [name.casefold() for name in ("", test.name, *texts)]:
            return ""
        return f"This model was made for another text or tracker than {test}."


def _fit(
    sample: "Sample", options: Options, origin: Provenance, progress: Progress
) -> tuple["ModelFile", list[Result]]:
    from eyetracking.engine.risk.calibration import calibrate
    from eyetracking.method.samples import ages_of
    from eyetracking.method.scorer import Header
    from psychometrics.engine.classifier import Settings
    from psychometrics.engine.model_file import ModelFile

    settings = Settings.among(options)
    fit = calibrate(
        sample.people, settings, groups=sample.groups, left_out=sample.left_out, progress=progress
    )
    threshold = fit.evidence.threshold.value
    header = Header(sample.scope, fit.model.weights, fit.model.intercept, threshold)
    origin = origin.with_changes(settings=msgspec.to_builtins(settings), **ages_of(sample.people))
    model_file = ModelFile(
        "gaze", msgspec.to_builtins(header), {}, fit.evidence.stored(), origin.stored()
    )
    return model_file, [result_of(probability, threshold) for probability in fit.held_out]

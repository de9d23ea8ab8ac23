"""The battery, as a method of the calibration life cycle."""

from argparse import ArgumentParser
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import msgspec

from psychometrics.battery.floors import floors, reliability_of
from psychometrics.battery.forms import BatteryForm
from psychometrics.battery.records import ratings_table, responses_table
from psychometrics.battery.sample import draw_sample
from psychometrics.battery.scorer import BatteryScorer, results_of
from psychometrics.battery.tables import read_ratings, read_response_file
from psychometrics.calibrations.provenance import Provenance
from psychometrics.calibrations.sampling import groups_of, origin_of
from psychometrics.engine import battery as engine
from psychometrics.engine.battery.equating import rejected_items
from psychometrics.engine.battery.evidence.schema import StoredEvidence
from psychometrics.engine.battery.observations import Ratings, Responses
from psychometrics.engine.model_file import ModelFile, load_path
from psychometrics.engine.ranges import RANGES
from psychometrics.engine.stored import read_as
from psychometrics.methods import Check, Fitted, Headline, Method, Options, Progress, Result
from records.languages import language_code
from screening.models import TestVersion


class Battery(Method):
    review_template = "psychometrics/battery/review.html"
    form = BatteryForm
    sample_description = "It uses the blind ratings of everyone who consents to calibration."
    ranges = RANGES
    rated = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("responses", type=Path, help="a row a person, a column an item")
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("--ratings", type=Path, help="a row for each rating given")
        source.add_argument(
            "--equate", type=Path, metavar="MODEL", help="add new items to this model's scale"
        )
        parser.add_argument("--cuts", type=float, nargs=4, metavar="CUT", help="(2 4 6 8)")
        parser.add_argument("--prevalence", type=float, help="for predictive values (0.1)")
        for verb, text in (
            ("drop", "items to leave out"),
            ("keep", "items to keep despite misfit"),
        ):
            parser.add_argument(
                f"--{verb}-items", nargs="+", type=str.casefold, metavar="ITEM", help=text
            )

    def fit_files(self, options: Options, origin: Provenance, progress: Progress) -> ModelFile:
        file, settings = read_response_file(options["responses"]), _settings(options)
        if file.ignored_columns:
            progress(0, f"Ignoring columns that are not items: {', '.join(file.ignored_columns)}")
        if options["equate"]:
            if options["cuts"]:
                raise ValueError("Equating keeps the model's cuts. To move them, calibrate afresh.")
            base = load_path(options["equate"])
            return self._equate(base, file.responses, settings, origin, progress)
        groups = dict(file.groups)
        if languages := groups.pop("first_language", None):
            groups["language"] = tuple(map(language_code, languages))
        ratings = read_ratings(options["ratings"], file.responses)
        fit = engine.calibrate(
            file.responses, _unnamed(ratings), settings, groups=groups, progress=progress
        )
        return _model_file(fit.model, dict(fit.evidence), origin, asdict(settings))

    def fit_records(
        self, test: TestVersion, options: Options, base: ModelFile | None, progress: Progress
    ) -> Fitted:
        sample = draw_sample(test, options.get("youngest"), options.get("oldest"))
        responses, settings = responses_table(sample.sittings, test.items), _settings(options)
        origin = origin_of(test, sample.sittings, sample.ratings)
        if base:
            equated = self._equate(base, responses, settings, origin, progress)
            return Fitted.on_sittings(equated, sample.sittings, [Result()] * len(sample.sittings))
        groups = groups_of(sample.sittings, test)
        fit = engine.calibrate(
            responses,
            _unnamed(ratings_table(sample.ratings)),
            settings,
            groups=groups,
            progress=progress,
        )
        model_file = _model_file(fit.model, dict(fit.evidence), origin, options | asdict(settings))
        return Fitted.on_sittings(model_file, sample.sittings, results_of(fit.held_out))

    def scorer(self, model_file: ModelFile) -> BatteryScorer:
        if model_file.method != "battery":
            raise ValueError("This is not a model of the battery.")
        read_as(StoredEvidence, model_file.evidence, "evidence")
        return BatteryScorer(engine.BatteryModel.from_parts(model_file.header, model_file.arrays))

    def summary(self, evidence: dict[str, Any]) -> dict[str, Any]:
        figures = {key: evidence[key] for key in ("sample", "held_out", "cuts")}
        return figures | {"reliability": reliability_of(evidence["held_out"])}

    def headline(self, summary: dict[str, Any]) -> Headline:
        return Headline(summary["sample"]["used"], "r", summary["held_out"]["r"])

    def floors(self, summary: dict[str, Any]) -> list[Check]:
        return floors(summary)

    def items_used(self, origin: Provenance, test: TestVersion) -> set[str]:
        return set(origin.items) & set(test.items)

    def mismatch(self, origin: Provenance, test: TestVersion) -> str:
        shared = len(self.items_used(origin, test))
        if 2 * shared >= min(len(origin.items), len(test.items)):
            return ""
        return (
            f"This model is for another test: only {shared} of its {len(origin.items)} "
            f"items are in {test}."
        )

    def review(self, model_file: ModelFile) -> dict[str, Any]:
        from psychometrics.battery.review import review_of  # brings in Matplotlib

        return review_of(model_file)

    def _equate(
        self,
        base: ModelFile,
        responses: Responses,
        settings: engine.Settings,
        sample: Provenance,
        progress: Progress,
    ) -> ModelFile:
        model = self.scorer(base).model
        rejected = rejected_items(read_as(StoredEvidence, base.evidence, "evidence"))
        equated = engine.equate(model, responses, settings, rejected=rejected, progress=progress)
        origin = Provenance.read(base.provenance)
        if sample.people != "real" and origin.people != "simulated":
            origin = origin.with_changes(people=sample.people)
        evidence = base.evidence | {"equating": equated.summary}
        return _model_file(equated.model, evidence, origin, origin.settings)


def _unnamed(ratings: Ratings) -> Ratings:
    """Number the raters in alphabetical order, since the evidence travels in the model file."""
    numbers = {name: f"Rater {n}" for n, name in enumerate(sorted(set(ratings.raters)), 1)}
    return replace(ratings, raters=tuple(numbers[name] for name in ratings.raters))


def _settings(options: Options) -> engine.Settings:
    given = {field.name: options.get(field.name) for field in fields(engine.Settings)}
    return msgspec.convert(
        {name: value for name, value in given.items() if value is not None}, engine.Settings
    )


def _model_file(
    model: engine.BatteryModel, evidence: dict[str, Any], origin: Provenance, settings: Options
) -> ModelFile:
    header, arrays = model.to_parts()
    scope = BatteryScorer(model).scope(origin).with_changes(settings=settings)
    return ModelFile("battery", header, arrays, evidence, scope.stored())

"""The game, as a method of the calibration life cycle."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from django.db.models import Q

from psychometrics.calibrations.provenance import Provenance
from psychometrics.calibrations.sampling import groups_of, origin_of
from psychometrics.classifier.method import Classifier
from psychometrics.classifier.sample import MOST_PEOPLE, draw_sample
from psychometrics.engine.classifier import Settings
from psychometrics.engine.game.evidence import GameEvidence
from psychometrics.engine.game.model import GameModel
from psychometrics.engine.game.sample import Sample
from psychometrics.engine.model_file import ModelFile
from psychometrics.game.archives import is_archive
from psychometrics.game.forms import GameForm
from psychometrics.game.records import plays_of
from psychometrics.game.scorer import GameScorer
from psychometrics.methods import Fitted, Options, Progress, Result
from screening.models import TestVersion


class Game(Classifier):
    review_template = "psychometrics/game/review.html"
    form = GameForm
    by_device = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("table", type=Path, help="a row a child, in the published format")
        super().add_arguments(parser)

    def fit_files(self, options: Options, origin: Provenance, progress: Progress) -> ModelFile:
        from psychometrics.game.table import read_game_file

        path: Path = options["table"]
        file = read_game_file(path, max_rows=MOST_PEOPLE)
        if (unlabelled := file.labels.count(None)) == len(file.labels):
            raise ValueError(f'{path.name}: calibrating needs a "Dyslexia" column of yes and no.')
        if unlabelled:
            progress(0, f"Leaving out rows with no diagnosis: {unlabelled:,}")
        if file.ignored_columns:
            progress(0, f"Ignoring columns: {', '.join(file.ignored_columns)}")
        return _calibrate(file.sample(), Settings.among(options), {}, origin, progress)[0]

    def fit_records(
        self, test: TestVersion, options: Options, base: ModelFile | None, progress: Progress
    ) -> Fitted:
        ages = {name: options.get(name) for name in ("youngest", "oldest")}
        drawn = draw_sample(test, Q(device=options["device"]), **ages)
        sittings = drawn.sittings
        sample = Sample(
            plays_of(sittings), np.array(drawn.positive, bool), groups_of(sittings, test)
        )
        origin = origin_of(test, sittings).with_changes(
            device=options["device"], items=tuple(test.items)
        )
        model_file, held_out = _calibrate(sample, Settings.among(options), ages, origin, progress)
        return Fitted.on_sittings(model_file, sittings, held_out)

    def scorer(self, model_file: ModelFile) -> GameScorer:
        GameEvidence.read(model_file.evidence)
        model = GameModel.from_parts(model_file.header, model_file.arrays)
        return GameScorer(model, Provenance.read(model_file.provenance).device)

    def mismatch(self, origin: Provenance, test: TestVersion) -> str:
        if is_archive(origin.items) and not is_archive(test.items):
            return (
                f"This model was made from a table of results, so it cannot score {test}, whose "
                "stimuli may differ. Calibrate on that game's own sittings."
            )
        if not is_archive(origin.items) and set(origin.items) != set(test.items):
            return f"This model was made from another game's items than those of {test}."
        return super().mismatch(origin, test)

    def review(self, model_file: ModelFile) -> dict[str, Any]:
        from psychometrics.game.review import review_of  # brings in Matplotlib

        return review_of(GameEvidence.read(model_file.evidence))


def _calibrate(
    sample: Sample, settings: Settings, ages: Options, origin: Provenance, progress: Progress
) -> tuple[ModelFile, list[Result]]:
    from psychometrics.engine.game.calibration import calibrate

    made = calibrate(sample, settings, progress)
    scorer = GameScorer(made.model, origin.device)
    scope = scorer.scope(origin).with_changes(settings=msgspec.to_builtins(settings) | ages)
    model_file = ModelFile("game", *made.model.to_parts(), made.evidence.stored(), scope.stored())
    return model_file, list(map(scorer.result, made.held_out))

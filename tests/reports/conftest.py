from dataclasses import replace

import numpy as np
import pytest

from demo.simulators import game
from psychometrics.calibrations.approval import approve
from psychometrics.calibrations.making import import_model
from psychometrics.calibrations.provenance import Provenance
from psychometrics.engine.model_file import dump
from psychometrics.methods import method_named
from screening.versions.services import approve_items
from tests.psychometrics.game.players import played_game, sit_game
from tests.samples import few_trees
from tests.visiting import run_jobs


@pytest.fixture(scope="session")
def game_model(tmp_path_factory):
    """A small model of the game on tablets, which passes the floors."""
    table = tmp_path_factory.mktemp("game") / "table.csv"
    game.simulate(160, seed=2, prevalence=0.3, ages=(9, 9)).write(table)
    origin = Provenance(test="Our game", language="en", device="tablet", people="real")
    with few_trees(4):
        return method_named("game").fit_files({"table": table}, origin, lambda *step: None)


class Games:
    def __init__(self, clinic):
        self.clinic, self.test = clinic, played_game(clinic)
        self.typical = game.simulate(40, seed=3, prevalence=0, ages=(9, 9))

    def play(self, examinee, child=0, *, as_well=None, **options):
        """As a typical child, or one who hits 12 times `as_well`, and misses the rest."""
        if as_well is not None:
            counts = self.typical.plays.counts[child]
            counts[~np.isnan(counts[:, 0])] = 12, int(12 * as_well), 12 - int(12 * as_well)
        return sit_game(self.test, examinee, self.typical, child, **options)

    def calibrate(self, model, *, clinical):
        made_here = replace(model, provenance=model.provenance | {"items": self.test.items})
        calibration = import_model(dump(made_here), by=self.clinic.lead)
        approve_items(self.test, seen=len(self.test.items), by=self.clinic.diagnostician)
        approve(calibration, clinical=clinical, by=self.clinic.lead)
        run_jobs()


@pytest.fixture
def games(clinic):
    return Games(clinic)

"""A poor or rare score on a partial-credit item must not cost a child their result."""

from dataclasses import replace

import numpy as np

from demo.simulators.battery import simulate
from psychometrics.engine.battery import calibrate, score


def test_scores_far_from_the_samples_still_give_a_result():
    cohort = simulate(150, seed=3, items_per_subtest=12)
    columns, values = cohort.responses.columns, cohort.responses.values.copy()
    grids = [
        at for at, name in enumerate(columns) if name.startswith("search") and "time" not in name
    ]
    values[:, grids] = 0.8 + 0.2 * values[:, grids]
    model = calibrate(replace(cohort.responses, values=values), cohort.ratings).model

    person = replace(cohort.responses, values=values).take(np.array([0]))
    usual = score(model, person).measures[0, 0]
    person.values[0, grids[5]] = 0
    person.values[0, columns.index("words.06")] = 0.5
    scores = score(model, person)
    assert scores.notes == ("",)
    assert abs(scores.measures[0, 0] - usual) < 1

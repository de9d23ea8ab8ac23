from collections import Counter

import numpy as np
import pytest

from demo.simulators.supports import simulate
from recommendations.engine.supports.answers import as_array
from recommendations.engine.supports.items import ITEMS
from recommendations.engine.supports.paper.plain import plain_scores
from recommendations.engine.supports.paper.search import prepare
from recommendations.engine.supports.paper.set_ups import SET_UPS
from recommendations.engine.supports.paper.shared import SharedSearch


def test_all_67_set_ups_score_as_grid_search_does_in_every_fold():
    families = Counter(each.family for each in set(SET_UPS))
    assert families == {"forest": 6, "logistic": 1, "neighbours": 45, "SVM": 15}
    sample = prepare(as_array(simulate(130, seed=3)), seed=0)
    inputs, useful = sample.inputs, sample.useful("T1")

    shared = SharedSearch(inputs, seed=4, folds=2).scores(useful)

    assert shared == pytest.approx(plain_scores(inputs, useful, seed=4, folds=2), abs=1e-12)
    assert len(np.unique(shared[0].mean(axis=1))) > 45


def test_answers_are_prepared_as_in_the_paper():
    answers = as_array(simulate(200, seed=3))
    answers[0, :45] = 4
    answers[1:41, ITEMS.index("S1")] = np.nan
    answers[:, ITEMS.index("S2")] = [np.nan] * 20 + [3] * 100 + [5] * 80

    sample = prepare(answers, seed=0)

    assert (sample.sheets_dropped, sample.train.size, sample.test.size) == (1, 149, 50)
    assert sample.inputs[:, :12].min() == 1
    assert Counter(sample.ratings["S2"]) == {3: 119, 5: 80}
    assert [sample.obstacle(support) for support in ("S1", "S2", "S20")] == [
        "Over 15% did not rate it",
        "Everyone finds it useful",
        "",
    ]

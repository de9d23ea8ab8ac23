"""The game's calibration and scoring, against the paper's forest with scikit-learn's own tools."""

import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.timings.measuring import run_python, seconds_taken
from benchmarks.validation.tables import Table, Target
from demo.simulators.game import simulate
from psychometrics.engine.game import paper
from psychometrics.engine.game.calibration import FOLDS, LESSON_PARTS
from psychometrics.engine.game.fitting import THREADS
from psychometrics.engine.game.model import GameModel
from psychometrics.engine.model_file import load
from psychometrics.game.table import read_game_file

CHILDREN = 3644
SCORED_ALONE = 100
TARGETS = (
    Target(f"{CHILDREN:,} children with all evidence, seconds", ".1f", high=90),
    Target("peak GB", ".2f", high=1.5),
    Target("one child scored, ms", ".2f", high=50),
)


def table() -> Table:
    result = Table(
        "The game's model",
        "Simulated children, 32 exercises. Lexiscope's time is the whole `calibrate game` command,"
        " which fits its own model and the paper's forest. The plain approach fits the forest"
        " alone, with scikit-learn's cross-validation, permutation importance and learning curve"
        f" (the first and last on {THREADS} threads)."
        f" Scoring is the median over {SCORED_ALONE} children, each alone.",
        ["figure", "Lexiscope", "target", "plain approach"],
    )
    with tempfile.TemporaryDirectory() as name:
        results, out = Path(name, "results.csv"), Path(name, "game.model")
        simulate(CHILDREN, seed=1, full_form=True).write(results)
        ours = run_python("manage.py", "calibrate", "game", results, "--out", out)
        plain = run_python("-m", __name__, results)
        stored = load(out.read_bytes())
    model = GameModel.from_parts(stored.header, stored.arrays)
    others = simulate(SCORED_ALONE, seed=2, full_form=True).plays
    times = [
        seconds_taken(partial(list, model.score(others[n : n + 1]))) for n in range(len(others))
    ]
    for target, own, theirs in zip(
        TARGETS,
        (ours.seconds, ours.gigabytes, median(times) * 1e3),
        (plain.seconds, plain.gigabytes, float(plain.output) * 1e3),
        strict=True,
    ):
        judged = result.judge(target, own, "game")
        result.rows.append([target.name, judged, str(target), target.show(theirs)])
    return result


def _plain_approach(results: Path) -> float:
    """Gather like evidence for the forest, and return the seconds in which it scores one child."""
    from joblib import parallel_config
    from sklearn.inspection import permutation_importance
    from sklearn.model_selection import cross_validate, learning_curve

    sample = read_game_file(results).sample()
    features, positive = paper.paper_features(sample.plays, sample.groups), sample.positive
    shared: dict[str, Any] = {"scoring": "roc_auc", "n_jobs": THREADS}
    with parallel_config("threading"):
        folds = cross_validate(
            paper.forest(0),
            features,
            positive,
            cv=FOLDS,
            return_estimator=True,
            return_indices=True,
            **shared,
        )
        for forest, rows in zip(folds["estimator"], folds["indices"]["test"], strict=True):
            permutation_importance(
                forest, features[rows], positive[rows], n_repeats=1, scoring="roc_auc"
            )
        sizes = [2 / parts for parts in LESSON_PARTS]
        learning_curve(paper.forest(0), features, positive, train_sizes=sizes, cv=2, **shared)
    score = paper.forest(0).fit(features, positive).predict_proba
    return median(seconds_taken(partial(score, row[None])) for row in features[:SCORED_ALONE])


if __name__ == "__main__":
    print(_plain_approach(Path(sys.argv[1])))

"""The game's model on the published data, beside the paper's tables and its forest, rerun."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.validation.tables import Table, Target
from psychometrics.engine import metrics
from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.classifier.probabilities import choose_threshold
from psychometrics.engine.game import paper
from psychometrics.engine.game.calibration import FOLDS
from psychometrics.engine.game.fitting import gathered, run_together, try_held_out
from psychometrics.engine.game.sample import Sample
from psychometrics.engine.game.starter import follow_up
from psychometrics.engine.progress import ignore_progress
from psychometrics.game.table import read_game_file

SEEDS = range(5)
# The paper's AUC and recall of dyslexia: its table 3, and its table 7.
DESKTOP = {
    "7-17": (0.871, 0.804),
    "9-17": (0.878, 0.799),
    "7-11": (0.868, 0.809),
    "9-11": (0.878, 0.820),
    "12-17": (0.851, 0.770),
    "7-8": (0.782, 0.698),
    "female": (0.855, 0.768),
    "male": (0.856, 0.767),
}
TABLET = {"12-17": (0.805, 0.750), "9-11": (0.790, 0.725), "7-8": (0.672, 0.611)}
STARTER = {"12-17": 0.76, "9-11": 0.80, "7-8": 0.69}
AGE_ONLY = Target("AUC, age only", ".3f", low=0.875)
ALL_DEMOGRAPHICS = Target("AUC, all demographics", ".3f", low=0.895)
SHUFFLED = Target("AUC, labels shuffled", ".3f", low=0.45, high=0.55)
HEADER = [
    *("children", "number", "paper's AUC", "its forest, rerun", "Lexiscope, age only"),
    *("paper's sensitivity", "forest's", "Lexiscope's"),
]
METHOD = (
    "Ten folds, and the mean of five fold seeds. The forest has all four demographics, and is"
    " fitted to each row's children, as in the paper. Lexiscope fits one model to all ages."
    " Sensitivity is at each row's equal error rates, so specificity is the same."
)


def tables(data: Path) -> Iterator[Table]:
    desktop, tablet = (_read(data / "dytective" / f"{name}.csv") for name in ("desktop", "tablet"))
    yield _starter(tablet)
    yield _tablet(tablet)
    runs = [_product(desktop, seed) for seed in SEEDS]
    yield _targets(desktop, runs)
    yield _desktop(desktop, runs)


def _read(path: Path) -> Sample:
    sample = read_game_file(path).sample()
    return sample[sample.order()]


def _targets(sample: Sample, runs: Sequence[Floats]) -> Table:
    table = Table(
        "The game's targets on the desktop",
        f"{len(sample.plays):,} real children, ten folds. Shuffling is done once. The model with"
        " all demographics is for comparison, and scores nobody.",
        ["figure", "mean of the seeds", "lowest", "highest", "target"],
    )
    extra = paper.coded(sample.groups)
    shuffled = replace(sample, positive=np.random.default_rng(0).permutation(sample.positive))
    for target, own, positive in (
        (AGE_ONLY, runs, sample.positive),
        (ALL_DEMOGRAPHICS, [_product(sample, seed, extra) for seed in SEEDS], sample.positive),
        (SHUFFLED, [_product(shuffled, 0)], shuffled.positive),
    ):
        areas = [_auc(scores, positive) for scores in own]
        judged = table.judge(target, float(np.mean(areas)), "desktop")
        ends = map(target.show, (min(areas), max(areas)))
        table.rows.append([target.name, judged, *ends, str(target)])
    return table


def _desktop(sample: Sample, runs: Sequence[Floats]) -> Table:
    note = f"{METHOD} Below the first row, the forest is run with one seed."
    table = Table("The paper's table for the desktop", note, HEADER)
    subsets = paper.subsets(sample.plays, sample.groups)
    for name, published in DESKTOP.items():
        seeds = SEEDS if subsets[name].all() else SEEDS[:1]
        table.rows.append(
            [name, *_row(sample, subsets[name], runs, published, seeds, "{:.3f}".format)]
        )
    return table


def _tablet(sample: Sample) -> Table:
    table = Table("The paper's table for the tablet", f"{METHOD} It must beat the paper.", HEADER)
    runs = [_product(sample, seed) for seed in SEEDS]
    subsets = paper.subsets(sample.plays, sample.groups)
    for name, published in TABLET.items():
        target = Target("AUC on the tablet", ".3f", low=published[0] + 0.0005)
        judged = partial(table.judge, target, where=name)
        table.rows.append([name, *_row(sample, subsets[name], runs, published, SEEDS, judged)])
    return table


def _row(
    sample: Sample,
    who: Flags,
    runs: Sequence[Floats],
    published: tuple[float, float],
    seeds: Sequence[int],
    show: Callable[[float], str],
) -> list[str]:
    subset = sample[np.flatnonzero(who)]
    forest, ours = (
        np.mean([(_auc(each, subset.positive), _found(each, subset.positive)) for each in own], 0)
        for own in ([_forest(subset, seed) for seed in seeds], [scores[who] for scores in runs])
    )
    areas = f"{published[0]:.3f}", f"{forest[0]:.3f}", show(ours[0])
    return [f"{who.sum():,}", *areas, *(f"{each[1]:.1%}" for each in (published, forest, ours))]


def _starter(sample: Sample) -> Table:
    table = Table(
        "starter-game on the tablet",
        "Its weights come from the desktop alone. Each age group is ranked as one class.",
        ["children", "AUC", "target", "diagnosed children outside the top fifth"],
    )
    subsets = paper.subsets(sample.plays, sample.groups)
    for name in (*STARTER, "7-17"):
        subset = sample[np.flatnonzero(subsets[name])]
        ranks = np.array([each.rank for each in follow_up(subset.plays)], float)
        area, missed = _auc(ranks, subset.positive), (ranks[subset.positive] < 80).mean()
        cells = [f"{area:.3f}", "-"]
        if name in STARTER:
            target = Target("starter-game's AUC", ".3f", low=STARTER[name])
            cells = [table.judge(target, area, name), str(target)]
        table.rows.append([name, *cells, f"{missed:.0%}"])
    return table


def _product(sample: Sample, seed: int, extra: Sequence[Floats] = ()) -> Floats:
    return _held_out(sample, seed, lambda fold: try_held_out(sample, fold, seed, extra)[0])


def _forest(sample: Sample, seed: int) -> Floats:
    features = paper.paper_features(sample.plays, sample.groups)
    return _held_out(
        sample, seed, partial(paper.forest_votes, features, sample.positive, seed=seed)
    )


def _held_out(sample: Sample, seed: int, score: Callable[[Flags], Floats]) -> Floats:
    folds = sample.folds(FOLDS, seed)
    [scores] = run_together(ignore_progress, [partial(score, fold) for fold in folds])
    return gathered(folds, scores)


def _auc(scores: Floats, positive: Flags) -> float:
    area = metrics.auc(scores, positive)
    return area.value if area else np.nan


def _found(scores: Floats, positive: Flags) -> float:
    shifted = scores - scores.min()
    return float((shifted[positive] >= choose_threshold(shifted, positive)).mean())

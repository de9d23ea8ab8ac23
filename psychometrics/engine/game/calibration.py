"""Fitting the game's model, and gathering its evidence on children whom each fit did not see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import msgspec
import numpy as np

from psychometrics.engine import metrics
from psychometrics.engine.ages import covered_ages
from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.classifier import Settings, fit_scaling, judge, require_both_classes
from psychometrics.engine.classifier.judging import accuracy_of
from psychometrics.engine.classifier.probabilities import choose_threshold
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.figures import FEWEST_REPORTED, figure, rounded
from psychometrics.engine.game import paper
from psychometrics.engine.game.evidence import Compared, GameEvidence, Importance, Lesson
from psychometrics.engine.game.features import by_exercise_and_measure
from psychometrics.engine.game.fitting import fit, gathered, run_together, try_held_out
from psychometrics.engine.game.model import GameModel, Risk
from psychometrics.engine.game.plays import MEASURES
from psychometrics.engine.game.sample import Sample
from psychometrics.engine.game.skills import fit_skill_cuts
from psychometrics.engine.progress import Progress, ignore_progress
from screening.content.exercises import EXERCISES

FOLDS = 10
AGE_STARTS = (7, 9, 12, 18)  # of the game's forms
# The learning curve cuts the sample into this many parts, and learns from two of them in turn.
LESSON_PARTS = (16, 8, 4, 2)


@dataclass(frozen=True)
class Calibrated:
    """`held_out` has a result for each row of the sample, in its order."""

    model: GameModel
    evidence: GameEvidence
    held_out: list[Risk]


def calibrate(
    whole: Sample, settings: Settings, progress: Progress = ignore_progress
) -> Calibrated:
    notes = _notes(whole)
    rows = np.array([row for row in whole.order() if not notes[row]], np.intp)
    sample, seed = whole[rows], settings.seed % 2**32
    plays, positive = sample.plays, sample.positive
    try:
        require_both_classes(positive)
    except CannotCalibrate as error:
        raise CannotCalibrate(" ".join([str(error), *_left_out(notes)])) from None

    held = sample.folds(FOLDS, seed)
    if not all(each.any() and 0 < positive[~each].mean() < 1 for each in held):
        raise CannotCalibrate("Too many of the sample's rows are copies of each other.")
    lessons = list(_lessons(sample, seed))
    features = paper.paper_features(plays, sample.groups)
    fits, votes, [final], taught = run_together(
        progress,
        [partial(try_held_out, sample, each, seed) for each in held],
        [partial(paper.forest_votes, features, positive, each, seed) for each in held],
        [partial(fit, sample, np.ones(len(plays), np.bool_), seed)],
        [partial(_lesson_auc, sample, pair, seed) for pair in lessons],
    )

    scores = gathered(held, [scores for scores, _ in fits])
    scaling = fit_scaling(scores, positive)
    probabilities = scaling(scores)
    shared = judge(
        probabilities,
        positive,
        settings,
        ages=plays.ages,
        age_starts=AGE_STARTS,
        groups=sample.groups,
    )
    shared.warnings += _left_out(notes)
    threshold, baseline = shared.threshold.value, gathered(held, votes)
    baseline_cut = choose_threshold(baseline, positive, settings.sensitivity)
    evidence = GameEvidence(
        **msgspec.structs.asdict(shared),
        set_aside=len(notes) - len(plays),
        baseline=accuracy_of(baseline, positive, baseline_cut),
        subsets={
            name: Compared(
                accuracy_of(probabilities[who], positive[who], threshold),
                accuracy_of(baseline[who], positive[who], baseline_cut),
            )
            for name, who in paper.subsets(plays, sample.groups).items()
            if who.sum() >= FEWEST_REPORTED
        },
        importance=_importance(
            scaling.slope * np.sum([parts for _, parts in fits], axis=0), sample
        ),
        learning_curve=[
            *(Lesson(int(pair[0].sum()), auc) for pair, auc in zip(lessons, taught, strict=True)),
            Lesson(int((~held[0]).sum()), shared.held_out.auc or 0),
        ],
    )
    skill_cuts = fit_skill_cuts(final.reference.ranks(plays))
    model = GameModel(final.reference, final.ensemble, scaling, threshold, skill_cuts)
    found = dict(zip(rows.tolist(), probabilities.tolist(), strict=True))
    return Calibrated(
        model, evidence, [Risk(note, found.get(row)) for row, note in enumerate(notes)]
    )


def _notes(sample: Sample) -> list[str]:
    """Why each child is left out, if they are. A stray age does not stretch the model's scope."""
    plays = sample.plays
    youngest, oldest = covered_ages(
        plays.ages[np.array([not note for note in plays.notes()], bool)]
    )
    return plays.notes(youngest, oldest or np.inf)


def _left_out(notes: Sequence[str]) -> list[str]:
    count = sum(map(bool, notes))
    reasons = "for too few exercises, or an age that is unknown or far from the others'"
    return (
        [f"Of {len(notes):,} children, {count:,} had to be left out, {reasons}."] if count else []
    )


def _lessons(sample: Sample, seed: int) -> Iterator[list[Flags]]:
    """Pairs of equal parts of the sample, each with enough of both classes to learn from."""
    for parts in LESSON_PARTS:
        pair = sample.folds(parts, seed)[:2]
        sizes = [
            (part & side).sum() for part in pair for side in (sample.positive, ~sample.positive)
        ]
        if min(sizes) >= FEWEST_REPORTED:
            yield pair


def _lesson_auc(sample: Sample, pair: Sequence[Flags], seed: int) -> float:
    areas = []
    for seen in pair:
        fitted = fit(sample, seen, seed)
        scores = fitted.ensemble.scores(fitted.inputs[~seen])
        areas.append(figure(metrics.auc(scores, sample.positive[~seen])) or 0)
    return rounded(np.mean(areas))


def _importance(by_feature: Floats, sample: Sample) -> Importance:
    parts = by_exercise_and_measure(by_feature)
    return Importance(
        {EXERCISES[at].name: rounded(parts[at].sum()) for at in sample.plays.exercises_given},
        dict(zip(MEASURES, map(rounded, parts.sum(axis=0)), strict=True)),
    )

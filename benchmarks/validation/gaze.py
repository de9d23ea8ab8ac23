"""The gaze model on real children, beside the paper's method, and the places of struggle."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.validation.tables import Table, Target
from demo.simulators.gaze import Tracker, lay_out, simulate_reading
from demo.simulators.idle_gaze import KINDS, Kind, with_idle
from eyetracking.engine.analysis import analyse, between
from eyetracking.engine.formats import read_gaze
from eyetracking.engine.gaze import Gaze, Trial
from eyetracking.engine.places import find_places
from eyetracking.engine.risk.calibration import Person, calibrate
from eyetracking.engine.risk.model import fit_model, held_out_probabilities
from eyetracking.engine.risk.paper import CLASSIFIERS
from eyetracking.engine.risk.readings import PREDICTORS, Unusable, predictors_of, reading_of
from eyetracking.method.tables import read_people
from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.classifier import Settings
from psychometrics.engine.classifier.probabilities import choose_threshold
from psychometrics.engine.folds import assign_folds
from psychometrics.engine.metrics import auc, proportion

FOLDS = 10
READERS = 40


def tables(data: Path) -> Iterator[Table]:
    listed = read_people(data / "reading-gaze" / "labels.csv", labelled=True)
    names, positive = [each.name for each in listed], np.array([each.at_risk for each in listed])
    whole = [read_gaze(each.recordings[0].path) for each in listed]
    cut = _changed(whole, lambda trial, _: between(trial, 0, trial.seconds[0] + 19.999))
    yield _accuracy(names, positive, whole, cut)
    yield _idle(positive, cut)
    sexes = [each.sex for each in listed]
    for title, recordings in (("whole recordings", whole), ("the first 20 s", cut)):
        rows = zip(names, positive.tolist(), recordings, strict=True)
        people = [Person(name, at_risk, [reading_of(gaze)]) for name, at_risk, gaze in rows]
        yield _paper(title, people, sexes)
    yield _places()


def _changed(recordings: list[Gaze], change: Callable[[Trial, int], Trial]) -> list[Gaze]:
    return [replace(g, trials=(change(g.trials[0], seed),)) for seed, g in enumerate(recordings)]


def _at_30_hz(trial: Trial, _: int) -> Trial:
    kept = np.unique(np.floor(trial.seconds * 30 + 0.01), return_index=True)[1]
    return Trial(trial.seconds[kept], trial.x[kept], trial.y[kept])


def _predictors(recordings: list[Gaze]) -> Floats:
    """NaN for a recording that would get no score."""
    rows = np.full((len(recordings), len(PREDICTORS)), np.nan)
    for row, gaze in zip(rows, recordings, strict=True):
        with suppress(Unusable):
            row[:] = predictors_of([reading_of(gaze)])
    return rows


def _threshold(predictors: Floats, positive: Flags) -> float:
    alone = np.arange(positive.size)
    return choose_threshold(held_out_probabilities(predictors, positive, alone), positive)


def _accuracy(names: list[str], positive: Flags, whole: list[Gaze], cut: list[Gaze]) -> Table:
    table = Table(
        "Gaze: real children",
        f"{len(names)} Swedish children, {positive.sum()} at risk, in {FOLDS} folds by child. The"
        " weights and the threshold come from the other folds. A child with no score counts as"
        " wrong. Brackets hold 95% intervals.",
        ["recordings", "no score", "accuracy", "target", "AUC", "target"],
    )
    folds = assign_folds(names, FOLDS, seed=0, strata=positive.tolist())
    for name, recordings, least_accuracy, least_auc in (
        ("first 20 s", cut, 0.93, 0.97),
        ("first 20 s at 30 Hz", _changed(cut, _at_30_hz), 0.92, None),
        ("first 10 s", _changed(cut, lambda trial, _: between(trial, 0, 9.999)), None, None),
        ("whole", whole, None, None),
    ):
        predictors = _predictors(recordings)
        scored = np.isfinite(predictors[:, 0])
        given, right = np.full(positive.size, np.nan), 0
        for fold in range(FOLDS):
            train, test = scored & (folds != fold), scored & (folds == fold)
            given[test] = fit_model(predictors[train], positive[train])(predictors[test])
            flagged = given[test] >= _threshold(predictors[train], positive[train])
            right += int(np.sum(flagged == positive[test]))
        row = [name, str(np.sum(~scored))]
        for target, found in (
            (Target("accuracy", ".1%", least_accuracy or 0), proportion(right, positive.size)),
            (Target("AUC", ".3f", least_auc or 0), auc(given[scored], positive[scored])),
        ):
            span = f" ({target.show(found.low)} to {target.show(found.high)})" if found else ""
            row.append(table.judge(target, found.value if found else None, name) + span)
            row.append(str(target) if target.low else "")
        table.rows.append(row)
    return table


def _idle(positive: Flags, cut: list[Gaze]) -> Table:
    table = Table(
        "Gaze: idle gaze around the reading",
        "Each child's first 20 s, with 20 s of simulated idle gaze before and after, scored by the"
        " model of the plain recordings. The noise is one unit, about three times the tracker's.",
        ["idle gaze", "results changed", "target", "probabilities changed", "largest change"],
    )
    plain, target = _predictors(cut), Target("results changed", ".0f", high=0)
    model, threshold = fit_model(plain, positive), _threshold(plain, positive)
    for kind in KINDS:

        def pad(trial: Trial, seed: int, kind: Kind = kind) -> Trial:
            return with_idle(trial, kind, before=20, after=20, size=1, seed=seed)

        before, after = model(plain), model(_predictors(_changed(cut, pad)))
        changed = np.sum(((before >= threshold) != (after >= threshold)) | np.isnan(after))
        moved = np.abs(after - before)
        judged = table.judge(target, float(changed), kind)
        table.rows.append([kind, judged, "0", str(np.sum(moved > 1e-9)), f"{moved.max():.3f}"])
    return table


def _paper(title: str, people: list[Person], sexes: list[str]) -> Table:
    evidence = calibrate(people, Settings(), groups={"sex": sexes}).evidence
    by_sex = "; ".join(
        f"{sex} {group.sensitivity:.0%} and {group.specificity:.0%} of {group.people}"
        for sex, group in evidence.groups["sex"].items()
        if group.sensitivity is not None and group.specificity is not None
    )
    table = Table(
        f"Gaze: the paper's table, on {title}",
        "Accuracy (AUC) on five folds by child, tuned inside the training folds. The tracker ran at"
        " 50 Hz, so the 60 Hz scores are at 50 Hz. On the same folds Lexiscope's model reaches"
        f" {evidence.product.accuracy:.1%} ({evidence.product.auc:.3f}). Its sensitivity and"
        f" specificity by sex, leaving one child out: {by_sex}.",
        ["feature", *CLASSIFIERS, "Mann-Whitney p"],
    )
    for difference in evidence.differences[len(PREDICTORS) :]:
        rows = [row for row in evidence.paper if row.feature == difference.measure]
        cells = [f"{row.accuracy:.1%} ({row.auc:.2f})" for row in rows]
        table.rows.append([difference.measure, *cells, f"{difference.p:.2g}"])
    return table


def _places() -> Table:
    table = Table(
        "Gaze: places of struggle",
        f"{READERS} simulated readers a row, fluent to struggling, each stuck on three of the"
        " text's words of five letters or more. Lines are 64 pixels apart and letters 16 wide. The"
        " last two columns count the readings in which words were named.",
        ["simulated tracker", "words named", "hard words marked", "other words marked"],
    )
    layout = lay_out()
    long_words = [at for at, word in enumerate(layout) if len(word.text) >= 5]
    for name, tracker in (
        ("60 Hz, noise 2 px", Tracker()),
        ("the same, drifting down 1.5 lines", Tracker(drift=96)),
        ("30 Hz, noise 6 px, drifting up 1 line", Tracker(30, noise=6, drift=-64)),
        ("30 Hz, noise 25 px", Tracker(30, noise=25)),
    ):
        named = found = others = 0
        for seed in range(READERS):
            hard = np.random.default_rng(seed).choice(long_words, 3, replace=False).tolist()
            gaze = simulate_reading(
                layout, seed=seed, difficulty=seed / READERS, hard_words=hard, tracker=tracker
            )
            places = find_places(analyse(gaze).trials[0].while_reading(), layout)
            if places.level == "word":
                marked = {layout.index(place.box) for place in places.struggles}
                named += 1
                found += len(marked & set(hard))
                others += len(marked - set(hard))
        shares = (found / 3, others / (len(layout) - 3))
        cells = [f"{share / named:.0%}" if named else "-" for share in shares]
        table.rows.append([name, f"{named / READERS:.0%}", *cells])
    return table

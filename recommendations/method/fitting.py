"""From sheets to a model file with its evidence."""

from collections.abc import Sequence

import msgspec

from psychometrics.calibrations.provenance import Provenance
from psychometrics.calibrations.sampling import origin_of
from psychometrics.engine.arrays import Floats
from psychometrics.engine.model_file import ModelFile
from psychometrics.methods import Fitted, Options, Progress, Result, Sampled
from recommendations.engine.supports.answers import as_array
from recommendations.engine.supports.calibration import calibrate
from recommendations.engine.supports.evidence import Evidence, support_figures
from recommendations.engine.supports.storing import to_arrays
from recommendations.method import sample
from recommendations.method.scorer import SupportsScorer
from recommendations.method.table import read_sheets
from records.jobs.running import StartAgain
from screening.models import TestVersion

SHARE_BEFORE_SEARCH = 0.05  # of the time, when the paper's search follows


def fit_file(options: Options, origin: Provenance, progress: Progress) -> ModelFile:
    sheets = read_sheets(options["table"])
    if sheets.ignored_columns:
        progress(0, f"Ignoring columns that are not items: {', '.join(sheets.ignored_columns)}")
    reasons = sample.reasons_to_set_aside(sheets.persons, sheets.answers, sheets.faults)
    noted = [each for each in zip(sheets.rows, sheets.faults, reasons, strict=True) if each[2]]
    for row, fault, reason in noted[: sample.ROWS_LISTED]:
        progress(0, f"{options['table'].name}, row {row} is set aside. {fault or reason + '.'}")
    return _fit(sheets.persons, sheets.answers, reasons, sheets.rows, options, origin, progress)


def fit_stored(test: TestVersion, options: Options, progress: Progress) -> Fitted:
    sheets = sample.stored_sheets(test.organisation)
    persons, answers = [str(examinee) for examinee in sheets], as_array(sheets.values())
    reasons = sample.reasons_to_set_aside(persons, answers, [""] * len(persons))
    model_file = _fit(persons, answers, reasons, [], options, origin_of(test, []), progress)
    if not sheets.keys() <= sample.stored_sheets(test.organisation).keys():
        raise StartAgain  # someone deleted their answers meanwhile
    pairs = zip(sheets, reasons, strict=True)
    return Fitted(model_file, [Sampled(each, held_out=Result(note=why)) for each, why in pairs])


def _fit(
    persons: Sequence[str],
    answers: Floats,
    reasons: Sequence[str],
    rows: Sequence[int],
    options: Options,
    origin: Provenance,
    progress: Progress,
) -> ModelFile:
    seed, searches = options.get("seed", 0), bool(options.get("paper_search"))
    used = sorted((at for at, reason in enumerate(reasons) if not reason), key=persons.__getitem__)
    first = SHARE_BEFORE_SEARCH if searches else 1
    fit = calibrate(
        [persons[at] for at in used],
        answers[used],
        seed=seed,
        progress=lambda share, step: progress(first * share, step),
    )
    searched = None
    if searches:
        from recommendations.engine.supports.paper.search import search  # brings in scikit-learn

        searched = search(
            answers[used],
            seed=seed,
            progress=lambda share, step: progress(first + (1 - first) * share, step),
        )
    evidence = Evidence(
        sample.sample_figures(reasons, rows),
        fit.held_out,
        support_figures(answers[used], fit.model.shares),
        fit.smoothing,
        fit.model.style is not None,
        searched,
    )
    scope = SupportsScorer(fit.model).scope(origin)
    return ModelFile(
        TestVersion.Kind.SUPPORTS.value,
        {},
        to_arrays(fit.model),
        msgspec.to_builtins(evidence),
        scope.with_changes(settings={"seed": seed, "paper_search": searches}).stored(),
    )

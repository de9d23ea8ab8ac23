"""Planning the import of the game's results, whose labels become recorded diagnoses."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from psychometrics.engine.game.plays import ACCURACY, CLICKS, HITS, Plays
from psychometrics.game.archives import ARCHIVE_ITEMS, is_archive
from psychometrics.game.table import GameFile, read_game_file
from psychometrics.samples.plan import Plan
from psychometrics.samples.sittings import Row, fingerprint, plan_sittings, stated_age
from records.bulk import among
from records.tables import Faults
from screening.content.exercises import EXERCISES
from screening.models import Diagnosis, Sample, Sitting, SubtestAnswers
from screening.versions.services import find_test

MOST_PEOPLE = 10_000


def plan_import(sample: Sample) -> Plan:
    """Read the sample's file. Raises a TableError, naming row and cause, if it is wrong."""
    name = sample.responses_name
    file = read_game_file(Path(sample.responses_file.path), name=name, max_rows=MOST_PEOPLE)
    items = tuple(ARCHIVE_ITEMS[place] for place in file.plays.exercises_given)
    plan = Plan(items, find_test(sample.test_name, sample.language))
    if not items:
        raise Faults(name).fatal("no row has any counts.")
    if plan.test and plan.test.kind == sample.kind and not is_archive(plan.test.items):
        raise Faults(name).fatal(
            f"{plan.test} is played in Lexiscope, and results from other stimuli must not be "
            "mixed with its own. Name another test."
        )
    rows = list(_rows(file))
    sittings = plan_sittings(plan, sample, rows, _store)
    _plan_diagnoses(plan, sample, zip(rows, file.labels, strict=True), sittings)
    plan.preview |= {
        "exercises": _exercises(file.plays),
        "named_by_results": file.persons is None,
        "ignored": file.ignored_columns,
    }
    return plan


def _rows(file: GameFile) -> Iterator[Row]:
    """Without a person column, an id is made from the results.

    Row numbers would join these children to those of any other file, or to pupils numbered alike.
    """
    sexes = file.groups.get("sex", [""] * len(file.rows))
    seen: Counter[str] = Counter()
    for index, counts in enumerate(file.plays.counts.tolist()):
        age = stated_age(file.plays.ages[index])
        answers = {
            exercise.name: [int(count) for count in own]
            for exercise, own in zip(EXERCISES, counts, strict=True)
            if not math.isnan(own[CLICKS])
        }
        made = f"game-{fingerprint(age, answers)[:16]}"
        seen[made] += 1
        made += f"-{seen[made]}" * (seen[made] > 1)
        person = file.persons[index] if file.persons else made
        yield Row(person, file.rows[index], age, answers, sexes[index])


def _store(sitting: Sitting, exercise: str, counts: Sequence[int]) -> SubtestAnswers:
    stored = SubtestAnswers.of(sitting, exercise, [])
    stored.counts = counts
    return stored


def _plan_diagnoses(
    plan: Plan,
    sample: Sample,
    labelled: Iterable[tuple[Row, bool | None]],
    sittings: dict[str, Sitting],
) -> None:
    """A file never replaces what is on record: only a diagnostician corrects a diagnosis."""
    known = [examinee.pk for examinee in plan.known]
    current = among(Diagnosis.objects.filter(is_current=True), "examinee", known)
    on_record = dict(current.values_list("examinee", "outcome"))
    people = {examinee.pk: examinee for examinee in (*plan.known, *plan.examinees)}
    assessed_on = sample.taken_on or sample.organisation.today()
    differing, unlabelled = [], 0
    for row, label in labelled:
        unlabelled += label is None
        if label is None or row.person not in sittings:
            continue
        examinee = people[sittings[row.person].examinee_id]
        outcome = Diagnosis.Outcome.CONFIRMED if label else Diagnosis.Outcome.EXCLUDED
        if examinee.pk not in on_record:
            plan.diagnoses.append(
                Diagnosis(
                    organisation=sample.organisation,
                    examinee=examinee,
                    outcome=outcome,
                    assessed_on=assessed_on,
                    source="An imported table, which gave no date of assessment",
                    recorded_by=sample.uploaded_by,
                )
            )
        elif on_record[examinee.pk] != outcome:
            differing.append(row.number)
    outcomes = Counter(diagnosis.outcome for diagnosis in plan.diagnoses)
    plan.preview |= {
        "diagnoses": len(plan.diagnoses),
        "confirmed": outcomes[Diagnosis.Outcome.CONFIRMED],
        "excluded": outcomes[Diagnosis.Outcome.EXCLUDED],
        "unlabelled": unlabelled,
        "differing": differing,
    }


def _exercises(plays: Plays) -> list[dict[str, Any]]:
    by_exercise = zip(EXERCISES, plays.measures().swapaxes(0, 1), plays.given.T, strict=True)
    return [
        {
            "name": f"{exercise.number}. {exercise.title}",
            "people": int(given.sum()),
            "clicks": float(np.median(measures[given, CLICKS])),
            "hits": float(np.median(measures[given, HITS])),
            "accuracy": float(measures[given, ACCURACY].mean()),
        }
        for exercise, measures, given in by_exercise
        if given.any()
    ]

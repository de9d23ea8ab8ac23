"""Game sittings from the database, as the engine's arrays."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from psychometrics.engine.game.plays import Plays
from screening.content.exercises import EXERCISES
from screening.models import Sitting, SubtestAnswers

SITTINGS_A_QUERY = 500


def plays_of(sittings: Sequence[Sitting]) -> Plays:
    row_of = {sitting.pk: row for row, sitting in enumerate(sittings)}
    place_of = {exercise.name: place for place, exercise in enumerate(EXERCISES)}
    counts = np.full((len(sittings), len(EXERCISES), 3), np.nan, np.float32)
    remaining = iter(row_of)
    while chunk := list(islice(remaining, SITTINGS_A_QUERY)):
        stored = SubtestAnswers.objects.filter(sitting__in=chunk, subtest__in=place_of)
        for sitting_id, name, own in stored.values_list("sitting", "subtest", "counts"):
            if own:
                counts[row_of[sitting_id], place_of[name]] = own
    return Plays(np.array([sitting.age for sitting in sittings], float), counts)

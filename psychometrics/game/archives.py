"""Keeping imported results apart from a game played here, whose stimuli differ."""

from collections.abc import Iterable

from screening.content.exercises import EXERCISES

# An archive has only each exercise's counts, where a played game has items of its own.
ARCHIVE_ITEMS = tuple(f"{exercise.name}.counts" for exercise in EXERCISES)


def is_archive(items: Iterable[str]) -> bool:
    return set(items) <= set(ARCHIVE_ITEMS)

"""Tests whose order, and whose later items, a higher app decides for each sitting."""

from dataclasses import dataclass
from typing import Protocol, cast

from django.utils.module_loading import import_string

from screening.content import Content
from screening.content.media import Json
from screening.sittings.models import Answer


@dataclass(frozen=True)
class Course:
    """`due` is what the sitting must have to be finished, as far as its answers yet tell.

    `cue` is what the items of a `cued` section wait for, once it is known.
    """

    due: frozenset[str]
    cue: Json | None = None


class Conductor(Protocol):
    def arranged(self, shown: Json, seed: str) -> Json:
        """A copy of the test as this sitting meets it."""

    def course(self, content: Content, form: str, seed: str, kept: dict[str, Answer]) -> Course:
        """Raises `Malformed` if the answers do not follow the sitting's plan."""


class _AsWritten:
    def arranged(self, shown: Json, seed: str) -> Json:
        return shown

    def course(self, content: Content, form: str, seed: str, kept: dict[str, Answer]) -> Course:
        return Course(frozenset(content.columns(form)))


_REGISTERED: dict[str, str] = {}


def register(kind: str, path: str) -> None:
    """Name a `Conductor` class by its dotted path, so that it is imported only when used."""
    _REGISTERED[kind] = path


def conductor_of(kind: str) -> Conductor:
    return (
        cast(Conductor, import_string(_REGISTERED[kind])()) if kind in _REGISTERED else _AsWritten()
    )

"""What importing a sample would do. The preview shows a plan, and the import carries one out."""

from dataclasses import dataclass, field
from typing import Any

from records.models import Examinee
from screening.models import Diagnosis, Rating, Sitting, SubtestAnswers, TestVersion


@dataclass
class Plan:
    """Unsaved rows, and the counts that describe them. `known` examinees are already here."""

    items: tuple[str, ...]
    test: TestVersion | None  # if it is already here
    examinees: list[Examinee] = field(default_factory=list)
    known: list[Examinee] = field(default_factory=list)
    sittings: list[Sitting] = field(default_factory=list)
    answers: list[SubtestAnswers] = field(default_factory=list)
    ratings: list[Rating] = field(default_factory=list)
    superseded: list[Rating] = field(default_factory=list)
    diagnoses: list[Diagnosis] = field(default_factory=list)
    preview: dict[str, Any] = field(default_factory=dict)

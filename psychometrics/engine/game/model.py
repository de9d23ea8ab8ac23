"""A calibrated model: scoring with it, and its form in a model file."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.classifier import Scaling
from psychometrics.engine.game.ensemble import Ensemble
from psychometrics.engine.game.features import FEATURES, features_of
from psychometrics.engine.game.plays import IN_SKILL, MEASURES, SKILLS, Plays, too_few
from psychometrics.engine.game.ranks import QUANTILES, Reference, count_ranked
from psychometrics.engine.game.skills import standings
from psychometrics.engine.game.trees import BLOCK, Trees
from psychometrics.engine.stored import Share


class Risk(NamedTuple):
    """One child's result. With a `note` there is nothing else."""

    note: str = ""
    probability: float | None = None
    exercises: int = 0
    skills: dict[str, str] = {}


class _Header(msgspec.Struct):
    youngest: Annotated[int, msgspec.Meta(ge=0, le=120)]
    scaling: Scaling
    threshold: Share


@dataclass(frozen=True)
class GameModel:
    reference: Reference
    ensemble: Ensemble
    scaling: Scaling
    threshold: float
    skill_cuts: Floats

    def score(self, plays: Plays) -> Iterator[Risk]:
        """A child's result does not depend on who is scored with them."""
        reference = self.reference
        for start in range(0, len(plays), BLOCK):
            block = plays[start : start + BLOCK]
            ranks = reference.ranks(block)
            scores = self.ensemble.scores(features_of(ranks, block.years))
            for note, probability, exercises, skills in zip(
                block.notes(reference.youngest, reference.oldest),
                self.scaling(scores).tolist(),
                count_ranked(ranks).tolist(),
                standings(ranks, self.skill_cuts),
                strict=True,
            ):
                reason = note or too_few(exercises)
                yield Risk(reason) if reason else Risk("", probability, exercises, skills)

    def to_parts(self) -> tuple[dict[str, Any], dict[str, Any]]:
        header = _Header(self.reference.youngest, self.scaling, self.threshold)
        return msgspec.to_builtins(header), {
            "quantiles": self.reference.quantiles,
            "skill_cuts": self.skill_cuts,
            "weights": self.ensemble.weights,
            **vars(self.ensemble.trees),
        }

    @classmethod
    def from_parts(cls, stored: dict[str, Any], arrays: dict[str, Any]) -> "GameModel":
        """Raises ValueError unless the parts make a model that can score."""
        damaged = ValueError("The model file is damaged: its parts do not make a game model.")
        try:
            header = msgspec.convert(stored, _Header)
            trees = Trees(*(arrays[field.name] for field in fields(Trees)))
            quantiles, cuts, weights = arrays["quantiles"], arrays["skill_cuts"], arrays["weights"]
        except (msgspec.ValidationError, KeyError):
            raise damaged from None
        if not (
            all(
                each.dtype.kind == "f"
                for each in (quantiles, cuts, weights, trees.cuts, trees.values)
            )
            and quantiles.shape[1:] == (len(IN_SKILL), len(MEASURES), QUANTILES)
            and quantiles.size
            and (cuts.shape, weights.shape) == ((len(SKILLS), 2), (FEATURES,))
            and trees.is_sound(FEATURES)
            and all((np.abs(each) < 1e6).all() for each in (weights, trees.values))
        ):
            raise damaged
        reference = Reference(header.youngest, quantiles)
        return cls(reference, Ensemble(weights, trees), header.scaling, header.threshold, cuts)

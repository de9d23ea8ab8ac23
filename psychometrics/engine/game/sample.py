"""Children with a diagnosis, in an order and in folds that owe nothing to a file's rows."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from psychometrics.engine.arrays import Flags, Integers
from psychometrics.engine.folds import assign_folds
from psychometrics.engine.game.plays import Plays


@dataclass(frozen=True)
class Sample:
    """`groups` names each child's sex and the like. Only the evidence and the baseline see it."""

    plays: Plays
    positive: Flags
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __getitem__(self, rows: Integers) -> "Sample":
        groups = {key: [names[row] for row in rows] for key, names in self.groups.items()}
        return Sample(self.plays[rows], self.positive[rows], groups)

    def order(self) -> Integers:
        """The rows, sorted by what they hold. In the published files, position gives the label."""
        keys = list(
            zip(fingerprints(self.plays), self.positive, *self.groups.values(), strict=True)
        )
        return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp)

    def folds(self, count: int, seed: int) -> list[Flags]:
        """Who is in each. They are even in diagnoses, and a row entered twice stays in one."""
        strata = self.positive.tolist()
        places = assign_folds(fingerprints(self.plays), count, seed=seed, strata=strata)
        return [places == place for place in range(count)]


def fingerprints(plays: Plays) -> list[str]:
    """The same for the same age in years and the same counts."""
    cells = np.column_stack([plays.years, plays.counts.reshape(-1, 3 * plays.counts.shape[1])])
    whole = np.nan_to_num(cells, nan=-1).astype("<i4")
    return [hashlib.blake2b(row.tobytes(), digest_size=8).hexdigest() for row in whole]

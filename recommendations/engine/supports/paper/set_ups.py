"""The 67 set-ups, each as the scikit-learn estimator whose predictions define it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from psychometrics.engine.arrays import Flags, Floats
from recommendations.engine.supports.items import DIFFICULTIES

FOLDS = 10
TREES = 50
NEIGHBOURS = range(7, 40, 4)
KERNELS = ("linear", "poly", "rbf")
GAMMA = 1 / len(DIFFICULTIES)  # the same in every fold, so that one kernel serves them all
THRESHOLDS = {f"above {threshold}": threshold for threshold in (1.5, 2.5, 3.5, 4.5)}
CODINGS = ("numeric", *THRESHOLDS)


def coded(inputs: Floats, coding: str, *, tie_break: bool = False) -> Floats:
    """`inputs` has the difficulties, 1 to 5, and then a small random number for each student.

    Whole-number distances often tie, and that number settles which neighbour is nearer. On the
    yes-or-no codings, Euclidean distance orders neighbours as the paper's Hamming distance does.
    """
    ratings = inputs[:, :-1]
    columns: list[Floats | Flags]
    if coding == "numeric":
        columns = [ratings - 3]
    elif coding == "ordinal":
        columns = [ratings > threshold for threshold in THRESHOLDS.values()]
    else:
        columns = [ratings > THRESHOLDS[coding]]
    return np.hstack([*columns, *[inputs[:, -1:]] * tie_break], dtype=float)


@dataclass(frozen=True)
class SetUp:
    family: str
    coding: str
    option: int | str = ""  # the number of neighbours, or the kernel

    def __str__(self) -> str:
        return f"{self.option} {self.family}, {self.coding}".strip()

    def pipeline(self, seed: int) -> Any:
        how = {"coding": self.coding, "tie_break": self.family == "neighbours"}
        return Pipeline(
            [("code", FunctionTransformer(coded, kw_args=how)), ("fit", self.model(seed))]
        )

    def model(self, seed: int) -> Any:
        if self.family == "forest":
            return RandomForestClassifier(TREES, max_features=1 / 3, random_state=seed)
        if self.family == "neighbours":
            return KNeighborsClassifier(self.option)
        if self.family == "SVM":
            return SVC(kernel=self.option, degree=2, gamma=GAMMA, coef0=1)
        return LogisticRegression()


SET_UPS = (
    *[SetUp("forest", coding) for coding in ("ordinal", *CODINGS)],
    SetUp("logistic", "numeric"),
    *[SetUp("neighbours", coding, count) for coding in CODINGS for count in NEIGHBOURS],
    *[SetUp("SVM", coding, kernel) for coding in CODINGS for kernel in KERNELS],
)


def splitter(seed: int, folds: int) -> Any:
    return StratifiedKFold(folds, shuffle=True, random_state=seed)

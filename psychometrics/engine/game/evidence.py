"""What a game calibration shows beyond any classifier's evidence."""

from msgspec import Struct

from psychometrics.engine.classifier.evidence import Accuracy, Evidence
from psychometrics.engine.stored import Count, Share


class Compared(Struct):
    """The product's model and the paper's forest, on the same children in the same folds."""

    model: Accuracy
    baseline: Accuracy


class Importance(Struct):
    """Parts of the gap in held-out log odds between children with dyslexia and without.

    They come from following each child down the trees (Saabas's method), and leave out age's own.
    """

    exercises: dict[str, float]
    measures: dict[str, float]


class Lesson(Struct):
    """The AUC on other children, after learning from this many."""

    people: Count
    auc: Share


class GameEvidence(Evidence):
    """`set_aside` children could not be judged. `subsets` are the paper's, by age and by sex."""

    set_aside: Count
    baseline: Accuracy
    subsets: dict[str, Compared]
    importance: Importance
    learning_curve: list[Lesson]

"""Names for what a sitting can come to."""

from psychometrics.engine.ranges import POSITIVE, RANGES

RANGE_NAMES = {name: name.replace("_", " ").capitalize() for name in RANGES}
OUTCOME_NAMES = RANGE_NAMES | {
    "not_at_risk": "Not flagged",
    "at_risk": "At risk",
    "misfit": "Misfit",
    "no_score": "No score",
}
POSITIVE_OUTCOMES = {*POSITIVE, "at_risk"}

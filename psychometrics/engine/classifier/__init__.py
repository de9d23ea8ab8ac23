"""What any classifier of a diagnosis shares: its probabilities, threshold and evidence."""

from psychometrics.engine.classifier.evidence import Evidence, Settings
from psychometrics.engine.classifier.judging import judge, require_both_classes
from psychometrics.engine.classifier.probabilities import Scaling, fit_scaling

__all__ = ["Evidence", "Scaling", "Settings", "fit_scaling", "judge", "require_both_classes"]

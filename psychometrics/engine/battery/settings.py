"""What a calibration lead can choose."""

from dataclasses import dataclass

from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.ranges import DEFAULT_CUTS, check_cuts


@dataclass(frozen=True)
class Settings:
    """`keep_items` stay in the bank even if they misfit; `drop_items` stay out, and win a tie.

    Items are named `<subtest>.<item>`. `prevalence` is used only for the predictive values.
    """

    seed: int = 0
    cuts: tuple[float, ...] = DEFAULT_CUTS
    prevalence: float = 0.1
    keep_items: tuple[str, ...] = ()
    drop_items: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        try:
            check_cuts(self.cuts)
        except ValueError as error:
            raise CannotCalibrate(str(error)) from error
        if not 0 < self.prevalence < 1:
            raise CannotCalibrate("The prevalence must be a share between 0 and 1, such as 0.1.")
        if self.seed < 0:
            raise CannotCalibrate("The seed must be 0 or more.")


DEFAULT_SETTINGS = Settings()

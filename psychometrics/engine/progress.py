"""How a long fit tells its caller where it has got to."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float, str], None]  # the share done, and the step that is starting


def ignore_progress(share: float, step: str) -> None:
    """Stand in for a caller who does not follow progress."""

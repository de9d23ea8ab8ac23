"""The floors of clinical use that every method words and applies alike."""

import math
from collections.abc import Mapping
from typing import Any

from psychometrics.methods import Check

FEWEST_PEOPLE = 150
FEWEST_IN_A_GROUP = 30


def at_least(name: str, value: float | None, floor: float) -> Check:
    if value is None:
        found = "Not measurable"
    else:
        # A figure just under the floor must not be rounded up onto it.
        found = (
            f"{value if value >= floor else min(value, math.floor(floor * 100 - 0.5) / 100):.2f}"
        )
    return Check(
        f"{name} of at least {floor:.2f}",
        found,
        value is not None and value >= floor,
        f"its {name if name.isupper() else name.lower()} ({found.lower()}) is below {floor:.2f}",
    )


def sample_floors(sample: Mapping[str, Any], judged: str, positive: str) -> list[Check]:
    """`sample` counts those `used`, `positive` and `negative`; the last two arguments name them."""
    age_groups = sample["age_groups"]
    few = f"fewer than {FEWEST_IN_A_GROUP} people"
    return [
        Check(
            f"At least {FEWEST_PEOPLE} {judged} people",
            f"{sample['used']:,}",
            sample["used"] >= FEWEST_PEOPLE,
            f"it was made from fewer than {FEWEST_PEOPLE} people",
        ),
        Check(
            f"At least {FEWEST_IN_A_GROUP} {positive}, and {FEWEST_IN_A_GROUP} not",
            f"{sample['positive']:,} and {sample['negative']:,}",
            min(sample["positive"], sample["negative"]) >= FEWEST_IN_A_GROUP,
            f"it had {few} {positive}, or as not",
        ),
        Check(
            f"At least {FEWEST_IN_A_GROUP} in each age group that it covers",
            "; ".join(f"{count:,} aged {name}" for name, count in age_groups.items()) or "No ages",
            min(age_groups.values(), default=0) >= FEWEST_IN_A_GROUP,
            f"it had {few} in an age group",
        ),
    ]

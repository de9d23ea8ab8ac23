"""How long the largest changes keep other writes waiting.

It runs on SQLite, or on the empty database that DATABASE_URL names, which it leaves filled.
"""

import json
import os
from typing import NamedTuple

from benchmarks.timings.measuring import run_python
from benchmarks.timings.starting import django_started
from benchmarks.validation.tables import Table, Target


class Sizes(NamedTuple):
    clinic: int
    sample: int
    rows: int  # of a roster, and of outside scores
    students: int


SMALL, LARGE = Sizes(2000, 3000, 1000, 150), Sizes(100_000, 25_000, 10_000, 1500)
HELD = Target("lock held, s", ".2f", high=1.5)
HELD_BY_SAMPLE = Target("lock held, s", ".2f", high=10)


def table() -> Table:
    database, small, large = json.loads(run_python("-m", __name__).output)
    result = Table(
        "Large changes",
        f"Simulated data on {database}, in clinics of {SMALL.clinic:,} and {LARGE.clinic:,} "
        "examinees; one run, in seconds. The whole time runs from the confirmation to the end of "
        "the jobs that follow, apart from scoring. The lock is held for the longest transaction, "
        "during which SQLite makes every other write wait. The baseline is the database's own "
        "share of that: its time on the transaction's writes and commit.",
        ["change", "size", "whole time", "lock held", "target", "baseline"],
    )
    for name in small:
        target = HELD_BY_SAMPLE if "sample" in name else HELD
        for size, whole, held, writing in (small[name], large[name]):
            judged = result.judge(target, held, f"{name}, {size}")
            result.rows.append(
                [name, size, target.show(whole), judged, str(target), target.show(writing)]
            )
    return result


if __name__ == "__main__":
    with django_started(DATABASE_URL=os.getenv("DATABASE_URL", "")):
        from django.db import connection

        from benchmarks.timings.large_changes import measure

        print(json.dumps([connection.display_name, measure(*SMALL), measure(*LARGE)]))

"""Print the tables of speed that the docs quote: `python -m benchmarks.bench [NAME ...]`.

A feature adds its rows by listing a subject: a function that measures and returns a table.
"""

import argparse
import sys
from collections.abc import Callable, Sequence

from benchmarks.timings import (
    api,
    audit_log,
    backup,
    calibration,
    changes,
    factorization,
    game,
    gaze_import,
    gaze_live,
    gaze_scores,
    letters,
    load,
    pages,
    player,
    reports,
    rights,
    roster,
    score_file,
    score_person,
    supports,
)
from benchmarks.timings.hardware import describe_hardware
from benchmarks.timings.measuring import CannotMeasure
from benchmarks.validation.tables import Table

SUBJECTS: dict[str, Callable[[], Table]] = {
    "factorize": factorization.table,
    "calibration": calibration.table,
    "score-person": score_person.table,
    "score-file": score_file.table,
    "game": game.table,
    "roster": roster.table,
    "gaze-scores": gaze_scores.table,
    "gaze-import": gaze_import.table,
    "gaze-live": gaze_live.table,
    "ranking": supports.ranking_table,
    "paper-search": supports.search_table,
    "letters": letters.table,
    "pages": pages.table,
    "changes": changes.table,
    "audit-log": audit_log.table,
    "api": api.table,
    "player": player.table,
    "load": load.table,
    "reports": reports.table,
    "rights": rights.table,
    "backup": backup.table,
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Print each subject's table. The exit status is 1 if a target was missed or not measured."""
    parser = argparse.ArgumentParser(description="Measure speed against peers and targets.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(SUBJECTS)}")
    names = parser.parse_args(arguments).names or list(SUBJECTS)
    if unknown := [name for name in names if name not in SUBJECTS]:
        parser.error(f"There is no subject {unknown[0]}. Choose from {', '.join(SUBJECTS)}.")
    print(describe_hardware(), end="\n\n", flush=True)
    missed: list[str] = []
    for name in names:
        try:
            table = SUBJECTS[name]()
        except CannotMeasure as error:
            print(f"{name}: {error}", end="\n\n", file=sys.stderr)
            missed.append(f"{name} (not measured)")
        else:
            print(table.markdown(), end="\n\n", flush=True)
            missed += table.missed
    print(f"Missed: {'; '.join(missed)}." if missed else "Every target was met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())

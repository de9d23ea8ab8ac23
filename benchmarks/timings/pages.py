"""Pages and jobs in a clinic of 100,000 examinees, against the same in one of 2,000.

It runs on SQLite, or on the empty database that DATABASE_URL names, which it leaves filled.
`python -m benchmarks.timings.pages FOLDER EXAMINEES [VIEWS]` measures one size, and keeps its data.
"""

import json
import os
import sys
import tempfile

from benchmarks.timings.measuring import run_python
from benchmarks.timings.starting import django_started
from benchmarks.validation.tables import Table, Target

SMALL, LARGE = 2000, 100_000
VIEWS = 20
PAGE = Target("page, ms", ".0f", high=200)
GROWTH = Target("more queries", ".0f", high=0)


def table() -> Table:
    with tempfile.TemporaryDirectory() as folder:
        runs = [run_python("-m", __name__, folder, str(size)) for size in (SMALL, LARGE)]
    small, large = (json.loads(run.output) for run in runs)
    result = Table(
        "Pages and jobs",
        f"Simulated clinics on {large['database']}, in classes of 30. A page's time is the "
        f"server's, in ms: the 95th percentile of {VIEWS} views, for a member with every role or "
        "one who is limited to two classes. A change is undone, so its time leaves out the "
        "commit. A job, or a change that shows no queries, is one warm run.",
        [
            "page or job",
            f"{SMALL:,} examinees",
            f"{LARGE:,} examinees",
            "queries",
            "growth",
            "target",
        ],
    )
    for name, after in large["pages"].items():
        before = small["pages"][name]
        result.rows.append(
            [
                name,
                PAGE.show(before["p95"]),
                result.judge(PAGE, after["p95"], name),
                str(after["queries"]),
                result.judge(GROWTH, after["queries"] - before["queries"], name),
                str(PAGE),
            ]
        )
    for name, ms in large["jobs"].items():
        result.rows.append([name, PAGE.show(small["jobs"][name]), PAGE.show(ms), "", "", ""])
    return result


def _measure(examinees: int, views: int = VIEWS) -> dict[str, object]:
    from django.db import connection

    from benchmarks.timings import large_clinic, page_views
    from config import warming

    organisation = large_clinic.grown_to(examinees)
    warming.for_pages()  # as the server does
    return {
        "database": connection.display_name,
        "pages": page_views.measure_pages(views),
        "jobs": page_views.measure_jobs(organisation),
    }


if __name__ == "__main__":
    with django_started(LEXISCOPE_DATA=sys.argv[1], DATABASE_URL=os.getenv("DATABASE_URL", "")):
        print(json.dumps(_measure(*map(int, sys.argv[2:]))))

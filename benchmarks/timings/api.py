"""The API in a clinic of 100,000 examinees and in one of 2,000, beside the matching pages."""

import json
import sys

from benchmarks.timings.measuring import run_python
from benchmarks.timings.pages import LARGE, SMALL
from benchmarks.timings.starting import django_started
from benchmarks.validation.tables import Table, Target

REQUEST = Target("request, ms", ".0f", high=200)


def table() -> Table:
    sizes = [f"{kind}, {size:,}" for size in (SMALL, LARGE) for kind in ("page", "API")]
    result = Table(
        "The API",
        "Simulated clinics on SQLite, by their number of examinees. Each figure is the server's "
        "time in ms, the median of five requests. A list has 50 rows. A change other than "
        "registering is undone, so its time leaves out the commit.",
        ["request", *sizes, "target"],
    )
    small, large = (json.loads(run_python("-m", __name__, str(n)).output) for n in (SMALL, LARGE))
    for name, (page, api) in large.items():
        others = ["" if ms is None else REQUEST.show(ms) for ms in (*small[name], page)]
        result.rows.append([name, *others, result.judge(REQUEST, api, name), str(REQUEST)])
    return result


if __name__ == "__main__":
    with django_started():
        from benchmarks.timings.api_requests import measure

        print(json.dumps(measure(int(sys.argv[1]))))

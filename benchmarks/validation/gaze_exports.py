"""Real trackers' exports, against the figures that their manifest gives."""

import csv
from collections.abc import Iterator
from pathlib import Path

from benchmarks.validation.tables import Table, Target
from eyetracking.engine.formats import read_gaze

# Each figure's name on Gaze and in the manifest, and the decimals to which the manifest gives it.
FIGURES = (
    ("samples", "samples", 0),
    ("rate_hz", "rate_hz", 1),
    ("seconds", "duration_s", 3),
    ("lost_share", "share_lost", 4),
)


def tables(data: Path) -> Iterator[Table]:
    folder = data / "gaze-exports"
    result = Table(
        "Trackers' exports",
        "Each figure must equal the manifest's, to the manifest's last decimal. A dash is a rate"
        " that the manifest does not give.",
        ["file", "format", *(name for name, _, _ in FIGURES)],
    )
    with (folder / "manifest.tsv").open(encoding="utf-8", newline="") as manifest:
        for facts in csv.DictReader(manifest, delimiter="\t"):
            gaze = read_gaze(folder / facts["file"])
            row = [facts["file"], gaze.format]
            for name, heading, decimals in FIGURES:
                if facts[heading] == "n/a":
                    row.append("-")
                    continue
                expected, margin = float(facts[heading]), 0.501 * 10**-decimals
                target = Target(name, f".{decimals}f", expected - margin, expected + margin)
                row.append(result.judge(target, getattr(gaze, name), facts["file"]))
            result.rows.append(row)
    yield result

"""Making the files in `saved`: `scripts/save_fixtures.sh [models] [database]`."""

import gzip
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import django

from tests.commands import run
from tests.samples import write_readers

SAVED = Path(__file__).with_name("saved")
DATABASE = SAVED / "database.tar.gz"
SECRET_KEY = "no-secret-and-only-ever-used-in-tests"


def _battery(folder):
    from demo.simulators.battery import simulate
    from psychometrics.battery.tables import write_ratings, write_responses

    cohort = simulate(120, seed=3, items_per_subtest=8, behaviours={"honest": 1})
    write_responses(cohort.responses, folder / "table.csv")
    write_ratings(cohort.ratings, folder / "ratings.csv")
    return ["--ratings", folder / "ratings.csv"]


def _game(folder):
    from demo.simulators.game import simulate

    simulate(80, seed=5, prevalence=0.3, ages=(9, 11)).write(folder / "table.csv")
    return []


def _gaze(folder):
    write_readers(folder / "table.csv", difficulty=0.4)
    for seed in range(2):
        shutil.copy(folder / f"reading-{seed}.csv", SAVED)
    return []


def _supports(folder):
    from demo.simulators.supports import simulate
    from recommendations.engine.supports.items import ITEMS
    from records.tables import write_csv

    rows = ([each.get(item) for item in ITEMS] for each in simulate(90, seed=1))
    with (folder / "table.csv").open("w", newline="") as stream:
        write_csv(stream, list(ITEMS), rows)
    return []


def save_models(folder):
    makers = {"battery": _battery, "game": _game, "gaze": _gaze, "supports": _supports}
    for method, make in makers.items():
        model, given = SAVED / f"{method}.model", SAVED / f"{method}-input.csv"
        options = [*make(folder), "--out", model, "--people", "simulated", "--language", "en"]
        run("calibrate", method, folder / "table.csv", *options)
        lines = (folder / "table.csv").read_text().splitlines()[: 3 if method == "gaze" else 9]
        if method == "supports":  # a support that has been rated is not predicted
            lines = [",".join(line.split(",")[:16]) for line in lines]
        given.write_text("\n".join(lines) + "\n")
        (SAVED / f"{method}-scores.csv").write_text(run("score", model, given))


def _silence(package):
    """The tests' speech would be nineteen twentieths of the whole."""
    with zipfile.ZipFile(package) as whole:
        held = {name: whole.read(name) for name in whole.namelist()}
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as small:
        for name, content in held.items():
            small.writestr(name, b"" if name.endswith(".mp3") else content)


def save_database(folder):
    """It is kept decrypted, so that the repository holds no age key."""
    from config.backup import sealing
    from tests.config.backup.filling import fill
    from tests.config.backup.sites import site

    (folder / "data").mkdir()
    (folder / "data" / "secret-key").write_text(SECRET_KEY)
    with site(folder / "data", "sqlite", tables=True):
        fill()
        for package in (folder / "data").glob("files/*/testversion/*.zip"):
            _silence(package)
        run("backup", folder / "backup", "--new-key", folder / "key")
    with sealing.unsealed(folder / "backup", sealing.identities(folder / "key")) as plain:
        DATABASE.write_bytes(gzip.compress(gzip.decompress(plain.read()), mtime=0))


if __name__ == "__main__":
    django.setup()
    SAVED.mkdir(exist_ok=True)
    for part in sys.argv[1:] or ["models", "database"]:
        with tempfile.TemporaryDirectory() as scratch:
            {"models": save_models, "database": save_database}[part](Path(scratch))

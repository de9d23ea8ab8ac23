import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from psychometrics.calibrations.provenance import Provenance
from psychometrics.calibrations.standing import model_checks
from psychometrics.engine.model_file import load_path
from psychometrics.methods import Scorer, method_named, starter_named
from records.management.failing import plain_errors
from records.tables import write_csv


class Command(BaseCommand):
    help = "Score a file with a model. The results are printed as CSV, a row a person, in order."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", type=Path, help="a model file, or a starter model's name")
        parser.add_argument("input", type=Path, help="a table like the one it was calibrated on")

    def handle(self, *args: Any, **options: Any) -> None:
        starter = starter_named(str(options["model"]))
        scorer, caveat = (starter, starter.caveat) if starter else _load(options["model"])
        with plain_errors():
            header, rows = scorer.score_file(options["input"])
        if caveat:
            print(caveat, file=sys.stderr)
        write_csv(self.stdout, header, rows)


def _load(path: Path) -> tuple[Scorer, str]:
    with plain_errors(about=path):
        model_file = load_path(path)
        method = method_named(model_file.method)
        scorer, origin = method.scorer(model_file), Provenance.read(model_file.provenance)
    checks = model_checks(method, origin, method.summary(model_file.evidence))
    shortfalls = "; ".join(check.shortfall for check in checks if not check.passed)
    return scorer, shortfalls and f"This model is for trial use only: {shortfalls}."

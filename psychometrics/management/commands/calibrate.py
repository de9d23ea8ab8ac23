import json
import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from psychometrics.calibrations.provenance import Provenance
from psychometrics.engine.model_file import dump
from psychometrics.methods import method_named, method_names
from records.languages import language_code
from records.management.failing import plain_errors
from screening.sittings.models import Device


class Command(BaseCommand):
    help = "Calibrate a model from files. Its evidence is printed as JSON."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        methods = parser.add_subparsers(dest="method", required=True)
        for name in method_names():
            own = methods.add_parser(name)
            method = method_named(name)
            method.add_arguments(own)
            own.add_argument("--out", type=Path, required=True, help="the model file to write")
            own.add_argument("--seed", type=int, default=0)
            origin = own.add_argument_group("origin, without which a model is for trial use only")
            origin.add_argument("--test", default="", help="the test's name")
            origin.add_argument("--language", default="", help="the test's language")
            origin.add_argument("--people", choices=["real", "simulated"])
            if method.by_device:
                origin.add_argument("--device", choices=[Device.DESKTOP.value, Device.TABLET.value])
            if method.rated:
                origin.add_argument(
                    "--ratings-are",
                    metavar="WHAT",
                    help='"experts", or what stands in for their ratings',
                )

    def handle(self, *args: Any, **options: Any) -> None:
        method = method_named(options["method"])
        with plain_errors():
            if not options["out"].resolve().parent.is_dir():
                raise ValueError(f"{options['out']}: its folder does not exist.")
            model_file = method.fit_files(options, _origin(options), _report)
            options["out"].write_bytes(dump(model_file))
        floors = method.floors(method.summary(model_file.evidence))
        for check in floors:
            if not check.passed:
                _report(1, f"Below the floors of clinical use: {check.shortfall}.")
        evidence = model_file.evidence | {
            "floors": [
                {"condition": check.condition, "found": check.found, "passed": check.passed}
                for check in floors
            ],
            "passes_floors": all(check.passed for check in floors),
        }
        self.stdout.write(json.dumps(evidence, indent=1, allow_nan=False))


def _report(share: float, step: str) -> None:
    print(f"{share:4.0%} {step}", file=sys.stderr)


def _origin(options: dict[str, Any]) -> Provenance:
    stated = {"test": options["test"], "language": language_code(options["language"])}
    stated |= {name: options[name] for name in ("people", "device") if options.get(name)}
    ratings = options.get("ratings_are") or ""
    if options["people"] == "simulated":
        stated["ratings"] = "simulated"
    elif ratings.casefold() == "experts":
        stated["ratings"] = "experts"
    elif ratings:
        stated |= {"ratings": "derived", "ratings_note": ratings}
    return Provenance.read(stated)

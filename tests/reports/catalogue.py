"""Every phrase that a report can print, gathered from where it is written."""

import ast
import gettext
import re
import subprocess
import warnings
from io import BytesIO
from pathlib import Path

from django.utils.translation import templatize

from eyetracking.colour.findings import COMFORT
from eyetracking.engine.colour.palette import COLOURS
from eyetracking.engine.measures import MEASURES
from eyetracking.recordings.presenting import CAVEAT
from psychometrics.engine.battery.person_fit import REASONS
from psychometrics.engine.battery.scoring import UNINFORMATIVE
from psychometrics.game import wording as game
from psychometrics.models import MisfitResolution
from psychometrics.scores.wording import OUTCOME_NAMES, RANGE_NAMES
from reports.language.borrowed import SENTENCES
from screening.content.exercises import EXERCISES
from screening.models import Sitting
from screening.ratings.scales import SCALES
from screening.sittings.models import Device

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "reports/locale/es/LC_MESSAGES/django.po"
SHARED = ["components/risk.html", "components/trial_notice.html", "eyetracking/map.svg"]
SHARED += ["components/outside_scores.html", "reports/game/section.html"]
CALL = re.compile(r"""\b(?:n?gettext|_)\(u?('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")""")
# Fixed phrases that stand inside other apps' functions. Those in their tables are not repeated.
PHRASES = (
    "The age is not known.",
    "It is being scored.",
    "It was played on another kind of device than the model's sample.",
    "This recording has no score. Its samples are no longer stored.",
    *("tracker", "kind of device", "Not compared"),
    "too little schooling in the test's language",
    "a hearing problem that was not corrected",
    "a vision problem that was not corrected",
    "it is not approved for clinical use",
    "it agrees too little with recorded diagnoses",
    "it was made from simulated people",
    "it is not known to be made from real people",
    "no diagnostician has approved all of the test's items",
    *("correlation with the ratings", "reliability", "split-half reliability", "not measurable"),
    *("rated as positive", "diagnosed as dyslexic", "people", "simulated people"),
    *("experts' ratings", "simulated ratings", "ratings of unstated origin"),
    *("The task ended early", "Too few passages were read and understood"),
    *("Lexiscope battery", "Lexiscope game", "Chinese", "Another language"),
)


def marked():
    own = [*ROOT.glob("templates/reports/*.html"), *ROOT.glob("templates/reports/document/*")]
    for path in [*sorted(own), *(ROOT / "templates" / name for name in SHARED)]:
        with warnings.catch_warnings(action="ignore"):
            yield from map(ast.literal_eval, CALL.findall(templatize(path.read_text())))
    for path in sorted(ROOT.glob("reports/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            called = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "gettext"
            if called and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value


def borrowed():
    yield from (*SENTENCES, *PHRASES, *REASONS.values(), UNINFORMATIVE, COMFORT, CAVEAT)
    yield from (*RANGE_NAMES.values(), OUTCOME_NAMES["at_risk"], OUTCOME_NAMES["not_at_risk"])
    yield from (game.STARTER_CAVEAT, game.SKILLS_CAVEAT, *game.STANDING_NAMES.values())
    yield from (*Sitting.Sense.labels, *Sitting.Setting.labels, *Device.labels)
    yield from MisfitResolution.Outcome.labels
    yield from (words for scale in SCALES.values() for words in (scale.title, scale.meaning))
    yield from (exercise.skill for exercise in EXERCISES)
    yield from (colour.phrase for colour in COLOURS.values())
    yield from (measure.label for measure in MEASURES.values())
    yield from (measure.unit for measure in MEASURES.values() if len(measure.unit) > 2)


def needed():
    return list(dict.fromkeys([*marked(), *borrowed()]))


def entries(compiled):
    return gettext.GNUTranslations(BytesIO(compiled))._catalog


def freshly_compiled():
    command = ["msgfmt", "--check-format", "--output-file=-", SOURCE]
    return subprocess.run(command, capture_output=True, check=True).stdout

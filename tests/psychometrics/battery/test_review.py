import copy
import html
import random
import re
from dataclasses import replace
from types import SimpleNamespace

import msgspec
import pypdfium2
import pytest
from django.template.loader import render_to_string

from demo.simulators.battery import simulate
from psychometrics.battery.review import review_of
from psychometrics.battery.review.summary import summary_of
from psychometrics.calibrations.provenance import Provenance
from psychometrics.engine import battery as engine
from psychometrics.engine.battery.evidence.schema import Evidence
from psychometrics.engine.model_file import ModelFile
from records.pdf import render_pdf

SIMULATED = Provenance(people="simulated", ratings="simulated")
NEW_ITEM = "spelling.03"
LEAD = {"calibrations": {"manage": True}}
SET_ASIDE = [
    {"sitting": {"sample": "Spring intake", "sample_row": 17}, "set_aside": "Too quick."},
    {"sitting": {"sample": None, "reference": "K7Q2"}, "set_aside": "Too few answers."},
]


@pytest.fixture(scope="module")
def cohort():
    return simulate(160, seed=1, items_per_subtest=8)


@pytest.fixture(scope="module")
def fit(cohort):
    old = [column for column in cohort.responses.columns if not column.startswith(NEW_ITEM)]
    return engine.calibrate(cohort.responses.select(old), cohort.ratings)


@pytest.fixture
def evidence(fit):
    return copy.deepcopy(dict(fit.evidence))


def show(evidence, origin=SIMULATED, *, template="battery/review", made="calibrated", **context):
    review = review_of(ModelFile("battery", {}, {}, evidence, origin.stored()))
    context |= {
        "review": review,
        "review_template": "psychometrics/battery/review.html",
        "origin": origin,
        "calibration": {"origin": made, "number": 3, "test": "Battery", "test_id": "t1"},
        "standing": SimpleNamespace(clinical=False, eligible=False, shortfalls=["it is a test"]),
    }
    return render_to_string(f"psychometrics/{template}.html", context)


def words(page):
    """What is read out: the text, and the images' alternatives."""
    page = re.sub(r'<img [^>]*alt="([^"]*)"[^>]*>', r" \1 ", page)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def assert_readable(page):
    assert not re.findall(r"\b(?:None|nan|NaN|inf)\b", words(page))


def submitted(page):
    """The fields that the form sends if nothing is touched."""
    inputs = re.findall(r'<input type="(\w+)" name="(\w+)" value="([^"]*)"([^>]*)>', page)
    return sorted((n, v) for kind, n, v, rest in inputs if kind == "hidden" or "checked" in rest)


def test_the_summary_leads_and_every_plot_is_described(evidence):
    page = show(evidence)
    text = words(page)

    order = ["In plain words", "Conditions of clinical use", "Scores against ratings"]
    assert sorted(order, key=text.index) == order
    assert f"tested on {evidence['held_out']['people']} simulated people" in text
    assert "compared with simulated ratings" in text
    assert len(re.findall(r'<img src="data:image/svg[^"]+" alt="[^"]{40,}"', page)) >= 9
    assert "style=" not in page
    assert_readable(page)


def test_a_positive_result_is_explained_in_whole_people(evidence):
    evidence["held_out"] |= {"sensitivity": 0.9, "specificity": 0.8}
    evidence["predictive_value"]["prevalence"] = 0.05

    assert (
        "of whom 50 would be rated positive. About 235 would score positive: 45 rightly, "
        "and 190 as false alarms. It would miss 5 of the 50."
    ) in words(show(evidence))


@pytest.mark.parametrize(
    ("single", "verdict"),
    [(0.9, "more closely than"), (0.84, "about as closely as"), (0.7, "less closely than")],
)
def test_it_is_compared_with_raters_one_rater_at_a_time(evidence, single, verdict):
    evidence["held_out"] |= {
        "r": 0.99,
        "r_single": single,
        "expert_r": 0.8,
        "expert_r_interval": [0.75, 0.85],
    }

    assert summary_of(evidence)["against_raters"]["verdict"] == verdict


def test_a_small_sample_with_one_rater_and_shuffled_ratings_claims_nothing():
    cohort = simulate(45, seed=2, items_per_subtest=6)
    ratings = cohort.ratings
    persons = tuple(dict.fromkeys(ratings.persons))
    ratings = replace(
        ratings,
        persons=persons,
        raters=("Rater 1",) * len(persons),
        scales=ratings.scales[:1],
        values=ratings.values[::-1][: len(persons), :1],
    )
    origin = Provenance(people="real", ratings="derived", ratings_note="a reading score")

    page = show(dict(engine.calibrate(cohort.responses, ratings).evidence), origin)

    assert "not shown to do better than chance" in words(page)
    assert "Too few people were rated twice" in words(page)
    assert "expert" not in words(page).replace(origin.ratings_name, "").lower()
    assert_readable(page)


def oddly(value, rng):
    if isinstance(value, dict):
        return {key: oddly(member, rng) for key, member in value.items()}
    if isinstance(value, list):
        return [oddly(member, rng) for member in value[:12] if rng.random() > 0.15]
    if isinstance(value, str):
        return rng.choice([value, "", r"$\frac{$", "<script>", "読み", "x" * 300])
    if isinstance(value, bool) or value is None or rng.random() < 0.6:
        return value
    return rng.choice([0, -3, 10**8, 10**30] if isinstance(value, int) else [0.0, -7.5, 9e8, 1e308])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_any_evidence_of_the_right_types_can_be_shown(evidence, seed):
    odd = oddly(evidence, random.Random(seed))
    msgspec.convert(odd, Evidence)
    origin = Provenance(
        settings={"drop_items": 4, "keep_items": [None], "cuts": [None], "seed": {}}
    )

    page = show(odd, origin, made="imported", may=LEAD)

    assert "This evidence is its maker's" in words(page)
    assert "<script>" not in page
    assert submitted(page) == [("test", "t1")]
    assert_readable(page)


def emptied(value, kind):
    """The least that the schema allows: every optional figure missing, every list empty."""
    if isinstance(kind, msgspec.inspect.TypedDictType):
        return {field.name: emptied(value[field.name], field.type) for field in kind.fields}
    if isinstance(kind, msgspec.inspect.UnionType):
        return None
    return type(value)() if isinstance(value, list | dict) else value


def test_evidence_with_nothing_in_it_says_so(evidence):
    page = show(emptied(evidence, msgspec.inspect.type_info(Evidence)))

    assert "This sample cannot say" in words(page)
    assert "<img" not in page
    assert_readable(page)


def test_calibrating_again_starts_from_this_calibrations_choices(evidence):
    dropped, kept, misfit, constant = evidence["items"][:4]
    dropped |= {"set_aside": "Dropped.", "restorable": True, "banked": False}
    misfit |= {"set_aside": "It misfits.", "restorable": True, "banked": False}
    constant |= {"set_aside": "All alike.", "restorable": False, "banked": False}
    settings = {
        "drop_items": [dropped["name"], "unseen.01"],
        "keep_items": [kept["name"]],
        "cuts": [2.0, 4.5, 6.0, 8.0],
        "youngest": 8,
        "oldest": None,
        "seed": 0,
    }

    page = show(evidence, SIMULATED.with_changes(settings=settings), may=LEAD)

    assert submitted(page) == [
        ("cuts", "2 4.5 6 8"),
        *sorted([("drop_items", dropped["name"]), ("drop_items", "unseen.01")]),
        ("keep_items", kept["name"]),
        ("seed", "0"),
        ("test", "t1"),
        ("youngest", "8"),
    ]
    boxes = re.findall(r'type="checkbox" name="(\w+)" value="([^"]*)"', page)
    assert ("drop_items", dropped["name"]) in boxes
    assert ("keep_items", misfit["name"]) in boxes
    assert sorted(name for _, name in boxes) == sorted(
        item["name"] for item in evidence["items"] if item["banked"] or item["restorable"]
    )


def test_only_a_lead_gets_the_form(evidence):
    assert "<input" not in show(evidence)


def test_sittings_set_aside_are_named_by_row_or_reference(evidence):
    text = words(show(evidence, set_aside=SET_ASIDE))

    assert "Spring intake , row 17 Too quick." in text
    assert "Sitting K7Q2 Too few answers." in text


def test_an_equated_model_says_what_was_added_and_whose_figures_it_shows(cohort, fit, evidence):
    equating = engine.equate(fit.model, cohort.responses).summary

    text = words(show(evidence | {"equating": equating}))

    assert "The accuracy figures are the base calibration's" in text
    assert "1 new item was placed on the old scale" in text
    assert f"New items {NEW_ITEM}" in text


def test_every_page_of_the_pdf_is_labelled_and_none_lists_people_or_every_item(evidence):
    page = show(
        evidence,
        template="evidence_pdf",
        organisation={"name": "Hill Clinic", "is_demonstration": True},
        set_aside=SET_ASIDE,
        may=LEAD,
    )

    pdf = pypdfium2.PdfDocument(render_pdf(page, stylesheets=["psychometrics/evidence.css"]))

    texts = [sheet.get_textpage().get_text_bounded() for sheet in pdf]
    assert len(texts) > 3
    for text in texts:
        assert "Demonstration, simulated data" in text
        assert "Calibration for trial use only" in text
    assert not re.search("Spring intake|K7Q2|Every item|Calibrate again", "".join(texts))

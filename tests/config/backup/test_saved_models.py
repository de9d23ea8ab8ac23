"""Model files made by an earlier version. If one fails, mend the reader, and never the file."""

import csv
import io

import pytest

from psychometrics.engine.model_file import load
from psychometrics.methods import method_named, method_names
from tests.commands import run
from tests.config.backup.saving import SAVED


def cells(text):
    return [number_or_text(cell) for row in csv.reader(io.StringIO(text)) for cell in row]


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@pytest.mark.parametrize("method", method_names())
def test_a_saved_model_scores_as_it_did(method):
    scores = run("score", SAVED / f"{method}.model", SAVED / f"{method}-input.csv")
    saved = cells((SAVED / f"{method}-scores.csv").read_text())
    assert cells(scores) == pytest.approx(saved, abs=1e-4)


@pytest.mark.thorough
@pytest.mark.parametrize("name", method_names())
def test_a_saved_models_evidence_can_still_be_reviewed(name):
    method, model_file = method_named(name), load((SAVED / f"{name}.model").read_bytes())
    assert method.headline(method.summary(model_file.evidence)).people >= 20
    assert method.review(model_file)

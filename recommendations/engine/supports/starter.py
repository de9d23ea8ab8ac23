"""The model that ships with the product, from published students' summary figures."""

import csv
from functools import cache
from pathlib import Path

import numpy as np

from recommendations.engine.supports.items import ITEMS, SUPPORT_COLUMNS
from recommendations.engine.supports.model import SupportsModel


@cache
def starter_model() -> SupportsModel:
    lines = Path(__file__).with_name("starter.csv").read_text("utf-8").splitlines()
    rows = {row[0]: row[2:] for row in csv.reader(lines) if row[0] in ITEMS}
    figures = np.array([rows[item] for item in ITEMS], dtype=float)
    loadings = figures[:, 3:]
    correlations = loadings @ loadings.T
    np.fill_diagonal(correlations, 1)
    return SupportsModel(figures[:, 0], figures[:, 1], correlations, figures[SUPPORT_COLUMNS, 2])

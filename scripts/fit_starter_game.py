"""Refit the weights of `starter-game`: `python -m scripts.fit_starter_game desktop.csv`."""

import argparse
from pathlib import Path

from psychometrics.engine.game import starter
from psychometrics.game.table import read_game_file
from screening.content.exercises import EXERCISES

HEADER = """\
# The weights of starter-game, on a child's rank within their age. Written by
# scripts/fit_starter_game.py from the {children:,} children who played on a desktop in:
#
# Rello, Baeza-Yates, Ali, Bigham and Serra (2020). Predicting risk of dyslexia with an online
# gamified test. PLOS ONE 15(12), e0241687. The data is CC BY 4.0, according to its mirrors.

[weights]
"""


def main() -> None:
    parser = argparse.ArgumentParser(description="Refit the weights of starter-game.")
    parser.add_argument("table", type=Path, help="the published desktop results")
    sample = read_game_file(parser.parse_args().table).sample()
    text = HEADER.format(children=len(sample.plays))
    weights = starter.fit_weights(sample.plays, sample.positive)
    for exercise, row in zip(EXERCISES, weights, strict=True):
        pairs = (f"{name} = {each:z.4f}" for name, each in zip(starter.MEASURES, row, strict=True))
        text += f"{exercise.name} = {{ {', '.join(pairs)} }}\n"
    Path(starter.__file__).with_suffix(".toml").write_text(text, "utf-8")


if __name__ == "__main__":
    main()

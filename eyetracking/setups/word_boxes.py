"""Reading a text's layout from a table of word boxes, as area-of-interest exports give it."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from eyetracking.setups.layouts import MOST_WORDS, checked
from records.tables import Column, Layout, NumberReader, open_table

NAMES = {
    "word": {"word", "text", "label", "content", "name"},
    "left": {"left", "x", "x1", "x_min", "xmin", "start_x", "top_left_x"},
    "top": {"top", "y", "y1", "y_min", "ymin", "start_y", "top_left_y"},
    "right": {"right", "x2", "x_max", "xmax", "end_x"},
    "bottom": {"bottom", "y2", "y_max", "ymax", "end_y"},
    "width": {"width", "w"},
    "height": {"height", "h"},
}
NEEDED = "word, left and top, with right and bottom or with width and height"


def _meaning(column: Column) -> str:
    key = re.sub(r"^(ia|aoi)_|_?[(\[]?px[)\]]?$", "", column.key)
    return next((meaning for meaning, keys in NAMES.items() if key in keys), "")


def read_word_boxes(path: Path, *, name: str, screen: tuple[int, int]) -> dict[str, Any]:
    """The words in reading order. Raises ValueError, naming the row and the cause."""
    header = Layout(NEEDED, lambda column: bool(_meaning(column)), frozenset())
    with open_table(path, header, name=name, max_rows=MOST_WORDS) as table:
        meanings = {column: _meaning(column) for column in table.columns if _meaning(column)}
        table.refuse_repeats(meanings)
        found = {meaning: column for column, meaning in meanings.items()}
        far = ("right", "bottom") if {"right", "bottom"} <= found.keys() else ("width", "height")
        if not {"word", "left", "top", *far} <= found.keys():
            raise table.faults.fatal(f"the columns must include {NEEDED}.")
        columns = [found[meaning] for meaning in ("left", "top", *far)]
        numbers = NumberReader(table)
        words: list[list[Any]] = []
        for block in table.blocks():
            boxes = numbers.read(block, columns).astype(float)
            table.faults.check()
            if far[0] == "width":
                boxes[:, 2:] += boxes[:, :2]
            for row, word, box in zip(block.rows, block.text(found["word"]), boxes, strict=True):
                if not word or np.isnan(box).any():
                    table.faults.add("a word needs its text and all four numbers.", row)
                elif (box[2:] <= box[:2]).any():
                    table.faults.add("this box has no width or no height.", row)
                elif (box[2:] - box[:2] < 2).all():
                    table.faults.add("this box is under 2 pixels wide. Give pixels.", row)
                elif (box[2:] <= 0).any() or (box[:2] >= screen).any():
                    size = f"{screen[0]} by {screen[1]}"
                    table.faults.add(f"this box lies off a screen of {size} pixels.", row)
                words.append([word, *box.round(2).tolist()])
        numbers.finish()
    return checked({"screen": screen, "words": words})

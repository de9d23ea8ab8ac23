"""EyeLink's ASC files, as edf2asc writes them: samples among lines that begin with a keyword."""

import re
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from eyetracking.engine.formats import cells, eyes
from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import GazeError, events_only
from eyetracking.engine.formats.source import Source
from eyetracking.engine.formats.trials import assemble
from eyetracking.engine.gaze import Gaze

_SIGNS = re.compile(
    r"^(\*\* (CONVERTED FROM|TYPE: EDF|VERSION: EYELINK)|START\s+[\d.,]+\s+(LEFT|RIGHT)"
    r"|SAMPLES\s+(GAZE|HREF|PUPIL)\s|E(FIX|SACC) [LR] +\d)",
    re.MULTILINE,
)
# Flags end a sample: three for one eye and five for two.
_BARE_SAMPLE = re.compile(r"\s*\d+[.,]?\d*(?:\t *[-\d.,]+){3,}\s+([.I][.C][.R](?:[.C][.R])?)\s")
_MESSAGE = re.compile(r"MSG\s+(\d+(?:[.,]\d+)?)\s+(?:(-?\d+)\s+(?=\D))?(.*)")
_COORDS = re.compile(r"(GAZE|DISPLAY)_COORDS[\s=]*" + r"(-?\d+)(?:[.,]\d+)?,?\s*" * 4)
_SET_UP = re.compile(
    r"!|(ELCL|RECCFG|THRESHOLDS|CAMERA_LENS|PUPIL_DATA|RETRACE|VALIDATE|DRIFTCORRECT|FRAMERATE)"
)
# Each eye has x, y and pupil size. Velocity, resolution and the remote target come after them.
_POINTS = {"lx": "1", "ly": "2", "rx": "4", "ry": "5"}
_WIDTH = 7


@dataclass
class _Block:
    """How the samples from `row` onwards are written."""

    row: int
    binocular: bool
    name: str = ""
    prescaler: float = 1.0


@dataclass
class _Keywords:
    """What the lines between the samples have said so far."""

    blocks: list[_Block]
    marks: list[tuple[float, str]] = field(default_factory=list)
    edges: dict[str, list[float]] = field(default_factory=dict)
    kind: str = "GAZE"
    next_name: str = ""
    recording: bool = False

    def take(self, row: int, line: str) -> None:
        keyword, *rest = line.split()
        both = "LEFT" in rest and "RIGHT" in rest
        if keyword == "START":
            self.blocks.append(_Block(row, both, self.next_name))
            self.next_name, self.recording = "", True
        elif keyword == "END":
            self.recording = False
        elif keyword == "SAMPLES" and rest:
            self.blocks[-1].binocular, self.kind = both, rest[0]
        elif keyword == "PRESCALER" and rest and rest[0].isdecimal():
            self.blocks[-1].prescaler = float(rest[0]) or 1.0
        elif message := _MESSAGE.match(line):
            # A number before the text is how long after the event the message was written.
            milliseconds = float(message[1].replace(",", ".")) - float(message[2] or 0)
            self._take_message(milliseconds / 1e3, message[3].strip())

    def _take_message(self, seconds: float, text: str) -> None:
        if coords := _COORDS.match(text):
            self.edges[coords[1]] = [float(edge) for edge in coords.groups()[1:]]
        elif text and not _SET_UP.match(text):
            self.marks.append((seconds, text))
        if text.startswith("TRIALID"):
            if self.recording and not self.blocks[-1].name:
                self.blocks[-1].name = text
            else:
                self.next_name = text


def recognises(source: Source) -> bool:
    return bool(_SIGNS.search(source.head) or _BARE_SAMPLE.match(source.head))


def read(source: Source, stated: Columns) -> Gaze:
    bare = _BARE_SAMPLE.search(source.head[:20_000])
    keywords = _Keywords([_Block(0, binocular=bool(bare and len(bare[1]) == 5))])
    separator = "\t" if "\t" in source.head else " "
    pieces = (
        piece[: piece.rfind(b"\n") + 1] if _is_cut(piece) else piece for piece in source.pieces()
    )
    width = _WIDTH if separator == "\t" else 4 * _WIDTH
    frames = [
        _samples(frame, keywords)
        for frame in cells.split(pieces, separator, range(width), quoted=False, first_row=1)
    ]
    samples = pl.concat(frames)
    if not samples.height:
        raise events_only("Convert the EDF file again, with samples.")
    if keywords.kind == "PUPIL":
        raise GazeError("The samples are raw pupil positions. Convert the EDF file again, as gaze.")
    time = pl.col("time")
    # At 2,000 Hz each whole millisecond is written twice, unless edf2asc was asked for fractions.
    second = (time == time.shift()) & time.ne_missing(time.shift(-1))
    names = pl.Series([block.name for block in keywords.blocks], dtype=pl.Categorical)
    samples = samples.with_columns(
        names.gather(samples["block"]).alias("trial"), (time + second.fill_null(False) / 2) / 1e3
    )
    edges = keywords.edges.get("GAZE") or keywords.edges.get("DISPLAY")
    screen = None
    if edges and keywords.kind == "GAZE":
        left, top, right, bottom = edges
        down = 1 if bottom > top else -1
        samples = samples.with_columns(pl.col("x") - left, (pl.col("y") - top) * down)
        # The far edges are given either as the last pixel or as the size.
        across, high = abs(right - left), abs(bottom - top)
        screen = (across + across % 2, high + high % 2)
    on_screen = keywords.kind == "GAZE"
    about = Gaze(
        "EyeLink ASC", (), "pixels" if on_screen else "unknown", screen, (*keywords.marks,)
    )
    return assemble(about, samples, stated)


def _is_cut(piece: bytes) -> bool:
    """Whether the file stops in the middle of a sample."""
    last = piece[piece.rfind(b"\n") + 1 :]
    before = piece[: -len(last) - 1].rpartition(b"\n")[2] if last else b""
    return last[:1].isdigit() and len(last.split()) < max(
        len(before.split()) * before[:1].isdigit(), 4
    )


def _samples(frame: pl.DataFrame, keywords: _Keywords) -> pl.DataFrame:
    """One piece's samples, after taking note of its other lines."""
    frame = frame.with_columns(
        time=frame["0"]
        .str.strip_chars_end()
        .str.replace(",", ".", literal=True)
        .cast(pl.Float64, strict=False)
    )
    # A message can run over several lines, and those may begin with a number.
    is_sample = pl.col("time").is_not_null() & pl.col("2").is_not_null()
    said = frame.filter(pl.col("time").is_null()).filter(
        pl.col("0").str.contains(r"^(MSG|START|END|SAMPLES|PRESCALER)\b")
    )
    line = pl.concat_str(pl.exclude("row", "time"), separator=" ", ignore_nulls=True)
    for row, text in said.select("row", line).iter_rows():
        keywords.take(row, text)
    frame = frame.filter(is_sample)
    blocks = keywords.blocks
    block = np.searchsorted([b.row for b in blocks], frame["row"].to_numpy(), side="right") - 1
    binocular = pl.Series(np.array([b.binocular for b in blocks])[block])
    prescaler = pl.Series(np.array([b.prescaler for b in blocks])[block])
    points = {
        name: cells.numbers(
            frame[index] if name[0] == "l" else frame[index].set(~binocular, None),
            frame["row"],
            name[1],
        )
        / prescaler
        for name, index in _POINTS.items()
    }
    samples = frame.select("row", "time", block=pl.Series(block, dtype=pl.UInt32), **points)
    return eyes.mean_of_eyes(samples, dict.fromkeys("lr", pl.lit(True)))

"""EyeLink's ASC files, as edf2asc writes them: samples among lines that begin with a keyword."""

import re
from dataclasses import dataclass, field, replace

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
_SPACED_SAMPLE = re.compile(r"^\d[\d.,]*( +[-\d.,]+){3}", re.MULTILINE)
_KEYWORD = r"^(MSG|START|END|SAMPLES|PRESCALER)\b"
_MESSAGE = re.compile(r"MSG\s+(\d+(?:[.,]\d+)?)\s+(?:(-?\d+)\s+(?=\D))?(.*)")
_COORDS = re.compile(r"(GAZE|DISPLAY)_COORDS" + r"[\s=,]+(-?\d+)(?:[.,]\d+)?" * 4)
_SET_UP = re.compile(
    r"!|(ELCL|RECCFG|THRESHOLDS|CAMERA_LENS|PUPIL_DATA|RETRACE|VALIDATE|DRIFTCORRECT|FRAMERATE)"
)
# Each eye has x, y and pupil size. Velocity, resolution and the remote target come after them.
_POINTS = {"lx": "1", "ly": "2", "rx": "4", "ry": "5"}
_WIDTH = 7
_HEAD_REFERENCED = (
    "Positions are relative to the head (HREF), so they cannot be placed on the text."
)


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
    # With samples alone, there is no SAMPLES line to name the eyes.
    bare = _BARE_SAMPLE.match(source.head)
    keywords = _Keywords([_Block(0, binocular=bool(bare and len(bare[1]) == 5))])
    pieces, width = (_without_cut_sample(piece) for piece in source.pieces()), _WIDTH
    if _SPACED_SAMPLE.search(source.head):  # An editor has replaced the tabs.
        pieces, width = (re.sub(rb"[ \t]+", b"\t", piece) for piece in pieces), 4 * _WIDTH
    frames = cells.split(pieces, "\t", range(width), quoted=False, first_row=1)
    samples = pl.concat([_samples(frame, keywords) for frame in frames])
    if not samples.height:
        raise events_only("Convert the EDF file again, with samples.")
    if keywords.kind == "PUPIL":
        raise GazeError("The samples are raw pupil positions. Convert the EDF file again, as gaze.")
    time = pl.col("time")
    # At 2,000 Hz each whole millisecond is written twice, unless edf2asc was asked for fractions.
    is_second = (time == time.shift()) & time.ne_missing(time.shift(-1))
    names = pl.Series("trial", [block.name for block in keywords.blocks], pl.Categorical)
    samples = samples.with_columns(
        names.gather(samples["block"]), (time + is_second.fill_null(False) / 2) / 1e3
    )
    about = Gaze("EyeLink ASC", (), "pixels", marks=tuple(keywords.marks))
    if keywords.kind == "HREF":
        about = replace(about, units="unknown", notes=(_HEAD_REFERENCED,))
    elif edges := keywords.edges.get("GAZE") or keywords.edges.get("DISPLAY"):
        left, top, right, bottom = edges
        down = -1 if bottom < top else 1
        samples = samples.with_columns(pl.col("x") - left, (pl.col("y") - top) * down)
        # The far edges are given either as the last pixel or as the size.
        across, high = abs(right - left), abs(bottom - top)
        about = replace(about, screen=(across + across % 2, high + high % 2))
    return assemble(about, samples, stated)


def _without_cut_sample(piece: bytes) -> bytes:
    if piece.endswith(b"\n"):
        return piece
    *before, last = piece.rsplit(b"\n", 2)
    whole = len(before[-1].split()) if before and before[-1][:1].isdigit() else _WIDTH + 1
    return piece[: -len(last)] if last[:1].isdigit() and len(last.split()) < whole else piece


def _samples(frame: pl.DataFrame, keywords: _Keywords) -> pl.DataFrame:
    """One piece's samples, after taking note of its other lines."""
    first = pl.col("0").str.strip_chars_end().str.replace(",", ".", literal=True)
    frame = frame.with_columns(time=first.cast(pl.Float64, strict=False))
    said = frame.filter(pl.col("time").is_null()).filter(pl.col("0").str.contains(_KEYWORD))
    line = pl.concat_str(pl.exclude("row", "time"), separator=" ", ignore_nulls=True)
    for row, text in said.select("row", line).iter_rows():
        keywords.take(row, text)
    # A message can run over several lines, and one of those may be a number.
    frame = frame.drop_nulls(["time", "2"])
    starts, binocular, prescaler = map(
        pl.Series, zip(*((b.row, b.binocular, b.prescaler) for b in keywords.blocks), strict=True)
    )
    block = starts.search_sorted(frame["row"], side="right") - 1
    frame = frame.with_columns(pl.when(binocular.gather(block)).then(pl.col("4", "5")))
    points = {
        name: cells.numbers(frame[index], frame["row"], name[1]) / prescaler.gather(block)
        for name, index in _POINTS.items()
    }
    samples = frame.select("row", "time", block=block, **points)
    return eyes.mean_of_eyes(samples, dict.fromkeys("lr", pl.lit(True)))

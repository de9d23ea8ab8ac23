"""A simulated reader in front of a simulated eye tracker. It stands for no real child."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from eyetracking.engine.gaze import Gaze, Trial
from eyetracking.engine.layout import Layout, Word

SCREEN = (1280.0, 720.0)
LETTER = 16.0  # pixels
SACCADE = 0.03  # seconds
TEXT = (
    "Mara found a small wooden boat behind the old mill. Its paint had faded and one oar was "
    "missing, but the boards were still dry. She asked her uncle to help her carry it down to the "
    "river. They worked through the whole afternoon, scraping and mending, until the light began "
    "to fail. The next morning the boat floated, and a curious heron watched them from the bank "
    "as they rowed slowly towards the bridge."
)


@dataclass(frozen=True)
class Tracker:
    rate: float = 60
    noise: float = 2  # pixels, the standard deviation of one sample
    loss: float = 0.02  # the share of samples lost, in blinks
    drift: float = 0  # pixels downwards by the end of the reading


def lay_out(text: str = TEXT, *, letters_a_line: int = 56, spacing: float = 64) -> Layout:
    """The text's word boxes on the screen, in pixels."""
    words, line, column = [], 0, 0
    for word in text.split():
        if column and column + len(word) > letters_a_line:
            line, column = line + 1, 0
        left, top = 190 + column * LETTER, 100 + line * spacing
        words.append(Word(word, line, left, top, left + len(word) * LETTER, top + 2 * LETTER))
        column += len(word) + 1
    return tuple(words)


def simulate_reading(
    layout: Layout | None = None,
    *,
    seed: int,
    difficulty: float = 0.0,
    hard_words: Collection[int] = (),
    tracker: Tracker | None = None,
) -> Gaze:
    """One reading of the layout, from fluent (`difficulty` 0) to struggling (1).

    `hard_words` are positions in the layout at which the reader gets stuck.
    """
    rng, tracker = np.random.default_rng(seed), tracker or Tracker()
    x, y, held = np.array(list(_fixations(layout or lay_out(), difficulty, hard_words, rng))).T
    ends = np.cumsum(held + SACCADE)
    corners = np.column_stack((ends - held - SACCADE, ends - SACCADE)).ravel()
    seconds = np.arange(0, corners[-1], 1 / tracker.rate)
    gaze = np.array([np.interp(seconds, corners, np.repeat(axis, 2)) for axis in (x, y)])
    gaze += rng.normal(0, tracker.noise, gaze.shape)
    gaze[1] += tracker.drift * seconds / seconds[-1]
    blink = max(round(0.15 * tracker.rate), 1)
    blinks = seconds.size // blink
    for start in blink * rng.choice(blinks, round(tracker.loss * blinks), replace=False):
        gaze[:, start : start + blink] = np.nan
    return Gaze("simulated", (Trial(seconds, gaze[0], gaze[1]),), "pixels", SCREEN)


def _fixations(
    layout: Layout, difficulty: float, hard_words: Collection[int], rng: np.random.Generator
) -> Iterator[tuple[float, float, float]]:
    """Each fixation's x, y and seconds. Struggling readers stop longer and oftener, and go back."""

    def look(word: Word, share: float, slower: float = 1) -> tuple[float, float, float]:
        x = word.left + (word.right - word.left) * np.clip(share + rng.normal(0, 0.07), 0, 1)
        held = slower * (0.21 + 0.13 * difficulty) * rng.lognormal(0, 0.25)
        return x, (word.top + word.bottom) / 2 + rng.normal(0, 2), held

    for position, word in enumerate(layout):
        if position in hard_words:
            yield from (look(word, share, 1.3) for share in (0.15, 0.5, 0.85, 0.15, 0.5, 0.85))
            continue
        if len(word.text) <= 3 and rng.random() < 0.5 * (1 - difficulty):
            continue
        stops = max(1, int(len(word.text) / (7 - 3.5 * difficulty) + rng.random()))
        yield from (look(word, (stop + 0.5) / stops) for stop in range(stops))
        earlier = layout[max(position - 1, 0)]
        if earlier.line == word.line and rng.random() < 0.08 + 0.17 * difficulty:
            yield look(earlier, 0.5)

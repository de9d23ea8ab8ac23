"""How often the colour task advises a colour, and how well gaze is lined up. All simulated."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.validation.tables import Table, Target
from demo.simulators import colour as simulator
from demo.simulators.colour import Reader
from demo.simulators.gaze import TEXT
from eyetracking.engine.colour import alignment, plan
from eyetracking.engine.colour.decision import Reading, candidate, decide
from eyetracking.engine.colour.palette import COLOURS, WHITE
from screening.content.passages import CONFIRM, FIRST, PASSAGES

READERS, RECORDINGS, CHARACTERS = 10_000, 100, 106
TINTED = [name for name in COLOURS if name != WHITE]
UNHELPED = {
    "steady": Reader(),
    "never wrong": Reader(understands=1),
    "very variable, never wrong": Reader(noise=0.3, understands=1),
    "practice of 40%": Reader(practice=0.4),
    "fatigue of 40%": Reader(fatigue=0.4),
    "skewed: a lapse in 15% of passages": Reader(lapses=0.15),
    "passages that differ by 25%": Reader(passages=0.25),
    "good and bad spells": Reader(noise=0.2, carry_over=0.7),
    "all of these": Reader(
        noise=0.2, passages=0.25, carry_over=0.7, practice=0.4, fatigue=0.4, lapses=0.15
    ),
    "wrong on 30% of questions": Reader(understands=0.7),
    "skims on every colour": Reader(skims_on=TINTED),
    "skims on one colour": Reader(skims_on=["red_overlay"]),
}
HELPING = {
    "one of the twelve": ["yellow_overlay"],
    "one hue, both ways": ["yellow_overlay", "yellow_background"],
    "any but white": TINTED,
}
GAINS = (0.1, 0.2, 0.3, 0.5)
FALSE_ADVICE = Target("false advice", ".1%", high=0.0499)


def advice(reader: Reader, count: int, seed: int = 0) -> Counter[str | None]:
    """The colours advised to so many such readers, each of whom takes both rounds."""
    rng = np.random.default_rng(seed)
    return Counter(_advised(reader, f"{seed} {number}", rng) for number in range(count))


def _advised(reader: Reader, seed: str, rng: np.random.Generator) -> str | None:
    paces = reader.paces(rng)
    first, fresh = (map(str, range(PASSAGES[each])) for each in (FIRST, CONFIRM))

    def read(colours: dict[str, str]) -> list[Reading]:
        return [reader.read(each, CHARACTERS, next(paces), rng) for each in colours.values()]

    best = candidate(read(plan.first_round(first, seed)))
    helps = best and decide(read(plan.confirming_round(fresh, best, seed))).verdict == "helps"
    return best if helps else None


def misalignment(reader: Reader, seed: int, *, noise: float, own: bool = True) -> float | None:
    """The error in seconds, or None if refused. Unless `own`, the gaze is a like reader's."""
    rng, layout = np.random.default_rng(seed), simulator.lay_out(TEXT[:CHARACTERS])
    shown, lead = _sitting(reader, rng), rng.uniform(20, 200)
    gazed = [(layout, each) for each in (shown if own else _sitting(reader, rng))]
    (trial,) = simulator.simulate_gaze(gazed, lead=lead, seed=seed, noise=noise).trials
    match = alignment.find(trial.seconds, trial.y, shown)
    return abs(match.start - lead) if match else None


def _sitting(reader: Reader, rng: np.random.Generator) -> list[alignment.Shown]:
    shown, now = [], 0.0
    for place, pace in enumerate(reader.paces(rng), 1):
        end = now + (reader.read(WHITE, CHARACTERS, pace, rng).seconds or 0)
        shown.append(alignment.Shown(now, end, end + rng.uniform(2.5, 6)))
        rest = rng.uniform(15, 60) if place == PASSAGES[FIRST] else 0
        now = shown[-1].answered + simulator.DOT_SECONDS + rest
    return shown


def tables(data: Path) -> Iterator[Table]:
    false = Table(
        "Colour: advice to simulated readers whom no colour helps",
        f"{READERS:,} readers a row. The target is under 5%.",
        ["reader", "advised a colour"],
    )
    for seed, (name, reader) in enumerate(UNHELPED.items()):
        share = 1 - advice(reader, READERS, seed)[None] / READERS
        false.rows.append([name, false.judge(FALSE_ADVICE, share, name)])
    yield false

    count = READERS // 5
    power = Table(
        "Colour: simulated readers who are advised a colour that helps them",
        f"{count:,} steady readers a cell, whose speed varies by 12% between passages.",
        ["what helps", *(f"{gain:.0%} faster" for gain in GAINS)],
    )
    for name, colours in HELPING.items():
        found = (advice(Reader(helped_by=colours, gain=gain), count) for gain in GAINS)
        power.rows.append([name, *(f"{sum(f[c] for c in colours) / count:.0%}" for f in found)])
    yield power
    yield _lining_up()


def _lining_up() -> Table:
    table = Table(
        "Colour: lining up simulated gaze",
        f"{RECORDINGS} recordings a row. Lines are 64 pixels apart.",
        ["gaze", "lined up", "largest error, s"],
    )
    steady = Reader()
    for name, reader, noise, own in (
        ("noise of 2 pixels", steady, 2, True),
        ("noise of 100 pixels", steady, 100, True),
        ("a very regular reader", replace(steady, noise=0.03, passages=0.03), 2, True),
        ("another reader's, at the same speed", steady, 2, False),
    ):
        errors = [misalignment(reader, seed, noise=noise, own=own) for seed in range(RECORDINGS)]
        found = [error for error in errors if error is not None]
        worst = f"{max(found):.2f}" if found and own else "-"
        table.rows.append([name, f"{len(found) / RECORDINGS:.0%}", worst])
    return table

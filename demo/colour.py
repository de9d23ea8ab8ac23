"""A simulated colour sitting for the demonstration, made through the ordinary services."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from django.utils import timezone

from demo.simulators import colour as simulator
from demo.simulators.gaze import SCREEN
from eyetracking.colour.rounds import Passage, rounds_of
from records.models import Examinee, Member
from screening.invitations.services import invite
from screening.models import Sitting
from screening.player.sittings import Delivered, begin, deliver
from screening.versions.publishing import built_in_test

YELLOW = ("yellow_background", "yellow_overlay")
HELPED = simulator.Reader(
    words_a_minute=80, noise=0.03, passages=0.02, understands=1, helped_by=YELLOW, gain=0.3
)
BREAK_SECONDS = 30


def sit_colour(
    examinee: Examinee,
    *,
    reader: simulator.Reader = HELPED,
    language: str = "en",
    seed: int = 0,
    by: Member,
) -> Sitting:
    """Invite the examinee, and send a simulated reader's answers as the player would."""
    test = built_in_test(examinee.organisation, "colour", language)
    if test is None:
        raise ValueError(f"There is no colour task in {language}.")
    sitting = begin(invite(examinee, test, by=by).invitation, device="desktop")
    rng = np.random.default_rng(seed)
    paces, now = reader.paces(rng), timezone.now().timestamp()

    def play(passages: Iterable[Passage]) -> None:
        nonlocal now
        answers = []
        for each in passages:
            read = reader.read(each.reading.colour, each.reading.characters, next(paces), rng)
            right, ms = read.outcome == "right", round(1000 * (read.seconds or 0))
            response = each.item.right_response() if right else each.item.wrong_response(rng)
            response |= {"colour": read.colour, "showing": _showing(each.item.text, now)}
            spent = ms + int(rng.integers(2500, 6000))
            answers.append(Delivered(each.name, "answered", response, ms, spent))
            now += spent / 1000 + simulator.DOT_SECONDS
        deliver(sitting, answers)
        now += BREAK_SECONDS

    play(rounds_of(sitting).first)
    play(rounds_of(sitting).confirming)
    return sitting


def _showing(text: str, at: float) -> dict[str, Any]:
    edges = [(word.left, word.top, word.right, word.bottom) for word in simulator.lay_out(text)]
    boxes = [list(map(round, each)) for each in edges]
    return {"at": round(1000 * at), "screen": list(map(round, SCREEN)), "boxes": boxes}

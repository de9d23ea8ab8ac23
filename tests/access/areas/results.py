"""A class's results, and what follows them."""

from tests.access.rows import CLINICAL, STAFF, button, page
from tests.psychometrics.game.players import played_game, sit_game

TABLE = {
    "group_results": page(CLINICAL, "class"),
    "group_letters": button(STAFF, "class"),
    "group_refer": button(STAFF, "class"),
}


def records(clinic, known):
    from demo.simulators.game import simulate

    return {"game": sit_game(played_game(clinic), known["pupil"], simulate(1, ages=(9, 9)), 0)}

"""The item types. A new one subclasses `BaseItem` and joins the union."""

from screening.content.items.choice import Choice
from screening.content.items.find import Find
from screening.content.items.puzzles import Puzzle
from screening.content.items.read import Read
from screening.content.items.rounds import Odd, Round, Whack
from screening.content.items.spot import Spot
from screening.content.items.tiles import Order, Split
from screening.content.items.typed import Typed
from screening.content.items.write import Write

Item = Choice | Typed | Find | Whack | Odd | Spot | Order | Split | Write | Read

__all__ = [
    "Choice",
    "Find",
    "Item",
    "Odd",
    "Order",
    "Puzzle",
    "Read",
    "Round",
    "Split",
    "Spot",
    "Typed",
    "Whack",
    "Write",
]

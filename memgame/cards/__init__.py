"""The game card by card, in plain Python. It shares no code with the solvers, and so is the check on them."""

from memgame.cards.game import Game, play, play_many
from memgame.cards.players import PASS, PaperPlayer, Pass, Player
from memgame.cards.rules import Rules
from memgame.cards.table import IllegalMove, Table
from memgame.cards.tournament import tournament
from memgame.cards.view import Bag, Flip, View

__all__ = [
    "PASS",
    "Bag",
    "Flip",
    "Game",
    "IllegalMove",
    "PaperPlayer",
    "Pass",
    "Player",
    "Rules",
    "Table",
    "View",
    "play",
    "play_many",
    "tournament",
]

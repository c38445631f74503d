"""Forty-One: collect four cards of one suit, as near to 41 points as you can."""

from memgame.fortyone.contests import challenge, play, tournament
from memgame.fortyone.game import Game, Rules, Turn, View
from memgame.fortyone.greedy import BestCard, Blend, OpponentsDiscards, TotalPoints
from memgame.fortyone.hands import VALUE, score
from memgame.fortyone.reasoner import Reasoner
from memgame.fortyone.strategies import RandomPlayer, Strategy

__all__ = [
    "VALUE",
    "BestCard",
    "Blend",
    "Game",
    "OpponentsDiscards",
    "RandomPlayer",
    "Reasoner",
    "Rules",
    "Strategy",
    "TotalPoints",
    "Turn",
    "View",
    "challenge",
    "play",
    "score",
    "tournament",
]

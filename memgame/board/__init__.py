"""Play the game in a notebook, with every flip logged."""

from memgame.board.sitting import Sitting
from memgame.board.widget import Board

__all__ = ["Board", "Sitting"]

"""Play the game in a notebook, or on a page of its own, with every flip logged."""

from memgame.board.page import write_page
from memgame.board.sitting import Sitting
from memgame.board.widget import Board

__all__ = ["Board", "Sitting", "write_page"]

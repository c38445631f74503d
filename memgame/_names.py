"""What a player is called in results and in messages, and what the board and the reader of logs must agree on."""

import re

DEFAULT_NAME = "me"  # What a sitting logs if the person gives no name.
BOARD_LABEL = re.compile(r"\d{8}-\d{6}-[0-9a-f]{6}")  # The form of a sitting's own label for its game.


def name_of(player: object) -> str:
    """Its `name`, or else the name of its function or class."""
    return str(getattr(player, "name", getattr(player, "__name__", type(player).__name__)))

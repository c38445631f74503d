"""Where the cards of a board lie, unless the screen is too small for that. Then `web/fitting.js` chooses."""

import math

_MOST_COLUMNS = 10


def columns_for(cards: int) -> int:
    """As square a grid as can be, with full rows if that takes at most two more columns."""
    fewest = math.ceil(math.sqrt(cards))
    most = min(fewest + 2, _MOST_COLUMNS)
    for columns in range(fewest, most + 1):
        if cards % columns == 0:
            return columns
    return fewest


def row_and_column(position: int, columns: int) -> tuple[int, int]:
    """Where a card is drawn, counting from 1 at the top left."""
    row, column = divmod(position, columns)
    return row + 1, column + 1

"""A log as arrays, with an entry to a flip."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from memgame.people.logs.columns import whole
from memgame.people.logs.deals import UNKNOWN, Deals, deal_begins
from memgame.people.logs.errors import LogError
from memgame.people.logs.game_boundaries import count_before, grouped, places_in_game
from memgame.people.logs.movers import has_rivals, is_own
from memgame.people.logs.reading import OF_PLAY, Source, read_log
from memgame.people.logs.sheets import as_text, each_distinct

_LARGEST_COUNT = 10**7


class Flips(NamedTuple):
    """Arrays with an entry to a flip, deal by deal. Cards count from 0 in each deal, in the order first seen.

    A deal is a game, or the part of one before or after a reshuffle. The player begins each with nothing in mind.
    """

    place: np.ndarray  # How many flips of its deal came before.
    card: np.ndarray
    partner: np.ndarray  # The other card of its pair. UNKNOWN if the game never shows which that is.
    on_table: np.ndarray  # How many cards are left, the face-up one included.
    own: np.ndarray  # False for a flip that is only watched, such as a computer opponent's.
    judgeable: np.ndarray  # False once the player may know a pair that the log does not show.
    game: np.ndarray  # The number of its game in the log, from 0.
    reading_order: np.ndarray  # Its card's place on the board, row by row from 0. UNKNOWN without rows and columns.

    @property
    def counted(self) -> np.ndarray:
        """Which flips the likelihood is of."""
        return self.own & self.judgeable

    def part(self, rows: np.ndarray) -> "Flips":
        """These rows, which must be in order. The earlier flips of their games come too, but are only watched."""
        starts = rows - self.place[rows]
        is_last_of_game = np.append(starts[1:] != starts[:-1], True)
        lengths = self.place[rows[is_last_of_game]] + 1
        new_starts = np.cumsum(lengths) - lengths
        kept = np.arange(lengths.sum()) + np.repeat(starts[is_last_of_game] - new_starts, lengths)
        part = Flips(*(column[kept] for column in self))
        return part._replace(own=part.own & np.isin(kept, rows))


def prepared(log: Source) -> tuple[pd.DataFrame, Flips]:
    """The log in playing order, and its arrays.

    A sound log in the native form is spared the replay. All else goes through `read_log`, which names any fault.
    """
    if isinstance(log, pd.DataFrame) and (result := _prepared_if_sound(log)):
        return result
    if result := _prepared_if_sound(read_log(log)):
        return result
    raise LogError("the log's games cannot be told apart; give each its own value in the game column")


def _prepared_if_sound(log: pd.DataFrame) -> tuple[pd.DataFrame, Flips] | None:
    if not _is_native(log):
        return None
    log, new_keys = grouped(log)
    move = log.move.to_numpy(np.int64)
    in_game = places_in_game(new_keys | (np.diff(move, prepend=0) < 0))
    if (move != in_game // 2 + 1).any() or has_rivals(log, in_game):
        return None
    place = places_in_game(deal_begins(log, in_game))
    deals = Deals(log.position, log["pair" if "pair" in log else "face"], place)
    pairs = log.pairs.to_numpy(np.int64)
    pairs_left = pairs - count_before(deals.is_match, in_game)
    one_deck = pairs == pairs[deals.row - in_game]
    if not one_deck.all() or not _fit_their_decks(deals, pairs_left[deals.start]) or deals.breaks_a_rule().any():
        return None
    flips = Flips(
        place=place,
        card=deals.card,
        partner=deals.partner(),
        on_table=2 * pairs_left,
        own=is_own(log, in_game),
        judgeable=deals.judgeable(),
        game=np.cumsum(in_game == 0) - 1,
        reading_order=_reading_order(log, deals),
    )
    return log.reset_index(drop=True), flips


def _is_native(log: pd.DataFrame) -> bool:
    if log.empty or "match" in log or not set(OF_PLAY) <= set(log):
        return False
    return all(
        pd.api.types.is_integer_dtype(counts) and counts.between(1, _LARGEST_COUNT).all()
        for counts in (log.move, log.pairs)
    )


def _fit_their_decks(deals: Deals, pairs_dealt: np.ndarray) -> bool:
    return bool(((deals.card != UNKNOWN) & (deals.card < 2 * pairs_dealt) & (deals.pair < pairs_dealt)).all())


def _reading_order(log: pd.DataFrame, deals: Deals) -> np.ndarray:
    """UNKNOWN throughout a deal in which a card lacks a row or a column, moves, or shares its place with another."""
    if not {"row", "column"} <= set(log):
        return np.full(len(log), UNKNOWN)
    grid = pd.DataFrame({name: each_distinct(log[name], _coordinate) for name in ("row", "column")}).astype(float)
    # A short game may not reach the edges of its board. Its file's other games on such a deck do.
    boards = [log[name].to_numpy() for name in ("pairs", "file") if name in log]
    grid -= grid.groupby(boards).transform("min").to_numpy()
    width = grid.column.groupby(boards).transform("max").to_numpy() + 1
    order = (grid.row * width + grid.column).fillna(UNKNOWN).to_numpy(np.int64)
    is_unsound = (order == UNKNOWN) | (deals.numbered(pd.Series(order)) != deals.card)
    return np.where(np.isin(deals.start, deals.start[is_unsound]), UNKNOWN, order)


def _coordinate(value: object) -> int | None:
    number = whole(as_text(value))
    return None if number is None or number > _LARGEST_COUNT else number

"""The race between two players who know every tile and chain bonuses, solved backward.

Points double along a chain, so the longer chain wins, and a chain ends at a bonus category with no pair left in it. The
opponent always matches the bonus. We may instead miss on purpose, which leaves that bonus to them and costs our chain.
Once either chain has ended for good, the other player is taken to go on undisturbed.

A stock is the pairs that a player has left in each of the three categories. Every match makes a stock smaller, so the
race is solved from the smallest stocks up, all those of one size at once.
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np

MOST_GIVEN_UP = 3  # The pairs that we may spend on chains that we then abandon.
_TIE = 0.4  # Equal chains are settled by the pairs left over, for which the later starter has fewer moves.
_CATEGORIES = 3

Stock = tuple[int, ...]


class _Stocks(NamedTuple):
    """The stocks of one size, and what matching each bonus does to them. Both arrays are indexed [stock, bonus]."""

    stocks: list[Stock]
    can_match: np.ndarray
    after_match: np.ndarray  # The place of the resulting stock among those one smaller; 0 if there is no match.


@functools.lru_cache(maxsize=4)
def gain_from_waiting(pairs: Stock) -> np.ndarray:
    """The chance of winning that a deliberate miss adds, on a board with these pairs in its three categories.

    It is indexed by our three counts of pairs left, the opponent's three, the bonus, and the pairs already given up.
    It is -1 where we have used too many pairs to start again.
    """
    total = sum(pairs)
    by_size = _stocks_by_size(pairs)
    overtaking = _chances_of_overtaking(by_size)
    counts = [count + 1 for count in pairs]
    gains = np.full((*counts, *counts, _CATEGORIES, MOST_GIVEN_UP + 1), -1, np.float32)

    # Our chance of winning with each player to move. Under the key (our size, their size) is an array indexed
    # [our stock, their stock, bonus, pairs given up].
    we_move: dict[tuple[int, int], np.ndarray] = {}
    they_move: dict[tuple[int, int], np.ndarray] = {}
    for (our_size, ours), (their_size, theirs) in itertools.product(enumerate(by_size), repeat=2):
        used = total - our_size
        given_up = np.arange(min(used, MOST_GIVEN_UP) + 1)
        our_lead = (used - given_up) - (total - their_size)
        shape = (len(ours.stocks), len(theirs.stocks), _CATEGORIES, len(given_up))

        # If they cannot match the bonus, their chain is over, and we have a move for each pair of theirs but the last.
        moves_left = max(their_size - 1, 0)
        we_overtake = overtaking[our_size][:, :, np.maximum(1 - our_lead, 0), moves_left]
        waiting = np.broadcast_to(we_overtake[:, np.newaxis], shape)
        if their_size > 0:
            after = _under_a_new_bonus(we_move[our_size, their_size - 1])
            they_match = after[:, theirs.after_match, range(_CATEGORIES)]
            waiting = np.where(theirs.can_match[:, :, np.newaxis], they_match, waiting)
        they_move[our_size, their_size] = waiting

        # If we cannot match it, our chain is over, and they have all the time that they need.
        they_overtake = overtaking[their_size][:, :, np.maximum(1 + our_lead, 0), total]
        matching = np.broadcast_to(1 - they_overtake, shape)
        if our_size > 0:
            after = _under_a_new_bonus(they_move[our_size - 1, their_size][..., given_up])
            theirs_first = after.swapaxes(0, 1)  # Our stock and the bonus are looked up together, as neighbours.
            we_match = theirs_first[:, ours.after_match, range(_CATEGORIES)].swapaxes(0, 1)
            matching = np.where(ours.can_match[:, np.newaxis, :, np.newaxis], we_match, matching)
        we_move[our_size, their_size] = matching

        if used <= MOST_GIVEN_UP:
            # A miss gives up every pair that we have used.
            gain = (waiting[..., [used]] - matching).astype(np.float32)
            we_move[our_size, their_size] = matching + np.maximum(gain, 0)
            for row, our_stock in enumerate(ours.stocks):
                for column, their_stock in enumerate(theirs.stocks):
                    gains[our_stock][their_stock][:, : used + 1] = gain[row, column]
    return gains


def _stocks_by_size(pairs: Stock) -> list[_Stocks]:
    every_stock = list(itertools.product(*(range(count + 1) for count in pairs)))
    by_size = []
    places_of_smaller: dict[Stock, int] = {}
    for size in range(sum(pairs) + 1):
        stocks = [stock for stock in every_stock if sum(stock) == size]
        after_match = [
            [places_of_smaller.get(one_fewer(stock, bonus), 0) for bonus in range(_CATEGORIES)] for stock in stocks
        ]
        by_size.append(_Stocks(stocks, np.array(stocks) > 0, np.array(after_match)))
        places_of_smaller = {stock: place for place, stock in enumerate(stocks)}
    return by_size


def one_fewer(stock: Stock, category: int) -> Stock:
    return (*stock[:category], stock[category] - 1, *stock[category + 1 :])


def _chances_of_overtaking(by_size: list[_Stocks]) -> list[np.ndarray]:
    """For each size of stock, the chance that an undisturbed player ends with the longer chain.

    An array is indexed [stock, bonus, matches needed to go ahead, moves left].
    """
    total = len(by_size) - 1
    chances: list[np.ndarray] = []
    for stocks in by_size:
        chance = np.zeros((len(stocks.stocks), _CATEGORIES, total + 2, total + 1))
        chance[:, :, 0] = 1.0
        chance[:, :, 1] = _TIE
        if chances:
            after = _under_a_new_bonus(chances[-1], axis=1)[stocks.after_match, range(_CATEGORIES)]
            # A match leaves one fewer needed, and one fewer move.
            chance[stocks.can_match, 1:, 1:] = after[stocks.can_match, :-1, :-1]
        chances.append(chance)
    return chances


def _under_a_new_bonus(chances: np.ndarray, axis: int = 2) -> np.ndarray:
    """For each bonus along `axis`, the mean over the two others, one of which replaces it once it is matched."""
    return (chances.take([1, 2, 0], axis) + chances.take([2, 0, 1], axis)) / 2

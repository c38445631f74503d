"""The race between two players who know every tile and chain bonuses, solved backward.

Points double along a chain, so the longer chain wins, and a chain ends at a bonus category with no pair left in it. The
opponent always matches the bonus. We may instead miss on purpose, which leaves that bonus to them and costs our chain.
Once either chain has ended for good, the other player is taken to go on undisturbed.
"""

import functools

import numpy as np

from memgame._compiled import compiled

MOST_GIVEN_UP = 3  # The pairs that we may spend on chains that we then abandon.
_TIE = 0.4  # Equal chains are settled by the pairs left over, for which the later starter has fewer moves.


@compiled
def _solve(counts: np.ndarray, strides: np.ndarray) -> np.ndarray:
    """`counts` lists every stock of pairs, by category; taking one of category x lowers its row by `strides[x]`."""
    stocks, left = len(counts), counts.sum(axis=1)
    total = left[-1]
    # alone[stock, bonus, matches needed to draw level + 1, moves left]: the chance of overtaking, undisturbed.
    alone = np.zeros((stocks, 3, total + 2, total + 1))
    alone[:, :, 0], alone[:, :, 1] = 1.0, _TIE
    for stock, bonus in np.ndindex(stocks, 3):
        if counts[stock, bonus]:
            after = alone[stock - strides[bonus]]
            alone[stock, bonus, 1:, 1:] = (after[(bonus + 1) % 3, :-1, :-1] + after[(bonus + 2) % 3, :-1, :-1]) / 2

    shape = (stocks, stocks, 3, MOST_GIVEN_UP + 1)
    we_move, they_move, gain = np.zeros(shape), np.zeros(shape), np.full(shape, -1.0, np.float32)
    for ours, theirs in np.ndindex(stocks, stocks):
        used, their_chain = total - left[ours], total - left[theirs]
        for bonus, spent in np.ndindex(3, min(used, MOST_GIVEN_UP) + 1):
            if counts[theirs, bonus]:
                after = we_move[ours, theirs - strides[bonus]]
                they_move[ours, theirs, bonus, spent] = (
                    after[(bonus + 1) % 3, spent] + after[(bonus + 2) % 3, spent]
                ) / 2
            else:
                behind = their_chain - (used - spent)
                they_move[ours, theirs, bonus, spent] = alone[ours, bonus, max(behind + 1, 0), max(left[theirs] - 1, 0)]
        for bonus, spent in np.ndindex(3, min(used, MOST_GIVEN_UP) + 1):
            if counts[ours, bonus]:
                after = they_move[ours - strides[bonus], theirs]
                value = (after[(bonus + 1) % 3, spent] + after[(bonus + 2) % 3, spent]) / 2
            else:
                value = 1 - alone[theirs, bonus, max(used - spent - their_chain + 1, 0), total]
            if used <= MOST_GIVEN_UP:
                gain[ours, theirs, bonus, spent] = they_move[ours, theirs, bonus, used] - value
            we_move[ours, theirs, bonus, spent] = value + max(gain[ours, theirs, bonus, spent], 0)
    return gain


@functools.lru_cache(maxsize=4)
def gain_from_waiting(pairs: tuple[int, ...]) -> np.ndarray:
    """The chance of winning that a deliberate miss adds, on a board with these pairs in its three categories.

    It is indexed by our three counts of pairs left, the opponent's three, the bonus, and the pairs already given up.
    """
    sizes = tuple(count + 1 for count in pairs)
    gain = _solve(np.array(list(np.ndindex(sizes))), np.array([sizes[1] * sizes[2], sizes[2], 1]))
    return gain.reshape(*sizes, *sizes, 3, -1)

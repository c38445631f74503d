"""The exact result of a game between two of the paper's players, who see the same cards and take turns."""

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._compiled import compiled
from memgame.lapses import chain
from memgame.memory import Memory, checked_memory

MAX_PAIRS = 64


@compiled
def _pairs_won(pairs: int, chance: np.ndarray, successor: np.ndarray) -> np.ndarray:
    """For each player to move at the deal, the chance that player 0 wins each number of pairs."""
    won = np.zeros((chance.shape[1], 2, pairs + 1))
    won[0, :, 0] = 1.0
    for row in range(1, len(won)):
        loop = np.zeros(2)
        for mover in range(2):
            for path in range(chain.PATHS):
                weight, end, match = chance[mover, row, path], successor[mover, row, path], path % 4 == chain.HIT
                if weight > 0 and end == row:
                    loop[mover] += weight
                elif weight > 0:
                    gain, after = int(match and mover == 0), mover if match else 1 - mover
                    for count in range(pairs + 1 - gain):
                        won[row, mover, count + gain] += weight * won[end, after, count]
        # A move that changes nothing hands the same state to the other player.
        won[row, 0] = (won[row, 0] + loop[0] * won[row, 1]) / (1 - loop[0] * loop[1])
        won[row, 1] += loop[1] * won[row, 0]
    return won[-1].copy()


def versus(pairs: int, memory: Memory, other: Memory) -> pd.DataFrame:
    """The exact result for the player with `memory` against the one with `other`, when moving first and second.

    The columns are the chances of a win, a draw and a loss; `share`, in which a draw counts half; and the mean `lead`.

    >>> versus(2, Memory(), Memory()).win.round(4).tolist()
    [0.3333, 0.6667]
    """
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for an exact result between two players")
    memories = checked_memory(memory), checked_memory(other, "other")
    _, chances, successors = zip(*(chain.tabulate(pairs, chain.chances_of(each)) for each in memories), strict=True)
    won, lead = _pairs_won(pairs, np.array(chances), np.array(successors)), 2 * np.arange(pairs + 1) - pairs
    columns = {"win": lead > 0, "draw": lead == 0, "loss": lead < 0, "share": (np.sign(lead) + 1) / 2, "lead": lead}
    return pd.DataFrame({name: won @ values for name, values in columns.items()}, index=["first", "second"])

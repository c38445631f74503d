"""The exact result of a game between two of the paper's players, who see the same cards and take turns."""

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._engine.states import as_matrix, number_of, transitions
from memgame.memory import Memory, checked_memory
from memgame.paper import chain

MAX_PAIRS = 64
_IS_MATCH = np.array([second == chain.HIT for _ in chain.OUTCOMES for second in chain.OUTCOMES])


def _pairs_won(pairs: int, memories: tuple[Memory, Memory]) -> np.ndarray:
    """With player 0 and then player 1 to move at the deal: the chance that player 0 wins each number of pairs."""
    players = [transitions(chain.paths_from, chain.chances_of(memory), pairs) for memory in memories]
    stages = chain.stage_of(players[0].states)
    won = np.zeros((2, len(stages), pairs + 1))  # By the mover, the state, and the pairs that player 0 has yet to win.
    won[:, 0, 0] = 1.0
    for stage in range(1, stages.max() + 1):
        rows = np.flatnonzero(stages == stage)
        stays, by_leaving = [], []
        for mover, player in enumerate(players):
            chance, end = player.chance[rows], player.successor[rows]
            stays.append(np.sum(chance, axis=1, where=end == rows[:, None], keepdims=True))
            # This stage's own rows are still zero, so the moves that change nothing drop out of these sums.
            after_a_miss = _average(won[1 - mover], chance[:, ~_IS_MATCH], end[:, ~_IS_MATCH])
            after_a_match = _average(won[mover], chance[:, _IS_MATCH], end[:, _IS_MATCH])
            if mover == 0:
                after_a_match = np.roll(after_a_match, 1, axis=1)  # Player 0 has won this pair too.
            by_leaving.append(after_a_miss + after_a_match)
        # A move that changes nothing hands the same state to the other player.
        won[0, rows] = (by_leaving[0] + stays[0] * by_leaving[1]) / (1 - stays[0] * stays[1])
        won[1, rows] = by_leaving[1] + stays[1] * won[0, rows]
    return won[:, number_of(chain.deal(pairs))]


def _average(values: np.ndarray, chance: np.ndarray, end: np.ndarray) -> np.ndarray:
    """For each state: the rows of `values` at the ends of its paths, weighted by their chances."""
    return as_matrix(chance, end, len(values)) @ values


def versus(pairs: int, memory: Memory, other: Memory) -> pd.DataFrame:
    """The exact result of a game between two of the paper's players. A match gives another turn.

    Args:
        pairs: the number of pairs, up to 64.
        memory: the memory of the player whose result is given.
        other: the opponent's memory.

    Returns:
        A row for moving first and one for moving second. The columns are the chances of a win, a draw and a loss;
        `share`, in which a draw counts half; and the mean `lead` in pairs.

    >>> versus(2, Memory(), Memory()).win.round(4).tolist()
    [0.3333, 0.6667]
    """
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for an exact result between two players")
    won = _pairs_won(pairs, (checked_memory(memory), checked_memory(other, "other")))
    lead = 2 * np.arange(pairs + 1) - pairs
    columns = {"win": lead > 0, "draw": lead == 0, "loss": lead < 0, "share": (np.sign(lead) + 1) / 2, "lead": lead}
    return pd.DataFrame({name: won @ values for name, values in columns.items()}, index=["first", "second"])

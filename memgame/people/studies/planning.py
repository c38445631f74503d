"""How many games it takes."""

import numpy as np
import pandas as pd

from memgame import _checks
from memgame.cards import PaperPlayer, play_many
from memgame.memory import CHANCES, Memory, checked_memory
from memgame.people.fitting.estimate import fit
from memgame.people.logs.reading import log_of

_PILOT_GAMES = 300


def games_needed(memory: Memory, pairs: int, margin: float = 0.1, seed: int | None = None) -> pd.Series:
    """About how many games it takes to measure the memory of the paper's player, who never forgets, to within a margin.

    It fits 300 simulated games, and scales their intervals by the square root of the number of games. That is rough for
    a memory near 0 or 1.

    The answer holds only for players of the "lapses" model. If memory fades, more games narrow that model's interval
    around another value: a `DecayPlayer` with m3 = 0.9 and a half-life of 8 flips is fitted as 0.57 on 8 pairs. Nor
    does a small margin mean that people can be told apart. See `compare_models` and `reliability`.

    Args:
        memory: a guess at the player's memory.
        pairs: the size of the deck, from 2 to 64.
        margin: half the width of the 95% interval that is wanted.
        seed: fixes the simulated games.

    Returns:
        The number of games for each of m1 to m4. NaN means that play says nothing about that memory.

    Examples:
        >>> from memgame import Memory
        >>> games_needed(Memory.uniform(0.7), pairs=6, margin=0.1, seed=1).to_dict()
        {'m1': 33.0, 'm2': 86.0, 'm3': 17.0, 'm4': 166.0}
    """
    memory = checked_memory(memory)
    margin = _checks.chance("margin", margin)
    if margin == 0:
        raise ValueError("margin must be above 0")
    games = play_many(_checks.whole("pairs", pairs, 2, 64), PaperPlayer(memory), _PILOT_GAMES, seed)
    pilot = fit(log_of(games), lapse=memory.lapse).iloc[0]
    widths = pd.Series({name: pilot[f"{name}_high"] - pilot[f"{name}_low"] for name in CHANCES}, name="games")
    return np.ceil(_PILOT_GAMES * (widths / 2 / margin) ** 2)

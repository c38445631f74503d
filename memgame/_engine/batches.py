"""Cut a plan's games into batches, and play one batch in the way that suits it."""

import hashlib
import math
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from memgame._engine import alias, alias_walk, array_walk, direct_walk, states
from memgame._engine.blocks import Signals
from memgame._engine.compiling import is_worth_compiling
from memgame._engine.plans import Plan, Played
from memgame._engine.walks import Walk

_MOVES_A_BATCH = 10_000_000
_FEWEST_GAMES_A_BATCH = 32  # Vector instructions need about this many.
NOT_COUNTED = np.zeros(0, np.int64)


class Batch(NamedTuple):
    """Consecutive games of one of a plan's walks, whose place in the plan is `setting`."""

    setting: int
    walk: Walk
    key: int
    start: int
    stop: int
    sizes: bool
    counts: bool


def batches_of(plan: Plan, workers: int) -> Iterator[Batch]:
    """A walk's key comes from its own name, so its games do not depend on which other walks are in the plan."""
    repeats: Counter[Hashable] = Counter()
    for setting, walk in enumerate(plan.walks):
        name = repr((plan.seed, *walk.name, repeats[walk.name]))
        key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8])
        repeats[walk.name] += 1
        fewest = min(_FEWEST_GAMES_A_BATCH, math.ceil(plan.games / workers))
        size = max(int(_MOVES_A_BATCH / walk.rough_moves), fewest)
        for start in range(0, plan.games, size):
            yield Batch(setting, walk, key, start, min(start + size, plan.games), plan.sizes, plan.counts)


def plain_seconds_for(walk: Walk, games: int) -> float:
    """About how long NumPy takes: to prepare, and then for each move, as a whole and for each game."""
    if alias.suits(walk):
        return 3e-3 + 2e-6 * states.count_of_states(sum(walk.start)) + walk.rough_moves * (4e-5 + 1.2e-8 * games)
    return walk.rough_moves * (2e-4 + 1.2e-7 * games)


def play_batch(batch: Batch, use_compiler: bool, signals: Signals, moves: np.ndarray | None = None) -> Played:
    """The batch's games, with the totals of their sizes. Their lengths are written into `moves`, if that is given."""
    if moves is None:
        moves = np.empty(batch.stop - batch.start, np.int64)
    arguments = batch.walk, np.uint64(batch.key), batch.start, moves, batch.sizes
    if not use_compiler:
        totals = array_walk.play(*arguments)
    elif alias.suits(batch.walk):
        totals = alias_walk.play(*arguments, signals)
    else:
        totals = direct_walk.play(*arguments, signals)
    if batch.counts and not signals.stop[0]:
        lengths, games = np.unique_counts(moves)
        return Played(lengths, games, totals)
    return Played(moves, NOT_COUNTED, totals)


def play_on_a_worker(batch: Batch) -> Played:
    use_compiler = is_worth_compiling("simulate", plain_seconds_for(batch.walk, batch.stop - batch.start))
    return play_batch(batch, use_compiler, Signals(np.zeros(1, bool), np.zeros(1)))

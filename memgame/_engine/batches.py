"""Cut a plan's games into batches, and play one batch."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from memgame._engine.blocks import Signals
from memgame._engine.compiling import is_worth_compiling
from memgame._engine.plans import Plan, Played
from memgame._engine.simulators import Simulator

NOT_COUNTED = np.zeros(0, np.int64)


class Batch(NamedTuple):
    """Consecutive games of one of a plan's simulators, whose place in the plan is `setting`."""

    setting: int
    simulator: Simulator
    key: int
    start: int
    stop: int
    sizes: bool
    counts: bool


def keys_of(plan: Plan) -> list[int]:
    """A simulator's key comes from its own name, so its games do not depend on which others are in the plan."""
    keys = []
    repeats: Counter[Hashable] = Counter()
    for simulator in plan.simulators:
        name = repr((plan.seed, *simulator.name, repeats[simulator.name]))
        keys.append(int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]))
        repeats[simulator.name] += 1
    return keys


def batches_of(plan: Plan, settings: Sequence[int], workers: int) -> Iterator[Batch]:
    keys = keys_of(plan)
    for setting in settings:
        simulator = plan.simulators[setting]
        size = simulator.games_a_batch(plan.games, workers)
        for start in range(0, plan.games, size):
            stop = min(start + size, plan.games)
            yield Batch(setting, simulator, keys[setting], start, stop, plan.sizes, plan.counts)


def play_batch(batch: Batch, use_compiler: bool, signals: Signals, moves: np.ndarray | None = None) -> Played:
    """The batch's games, with the totals of their sizes. Their lengths are written into `moves`, if that is given."""
    if moves is None:
        moves = np.empty(batch.stop - batch.start, np.int64)
    totals = batch.simulator.play(batch.key, batch.start, moves, batch.sizes, use_compiler, signals)
    if batch.counts and not signals.stop[0]:
        lengths, games = np.unique_counts(moves)
        return Played(lengths, games, totals)
    return Played(moves, NOT_COUNTED, totals)


def play_on_a_worker(batch: Batch) -> Played:
    kernel, seconds = batch.simulator.kernel, batch.simulator.plain_seconds(batch.stop - batch.start)
    use_compiler = kernel is not None and is_worth_compiling(kernel, seconds)
    return play_batch(batch, use_compiler, Signals(np.zeros(1, bool), np.zeros(1)))

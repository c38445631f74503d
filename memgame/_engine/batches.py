"""Cut a plan's games into batches, and share them among threads or among the workers of an executor."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from memgame._engine import alias, alias_walk, array_walk, direct_walk, states
from memgame._engine.blocks import Signals
from memgame._engine.compiling import is_worth_compiling
from memgame._engine.plans import Plan, Played
from memgame._engine.threads import side_by_side, worker_count
from memgame._engine.walks import Walk
from memgame._progress import progress_bar

_MOVES_A_BATCH = 10_000_000
_FEWEST_GAMES_A_BATCH = 32  # Vector instructions need about this many.
_NONE = np.zeros(0, np.int64)


class Batch(NamedTuple):
    """Consecutive games of one of a plan's walks, whose place in the plan is `setting`."""

    setting: int
    walk: Walk
    key: int
    start: int
    stop: int
    sizes: bool
    counts: bool


def _batches(plan: Plan, workers: int) -> Iterator[Batch]:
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


def _plain_seconds(walk: Walk, games: int) -> float:
    """About how long NumPy takes: to prepare, and then for each move, as a whole and for each game."""
    if alias.suits(walk):
        return 3e-3 + 2e-6 * states.count_of_states(sum(walk.start)) + walk.rough_moves * (4e-5 + 1.2e-8 * games)
    return walk.rough_moves * (2e-4 + 1.2e-7 * games)


def _play(batch: Batch, use_compiler: bool, signals: Signals, moves: np.ndarray | None = None) -> Played:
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
    return Played(moves, _NONE, totals)


def _play_on_a_worker(batch: Batch) -> Played:
    use_compiler = is_worth_compiling("simulate", _plain_seconds(batch.walk, batch.stop - batch.start))
    return _play(batch, use_compiler, Signals(np.zeros(1, bool), np.zeros(1)))


class _Gathering:
    """The batches of one walk, in whatever order they finish."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.missing = plan, plan.games
        self.moves = np.empty(0 if plan.counts else plan.games, np.int64)
        self.counts: Counter[int] = Counter()
        self.totals = np.zeros((0, 4), np.int64)

    def add(self, batch: Batch, played: Played) -> None:
        if self.plan.counts:
            self.counts.update(dict(zip(played.moves.tolist(), played.games.tolist(), strict=True)))
        elif played.moves.base is not self.moves:  # Our own threads have written in place.
            self.moves[batch.start : batch.stop] = played.moves
        shorter, longer = sorted((self.totals, played.sizes), key=len)
        self.totals = longer.copy()
        self.totals[: len(shorter)] += shorter
        self.missing -= batch.stop - batch.start

    def whole(self) -> Played:
        sizes = self.totals / self.plan.games
        if self.plan.counts:
            lengths, games = np.array(sorted(self.counts.items()), np.int64).T
            return Played(lengths, games, sizes)
        return Played(self.moves, _NONE, sizes)


def play_plan(
    plan: Plan,
    deliver: Callable[[int, Played], object],
    workers: int | None,
    executor: Executor | None = None,
    progress: bool = True,
    skipped: Collection[int] = (),
) -> None:
    """Play the plan, and hand each walk's place and games to `deliver` as soon as that walk is complete."""
    threads = worker_count(workers)
    walks = [walk for setting, walk in enumerate(plan.walks) if setting not in skipped]
    plain_seconds = sum(_plain_seconds(walk, plan.games) for walk in walks)
    use_compiler = executor is None and is_worth_compiling("simulate", plain_seconds)
    stop = np.zeros(1, bool)
    under_way: dict[Batch, Signals] = {}
    gatherings: dict[int, _Gathering] = {}
    moves_done = 0.0

    def batches() -> Iterator[Batch]:
        for batch in _batches(plan, threads):
            if batch.setting not in skipped:
                if batch.start == 0:
                    gatherings[batch.setting] = _Gathering(plan)
                yield batch

    def play_here(batch: Batch) -> Played:
        signals = under_way[batch] = Signals(stop, np.zeros(1))
        moves = None if plan.counts else gatherings[batch.setting].moves[batch.start : batch.stop]
        return _play(batch, use_compiler, signals, moves)

    def show_progress() -> None:
        partly = sum(batch.walk.rough_moves * signals.games[0] for batch, signals in list(under_way.items()))
        bar.update(max(moves_done + partly - bar.n, 0))

    # NumPy holds the GIL too often to gain from threads. Machine code needs one, or it could not be interrupted.
    shared = executor or (threads if use_compiler else None)
    work = _play_on_a_worker if executor else play_here
    bar = progress_bar(plan.games * sum(walk.rough_moves for walk in walks), "Playing", progress)
    with bar, side_by_side(work, batches(), shared, lambda: stop.fill(True), show_progress) as finished:
        for batch, played in finished:
            under_way.pop(batch, None)
            moves_done += (batch.stop - batch.start) * batch.walk.rough_moves
            gatherings[batch.setting].add(batch, played)
            if not gatherings[batch.setting].missing:
                deliver(batch.setting, gatherings.pop(batch.setting).whole())

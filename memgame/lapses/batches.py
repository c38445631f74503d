"""Share the games of several settings among threads, or among the workers of an executor."""

import functools
import hashlib
import math
import threading
from collections import Counter
from collections.abc import Collection, Generator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import astuple
from typing import NamedTuple

import numpy as np
import psutil

from memgame import _checks
from memgame._progress import progress_bar
from memgame._threads import as_finished, worker_count
from memgame.lapses import chain, table_walk, walk
from memgame.memory import Memory

MAX_PAIRS = 10_000
MAX_GAMES = 100_000_000
MAX_GAMES_COUNTED = 10_000_000_000
_COUNT = "sweep(..., counts=True) keeps only how many games had each length"
MAX_MOVES_WITH_SIZES = 2_000_000
_MOVES_A_BATCH = 10_000_000
_this_thread = threading.local()

Setting = tuple[int, Memory]


class Plan(NamedTuple):
    """What to play. With `record` the sizes are kept; with `tally`, only how many games had each length."""

    settings: Sequence[Setting]
    games: int
    seed: int
    record: bool
    tally: bool


class Batch(NamedTuple):
    """Consecutive games of one setting."""

    setting: int
    pairs: int
    memory: Memory
    key: int
    start: int
    stop: int
    record: bool
    tally: bool


class Played(NamedTuple):
    """Some games' lengths, or for a tally a row of lengths above a row of their counts; and M1 to M4 at each move."""

    moves: np.ndarray
    sizes: np.ndarray


def checked_pairs(pairs: int) -> int:
    return _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for a simulation")


def check_room(plan: Plan, bytes_a_game: int) -> None:
    """Refuse a run whose results would not fit in memory."""
    settings, games, _, record, tally = plan
    total = 0 if tally else len(settings) * games
    if total > MAX_GAMES:
        raise ValueError(f"games: {total:,} in one call is too large for memory; the limit is {MAX_GAMES:,}. {_COUNT}")
    _checks.whole("games", games, 1, MAX_GAMES_COUNTED, purpose="for one setting")
    if (needed := total * bytes_a_game) > (free := psutil.virtual_memory().available):
        raise ValueError(f"games: {total:,} need {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free")
    if record and (moves := sum(chain.rough_moves(*setting) for setting in settings)) > MAX_MOVES_WITH_SIZES:
        raise ValueError(
            f"sizes: curves of about {moves:,.0f} moves are too large for memory; "
            f"the limit is {MAX_MOVES_WITH_SIZES:,}, so use fewer pairs or sizes=False"
        )


def _split(plan: Plan, workers: int) -> Iterator[Batch]:
    """Each setting's key comes from its own values, so its games do not depend on its company."""
    settings, games, seed, record, tally = plan
    repeats: Counter[Setting] = Counter()
    for number, (pairs, memory) in enumerate(settings):
        name = repr((seed, pairs, astuple(memory), repeats[pairs, memory]))
        key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8])
        repeats[pairs, memory] += 1
        # Long games still go 32 at a time, for the processor's sake, unless that would leave a worker idle.
        size = max(int(_MOVES_A_BATCH / chain.rough_moves(pairs, memory)), min(32, math.ceil(games / workers)))
        for start in range(0, games, size):
            yield Batch(number, pairs, memory, key, start, min(start + size, games), record, tally)


@functools.lru_cache(maxsize=8)
def _tables(pairs: int, memory: Memory) -> tuple[np.ndarray, np.ndarray]:
    counts, chance, successor = chain.tabulate(pairs, chain.chances_of(memory))
    return table_walk.alias_table(chance, successor), table_walk.size_table(counts)


def _own_tables(pairs: int, memory: Memory) -> tuple[np.ndarray, np.ndarray]:
    """A copy for this thread. Cores that share one table slow each other by a tenth, although they only read it."""
    if getattr(_this_thread, "setting", None) != (pairs, memory):
        moves, sizes = _tables(pairs, memory)
        _this_thread.setting, _this_thread.tables = (pairs, memory), (moves.copy(), sizes.copy())
    return _this_thread.tables


def _play(
    batch: Batch, stop: np.ndarray | None = None, found: np.ndarray | None = None, moves: np.ndarray | None = None
) -> Played:
    moves = np.empty(batch.stop - batch.start, np.int64) if moves is None else moves
    flags = np.zeros(1, np.bool_) if stop is None else stop, np.zeros(1, np.int64) if found is None else found
    games = batch.pairs, np.uint64(batch.key), batch.start, moves, batch.record, *flags
    if batch.pairs <= table_walk.MAX_PAIRS:
        sizes = table_walk.play(_own_tables(batch.pairs, batch.memory), *games)
    else:
        sizes = walk.play(chain.chances_of(batch.memory), *games)
    if batch.tally and not flags[0][0]:
        return Played(np.array(np.unique_counts(moves)), sizes)
    return Played(moves, sizes)


class _Gathering:
    """The batches of one setting, in whatever order they finish."""

    def __init__(self, games: int, tally: bool) -> None:
        self.games, self.missing, self.tally = games, games, tally
        self.moves, self.sizes = np.empty(0 if tally else games, np.int64), np.zeros((0, 4), np.int64)
        self.counts: Counter[int] = Counter()

    def add(self, batch: Batch, played: Played) -> None:
        if self.tally:
            self.counts.update(dict(played.moves.T.tolist()))
        elif played.moves.base is not self.moves:  # Threads write in place.
            self.moves[batch.start : batch.stop] = played.moves
        shorter, longer = sorted((self.sizes, played.sizes), key=len)
        self.sizes = longer + np.pad(shorter, ((0, len(longer) - len(shorter)), (0, 0)))
        self.missing -= batch.stop - batch.start

    def whole(self) -> Played:
        return Played(np.array(sorted(self.counts.items())).T if self.tally else self.moves, self.sizes / self.games)


def play_settings(
    plan: Plan, workers: int | None, executor: Executor | None, progress: bool, skipped: Collection[int] = ()
) -> Generator[tuple[int, Played], None, None]:
    """Yield each setting's number and its games, with their mean sizes, as soon as that setting is complete."""
    threads = worker_count(workers)
    stop = np.zeros(1, np.bool_)
    found: dict[Batch, np.ndarray] = {}
    begun: dict[int, _Gathering] = {}
    done = 0

    def play_here(batch: Batch) -> Played:
        found[batch] = np.zeros(1, np.int64)
        place = None if plan.tally else begun[batch.setting].moves[batch.start : batch.stop]
        return _play(batch, stop, found[batch], place)

    def batches() -> Iterator[Batch]:
        for batch in _split(plan, threads):
            if batch.setting not in skipped:
                if batch.start == 0:
                    begun[batch.setting] = _Gathering(plan.games, plan.tally)
                yield batch

    def show_progress() -> None:
        bar.update(max(done + sum(int(count[0]) for count in list(found.values())) - bar.n, 0))

    pool = executor or ThreadPoolExecutor(threads, thread_name_prefix="memgame")
    results = as_finished(
        pool, _play if executor else play_here, batches(), 1024 if executor else 2 * threads, show_progress
    )
    total = plan.games * sum(pairs for number, (pairs, _) in enumerate(plan.settings) if number not in skipped)
    try:
        with progress_bar(total, "Playing", progress) as bar, closing(results):
            for batch, played in results:
                begun[batch.setting].add(batch, played)
                found.pop(batch, None)
                done += (batch.stop - batch.start) * batch.pairs
                if not begun[batch.setting].missing:
                    yield batch.setting, begun.pop(batch.setting).whole()
    finally:
        stop[0] = True
        if not executor:
            pool.shutdown(wait=False)

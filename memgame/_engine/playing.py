"""Share a plan's batches among threads, processes or an executor's workers, and gather their games."""

import pickle
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager

import numpy as np

from memgame._engine import processes
from memgame._engine.batches import NOT_COUNTED, Batch, batches_of, play_batch, play_on_a_worker
from memgame._engine.blocks import Signals
from memgame._engine.compiling import is_worth_compiling
from memgame._engine.plans import Plan, Played
from memgame._engine.threads import side_by_side, worker_count
from memgame._progress import progress_bar

Deliver = Callable[[int, Played], object]
Workers = int | Executor | None
"""A number of threads that run machine code, or an executor, or None for this thread alone."""


class _Gathering:
    """The batches of one setting, in whatever order they finish."""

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
        return Played(self.moves, NOT_COUNTED, sizes)


def play_plan(
    plan: Plan,
    deliver: Deliver,
    workers: int | None,
    executor: Executor | None = None,
    progress: bool = True,
    skipped: Collection[int] = (),
) -> None:
    """Play the plan, and hand each setting's place and games to `deliver` as soon as that setting is complete."""
    cores = worker_count(workers)
    by_kernel: dict[str | None, list[int]] = {}
    for setting, simulator in enumerate(plan.simulators):
        if setting not in skipped:
            by_kernel.setdefault(simulator.kernel, []).append(setting)
    for settings in by_kernel.values():
        with _workers_for(plan, settings, cores, executor) as chosen:
            _play_settings(plan, settings, deliver, chosen, cores, progress)


@contextmanager
def _workers_for(plan: Plan, settings: Sequence[int], cores: int, executor: Executor | None) -> Iterator[Workers]:
    """The quickest way to play settings that share a kernel. Only machine code gains from threads."""
    simulator = plan.simulators[settings[0]]
    seconds = sum(plan.simulators[setting].plain_seconds(plan.games) for setting in settings)
    if executor is not None:
        yield executor
    elif simulator.kernel is not None and is_worth_compiling(simulator.kernel, seconds):
        yield cores  # Even one core gets a thread, or the machine code could not be interrupted.
    elif simulator.gains_from_processes and (count := processes.worth_starting(seconds, cores)):
        for setting in settings:
            pickle.dumps(plan.simulators[setting])  # The pool would hide why one cannot be sent.
        with processes.started(count) as pool:
            yield pool
    else:
        yield None


def _play_settings(
    plan: Plan, settings: Sequence[int], deliver: Deliver, workers: Workers, cores: int, progress: bool
) -> None:
    stop = np.zeros(1, bool)
    under_way: dict[tuple[int, int], Signals] = {}  # By setting and first game.
    gatherings: dict[int, _Gathering] = {}
    moves_done = 0.0

    def batches() -> Iterator[Batch]:
        for batch in batches_of(plan, settings, cores):
            if batch.start == 0:
                gatherings[batch.setting] = _Gathering(plan)
            yield batch

    def play_here(batch: Batch) -> Played:
        signals = under_way[batch.setting, batch.start] = Signals(stop, np.zeros(1))
        moves = None if plan.counts else gatherings[batch.setting].moves[batch.start : batch.stop]
        use_compiler = workers is not None
        return play_batch(batch, use_compiler, signals, moves)

    def moves_in(games: float, setting: int) -> float:
        return games * plan.simulators[setting].rough_moves

    def show_progress() -> None:
        partly = sum(moves_in(signals.games[0], setting) for (setting, _), signals in list(under_way.items()))
        bar.update(max(moves_done + partly - bar.n, 0))

    work = play_on_a_worker if isinstance(workers, Executor) else play_here
    bar = progress_bar(sum(moves_in(plan.games, setting) for setting in settings), "Playing", progress)
    with bar, side_by_side(work, batches(), workers, lambda: stop.fill(True), show_progress) as finished:
        for batch, played in finished:
            under_way.pop((batch.setting, batch.start), None)
            moves_done += moves_in(batch.stop - batch.start, batch.setting)
            gatherings[batch.setting].add(batch, played)
            if not gatherings[batch.setting].missing:
                deliver(batch.setting, gatherings.pop(batch.setting).whole())


def play_all(plan: Plan, workers: int | None, progress: bool) -> list[Played]:
    """The games of each setting, in the plan's order."""
    delivered: dict[int, Played] = {}
    play_plan(plan, delivered.__setitem__, workers, progress=progress)
    return [delivered[setting] for setting in range(len(plan.simulators))]

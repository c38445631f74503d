"""Share a plan's batches among threads or an executor's workers, and gather their games."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor

import numpy as np

from memgame._engine.batches import NOT_COUNTED, Batch, batches_of, plain_seconds_for, play_batch, play_on_a_worker
from memgame._engine.blocks import Signals
from memgame._engine.compiling import is_worth_compiling
from memgame._engine.plans import Plan, Played
from memgame._engine.threads import side_by_side, worker_count
from memgame._progress import progress_bar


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
        return Played(self.moves, NOT_COUNTED, sizes)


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
    plain_seconds = sum(plain_seconds_for(walk, plan.games) for walk in walks)
    use_compiler = executor is None and is_worth_compiling("simulate", plain_seconds)
    stop = np.zeros(1, bool)
    under_way: dict[Batch, Signals] = {}
    gatherings: dict[int, _Gathering] = {}
    moves_done = 0.0

    def batches() -> Iterator[Batch]:
        for batch in batches_of(plan, threads):
            if batch.setting not in skipped:
                if batch.start == 0:
                    gatherings[batch.setting] = _Gathering(plan)
                yield batch

    def play_here(batch: Batch) -> Played:
        signals = under_way[batch] = Signals(stop, np.zeros(1))
        moves = None if plan.counts else gatherings[batch.setting].moves[batch.start : batch.stop]
        return play_batch(batch, use_compiler, signals, moves)

    def show_progress() -> None:
        partly = sum(batch.walk.rough_moves * signals.games[0] for batch, signals in list(under_way.items()))
        bar.update(max(moves_done + partly - bar.n, 0))

    # NumPy holds the GIL too often to gain from threads. Machine code needs one, or it could not be interrupted.
    shared = executor or (threads if use_compiler else None)
    work = play_on_a_worker if executor else play_here
    bar = progress_bar(plan.games * sum(walk.rough_moves for walk in walks), "Playing", progress)
    with bar, side_by_side(work, batches(), shared, lambda: stop.fill(True), show_progress) as finished:
        for batch, played in finished:
            under_way.pop(batch, None)
            moves_done += (batch.stop - batch.start) * batch.walk.rough_moves
            gatherings[batch.setting].add(batch, played)
            if not gatherings[batch.setting].missing:
                deliver(batch.setting, gatherings.pop(batch.setting).whole())


def play_one(plan: Plan, workers: int | None, progress: bool) -> Played:
    """The games of a plan that has one walk."""
    delivered: list[Played] = []
    play_plan(plan, lambda _, played: delivered.append(played), workers, progress=progress)
    return delivered[0]

"""Run pieces of work side by side, and stop them on an error or an interrupt."""

import functools
import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import TypeVar

from memgame import _checks

Piece = TypeVar("Piece")
Result = TypeVar("Result")

MAX_WORKERS = 1024
_PIECES_AHEAD_ON_AN_EXECUTOR = 1024
_SECONDS_A_TICK = 0.1


class ExecutorStopped(RuntimeError):
    """The user's executor gave up work that it had been handed."""


@functools.cache
def _threads_can_start() -> bool:
    """In a browser they cannot."""
    try:
        threading.Thread().start()
    except RuntimeError:
        return False
    return True


def worker_count(workers: int | None) -> int:
    """The number asked for, or else the number of cores that this process may use. Without threads it is 1."""
    if workers is None:
        workers = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    else:
        workers = _checks.whole("workers", workers, 1, MAX_WORKERS)
    return workers if _threads_can_start() else 1


@contextmanager
def side_by_side(
    work: Callable[[Piece], Result],
    pieces: Iterable[Piece],
    workers: int | Executor | None,
    stop: Callable[[], object],
    tick: Callable[[], object] = lambda: None,
    linger: bool = False,
) -> Iterator[Iterator[tuple[Piece, Result]]]:
    """Give an iterator over each piece with its result, in the order in which they finish.

    Args:
        workers: a number of threads, or the user's executor, or None to do the pieces in turn on this thread.
        stop: called on leaving the block, to make the pieces that are under way end early.
        tick: called several times a second while waiting, to show progress.
        linger: on leaving the block, wait until the threads have ended.
    """
    if isinstance(workers, Executor):
        executor, ahead = workers, _PIECES_AHEAD_ON_AN_EXECUTOR
    elif workers is not None and _threads_can_start():
        executor, ahead = ThreadPoolExecutor(workers, thread_name_prefix="memgame"), 2 * workers
    else:
        yield _in_turn(work, pieces, tick)
        return
    running: dict[Future[Result], Piece] = {}
    try:
        yield _as_finished(lambda piece: executor.submit(work, piece), iter(pieces), ahead, running, tick)
    finally:
        for future in running:
            future.cancel()
        stop()
        if executor is not workers:
            executor.shutdown(wait=linger)


def _in_turn(
    work: Callable[[Piece], Result], pieces: Iterable[Piece], tick: Callable[[], object]
) -> Iterator[tuple[Piece, Result]]:
    for piece in pieces:
        yield piece, work(piece)
        tick()


def _as_finished(
    submit: Callable[[Piece], Future[Result]],
    waiting: Iterator[Piece],
    ahead: int,
    running: dict[Future[Result], Piece],
    tick: Callable[[], object],
) -> Iterator[tuple[Piece, Result]]:
    # Unlike concurrent.futures.wait, a callback also hears of a future that its executor cancelled.
    finished: SimpleQueue[Future[Result]] = SimpleQueue()
    while True:
        for piece in itertools.islice(waiting, ahead - len(running)):
            future = submit(piece)
            running[future] = piece
            future.add_done_callback(finished.put)
        if not running:
            return
        tick()
        try:
            future = finished.get(timeout=_SECONDS_A_TICK)  # On Windows an endless wait cannot be interrupted.
        except Empty:
            continue
        try:
            result = future.result()
        except CancelledError:
            raise ExecutorStopped("executor: it was shut down, or lost its scheduler, during the work") from None
        yield running.pop(future), result

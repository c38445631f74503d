"""Run pieces of work side by side, with progress, and stop them on an interrupt."""

import itertools
import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import Any, TypeVar

from memgame import _checks

Piece = TypeVar("Piece")
MAX_WORKERS = 1024


def worker_count(workers: int | None) -> int:
    """The number asked for, or else the number of cores that this process may use."""
    if workers is not None:
        return _checks.whole("workers", workers, 1, MAX_WORKERS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def as_finished(
    executor: Executor, work: Callable[[Piece], Any], pieces: Iterable[Piece], ahead: int, tick: Callable[[], Any]
) -> Generator[tuple[Piece, Any], None, None]:
    """Yield each piece with its result, keeping `ahead` pieces submitted and calling `tick` while waiting."""
    waiting = iter(pieces)
    running: dict[Future[Any], Piece] = {}
    try:
        while True:
            for piece in itertools.islice(waiting, ahead - len(running)):
                running[executor.submit(work, piece)] = piece
            if not running:
                return
            # The timeout lets Ctrl-C through on Windows, where an endless wait cannot be interrupted.
            for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
            tick()
    finally:
        for future in running:
            future.cancel()

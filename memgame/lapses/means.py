"""Exact mean lengths for many settings at once."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame._threads import as_finished, worker_count
from memgame.lapses import chain, solve
from memgame.lapses.exact import checked_pairs
from memgame.lapses.sweep import describe_settings, settings_of
from memgame.memory import Memory

_STATES_A_PIECE = 1_000_000


def exact_means(
    pairs: int | Iterable[int], memories: Memory | Iterable[Memory], *, workers: int | None = None
) -> pd.DataFrame:
    """The exact counterpart of `sweep`: a row to a setting, with its columns and then `mean`.

    Solving a deck solves all smaller ones, so several decks cost no more than the largest.

    >>> exact_means([2, 3], Memory.uniform(0))["mean"].round(9).tolist()
    [4.0, 9.0]
    """
    decks = [checked_pairs(deck) for deck in _checks.several("pairs", pairs)]
    settings = settings_of(decks, memories)
    players = [memory for _, memory in settings[: len(settings) // len(decks)]]
    threads, largest, stop = worker_count(workers), max(decks), False
    size = max(6 * _STATES_A_PIECE // (largest + 2) ** 3, 1)
    means = np.empty((len(players), len(decks)))

    def solve_piece(start: int) -> None:
        no_variances = np.zeros((0, 0, 0))
        step = largest if size > 1 else 1  # A large deck goes a layer at a time, so that it can be interrupted.
        for row in range(start, min(start + size, len(players))):
            chances, found, layers = chain.chances_of(players[row]), [], np.zeros((2, largest + 1, largest + 1))
            for left in range(1, largest + 1, step):
                if stop:
                    return
                found.append(solve.solve_layers(left, left + step, chances, layers, no_variances))
            means[row] = np.concatenate(found)[np.array(decks) - 1]

    starts = range(0, len(players), size)
    with ThreadPoolExecutor(threads) as pool, progress_bar(len(starts), "Solving") as bar:
        try:
            with closing(as_finished(pool, solve_piece, starts, 2 * threads, lambda: None)) as finished:
                for _ in finished:
                    bar.update()
        finally:
            stop = True
    return describe_settings(settings, 1).assign(mean=means.T.ravel())

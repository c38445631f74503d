"""Simulate games, and print their mean length beside the exact one.

Several values for an option give every combination. The exact mean is left out
above 1,000 pairs.
"""

import argparse
import itertools
import logging
import math
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._engine.threads import ExecutorStopped
from memgame._uncertainty import standard_error
from memgame.cli.printing import note, print_table
from memgame.experiments.sweeps import exact_means, sweep
from memgame.memory import CHANCES, READINGS, Memory
from memgame.paper.exact_law import MAX_PAIRS

EXAMPLES = [
    "memgame simulate --pairs 32 --m3 0.5 --games 100000 --seed 1",
    "memgame simulate --m3 0 0.5 1 --json",
    "memgame simulate --m3 0 0.5 1 --games 1e9 --out counts --scheduler tcp://127.0.0.1:8786",
]
_HOW_TO_RESUME = "With --out, finished settings are kept, and the same command resumes"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--pairs", nargs="+", type=float, default=[32], metavar="N", help="pairs in the deck (default: 32)")
    for name in CHANCES:
        add(f"--{name}", nargs="+", type=float, default=[1.0], metavar="P", help="a chance from 0 to 1 (default: 1)")
    add("--lapse", nargs="+", choices=READINGS, default=["guess"], help="the reading of a lapse (default: guess)")
    add("--games", type=float, default=1000, metavar="N", help="games for each setting (default: 1000)")
    add("--seed", type=int, help="default: a new one, which is printed")
    add("--workers", type=int, metavar="N", help="threads (default: one to a core)")
    add("--scheduler", metavar="ADDRESS", help="play on a Dask cluster, whose workers have memgame installed")
    add("--out", metavar="DIR", help="save each setting's counts there as Parquet, and resume from what is saved")
    add("--json", action="store_true", help="print a list with an object for each setting")


def run(options: argparse.Namespace) -> None:
    combinations = itertools.product(options.m1, options.m2, options.m3, options.m4, options.lapse)
    memories = [Memory(*values) for values in combinations]
    with _executor(options.scheduler) as executor:
        shared = {"workers": options.workers, "counts": True, "folder": options.out}
        counts = sweep(options.pairs, memories, options.games, options.seed, executor, **shared)
    lines = pd.DataFrame([_summary(rows, counts.attrs["seed"]) for _, rows in counts.groupby("setting")])
    if (solvable := lines.pairs <= MAX_PAIRS).any():
        decks = [deck for deck in options.pairs if deck <= MAX_PAIRS]
        lines.loc[solvable, "exact_mean"] = exact_means(decks, memories, workers=options.workers)["mean"].to_numpy()
    print_table(lines, options.json)


def _summary(rows: pd.DataFrame, seed: int) -> dict[str, Any]:
    """One setting's line of the output, from how many of its games had each length."""
    games = int(rows.games.sum())
    middle_ranks = [(games + 1) // 2, games // 2 + 1]  # One game twice, or the two on either side of the middle.
    middle_rows = rows.games.cumsum().searchsorted(middle_ranks)
    return {
        **rows.iloc[0][["pairs", *CHANCES, "lapse"]],
        "games": games,
        "seed": seed,
        "mean": np.average(rows.moves, weights=rows.games),
        "standard_error": standard_error(rows.moves, counts=rows.games),
        "median": rows.moves.iloc[middle_rows].mean(),
        "exact_mean": math.nan,
    }


@contextmanager
def _no_logging() -> Iterator[None]:
    """Dask and the libraries under it log a traceback for each lost connection."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)


@contextmanager
def _executor(scheduler: str | None) -> Iterator[Executor | None]:
    if scheduler is None:
        yield None
        return
    _checks.installed("dask", "--scheduler", ["distributed"])
    from distributed import Client, KilledWorker

    with _no_logging(), Client(scheduler, timeout=10) as client:
        if not client.nthreads():
            note(f"memgame simulate: waiting for a worker to join {scheduler}")
        try:
            yield client.get_executor()
        except KilledWorker:
            raise RuntimeError(f"the workers at {scheduler} keep dying. {_HOW_TO_RESUME}") from None
        except Exception as error:
            # Which error a lost scheduler causes depends on what the client was doing at that moment.
            if client.status == "running" and not isinstance(error, ExecutorStopped):
                raise
            raise RuntimeError(f"the scheduler at {scheduler} closed during the run. {_HOW_TO_RESUME}") from None

"""Simulate many settings, here or on an executor's workers."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame.lapses.batches import Plan, Played, Setting, check_room, checked_pairs, play_settings
from memgame.lapses.store import Store
from memgame.memory import CHANCES, READINGS, SIZES, Memory, checked_memory

MAX_SETTINGS = 1_000_000


def sweep(
    pairs: int | Iterable[int],
    memories: Memory | Iterable[Memory],
    games: int = 1000,
    seed: int | None = None,
    executor: Executor | None = None,
    *,
    workers: int | None = None,
    sizes: bool = False,
    counts: bool = False,
    folder: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Play `games` games with each memory, on one deck or on each of several.

    Returns a row to a game, with the columns setting, pairs, m1 to m4, lapse, game and moves. A setting gets the games
    that `simulate` gives it with the same seed, and new ones if it is listed again. They are played on `workers`
    threads, or by any `concurrent.futures` executor, with the same result.

    Args:
        sizes: describe the games move by move: move and the mean M1 to M4 replace game and moves.
        counts: a row to a length: moves and games, how many had that length, replace game and moves.
        folder: save each setting there as Parquet when it is complete. The same call resumes from what is saved.

    >>> table = sweep(8, [Memory(m3=0.5), Memory()], games=100, seed=1)
    >>> table.shape, list(table.columns)
    ((200, 9), ['setting', 'pairs', 'm1', 'm2', 'm3', 'm4', 'lapse', 'game', 'moves'])
    """
    settings = settings_of([checked_pairs(deck) for deck in _checks.several("pairs", pairs)], memories)
    games, sizes, counts = (
        _checks.whole("games", games, 1),
        _checks.flag("sizes", sizes),
        _checks.flag("counts", counts),
    )
    if sizes and counts:
        raise ValueError("sizes and counts are two forms of the result: ask for one at a time")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    store = None if folder is None else Store(folder)
    seed = _checks.seed(store.seed if store and seed is None else seed)
    plan = Plan(settings, games, seed, sizes, tally=sizes or counts)
    check_room(plan, bytes_a_game=100)

    results = store.resume(plan) if store else {}
    with closing(play_settings(plan, workers, executor, progress, skipped=set(results))) as finished:
        for number, played in finished:
            results[number] = _columns(plan, played)
            if store:
                store.save(number, _table([settings[number]], [results[number]]).assign(setting=number))
    table = _table(settings, [results[number] for number in range(len(settings))])
    table.attrs["seed"] = seed
    return table


def settings_of(decks: Sequence[int], memories: Memory | Iterable[Memory]) -> list[Setting]:
    players = [checked_memory(memory, "each of memories") for memory in _checks.several("memories", memories)]
    _checks.whole("the number of settings", len(decks) * len(players), 1, MAX_SETTINGS)
    return [(deck, memory) for deck in decks for memory in players]


def _columns(plan: Plan, played: Played) -> dict[str, Any]:
    if plan.record:
        return {"move": np.arange(1, len(played.sizes) + 1), **dict(zip(SIZES, played.sizes.T, strict=True))}
    if plan.tally:
        return {"moves": played.moves[0], "games": played.moves[1]}
    return {"game": np.arange(1, plan.games + 1), "moves": played.moves}


def _table(settings: Sequence[Setting], results: Sequence[dict[str, Any]]) -> pd.DataFrame:
    table = describe_settings(settings, [len(next(iter(columns.values()))) for columns in results])
    for name in results[0]:
        table[name] = np.concatenate([columns[name] for columns in results])
    return table


def describe_settings(settings: Sequence[Setting], rows: int | Sequence[int]) -> pd.DataFrame:
    """The columns that say which setting a row belongs to, each setting repeated `rows` times."""
    columns = {
        "setting": range(len(settings)),
        "pairs": [pairs for pairs, _ in settings],
        **{name: [getattr(memory, name) for _, memory in settings] for name in CHANCES},
    }
    table = pd.DataFrame({name: np.repeat(values, rows) for name, values in columns.items()}, copy=False)
    readings = np.array([READINGS.index(memory.lapse) for _, memory in settings], np.int8)
    table["lapse"] = pd.Categorical.from_codes(np.repeat(readings, rows), pd.Index(READINGS)).remove_unused_categories()
    return table

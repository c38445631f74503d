"""Many settings at once, simulated or solved. A setting is a deck and a memory."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._engine.plans import Played, plan_for
from memgame._engine.playing import play_plan
from memgame.memory import CHANCES, READINGS, SIZES, Memory, checked_memory
from memgame.paper import exact_law, simulation
from memgame.paper.sweep_folder import Columns, Setting, SweepFolder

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
    """Play games with each memory, on one deck or on each of several.

    A setting gets the games that `simulate` gives it with the same seed, and new ones if it is listed again.

    Args:
        pairs: the number of pairs, or several such numbers.
        memories: one memory, or several.
        games: how many to play with each setting.
        seed: a whole number; by default a new one, which is kept in the result's `attrs["seed"]`.
        executor: any `concurrent.futures` executor, such as a cluster's, to play on. The games are the same.
        workers: the most cores to use here; by default all.
        sizes: give a row to a move instead, whose last columns are `move` and the means of M1 to M4.
        counts: give a row to a length instead, whose last columns are `moves` and how many `games` took that many.
        folder: save each setting there as Parquet when it is complete. The same call resumes from what is saved.
        progress: show a bar if the sweep is long.

    Returns:
        A row to a game, with the columns setting, pairs, m1 to m4, lapse, game and moves.

    >>> results = sweep(8, [Memory(m3=0.5), Memory()], games=100, seed=1)
    >>> results.shape, list(results.columns)
    ((200, 9), ['setting', 'pairs', 'm1', 'm2', 'm3', 'm4', 'lapse', 'game', 'moves'])
    """
    decks = [simulation.checked_pairs(deck) for deck in _checks.several("pairs", pairs)]
    settings = _settings(decks, _checked_memories(memories, len(decks)))
    games = _checks.whole("games", games, 1)
    sizes, counts = _checks.flag("sizes", sizes), _checks.flag("counts", counts)
    if sizes and counts:
        raise ValueError("sizes and counts are two forms of the result: ask for one at a time")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    saved = None if folder is None else SweepFolder(folder)
    seed = _checks.seed(saved.seed if saved and seed is None else seed)
    row_kind = "sizes" if sizes else "counts" if counts else "games"
    plan = plan_for(simulation.walk_of, settings, games, seed, sizes, counts=row_kind != "games", as_rows=True)
    results = saved.resume(settings, games, seed, row_kind) if saved else {}

    def keep(number: int, played: Played) -> None:
        results[number] = _columns(played, row_kind)
        if saved:
            saved.save(number, _joined([settings[number]], [results[number]]).assign(setting=number))

    play_plan(plan, keep, workers, executor, progress, skipped=set(results))
    rows = _joined(settings, [results[number] for number in range(len(settings))])
    rows.attrs["seed"] = seed
    return rows


def exact_means(
    pairs: int | Iterable[int], memories: Memory | Iterable[Memory], *, workers: int | None = None
) -> pd.DataFrame:
    """The exact counterpart of `sweep`: the mean length of a game with each memory, on each deck.

    Args:
        pairs: the number of pairs, or several such numbers, up to 1,000. Several cost no more than the largest.
        memories: one memory, or several.
        workers: the most cores to use; by default all.

    Returns:
        A row to a setting, with the columns setting, pairs, m1 to m4, lapse and mean.

    >>> exact_means([2, 3], Memory.uniform(0))["mean"].round(9).tolist()
    [4.0, 9.0]
    """
    decks = [exact_law.checked_pairs(deck) for deck in _checks.several("pairs", pairs)]
    memories = _checked_memories(memories, len(decks))
    means = exact_law.moments(decks, memories, workers)[:, :, 0]
    return _setting_columns(_settings(decks, memories), 1).assign(mean=means.T.ravel())


def _checked_memories(memories: Memory | Iterable[Memory], decks: int) -> list[Memory]:
    checked = [checked_memory(memory, "each of memories") for memory in _checks.several("memories", memories)]
    _checks.whole("the number of settings", decks * len(checked), 1, MAX_SETTINGS)
    return checked


def _settings(decks: Sequence[int], memories: Sequence[Memory]) -> list[Setting]:
    return [(deck, memory) for deck in decks for memory in memories]


def _columns(played: Played, row_kind: str) -> Columns:
    if row_kind == "sizes":
        return {"move": np.arange(1, len(played.sizes) + 1), **dict(zip(SIZES, played.sizes.T, strict=True))}
    if row_kind == "counts":
        return {"moves": played.moves, "games": played.games}
    return {"game": np.arange(1, len(played.moves) + 1), "moves": played.moves}


def _joined(settings: Sequence[Setting], results: Sequence[Columns]) -> pd.DataFrame:
    """Each setting's rows in turn: the setting's own columns, and then its results."""
    names = list(results[0])
    rows = _setting_columns(settings, [len(columns[names[0]]) for columns in results])
    for name in names:
        rows[name] = np.concatenate([columns[name] for columns in results])
    return rows


def _setting_columns(settings: Sequence[Setting], repeats: int | Sequence[int]) -> pd.DataFrame:
    """The columns that say which setting a row belongs to, each setting repeated so many times."""
    columns = {
        "setting": range(len(settings)),
        "pairs": [pairs for pairs, _ in settings],
        **{name: [getattr(memory, name) for _, memory in settings] for name in CHANCES},
    }
    rows = pd.DataFrame({name: np.repeat(values, repeats) for name, values in columns.items()}, copy=False)
    readings = np.array([READINGS.index(memory.lapse) for _, memory in settings], np.int8)
    lapse = pd.Categorical.from_codes(np.repeat(readings, repeats), pd.Index(READINGS))
    rows["lapse"] = lapse.remove_unused_categories()
    return rows

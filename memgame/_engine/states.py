"""Number the states of a chain, and list the paths between them as arrays.

To the engine a state is three counts. A move takes one of 16 paths, in four groups of four, and never raises the sum
of the counts. The game is over when all three are zero.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from memgame._engine.arrays import where
from memgame._engine.compiling import is_worth_compiling, run_on_rows

PATHS = 16
GROUPS = 4

State = tuple[Any, Any, Any]
Parameters = Any  # A named tuple of numbers.
PathsFrom = Callable[[State, Parameters], Sequence[tuple[Any, State]]]


class Transitions(NamedTuple):
    """For each state, by its number: its three counts; and for each path, its chance and the number of its end."""

    states: State
    chance: np.ndarray
    successor: np.ndarray


def count_of_states(total: int) -> int:
    """How many states have counts that sum to at most `total`."""
    return math.comb(total + 3, 3)


def number_of(state: State) -> Any:
    """A state's place when they are ordered by their sum, then their third count, then their second."""
    first, second, third = state
    total = first + second + third
    with_smaller_sum = total * (total + 1) * (total + 2) // 6
    with_smaller_third = third * (2 * total + 3 - third) // 2
    return with_smaller_sum + with_smaller_third + second


@functools.lru_cache(maxsize=4)
def states_up_to(total: int) -> State:
    """The counts of every state whose sum is at most `total`, in order of number."""
    sums, thirds = np.tril_indices(total + 1)
    run, second = consecutive_runs(np.zeros_like(sums), sums - thirds + 1)
    return sums[run] - thirds[run] - second, second, thirds[run]


def consecutive_runs(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranges from each start to its stop, end to end: for each number, which range it is from, and the number."""
    lengths = np.maximum(stops - starts, 0)
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) + (starts - (lengths.cumsum() - lengths))[run]


def transitions(paths_from: PathsFrom, parameters: Parameters, total: int) -> Transitions:
    """The paths from every state whose sum is at most `total`. The finished game stays where it is."""
    plain_seconds = 1e-3 + 1e-6 * count_of_states(total)
    return listed_transitions(paths_from, parameters, total, is_worth_compiling("transitions", plain_seconds))


def listed_transitions(paths_from: PathsFrom, parameters: Parameters, total: int, use_compiler: bool) -> Transitions:
    """As `transitions`, for a caller that has already decided whether to compile."""
    states, rows = states_up_to(total), count_of_states(total)
    chance, successor = np.empty((rows, PATHS)), np.empty((rows, PATHS), np.int32)
    run_on_rows(_lister(paths_from), rows, use_compiler, states, parameters, chance, successor)
    chance[0], successor[0] = np.arange(PATHS) == 0, 0
    return Transitions(states, chance, successor)


def as_matrix(chance: np.ndarray, successor: np.ndarray, columns: int) -> Any:
    """A sparse matrix with a row for each state, and each path's chance in the column of its end."""
    from scipy.sparse import csr_array

    row_starts = np.arange(0, chance.size + 1, chance.shape[1], dtype=np.int32)
    return csr_array((chance.ravel(), successor.ravel(), row_starts), shape=(len(chance), columns))


@functools.cache
def _lister(paths_from: PathsFrom) -> Callable[..., None]:
    def list_paths(rows: Any, states: State, parameters: Parameters, chance: np.ndarray, successor: np.ndarray) -> None:
        for row in rows:
            state = states[0][row], states[1][row], states[2][row]
            for path, (path_chance, end) in enumerate(paths_from(state, parameters)):
                chance[row, path] = path_chance
                successor[row, path] = where(path_chance > 0, number_of(end), 0)

    return list_paths

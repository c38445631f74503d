"""Walker's alias method: draw a whole move from 32 random bits, with one look-up.

Each state has sixteen equally likely slots, and the top four bits choose one. A slot belongs to its own path up to a
threshold, which the other 28 bits are compared with, and beyond that to one other path, its alias. In 64 bits it holds

    alias's end (16) | own end (16) | threshold (28) | alias's group (2) | own group (2)

Results are cast back to 32 bits: Numba would widen them to 64, and so halve the games that an instruction serves.
"""

import functools
from typing import Any

import numpy as np

from memgame._engine import states
from memgame._engine.arrays import where
from memgame._engine.compiling import run_on_rows
from memgame._engine.states import GROUPS, PATHS, Parameters, PathsFrom
from memgame._engine.walks import SizesDuring, Walk

_MAX_STATES = 50_000  # Their numbers fit in 16 bits. Changing this would change the games that a seed gives.
_FULL = 1 << 28  # The weight that fills a slot.


def suits(walk: Walk) -> bool:
    """Whether the walk has few enough states to look its moves up."""
    return states.count_of_states(sum(walk.start)) <= _MAX_STATES


@functools.lru_cache(maxsize=8)
def slots_of(paths_from: PathsFrom, parameters: Parameters, total: int, use_compiler: bool) -> np.ndarray:
    """The slots of every state, one after another."""
    _, chance, successor = states.listed_transitions(paths_from, parameters, total, use_compiler)
    slots, weight = np.empty(chance.shape, np.uint64), np.empty(chance.shape, np.int64)
    alias, light, heavy = np.zeros((3, *chance.shape), np.int8)
    run_on_rows(_fill_slots, len(chance), use_compiler, chance, successor, slots, weight, alias, light, heavy)
    return slots.ravel()


def _fill_slots(
    rows: Any, chance: Any, successor: Any, slots: Any, weight: Any, alias: Any, light: Any, heavy: Any
) -> None:
    for row in rows:
        _weigh(row, chance, weight)
        _share_out(row, weight, alias, light, heavy)
        for own in range(PATHS):
            other = np.int64(alias[row, own])
            ends = np.int64(successor[row, other]) << 16 | successor[row, own]
            choice = weight[row, own] % _FULL << 4 | other // GROUPS << 2 | own // GROUPS
            slots[row, own] = np.uint64(ends) << np.uint64(32) | np.uint64(choice)


def _weigh(row: Any, chance: np.ndarray, weight: np.ndarray) -> None:
    """Round the chances to whole weights that fill the slots exactly. The heaviest path takes up the difference."""
    missing, heaviest, most = PATHS * _FULL, 0, -1
    for path in range(PATHS):
        rounded: Any = np.int64(np.rint(chance[row, path] * (PATHS * _FULL)))
        weight[row, path] = rounded
        missing = missing - rounded
        heaviest = where(rounded > most, path, heaviest)
        most = np.maximum(rounded, most)
    weight[row, heaviest] += missing


def _share_out(row: Any, weight: np.ndarray, alias: np.ndarray, light: np.ndarray, heavy: np.ndarray) -> None:
    """Top up each light path's slot from a heavy path, its alias. `light` and `heavy` are stacks of paths."""
    lights = heavies = 0
    for path in range(PATHS):
        alias[row, path] = light[row, lights] = heavy[row, heavies] = path
        lights = lights + where(weight[row, path] < _FULL, 1, 0)
        heavies = path + 1 - lights
    for _ in range(PATHS - 1):
        donor = heavy[row, heavies - 1]
        # Once no light path is left, the donor is exactly full, and topping it up from itself changes nothing.
        slot = where(lights > 0, light[row, lights - 1], donor)
        alias[row, slot] = donor
        weight[row, donor] -= _FULL - weight[row, slot]
        # A donor that has become light takes the place on the stack of the path that it topped up.
        light[row, lights - 1] = donor
        became_light = where(weight[row, donor] < _FULL, 1, 0)
        heavies = heavies - became_light
        lights = np.maximum(lights - 1 + became_light, 0)


@functools.lru_cache(maxsize=4)
def sizes_of(sizes_during: SizesDuring, total: int) -> np.ndarray:
    """A row of sizes for each state and group of paths, at `size_row`. A finished game's are zero."""
    every_state = states.states_up_to(total)
    sizes = np.array([sizes_during(every_state, group) for group in range(GROUPS)]).transpose(2, 0, 1)
    sizes[0] = 0
    return np.maximum(sizes.reshape(-1, 4), 0)  # A group that cannot happen may have negative sizes.


def slot_number(state: Any, bits: Any) -> Any:
    return np.uint32(state << 4 | bits >> 28)


def _takes_own_path(slot: Any, bits: Any) -> Any:
    return np.uint32(bits << 4 | 15) < np.uint32(slot)


def next_state(slot: Any, bits: Any) -> Any:
    ends = np.uint32(slot >> np.uint64(32))
    return where(_takes_own_path(slot, bits), np.uint32(ends & 0xFFFF), np.uint32(ends >> 16))


def size_row(number: Any, slot: Any, bits: Any) -> Any:
    """From a slot's number and contents: the row for the state and the group of the path that is taken."""
    groups = np.uint32(slot)
    group = where(_takes_own_path(slot, bits), groups, np.uint32(groups >> 2)) & 3
    return np.uint32(number >> 4 << 2 | group)

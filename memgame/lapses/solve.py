"""Kernels that solve the chain: backward for the moments, forward for the distribution."""

import numpy as np

from memgame._compiled import compiled, inlined
from memgame.lapses import chain
from memgame.lapses.chain import Chances, State

_NEGLIGIBLE = 1e-280  # Below this, chances turn into subnormal floats, which are very slow.

Sums = tuple[float, float, float]


@inlined
def _cell(state: State) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Where a state's value is kept. A move removes at most one pair, so two layers are enough."""
    known, single, fresh = state
    return np.uint64((known + single + fresh) & 1), np.uint64(fresh), np.uint64(single)  # Unsigned: no wrapping.


@inlined
def _solve_state(state: State, chances: Chances, means: np.ndarray, variances: np.ndarray, spread: bool) -> None:
    # Squares are taken about a neighbour's mean, so that a small variance is not lost in a large mean.
    centre = means[1 - sum(state) % 2, max(state[2] - 1, 0), max(state[1] - (state[2] == 0), 0)] if spread else 0.0
    firsts = chain.first_flip(state, chances)

    def add_path(sums: Sums, chance: float, end: State) -> Sums:
        if chance <= 0 or end == state:
            return sums
        gap = means[_cell(end)] - centre
        square = variances[_cell(end)] + gap * gap if spread else 0.0
        return sums[0] + chance, sums[1] + chance * gap, sums[2] + chance * square

    def add_paths(sums: Sums, first: int) -> Sums:
        if firsts[first] > 0:
            middle, partner_seen = chain.after_first(state, first)
            seconds = chain.second_flip(middle, partner_seen, chances)
            for second in range(4):
                sums = add_path(sums, firsts[first] * seconds[second], chain.after_second(middle, partner_seen, second))
        return sums

    # The four outcomes are written out, so that each is compiled for its own case: twice as fast as a loop.
    leaves, ahead, squares = add_paths(add_paths(add_paths(add_paths((0.0, 0.0, 0.0), 0), 1), 2), 3)
    # The wait to leave the state is geometric, and independent of where the game goes next.
    means[_cell(state)] = centre + (1 + ahead) / leaves
    if spread:
        variances[_cell(state)] = max((1 - leaves) / leaves**2 + squares / leaves - (ahead / leaves) ** 2, 0.0)


@compiled
def solve_layers(start: int, stop: int, chances: Chances, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Solve the states with `start` to `stop` - 1 pairs left, given the layer below; return each deal's mean.

    `means` and `variances` have shape (2, pairs + 1, pairs + 1). An empty `variances` is skipped.
    """
    deals = np.empty(stop - start)
    for left in range(start, stop):
        for fresh in range(left + 1):
            for single in range(left - fresh + 1):
                _solve_state((left - fresh - single, single, fresh), chances, means, variances, variances.size > 0)
        deals[left - start] = means[left & 1, left, 0]
    return deals


@compiled
def size_moments(counts: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """For a move from each state: the expected M1 to M4, then their expected squares."""
    moments = np.zeros((len(counts), 8))
    for row in range(1, len(counts)):
        state = (counts[row, 0], counts[row, 1], counts[row, 2])
        for path in range(chain.PATHS):
            sizes = chain.sizes_of(state) + chain.sizes_of(chain.after_first(state, path // 4)[0])
            for which, size in enumerate(sizes):
                moments[row, which] += chance[row, path] * size
                moments[row, 4 + which] += chance[row, path] * size * size
    return moments


@compiled
def merge_paths(chance: np.ndarray, successor: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join the paths with the same end, at most nine to a state, in the layout of a sparse matrix."""
    starts = np.zeros(len(chance) + 1, np.int64)
    chances, ends = np.zeros(9 * len(chance)), np.zeros(9 * len(chance), np.uint32)
    for row in range(len(chance)):
        stop = starts[row]
        for path in range(chain.PATHS):
            if chance[row, path] > 0:
                place = starts[row]
                while place < stop and ends[place] != successor[row, path]:
                    place += 1
                ends[place] = successor[row, path]
                chances[place] += chance[row, path]
                stop = max(stop, place + 1)
        starts[row + 1] = stop
    return starts, chances, ends


@compiled
def step_forward(
    mass: np.ndarray, starts: np.ndarray, chances: np.ndarray, ends: np.ndarray, moments: np.ndarray, sizes: np.ndarray
) -> float:
    """Move the chance of each state on by one move; add that move's size moments to `sizes`; return what finished.

    No move leads to a higher state, so going upward lets `mass` be updated in place.
    """
    mass[0] = 0.0
    for row in range(1, len(mass)):
        here = mass[row]
        mass[row] = 0.0
        if here > _NEGLIGIBLE:
            for which in range(8):
                sizes[which] += here * moments[row, which]
            for place in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                mass[ends[place]] += here * chances[place]
    return mass[0]

"""The likelihood of the cards chosen, for one flip's two memories: recall (m1 or m3) and explore (m2 or m4).

A card's chance is linear in each of the two, so its values at the four corners say everything. The log-likelihood is
then concave along either axis.
"""

import functools
from typing import NamedTuple

import numpy as np

from memgame._compiled import compiled, inlined
from memgame.lapses import chain
from memgame.memory import Memory
from memgame.people.fitting.choices import AS_NEW, AS_RANDOM, AS_TARGET, IN_MIND

DROP = 1.920729  # Half the 95% point of chi-square with one degree of freedom.
_SCAN = 10


class Evidence(NamedTuple):
    """For each kind of flip: the chosen card's chance at each corner [recall, explore], and how often it occurred."""

    corners: np.ndarray
    counts: np.ndarray

    @property
    def turned(self) -> "Evidence":
        """The same, with explore first."""
        return Evidence(np.ascontiguousarray(self.corners.transpose(0, 2, 1)), self.counts)


@functools.cache
def _ways(lapse: str) -> np.ndarray:
    """By [has a target, recall, explore]: the chances of going for it, of exploring, and of a random card."""
    ways, chances = np.zeros((2, 2, 2, 3)), chain.chances_of(Memory(lapse=lapse))
    for has_target, recall, explore in np.ndindex(2, 2, 2):
        target, seen, unseen = chain.aim.py_func(recall, explore, chances, has_target, 1, 1)  # type: ignore[attr-defined]
        ways[has_target, recall, explore] = target, unseen - seen, seen
    return ways


def corners_of(rows: np.ndarray, lapse: str) -> np.ndarray:
    without, with_target = (rows[:, [AS_TARGET, AS_NEW, AS_RANDOM]] @ ways.reshape(4, 3).T for ways in _ways(lapse))
    return (without + rows[:, [IN_MIND]] * (with_target - without)).reshape(-1, 2, 2)


def evidence_of(rows: np.ndarray, lapse: str) -> Evidence:
    """Pool the described flips that are alike."""
    _, places, counts = np.unique(rows @ np.sqrt([2, 3, 5, 7]), return_index=True, return_counts=True)
    return Evidence(corners_of(rows[places], lapse), counts.astype(float))


def chances_at(corners: np.ndarray, recall: float, explore: float) -> np.ndarray:
    return corners @ [1 - explore, explore] @ [1 - recall, recall]


@inlined
def _slopes(low: np.ndarray, rise: np.ndarray, counts: np.ndarray, y: float) -> tuple[float, float]:
    slope = bend = 0.0
    for row in range(len(counts)):
        ratio = rise[row] / max(low[row] + y * rise[row], 1e-100)
        slope, bend = slope + counts[row] * ratio, bend + counts[row] * ratio * ratio
    return slope, bend


@compiled
def profile(evidence: Evidence, x: float) -> tuple[float, float]:
    """With the first memory at x: the greatest log-likelihood, and the second memory that gives it."""
    corners, counts = evidence
    low = corners[:, 0, 0] * (1 - x) + corners[:, 1, 0] * x
    rise = corners[:, 0, 1] * (1 - x) + corners[:, 1, 1] * x - low
    below, above, y = 0.0, 1.0, 0.5
    if _slopes(low, rise, counts, 1.0)[0] >= 0:
        y = 1.0
    elif _slopes(low, rise, counts, 0.0)[0] <= 0:
        y = 0.0
    else:
        for _ in range(60):  # Newton's method, kept inside a shrinking bracket.
            slope, bend = _slopes(low, rise, counts, y)
            if abs(slope) < 1e-10 * bend:
                break
            below, above = (y, above) if slope > 0 else (below, y)
            y = y + slope / bend if below < y + slope / bend < above else (below + above) / 2
    return np.sum(counts * np.log(np.maximum(low + y * rise, 1e-300))), y


@compiled
def maximum(evidence: Evidence) -> tuple[float, float, float]:
    """The greatest log-likelihood, and the two memories that give it: a scan, then a golden-section search."""
    best = int(np.array([profile(evidence, step / _SCAN)[0] for step in range(_SCAN + 1)]).argmax())
    low, high, ratio = max(best - 1, 0) / _SCAN, min(best + 1, _SCAN) / _SCAN, (np.sqrt(5) - 1) / 2
    left, right = high - ratio * (high - low), low + ratio * (high - low)
    at_left, at_right = profile(evidence, left)[0], profile(evidence, right)[0]
    for _ in range(26):
        if at_left > at_right:
            high, right, at_right = right, left, at_left
            left = high - ratio * (high - low)
            at_left = profile(evidence, left)[0]
        else:
            low, left, at_left = left, right, at_right
            right = low + ratio * (high - low)
            at_right = profile(evidence, right)[0]
    x = best / _SCAN if profile(evidence, best / _SCAN)[0] >= at_left else left
    height, y = profile(evidence, x)
    return height, x, y


@compiled
def extent(evidence: Evidence, inside: float, level: float) -> tuple[float, float]:
    """The range of the first memory, around `inside`, over which the profile stays at `level` or above."""
    ends = np.array([0.0, 1.0])
    for side in range(2):
        good, bad = inside, ends[side]
        if profile(evidence, bad)[0] < level:
            for _ in range(20):
                middle = (good + bad) / 2
                good, bad = (middle, bad) if profile(evidence, middle)[0] >= level else (good, middle)
            ends[side] = good
    return ends[0], ends[1]

"""The likelihood of the cards chosen, as a function of one flip's two memories: recall and explore.

Those are m1 and m2 for first flips, and m3 and m4 for second flips, so the two kinds are fitted apart.

Each memory either holds or lapses, which makes four cases. A card's chance is the average of its chances in the four,
weighted by how likely each is. So it is linear in either memory, and the log-likelihood is concave in either.
"""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np

from memgame.memory import Memory
from memgame.paper import chain
from memgame.people.fitting.choices import Choices

# Chances are kept above these, so that an impossible flip gives a huge slope and a huge loss, but finite ones.
LEAST_DIVISOR = 1e-100
LEAST_CHANCE = 1e-300


class Evidence(NamedTuple):
    """For each kind of flip: the chosen card's chance according to which of two memories hold, and its count.

    The first memory is recall and the second is explore, unless they have been swapped.
    """

    neither: np.ndarray
    second_only: np.ndarray
    first_only: np.ndarray
    both: np.ndarray
    counts: np.ndarray

    def swapped(self) -> "Evidence":
        return Evidence(self.neither, self.first_only, self.second_only, self.both, self.counts)


class Line(NamedTuple):
    """The evidence with the first memory fixed. A kind of flip has the chance `base + second * rise`."""

    base: np.ndarray
    rise: np.ndarray
    counts: np.ndarray


def evidence_of(choices: Choices, lapse: str) -> Evidence:
    kinds, counts = _pooled(choices)
    by_way = np.array([kinds.if_recalling, kinds.if_exploring, kinds.if_random])
    without_target = _ways_of_choosing(lapse, has_target=False) @ by_way
    with_target = _ways_of_choosing(lapse, has_target=True) @ by_way
    neither, explore_only, recall_only, both = without_target + kinds.target_in_mind * (with_target - without_target)
    return Evidence(neither, explore_only, recall_only, both, counts.astype(float))


def _pooled(choices: Choices) -> tuple[Choices, np.ndarray]:
    """The distinct choices, and how often each occurs. Without decay, a million flips are of a few hundred kinds."""
    _, firsts, counts = np.unique(_fingerprints(choices), return_index=True, return_counts=True)
    return choices.only(firsts), counts


def _fingerprints(choices: Choices) -> np.ndarray:
    """One number for each choice, by which to find equal ones: sorting one column is much faster than sorting four.

    The weights are roots of primes, so that different fractions cannot add up to the same number.
    """
    return (
        math.sqrt(2) * choices.target_in_mind
        + math.sqrt(3) * choices.if_recalling
        + math.sqrt(5) * choices.if_exploring
        + math.sqrt(7) * choices.if_random
    )


@functools.cache
def _ways_of_choosing(lapse: str, has_target: bool) -> np.ndarray:
    """A row for each case, in the order of `Evidence`: the chances of recalling, of exploring and of a random card."""
    chances = chain.chances_of(Memory(lapse=lapse))
    rows = []
    for recall, explore in itertools.product([0.0, 1.0], repeat=2):
        # With one unseen card and one card face down, `aim` divides by 1, and so gives the chance of each whole way.
        aims = chain.aim(recall, explore, chances, has_target, unseen=1, face_down=1)
        for_target, each_seen, each_unseen = map(float, aims)
        rows.append([for_target, each_unseen - each_seen, each_seen])
    return np.array(rows)


def line_at(evidence: Evidence, first: float) -> Line:
    if_second_lapses = evidence.neither * (1 - first) + evidence.first_only * first
    rise = evidence.second_only * (1 - first) + evidence.both * first - if_second_lapses
    return Line(if_second_lapses, rise, evidence.counts)


def log_likelihood(line: Line, second: float) -> float:
    from scipy.special import xlogy  # np.log rounds differently from one processor to another.

    chances = np.maximum(line.base + second * line.rise, LEAST_CHANCE)
    return _sum_in_order(xlogy(line.counts, chances))


def slope_and_bend(line: Line, second: float) -> tuple[float, float]:
    """The log-likelihood's derivative by the second memory, and how fast that derivative falls."""
    slopes = line.rise / np.maximum(line.base + second * line.rise, LEAST_DIVISOR)
    weighted = line.counts * slopes
    return _sum_in_order(weighted), _sum_in_order(weighted * slopes)


def _sum_in_order(terms: np.ndarray) -> float:
    """Add from left to right, as a compiled loop does. `np.sum` takes another order, and so rounds differently."""
    return float(np.add.accumulate(terms)[-1]) if len(terms) else 0.0

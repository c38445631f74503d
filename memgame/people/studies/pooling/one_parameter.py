"""Partial pooling of one parameter: what a person's flips say about it, weighed against what their peers' flips say.

The parameter is on a scale from 0 to 1. People's true values follow a normal law, and those that would fall beyond an
end sit on that end. Each group of peers has a centre of its own, and all share one spread. Neither is estimated and
then taken as known: every centre from 0 to 1 and every spread up to a half counts, in proportion to its likelihood.
"""

import functools

import numpy as np

POINTS = np.linspace(0, 1, 41)
_EDGES = np.concatenate([[0], (POINTS[:-1] + POINTS[1:]) / 2, [1]])  # Each point stands for the values nearest to it.
_SPREADS = np.arange(0.01, 0.5, 0.02)
_LEAST_CHANCE = 1e-100  # So that no value is ever ruled out by underflow.


@functools.cache
def _laws() -> np.ndarray:
    """The chance of each point, by spread and by centre."""
    from scipy.special import ndtr

    below = ndtr((_EDGES[1:-1] - POINTS[:, None]) / _SPREADS[:, None, None])
    return np.maximum(np.diff(below, prepend=0, append=1), _LEAST_CHANCE)


def priors_from_others(likelihoods: np.ndarray, group: np.ndarray) -> np.ndarray:
    """For each person, the chance of each point given everyone else's flips. `likelihoods` has a row to a person."""
    from scipy.special import logsumexp, softmax

    laws = _laws()
    heights = np.log(np.tensordot(normalised(likelihoods), laws, (1, 2)))  # By person, spread and centre.
    members = [group == one for one in np.unique(group)]
    of_groups = [heights[is_member].sum(axis=0) for is_member in members]
    of_spreads = logsumexp(of_groups, axis=2, keepdims=True)
    priors = np.empty_like(likelihoods)
    for is_member, of_group, of_spread in zip(members, of_groups, of_spreads, strict=True):
        from_other_groups = of_spreads.sum(axis=0) - of_spread
        weights = softmax(from_other_groups + of_group - heights[is_member], axis=(1, 2))
        priors[is_member] = np.tensordot(weights, laws, 2)
    return priors


def normalised(weights: np.ndarray) -> np.ndarray:
    """Each row as chances that add up to 1."""
    weights = weights + np.finfo(float).tiny
    return weights / weights.sum(axis=-1, keepdims=True)


def mean_and_interval(chances: np.ndarray) -> np.ndarray:
    """Of one person's chances for the points. The interval leaves out 2.5% on each side, and always holds the mean."""
    mean = chances @ POINTS
    below = np.append(0, np.cumsum(chances))
    low, high = np.interp([0.025, 0.975], below, _EDGES)
    # An end's chance is largely that of the end itself, so an interval that gets so far takes the end in.
    return np.array([mean, min(low, mean) if low > _EDGES[1] else 0, max(high, mean) if high < _EDGES[-2] else 1])

"""Pool all of a model's parameters at once, from each person's whole likelihood.

One parameter can stand in for another, as a short half-life can for a low m3. So what a person's flips say about one
is averaged over the others, each weighted by what the class says about it. That is repeated until it settles.
"""

from typing import NamedTuple

import numpy as np

from memgame.memory import CHANCES
from memgame.people.fitting.choices import describe
from memgame.people.fitting.flips import Flips
from memgame.people.fitting.likelihood import LEAST_CHANCE, Evidence, evidence_of
from memgame.people.fitting.models import forgetting_of
from memgame.people.fitting.speed import fastest
from memgame.people.studies.pooling import POINTS, mean_and_interval, normalised, priors_from_others
from memgame.people.studies.scales import Scale

_MOST_ROUNDS = 30
_SETTLED = 1e-3
_SHORTEST_SPAN = 0.01


def pooled(
    people: list[Flips], group: np.ndarray, scales: dict[str, Scale], model: str, lapse: str
) -> dict[str, np.ndarray]:
    """For each parameter, a row to a person: the pooled estimate, and the ends of its interval."""
    names = list(scales)
    spans = scales[names[4]].from_unit(POINTS) if len(names) > 4 else np.array([np.inf])
    surfaces = np.array([_surfaces(flips, spans, model, lapse) for flips in people])
    priors = np.ones((5, len(people), len(POINTS)))
    results = {}
    for _ in range(8):
        for number, name in enumerate(names[:5]):
            likelihoods = _likelihoods(surfaces, priors, number)
            priors[number] = priors_from_others(likelihoods, group)
            chances = normalised(normalised(likelihoods) * priors[number])
            results[name] = scales[name].from_unit(np.array([mean_and_interval(row) for row in chances]))
    return results


def _surfaces(flips, spans, model, lapse):
    out = []
    for span in spans:
        span = round(min(span, 1e6)) if model == "capacity" else max(span, _SHORTEST_SPAN)
        choices = fastest(describe)(flips, forgetting_of(model, span))
        is_first = flips.place % 2 == 0
        out.append(
            [
                _heights(evidence_of(choices.only(np.flatnonzero(flips.counted & half)), lapse))
                for half in (is_first, ~is_first)
            ]
        )
    out = np.array(out)
    return np.exp(out - out.max(axis=(0, 2, 3), keepdims=True))


def _heights(evidence):
    cases = np.array([[np.outer(a, b).ravel() for b in (1 - POINTS, POINTS)] for a in (1 - POINTS, POINTS)]).reshape(
        4, -1
    )
    return (evidence.counts @ np.log(np.maximum(np.array(evidence[:4]).T @ cases, LEAST_CHANCE))).reshape(
        len(POINTS), -1
    )


def _likelihoods(surfaces, priors, number):
    sums = [np.einsum("psab,pa,pb->ps", surfaces[:, :, h], priors[2 * h], priors[2 * h + 1]) for h in (0, 1)]
    if number == 4:
        return sums[0] * sums[1]
    h, which = divmod(number, 2)
    flat = np.einsum("psab,ps->pab", surfaces[:, :, h], sums[1 - h] * priors[4][:, : surfaces.shape[1]])
    return np.einsum("pab,pa->pb" if which else "pab,pb->pa", flat, priors[number ^ 1])

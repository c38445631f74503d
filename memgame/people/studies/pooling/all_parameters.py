"""Pool all of a model's parameters at once.

One parameter can stand in for another, as a short half-life can for a low m3. So what a person's flips say about one
is averaged over the others, each weighted by what the class says about it. That is repeated until it settles.
"""

import numpy as np

from memgame.people.fitting.flips import Flips
from memgame.people.studies.pooling.on_a_grid import OnAGrid
from memgame.people.studies.pooling.one_parameter import POINTS, mean_and_interval, normalised, priors_from_others
from memgame.people.studies.pooling.quadratic import Quadratic
from memgame.people.studies.scales import Scale

_MOST_ROUNDS = 40
_SETTLED = 5e-4


def pooled(people: list[Flips], group: np.ndarray, scales: list[Scale], model: str, lapse: str) -> list[np.ndarray]:
    """For each parameter, a row to a person: the pooled estimate, and the ends of its interval."""
    values = [scale.from_unit(POINTS) for scale in scales]
    evidence = Quadratic(people, values, lapse) if model == "habits" else OnAGrid(people, values, model, lapse)
    chances = np.zeros((len(scales), len(people), len(POINTS)))
    for _ in range(_MOST_ROUNDS):
        means_before = chances @ POINTS
        evidence.begin_round()
        for parameter in range(len(scales)):
            likelihoods = normalised(evidence.likelihoods(parameter))
            priors = priors_from_others(likelihoods, group)
            evidence.learn(parameter, priors)
            chances[parameter] = normalised(likelihoods * priors)
        if abs(chances @ POINTS - means_before).max() < _SETTLED:
            break
    return [scale.from_unit(_summaries(of_one)) for scale, of_one in zip(scales, chances, strict=True)]


def _summaries(chances: np.ndarray) -> np.ndarray:
    """They are NaN if nothing is ruled out for anybody, since a mean would then be only the middle of the scale."""
    rows = np.array([mean_and_interval(of_person) for of_person in chances])
    return np.full_like(rows, np.nan) if (rows[:, 1:] == (0, 1)).all() else rows

"""Each person's exact likelihood, at every combination of the points of m1 to m4 and of the span.

At a given span, first flips depend only on m1 and m2, and second flips on m3 and m4. So two squares of points will do.
"""

import math

import numpy as np

from memgame.memory import CHANCES
from memgame.people.fitting.choices import describe
from memgame.people.fitting.flips import Flips
from memgame.people.fitting.likelihood import LEAST_CHANCE, Evidence, evidence_of
from memgame.people.fitting.models import forgetting_of
from memgame.people.fitting.speed import fastest
from memgame.people.studies.pooling.one_parameter import POINTS, normalised

_SPAN = len(CHANCES)  # Its place among the parameters.
_SHORTEST_HALF_LIFE = 0.01  # Stands for 0.

# A row for each of the four cases of `Evidence`: its chance at each point of the square.
_CASES = np.kron([1 - POINTS, POINTS], [1 - POINTS, POINTS])


class OnAGrid:
    def __init__(self, people: list[Flips], values: list[np.ndarray], model: str, lapse: str) -> None:
        spans = np.array([math.inf])
        if model == "capacity":
            spans = values[_SPAN].round()
        elif model == "decay":
            spans = np.maximum(values[_SPAN], _SHORTEST_HALF_LIFE)
        # By kind of flip, person, span, recall and explore.
        self._squares = np.stack([_squares_of(flips, spans, model, lapse) for flips in people], axis=1)
        self._priors = [np.ones((len(people), size)) for size in [len(POINTS)] * len(CHANCES) + [len(spans)]]

    def begin_round(self) -> None:
        """The squares hold wherever the estimates move to."""

    def likelihoods(self, parameter: int) -> np.ndarray:
        """A row to a person, with the other parameters averaged over their priors."""
        if parameter == _SPAN:
            return self._by_span(0) * self._by_span(1)
        kind, is_explore = divmod(parameter, 2)
        of_spans = normalised(self._by_span(1 - kind) * self._priors[_SPAN])
        square = np.einsum("psre,ps->pre", self._squares[kind], of_spans)
        if is_explore:
            return np.einsum("pre,pr->pe", square, self._priors[parameter - 1])
        return np.einsum("pre,pe->pr", square, self._priors[parameter + 1])

    def learn(self, parameter: int, priors: np.ndarray) -> None:
        self._priors[parameter] = priors

    def _by_span(self, kind: int) -> np.ndarray:
        recall, explore = self._priors[2 * kind : 2 * kind + 2]
        return normalised(np.einsum("psr,pr->ps", np.einsum("psre,pe->psr", self._squares[kind], explore), recall))


def _squares_of(flips: Flips, spans: np.ndarray, model: str, lapse: str) -> np.ndarray:
    """For first flips and for second, a square at each span, as a share of the greatest likelihood among them."""
    kinds = [np.flatnonzero(flips.counted & (flips.place % 2 == kind)) for kind in (0, 1)]
    by_span = {}
    for span in set(spans):
        choices = fastest(describe)(flips, forgetting_of(model, span))
        by_span[span] = [_heights(evidence_of(choices.only(rows), lapse)) for rows in kinds]
    heights = np.stack([by_span[span] for span in spans], axis=1)
    return np.exp(heights - heights.max(axis=(1, 2, 3), keepdims=True))


def _heights(evidence: Evidence) -> np.ndarray:
    by_case = np.transpose([evidence.neither, evidence.second_only, evidence.first_only, evidence.both])
    chances = np.maximum(by_case @ _CASES, LEAST_CHANCE)
    return (evidence.counts @ np.log(chances)).reshape(len(POINTS), len(POINTS))

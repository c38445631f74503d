"""Fit one model to one group's flips.

The capacity and decay models have a span, which is the capacity or the half-life. The best m1 to m4 are found at each
of many spans. The lapses model is either of them with an infinite span.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from memgame.cards.players import PaperPlayer
from memgame.experiments.forgetful_players import CapacityPlayer, DecayPlayer
from memgame.memory import CHANCES, Memory
from memgame.people.fitting.choices import Forgetting, describe
from memgame.people.fitting.flips import Flips
from memgame.people.fitting.likelihood import Evidence, evidence_of, line_at, log_likelihood
from memgame.people.fitting.search import Peak, extent, maximum
from memgame.people.fitting.speed import fastest


class Parameter(NamedTuple):
    """Its scale is "chance", from 0 to 1, or "positive", from 0 to infinity. Either end may be reached."""

    scale: str
    meaning: str


_MEMORIES = {
    "m1": Parameter("chance", "going for a known pair on the first flip"),
    "m2": Parameter("chance", "exploring on the first flip"),
    "m3": Parameter("chance", "going for the seen partner on the second flip"),
    "m4": Parameter("chance", "exploring on the second flip"),
}
PARAMETERS = {
    "lapses": _MEMORIES,
    "capacity": _MEMORIES | {"capacity": Parameter("positive", "the cards that memory holds")},
    "decay": _MEMORIES | {"half_life": Parameter("positive", "the flips in which a card's trace halves")},
}
MODELS = tuple(PARAMETERS)
_SPAN_NAMES = {"capacity": "capacity", "decay": "half_life"}

_DROP_95 = 1.920729  # Half the 95% point of chi-square with one degree of freedom.
_EQUAL_DECIMALS = 8  # Log-likelihoods that agree this far count as equal.
_WIDEST_PEAK = 0.02  # A flat top that is wider than this gives no single estimate.

_SHORTEST_HALF_LIFE = 0.25
_HALF_LIFE_DOUBLINGS = 14
_HALF_LIFE_REFINEMENTS = 7

# When predicting, memories are kept inside this range, so that one unforeseen lapse does not cost an infinite amount.
_CAUTIOUS_RANGE = (0.001, 0.999)


class Range(NamedTuple):
    low: float
    high: float


class Estimate(NamedTuple):
    """A parameter with its 95% interval. What the flips do not tell is NaN, and the note says so."""

    value: float
    low: float
    high: float
    note: str = ""


class Trial(NamedTuple):
    """The best fit at one span. The lists have an entry for the first flips of moves, and one for the second."""

    span: float
    evidence: list[Evidence]
    peaks: list[Peak]

    @property
    def height(self) -> float:
        return sum(peak.height for peak in self.peaks)

    @property
    def memories(self) -> list[float]:
        """m1 to m4."""
        return [memory for peak in self.peaks for memory in (peak.first, peak.second)]

    def ranges(self, level: float) -> list[Range]:
        """How far each of m1 to m4 can move, the others following, before the log-likelihood falls below `level`."""
        room = self.height - level
        ranges = []
        for evidence, peak in zip(self.evidence, self.peaks, strict=True):
            ranges.append(Range(*fastest(extent)(evidence, peak.first, peak.height - room)))
            ranges.append(Range(*fastest(extent)(evidence.swapped(), peak.second, peak.height - room)))
        return ranges


class Fitted:
    """The maximum of the likelihood, and profile-likelihood intervals around it."""

    def __init__(self, flips: Flips, model: str, lapse: str) -> None:
        self._flips = flips
        self._model = model
        self._lapse = lapse
        self._trials: dict[float, Trial] = {}
        self._try(math.inf)
        if model == "capacity":
            self._search_capacity()
        elif model == "decay":
            self._search_half_life()

    @property
    def best(self) -> Trial:
        """Of equally good trials, the one that forgets least."""
        return max(self._trials.values(), key=lambda trial: (round(trial.height, _EQUAL_DECIMALS), trial.span))

    @property
    def height(self) -> float:
        return self.best.height

    def values(self) -> dict[str, float]:
        """The point of the maximum. Where the flips say nothing about a parameter, it is one of many such points."""
        best = self.best
        return dict(zip(PARAMETERS[self._model], map(float, [*best.memories, best.span]), strict=False))

    def player(self) -> PaperPlayer:
        best = self.best
        m1, m2, m3, m4 = best.memories
        memory = Memory(m1, m2, m3, m4, self._lapse)
        if best.span == math.inf:
            return PaperPlayer(memory)
        return DecayPlayer(best.span, memory) if self._model == "decay" else CapacityPlayer(int(best.span), memory)

    def estimates(self) -> dict[str, Estimate]:
        """m1 to m4, and then the span if the model has one."""
        best = self.best
        level = best.height - _DROP_95
        intervals = self._memory_ranges(level)
        tops = self._memory_ranges(best.height - 10.0**-_EQUAL_DECIMALS)
        estimates = {
            name: _memory_estimate(name, value, interval, top)
            for name, value, interval, top in zip(CHANCES, best.memories, intervals, tops, strict=True)
        }
        if name := _SPAN_NAMES.get(self._model):
            spans = [float(trial.span) for trial in self._trials_above(level)]
            estimates[name] = _span_estimate(name, best.span, Range(min(spans), max(spans)))
        return estimates

    def score(self, flips: Flips) -> float:
        """The log-likelihood of other flips."""
        best = self.best
        total = 0.0
        for evidence, peak in zip(self._evidence(flips, best.span), best.peaks, strict=True):
            recall, explore = np.clip([peak.first, peak.second], *_CAUTIOUS_RANGE)
            total += log_likelihood(line_at(evidence, recall), explore)
        return total

    def _evidence(self, flips: Flips, span: float) -> list[Evidence]:
        """Of the first flips of moves, and of the second."""
        choices = fastest(describe)(flips, forgetting_of(self._model, span))
        is_first = flips.place % 2 == 0
        halves = [np.flatnonzero(flips.counted & half) for half in (is_first, ~is_first)]
        return [evidence_of(choices.only(rows), self._lapse) for rows in halves]

    def _try(self, span: float) -> None:
        if span not in self._trials:
            evidence = self._evidence(self._flips, span)
            self._trials[span] = Trial(span, evidence, [fastest(maximum)(half) for half in evidence])

    def _search_capacity(self) -> None:
        cards_seen = int(self._flips.card.max()) + 1
        for capacity in range(cards_seen):  # Room for all of them is no limit, and that has been tried.
            self._try(capacity)

    def _search_half_life(self) -> None:
        """Try a ladder of doublings. Then keep halving the gaps beside the best trial and at its interval's ends."""
        for doublings in range(_HALF_LIFE_DOUBLINGS):
            self._try(_SHORTEST_HALF_LIFE * 2.0**doublings)
        for _ in range(_HALF_LIFE_REFINEMENTS):
            best = self.best
            inside = {trial.span for trial in self._trials_above(best.height - _DROP_95)}
            for shorter, longer in itertools.pairwise(sorted(filter(math.isfinite, self._trials))):
                holds_an_end = (shorter in inside) != (longer in inside)
                if holds_an_end or best.span in (shorter, longer):
                    self._try(math.sqrt(shorter * longer))

    def _trials_above(self, level: float) -> list[Trial]:
        return [trial for trial in self._trials.values() if trial.height >= level]

    def _memory_ranges(self, level: float) -> list[Range]:
        """For each of m1 to m4, the values at which the log-likelihood reaches `level` with some span."""
        by_trial = [trial.ranges(level) for trial in self._trials_above(level)]
        return [
            Range(min(low for low, _ in ranges), max(high for _, high in ranges))
            for ranges in zip(*by_trial, strict=True)
        ]


def fitted(flips: Flips, model: str, lapse: str) -> Fitted:
    return Fitted(flips, model, lapse)


def forgetting_of(model: str, span: float) -> Forgetting:
    if model == "decay":
        return Forgetting(retention=0.5 ** (1 / span))
    return Forgetting(capacity=float(span))


def _memory_estimate(name: str, value: float, interval: Range, top: Range) -> Estimate:
    if interval == (0, 1):
        return _no_estimate(name)
    if top.high - top.low > _WIDEST_PEAK:
        return Estimate(math.nan, *interval, note=f"the log gives only a range for {name}")
    return Estimate(value, *interval)


def _span_estimate(name: str, value: float, interval: Range) -> Estimate:
    if interval.low <= _SHORTEST_HALF_LIFE and interval.high == math.inf:  # A capacity that low is 0.
        return _no_estimate(name)
    if value == math.inf:
        return Estimate(value, *interval, note="no sign of forgetting")
    return Estimate(value, *interval)


def _no_estimate(name: str) -> Estimate:
    return Estimate(math.nan, math.nan, math.nan, f"the log says nothing about {name}")

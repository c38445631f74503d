"""Fit one model to one group's flips.

The capacity and decay models have a span, which is the capacity or the half-life. The best m1 to m4 are found at each
of many spans. The lapses model is either of them with an infinite span. The habits model has too many
parameters for that, and has a search of its own in `habits`.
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
from memgame.people.fitting.habits.model import FittedHabits
from memgame.people.fitting.intervals import (
    CAUTIOUS_RANGE,
    DROP_95,
    EQUAL_DECIMALS,
    LONGEST_HALF_LIFE,
    SHORTEST_HALF_LIFE,
    Estimate,
    Range,
    half_life_range,
    no_estimate,
    span_estimate,
)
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
_HALF_LIFE = {"half_life": Parameter("positive", "the flips in which a card's trace halves")}
_HABITS = {
    "seen": Parameter("positive", "the weight of a seen card against an unseen one (1 is no habit)"),
    "last_move": Parameter("positive", "a further weight for the last move's cards"),
    "after_match": Parameter("positive", "a further weight for seen cards, just after a match"),
    "early": Parameter("positive", "a further weight for seen cards, while most are unseen"),
    "revisits": Parameter("positive", "a further weight for seen cards, in a game of many needless flips of them"),
    "newer_first": Parameter("positive", "the weight of a known pair's newer card against its older"),
    "next_card": Parameter("positive", "the weight of the next card in reading order"),
}
PARAMETERS = {
    "lapses": _MEMORIES,
    "capacity": _MEMORIES | {"capacity": Parameter("positive", "the cards that memory holds")},
    "decay": _MEMORIES | _HALF_LIFE,
    "habits": _MEMORIES | _HALF_LIFE | _HABITS,
}
MODELS = tuple(PARAMETERS)

_WIDEST_PEAK = 0.02  # A flat top that is wider than this gives no single estimate.

_FEWEST_REFINEMENTS = 7
_MOST_REFINEMENTS = 24
_FEWEST_TRIALS_INSIDE = 8  # On a huge log, the half-life's interval is narrower than the usual gaps between trials.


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
        return max(self._trials.values(), key=lambda trial: (round(trial.height, EQUAL_DECIMALS), trial.span))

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
        level = best.height - DROP_95
        intervals = self._memory_ranges(level)
        tops = self._memory_ranges(best.height - 10.0**-EQUAL_DECIMALS)
        estimates = {
            name: _memory_estimate(name, value, interval, top)
            for name, value, interval, top in zip(CHANCES, best.memories, intervals, tops, strict=True)
        }
        spans = [float(trial.span) for trial in self._trials_above(level)]
        if self._model == "capacity":
            estimates["capacity"] = self._capacity_estimate(min(spans), max(spans))
        elif self._model == "decay":
            estimates["half_life"] = span_estimate("half_life", best.span, half_life_range(min(spans), max(spans)))
        return estimates

    def score(self, flips: Flips) -> float:
        """The log-likelihood of other flips."""
        best = self.best
        total = 0.0
        for evidence, peak in zip(self._evidence(flips, best.span), best.peaks, strict=True):
            recall, explore = np.clip([peak.first, peak.second], *CAUTIOUS_RANGE)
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

    @property
    def _cards_seen(self) -> int:
        """In the deal that showed most. Room for all of them is no limit."""
        return int(self._flips.card.max()) + 1

    def _search_capacity(self) -> None:
        for capacity in range(self._cards_seen):
            self._try(capacity)

    def _capacity_estimate(self, least: float, greatest: float) -> Estimate:
        """If only one whole number fits, its interval is all that rounds to it."""
        value = self.best.span
        if least == greatest < math.inf:
            return Estimate(value, value - 0.5, value + 0.5, f"no capacity but {value} fits")
        return span_estimate("capacity", value, Range(min(least, float(self._cards_seen)), greatest))

    def _search_half_life(self) -> None:
        """Try a ladder of doublings. Then keep halving the gaps beside the best trial and at its interval's ends."""
        half_life = SHORTEST_HALF_LIFE
        while half_life <= LONGEST_HALF_LIFE:
            self._try(half_life)
            half_life *= 2
        for refinements in range(_MOST_REFINEMENTS):
            best = self.best
            inside = {trial.span for trial in self._trials_above(best.height - DROP_95)}
            if refinements >= _FEWEST_REFINEMENTS and len(inside) >= _FEWEST_TRIALS_INSIDE:
                break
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


def fitted(flips: Flips, model: str, lapse: str) -> Fitted | FittedHabits:
    """Any of the models. Both kinds of result have `values`, `estimates`, `height`, `score` and `player`."""
    return FittedHabits(flips, lapse) if model == "habits" else Fitted(flips, model, lapse)


def forgetting_of(model: str, span: float) -> Forgetting:
    if model == "decay":
        return Forgetting(retention=0.5 ** (1 / span))
    return Forgetting(capacity=float(span))


def _memory_estimate(name: str, value: float, interval: Range, top: Range) -> Estimate:
    if interval == (0, 1):
        return no_estimate(name)
    if top.high - top.low > _WIDEST_PEAK:
        return Estimate(math.nan, *interval, note=f"the log gives only a range for {name}")
    return Estimate(value, *interval)

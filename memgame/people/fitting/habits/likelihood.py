"""The habits model's chance of each flip, and its derivatives.

A point is an array: m1 to m4, the retention, which is the share of a trace that outlasts one flip, and then the
logarithm of each habit's weight, in the order of `HABITS`.
"""

from typing import NamedTuple

import numpy as np

from memgame.experiments.habits_player import HABITS
from memgame.memory import Memory
from memgame.paper import chain
from memgame.people.fitting.habits.situations import CELLS, LAST_MOVE, NEXT_CARD, UNSEEN, Situations
from memgame.people.fitting.likelihood import LEAST_DIVISOR

MEMORIES = slice(0, 4)
RETENTION = 4
LOG_WEIGHTS = slice(5, 5 + len(HABITS))

# For each cell, whether its cards are seen, are of the last move, and are the next card.
_KINDS = np.arange(CELLS) % NEXT_CARD
_TRAITS = np.array([_KINDS != UNSEEN, _KINDS == LAST_MOVE, np.arange(CELLS) >= NEXT_CARD], float)


class _Varying(NamedTuple):
    """Some numbers, and their derivatives by the retention."""

    value: np.ndarray
    by_retention: np.ndarray


class Likelihood:
    def __init__(self, situations: Situations, lapse: str) -> None:
        self._situations = situations
        self._flips = flips = situations.flips
        self._slip_with_target, self._slip_without = chain.chances_of(Memory(lapse=lapse))[-2:]
        self._traits = _TRAITS[:, flips.cell]
        self._chosen_cell = (flips.cell, np.arange(len(flips.cell)))
        self._ages = np.arange(situations.card_ages.shape[1])

    @property
    def has_reading_order(self) -> bool:
        return bool(self._situations.cards[NEXT_CARD:].any())

    def __call__(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log of each flip's chance, and the derivatives of those, with a row to a parameter."""
        flips = self._flips
        m1, m2, m3, m4 = map(float, point[MEMORIES])
        log_weight = dict(zip(HABITS, point[LOG_WEIGHTS], strict=True))
        recall = np.where(flips.is_second, m3, m1)
        explore = np.where(flips.is_second, m4, m2)
        retention = point[RETENTION]
        trace = _Varying(retention**self._ages, self._ages * retention ** (self._ages - 1.0))

        newer_share = 1 / (1 + np.exp(-log_weight["newer_first"]))
        in_mind, if_recalling = self._recall(trace, newer_share)
        weights = self._weights(log_weight)
        if_random, random_traits = self._pick(weights, self._situations.cards, 1.0)
        if_exploring, exploring_traits = self._explore(weights, trace, if_random, random_traits)

        slip_change = self._slip_with_target - self._slip_without
        slip = self._slip_without + slip_change * in_mind.value
        recalling = recall * in_mind.value
        may_explore = 1 - recalling - (1 - recall) * slip
        exploring = may_explore * explore
        at_random = np.maximum(1 - recalling - exploring, 0)
        recalled, explored = recalling * if_recalling.value, exploring * if_exploring.value
        chance = np.maximum(recalled + explored + at_random * if_random, LEAST_DIVISOR)

        recall_gain = if_recalling.value - if_random
        explore_gain = if_exploring.value - if_random
        by_recall = in_mind.value * recall_gain + (slip - in_mind.value) * explore * explore_gain
        by_explore = may_explore * explore_gain
        by_in_mind = recall * recall_gain - (recall + (1 - recall) * slip_change) * explore * explore_gain
        by_retention = by_in_mind * in_mind.by_retention + recalling * if_recalling.by_retention
        by_retention += exploring * if_exploring.by_retention
        by_seen, by_last_move, by_next_card = explored * exploring_traits + at_random * if_random * random_traits
        first = ~flips.is_second
        by_habit = {
            "seen": by_seen,
            "last_move": by_last_move,
            "after_match": by_seen * flips.after_match,
            "early": by_seen * flips.earliness,
            "revisits": by_seen * flips.revisit_share,
            "newer_first": first * recalled * (flips.is_newer - newer_share),
            "next_card": by_next_card,
        }
        by_memory = [half * by for half in (first, flips.is_second) for by in (by_recall, by_explore)]
        return np.log(chance), np.array([*by_memory, by_retention, *map(by_habit.get, HABITS)]) / chance

    def _recall(self, trace: _Varying, newer_share: float) -> tuple[_Varying, _Varying]:
        """The chance that a target comes to mind, and that going for one then gives the chosen card.

        A product of traces is the trace at the sum of their ages.
        """
        flips, targets = self._flips, self._situations.target_ages
        misses = np.maximum(1 - trace.value, LEAST_DIVISOR)
        none_in_mind = np.exp(targets @ np.log(misses))
        in_mind = _Varying(1 - none_in_mind, none_in_mind * (targets @ (trace.by_retention / misses)))

        share_of_pair = np.where(flips.is_newer, newer_share, 1 - newer_share)
        share = flips.is_target * np.where(flips.is_second, 1, share_of_pair)
        all_strengths = np.maximum(targets @ trace.value, LEAST_DIVISOR)
        chance = share * trace.value[flips.target_age] / all_strengths
        change = share * trace.by_retention[flips.target_age] - chance * (targets @ trace.by_retention)
        return in_mind, _Varying(chance, change / all_strengths)

    def _weights(self, log_weight: dict[str, float]) -> np.ndarray:
        """Of one card, by cell and flip."""
        flips = self._flips
        if_seen = np.exp(
            log_weight["seen"]
            + log_weight["after_match"] * flips.after_match
            + log_weight["early"] * flips.earliness
            + log_weight["revisits"] * flips.revisit_share
        )
        by_kind = np.array([np.ones_like(if_seen), if_seen, if_seen * np.exp(log_weight["last_move"])])
        return np.concatenate([by_kind, by_kind * np.exp(log_weight["next_card"])])

    def _pick(
        self, weights: np.ndarray, in_cells: np.ndarray, own: np.ndarray | float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The chosen card's chance when cards are picked in proportion to their weight times some amount.

        With it come the card's traits less those expected, which are the derivatives of the log of that chance.
        """
        masses = weights * in_cells
        total = np.maximum(masses.sum(axis=0), LEAST_DIVISOR)
        return weights[self._chosen_cell] * own / total, self._traits - _TRAITS @ masses / total

    def _explore(
        self, weights: np.ndarray, trace: _Varying, if_random: np.ndarray, random_traits: np.ndarray
    ) -> tuple[_Varying, np.ndarray]:
        """As `_pick`, with a card's newness as the amount. If no card seems new at all, the card is a random one."""
        situations, age, is_seen = self._situations, self._flips.age, self._traits[0]
        newness = situations.cards - (situations.card_ages @ trace.value).reshape(CELLS, -1)
        chance, traits = self._pick(weights, newness, 1 - is_seen * trace.value[age])

        total = (weights * newness).sum(axis=0)
        total_fall = (weights * (situations.card_ages @ trace.by_retention).reshape(CELLS, -1)).sum(axis=0)
        own_fall = weights[self._chosen_cell] * is_seen * trace.by_retention[age]
        any_new = total > 0
        change = any_new * (chance * total_fall - own_fall) / np.maximum(total, LEAST_DIVISOR)
        return _Varying(np.where(any_new, chance, if_random), change), np.where(any_new, traits, random_traits)

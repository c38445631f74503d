"""What each flip's choice looked like to a player who forgets in a given way.

A card leaves a trace in the player's mind: 1 when it is flipped, less as it fades, and 0 if it is unseen or forgotten.
The paper's player forgets nothing, so its traces are all 0 or 1.

This code is compiled for large logs. The ways of choosing read the mind's arrays before they branch to a result,
because Numba otherwise counts references to the arrays on every flip, which makes it seven times slower.
"""

import math
from typing import NamedTuple

import numpy as np

from memgame.people.fitting.flips import Flips
from memgame.people.logs.deals import UNKNOWN


class Forgetting(NamedTuple):
    """The most cards that are kept between moves, and the share of a trace that outlasts one flip."""

    capacity: float = math.inf
    retention: float = 1.0


class Choices(NamedTuple):
    """For each flip: the chance of having a target in mind, and the chosen card's chance by each way of choosing."""

    target_in_mind: np.ndarray
    if_recalling: np.ndarray
    if_exploring: np.ndarray
    if_random: np.ndarray

    def only(self, rows: np.ndarray) -> "Choices":
        return Choices(*(column[rows] for column in self))


class _Mind(NamedTuple):
    """For each card of a game: its trace, when it was last flipped (infinite if it is not in mind), and its partner."""

    trace: np.ndarray
    flipped_at: np.ndarray
    partner: np.ndarray


def describe(flips: Flips, forgetting: Forgetting) -> Choices:
    """Follow the player's mind through each game, and describe each choice just before it is made."""
    count = len(flips.card)
    choices = Choices(np.empty(count), np.empty(count), np.empty(count), np.empty(count))
    end = 0
    while end < count:
        start = end
        end, cards = _size_of_game(flips, start)
        mind = _Mind(np.zeros(cards), np.full(cards, np.inf), np.full(cards, UNKNOWN))
        for flip in range(start, end):
            card = flips.card[flip]
            on_table = flips.on_table[flip]
            is_first = flips.place[flip] % 2 == 0

            if is_first:
                target_in_mind, if_recalling = _recall_a_pair(mind, card)
            else:
                target_in_mind, if_recalling = _recall_the_partner(mind, flips.card[flip - 1], card)
            if_random = 1 / (on_table if is_first else on_table - 1)
            choices.target_in_mind[flip] = target_in_mind
            choices.if_recalling[flip] = if_recalling
            choices.if_exploring[flip] = _explore(mind, card, on_table, if_random)
            choices.if_random[flip] = if_random

            _fade(mind, forgetting.retention)
            _see(mind, card, flips.partner[flip], flip)
            if not is_first:
                _end_move(mind, flips.card[flip - 1], card, forgetting.capacity)
    return choices


def _size_of_game(flips: Flips, start: int) -> tuple[int, int]:
    """The row after its last, and how many of its cards have a number."""
    end = start
    cards = 0
    while end < len(flips.place) and flips.place[end] == end - start:
        cards = max(cards, flips.card[end] + 1, flips.partner[end] + 1)
        end += 1
    return end, cards


# The ways of choosing


def _recall_a_pair(mind: _Mind, chosen: int) -> tuple[float, float]:
    """The chance that some known pair comes to mind, and that going for one then gives the chosen card.

    A pair's strength is the product of its two traces. Pairs are picked in proportion to it, and then either card.
    """
    none_in_mind = 1.0
    all_strengths = 0.0
    for card in range(len(mind.trace)):
        if mind.partner[card] > card:  # Take each pair once.
            strength = mind.trace[card] * _trace_of_partner(mind, card)
            none_in_mind *= 1 - strength
            all_strengths += strength
    chosen_strength = mind.trace[chosen] * _trace_of_partner(mind, chosen)
    if all_strengths == 0:
        return 0.0, 0.0
    return 1 - none_in_mind, chosen_strength / all_strengths / 2


def _recall_the_partner(mind: _Mind, face_up: int, chosen: int) -> tuple[float, float]:
    """The chance that the face-up card's partner comes to mind, and that going for it then gives the chosen card."""
    in_mind = _trace_of_partner(mind, face_up)
    is_target = chosen == mind.partner[face_up] and in_mind > 0
    return in_mind, 1.0 if is_target else 0.0


def _trace_of_partner(mind: _Mind, card: int) -> float:
    partner = mind.partner[card]
    trace = mind.trace[partner]
    return 0.0 if partner == UNKNOWN else trace


def _explore(mind: _Mind, chosen: int, on_table: int, if_random: float) -> float:
    """The chosen card's chance, when cards are picked in proportion to how new they seem: 1 less their trace."""
    all_newness = float(on_table)
    for card in range(len(mind.trace)):
        all_newness -= mind.trace[card]
    newness = 1 - mind.trace[chosen]
    return newness / all_newness if all_newness > 0 else if_random


# Remembering and forgetting


def _fade(mind: _Mind, retention: float) -> None:
    if retention < 1:
        for card in range(len(mind.trace)):
            mind.trace[card] *= retention


def _see(mind: _Mind, card: int, partner: int, flip: int) -> None:
    mind.trace[card] = 1.0
    mind.flipped_at[card] = flip
    mind.partner[card] = partner


def _end_move(mind: _Mind, first: int, second: int, capacity: float) -> None:
    if mind.partner[first] == second:
        _forget(mind, first)
        _forget(mind, second)
    room = int(min(capacity, len(mind.trace)))
    for _ in range(_cards_in_mind(mind) - room):
        _forget(mind, _oldest(mind))


def _cards_in_mind(mind: _Mind) -> int:
    count = 0
    for card in range(len(mind.trace)):
        if mind.flipped_at[card] < np.inf:
            count += 1
    return count


def _oldest(mind: _Mind) -> int:
    oldest = 0
    for card in range(len(mind.trace)):
        if mind.flipped_at[card] < mind.flipped_at[oldest]:
            oldest = card
    return oldest


def _forget(mind: _Mind, card: int) -> None:
    mind.trace[card] = 0.0
    mind.flipped_at[card] = np.inf

"""The rules of the game as checks on arrays, which spare a sound log the card-by-card replay.

A *deal* is a game, or the part of one before or after a reshuffle.
"""

import numpy as np
import pandas as pd

from memgame.people.logs.game_boundaries import count_before

UNKNOWN = -1


class Deals:
    """Deals that have yet to be checked. Each array has an entry to a flip.

    Args:
        positions: where each card lies.
        pair_labels: what each card shares with its partner. Missing where the log cannot tell.
        place: how many flips of its deal came before.
    """

    def __init__(self, positions: pd.Series, pair_labels: pd.Series, place: np.ndarray) -> None:
        self.place = place
        self.row = np.arange(len(place), dtype=np.int64)
        self.start = self.row - place
        self.card = self.numbered(positions)
        self.pair = self.numbered(pair_labels)
        self.has_face = self.pair != UNKNOWN
        self.is_second = place % 2 == 1
        self.is_match = self.is_second & self.has_face & (self.pair == np.roll(self.pair, 1))
        self.lowest_of_pair = self._least(self.card, labels=self.pair)
        self.highest_of_pair = self._greatest(self.card, labels=self.pair)
        self.last_flip_of_card = self._greatest(self.row, labels=self.card)

    def breaks_a_rule(self) -> np.ndarray:
        is_face_up = self.is_second & (self.card == np.roll(self.card, 1))
        is_taken = self.is_match | np.roll(self.is_match, -1)
        comes_back = is_taken & (self.row < self.last_flip_of_card)
        is_third_copy = self.has_face & (self.lowest_of_pair < self.card) & (self.card < self.highest_of_pair)
        return self.changes(self.pair) | is_face_up | comes_back | is_third_copy

    def changes(self, values: np.ndarray) -> np.ndarray:
        """Where a card has another value than at its last flip."""
        return values != values[self.last_flip_of_card]

    def partner(self) -> np.ndarray:
        other_card = np.where(self.card == self.lowest_of_pair, self.highest_of_pair, self.lowest_of_pair)
        return np.where(self.has_face & (other_card != self.card), other_card, UNKNOWN)

    def judgeable(self) -> np.ndarray:
        """False once two cards of unknown face have been seen, since they might be a pair."""
        is_new = self.row == self._least(self.row, labels=self.card)
        return count_before(is_new & ~self.has_face, self.place) < 2

    def numbered(self, labels: pd.Series) -> np.ndarray:
        """Number the labels of each deal from 0, in the order first seen. A missing label is UNKNOWN."""
        codes = pd.factorize(labels)[0]
        present = codes >= 0
        deal_and_label = self.start * len(codes) + codes
        numbers = np.full(len(codes), UNKNOWN)
        numbers[present] = pd.factorize(deal_and_label[present])[0]
        used_before = np.append(0, np.maximum.accumulate(numbers) + 1)
        return np.where(present, numbers - used_before[self.start], UNKNOWN)

    def _greatest(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The greatest value among a deal's flips of the same card, or of the same pair."""
        # A deal has no more cards or pairs than flips, so two deals never share a group.
        spare_group = len(values)  # For the flips whose label is unknown.
        group = np.where(labels == UNKNOWN, spare_group, self.start + labels)
        greatest = np.full(spare_group + 1, values.min())
        np.maximum.at(greatest, group, values)
        return greatest[group]

    def _least(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return -self._greatest(-values, labels)


def deal_begins(flips: pd.DataFrame, place: np.ndarray) -> np.ndarray:
    """Which flips begin a deal, given each one's place in its game. Cards are only reshuffled between moves.

    A `reshuffled` mark on a move's first flip stands for a reshuffle before the move, and one on its second flip for a
    reshuffle after it. A run of marks stands for one reshuffle, at its start. A `reshuffles` column counts the game's
    reshuffles so far.
    """
    is_first = place % 2 == 0
    begins = place == 0
    if "reshuffles" in flips:
        counts = pd.factorize(flips["reshuffles"])[0]
        begins |= is_first & (counts != np.roll(counts, 2))
    if "reshuffled" in flips and flips["reshuffled"].dtype == bool:
        marks = flips["reshuffled"].to_numpy()
        starts_a_run = marks & ~(np.roll(marks, 1) & (place > 0))
        begins |= is_first & (starts_a_run | np.roll(starts_a_run, 1))
    return begins

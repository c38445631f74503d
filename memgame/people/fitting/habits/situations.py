"""All that the habits model needs to know of the table before each flip. None of it depends on the parameters.

A face-down card is in one of six cells. It is unseen, or of the last move, or seen before that; and it is the next card
along, or it is not. The cards of a cell share their habits, so it is enough to know how many they are, and how old.
"""

import bisect
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from memgame.people.fitting.flips import Flips
from memgame.people.logs.deals import UNKNOWN

UNSEEN, OLDER, LAST_MOVE = range(3)
NEXT_CARD = 3  # Added to one of those.
CELLS = 6


class Situation(NamedTuple):
    """One flip. For a whole log, each field is an array with an entry to a flip."""

    is_second: Any
    after_match: Any
    earliness: Any  # The share of the face-down cards that are unseen, less the share that are seen.
    revisit_share: Any
    cell: Any  # This and the rest are of the chosen card.
    age: Any  # 0 if it is unseen.
    is_target: Any
    target_age: Any  # The sum of the ages of its target's face-down cards.
    is_newer: Any  # Than its partner, if it is of a known pair.


_TYPES = Situation(bool, float, float, float, int, int, bool, int, bool)


class Situations(NamedTuple):
    """The counted flips of a log. The two tables of ages are sparse, with a column for each age."""

    flips: Situation
    cards: np.ndarray  # How many there are, by cell and flip.
    card_ages: Any  # How many seen cards have each age, with a row for each cell and flip.
    target_ages: Any  # How many targets have each sum of ages, with a row for each flip.


class _Ages:
    """A sparse table of ages, which is built a row at a time."""

    def __init__(self) -> None:
        self._ages: list[int] = []
        self._row_ends = [0]

    def add_row(self, ages: list[int]) -> None:
        self._ages += ages
        self._row_ends.append(len(self._ages))

    def table(self, width: int) -> Any:
        from scipy import sparse

        entries = (np.ones(len(self._ages)), np.array(self._ages, int), self._row_ends)
        return sparse.csr_matrix(entries, shape=(len(self._row_ends) - 1, width))


class _Table:
    """One deal, as it stands between flips."""

    def __init__(self, cards_in_order: list[int]) -> None:
        self.now = 0
        self.face_up: int | None = None
        self.flipped_at: dict[int, int] = {}  # Of the seen cards that are face down.
        self.partner: dict[int, int] = {}
        self.after_match = False
        self.revisits = [0, 0]
        self._cards_in_order = cards_in_order
        self._place_of = {card: place for place, card in enumerate(cards_in_order)}
        self._places_left = list(range(len(cards_in_order)))
        self._last_place = -1

    def age(self, card: int) -> int:
        return self.now - 1 - self.flipped_at[card]

    def next_card(self) -> int | None:
        index = bisect.bisect(self._places_left, self._last_place)
        return self._cards_in_order[self._places_left[index]] if index < len(self._places_left) else None

    def cell_of(self, card: int, next_card: int | None) -> int:
        along = NEXT_CARD if card == next_card else 0
        if card not in self.flipped_at:
            return along + UNSEEN
        return along + (LAST_MOVE if self.flipped_at[card] // 2 == self.now // 2 - 1 else OLDER)

    def targets(self) -> dict[int, int]:
        """For each card worth recalling, the sum of the ages of its target's face-down cards."""
        seen, partner = self.flipped_at, self.partner
        if self.face_up is None:
            return {card: self.age(card) + self.age(partner[card]) for card in seen if partner[card] in seen}
        wanted = partner[self.face_up]
        return {wanted: self.age(wanted)} if wanted in seen else {}

    def flip(self, card: int, partner: int, is_target: bool) -> None:
        self.revisits[self.now % 2] += card in self.flipped_at and not is_target
        self.flipped_at.pop(card, None)
        self.partner[card] = partner
        self._last_place = self._place_of.get(card, -1)
        if self.face_up is None:
            self.face_up = card
        else:
            self._end_move(self.face_up, card)
        self.now += 1

    def _end_move(self, first: int, second: int) -> None:
        self.face_up = None
        self.after_match = self.partner[first] == second
        if not self.after_match:
            self.flipped_at |= {first: self.now - 1, second: self.now}
        elif self._places_left:
            self._places_left.remove(self._place_of[first])
            self._places_left.remove(self._place_of[second])


def situations_of(flips: Flips) -> Situations:
    rows, unseen_counts = [], []
    card_ages, target_ages = _Ages(), _Ages()
    for table, card, face_down, targets in _counted_flips(flips):
        next_card = table.next_card()
        ages: list[list[int]] = [[] for _ in range(CELLS)]
        for other in table.flipped_at:
            ages[table.cell_of(other, next_card)].append(table.age(other))
        for in_cell in ages:
            card_ages.add_row(in_cell)
        is_second = table.face_up is not None
        target_ages.add_row([age for one, age in targets.items() if is_second or one < table.partner[one]])
        unseen = face_down - len(table.flipped_at)
        is_next_unseen = next_card is not None and next_card not in table.flipped_at
        unseen_counts.append((unseen - is_next_unseen, is_next_unseen))
        rows.append(_situation(table, card, table.cell_of(card, next_card), targets, face_down))

    width = 2 * int(flips.place.max()) + 1
    cell_by_cell = np.arange(CELLS * len(rows)).reshape(-1, CELLS).T.ravel()
    by_cell = card_ages.table(width)[cell_by_cell]
    cards = (by_cell @ np.ones(width)).reshape(CELLS, -1)
    cards[[UNSEEN, NEXT_CARD + UNSEEN]] = np.reshape(unseen_counts, (-1, 2)).T
    columns = np.array(rows, float).reshape(-1, len(Situation._fields)).T
    typed = (column.astype(kind) for column, kind in zip(columns, _TYPES, strict=True))
    return Situations(Situation(*typed), cards, by_cell, target_ages.table(width))


def _situation(table: _Table, card: int, cell: int, targets: dict[int, int], face_down: int) -> Situation:
    is_second = table.face_up is not None
    age = table.age(card) if card in table.flipped_at else 0
    target_age = targets.get(card, 0)
    return Situation(
        is_second,
        table.after_match,
        earliness=1 - 2 * len(table.flipped_at) / face_down,
        revisit_share=table.revisits[is_second] / max(table.now // 2, 1),
        cell=cell,
        age=age,
        is_target=card in targets,
        target_age=target_age,
        is_newer=2 * age < target_age,
    )


def _counted_flips(flips: Flips) -> Iterator[tuple[_Table, int, int, dict[int, int]]]:
    """Just before each counted flip: the table, the card, the number of face-down cards, and the targets."""
    starts = np.flatnonzero(flips.place == 0).tolist()
    columns = (flips.card, flips.partner, flips.on_table - flips.place % 2, flips.counted)
    for start, end in zip(starts, [*starts[1:], len(flips.card)], strict=True):
        deal = slice(start, end)
        table = _Table(_cards_in_reading_order(flips.card[deal], flips.reading_order[deal], flips.on_table[start]))
        for card, partner, face_down, counts in zip(*(column[deal].tolist() for column in columns), strict=True):
            targets = table.targets()
            if counts:
                yield table, card, face_down, targets
            table.flip(card, partner, is_target=card in targets)


def _cards_in_reading_order(cards: np.ndarray, places: np.ndarray, dealt: int) -> list[int]:
    """A deal's cards, row by row, or none if the log does not tell where they lie.

    If some were never flipped, they are taken to fill the first empty places, and are given negative numbers of their
    own. That cannot be done on a board with gaps.
    """
    if (places == UNKNOWN).any():
        return []
    card_at = dict(zip(places.tolist(), cards.tolist(), strict=True))
    if not len(card_at) == len(set(card_at.values())) == cards.max() + 1:
        return []
    if len(card_at) == dealt:
        return [card_at[place] for place in sorted(card_at)]
    return [card_at.get(place, UNKNOWN - 1 - place) for place in range(dealt)] if max(card_at) < dealt else []

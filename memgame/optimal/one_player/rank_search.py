"""Find the best solitaire move in every state, by weighing each move that shows a hidden card.

A move opens with a hidden card, or with a seen card of some kind, which a hidden one then follows. After a hidden card,
the second may be a seen card that matches, another hidden card, or a seen card that does not match. When both cards
are chosen at once, the second cannot depend on the first.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from memgame._progress import progress_bar
from memgame.optimal.one_player.misses import Edges, unit_chance, zeros
from memgame.optimal.one_player.rank_states import RankStates

SECOND_CARDS = ("matching card", "hidden card", "other seen card")
MATCH, HIDDEN, OTHER, SEEN_FIRST = range(4)


class Weighed(NamedTuple):
    """The choices in some states. There is an entry for each kind that is present in each state."""

    row: np.ndarray
    kind: np.ndarray
    second: np.ndarray  # The best second card after a hidden card of this kind.
    opens: np.ndarray  # Whether it is best to open with a seen card of this kind.
    edges: Edges


class RankSearch:
    """Best play from every state with at most `ranks` ranks."""

    def __init__(self, ranks: int, known: int, copies: int, simultaneous: bool, hold: bool, fractions: bool) -> None:
        self.space, self.simultaneous, self.fractions = RankStates(ranks, copies, hold), simultaneous, fractions
        self.states = len(self.space.counts)
        self.deal = self.space.number_of([(copies - 1, 1)] * known + [(copies, 0)] * (ranks - known))
        self.misses = zeros(self.states, fractions)
        self.second = np.full(self.space.counts.shape, -1, np.int8)
        self.opening = np.full(self.states, -1, np.int16)
        with progress_bar(self.states, "Solving") as bar:
            for rows in self.space.by_unseen()[1:]:
                row, kind, second, opens, edges = self._weigh(rows)
                self.misses[rows] = self._cost(edges)
                self.second[rows[row], kind], self.opening[rows[row[opens]]] = second, kind[opens]
                bar.update(len(rows))

    def layers(self) -> Iterator[tuple[np.ndarray, Edges]]:
        return ((rows, self._weigh(rows).edges) for rows in self.space.by_unseen()[1:])

    def _cost(self, edges: Edges) -> np.ndarray:
        return edges.average(self.misses[edges.end] + edges.miss)

    def _plans(self, state: np.ndarray, kind: np.ndarray, unseen: int) -> list[Edges]:
        """For MATCH, HIDDEN, OTHER and SEEN_FIRST in turn, the outcomes from each entry at which it is possible."""
        space, sure = self.space, unit_chance(1, self.fractions)
        hidden, has_seen = space.hidden[kind], space.seen[kind] > 0
        others = space.counts[state] * space.hidden
        others[np.arange(len(kind)), kind] -= hidden
        shown, taken = space.shown[state, kind], space.taken[state, kind]
        waste = (space.counts[state] @ space.seen > space.seen[kind]) & (not self.simultaneous)
        match = has_seen & (not self.simultaneous)
        last = np.arange(len(space.kinds) + 1) == len(space.kinds)

        def gamble(ways: np.ndarray, total: int, ends: list[np.ndarray], lucky: bool) -> Edges:
            unit = unit_chance(max(total, 1), self.fractions)
            return Edges.from_columns(ways, unit, np.column_stack(ends), ~last, last & lucky)

        return [
            Edges.from_columns(match[:, None], sure, taken[:, None], [0], [0]),
            gamble(np.c_[others, hidden - 1], unseen - 1, [space.shown[shown], space.paired[state, kind]], True),
            Edges.from_columns(waste[:, None], sure, shown[:, None], [1], [0]),
            gamble(np.c_[others, hidden] * has_seen[:, None], unseen, [space.shown[state], taken], False),
        ]

    def _weigh(self, rows: np.ndarray) -> Weighed:
        cards = self.space.counts[rows] * self.space.hidden
        row, kind = np.nonzero(cards)
        unseen = int(cards[0].sum())
        plans = self._plans(rows[row], kind, unseen)
        costs = zeros((len(plans), len(row)), self.fractions) + unseen + 1  # Dearer than anything that is possible.
        for cost, plan in zip(costs, plans, strict=True):
            cost[plan.start[np.diff(plan.start, prepend=-1) > 0]] = self._cost(plan)

        slack: Any = 0 if self.fractions else 1e-11  # A tie goes to the plan that is listed first.
        second = np.argmax(costs[:SEEN_FIRST] <= costs[:SEEN_FIRST].min(axis=0) + slack, axis=0)
        first_chance = cards[row, kind].astype(costs.dtype) * unit_chance(unseen, self.fractions)
        firsts = np.flatnonzero(np.diff(row, prepend=-1))
        hidden_first = np.add.reduceat(first_chance * costs[second, np.arange(len(row))], firsts)
        seen_first = np.minimum.reduceat(costs[SEEN_FIRST], firsts)
        turns_seen = (seen_first < hidden_first - slack)[row]
        opens = turns_seen & (costs[SEEN_FIRST] == seen_first[row])
        opens[np.flatnonzero(opens)[np.diff(row[opens], prepend=-1) == 0]] = False

        parts = []
        for number, plan in enumerate(plans):
            used = opens if number == SEEN_FIRST else ~turns_seen & (second == number)
            start, chance, *rest = (column[used[plan.start]] for column in plan)
            parts.append((row[start], chance if number == SEEN_FIRST else chance * first_chance[start], *rest))
        columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        order = np.argsort(columns[0], kind="stable")
        return Weighed(row, kind, second, opens, Edges(*(column[order] for column in columns)))

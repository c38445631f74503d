"""Find the best solitaire move in every state, by weighing each move that shows a hidden card.

A move opens with a hidden card, or with a seen card of some kind, which a hidden one then follows. After a hidden card,
the second may be a seen card that matches, another hidden card, or a seen card that does not match. When both cards
are chosen at once, the second cannot depend on the first.

A whole layer of states is weighed at once. An *entry* is one state together with one kind of rank that it has: the kind
of the first card. A *cost* is an expected number of misses.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from memgame._progress import progress_bar
from memgame.optimal.one_player.misses import Branch, Edges, first_of_each, one_in, zeros
from memgame.optimal.one_player.rank_states import Kind, RankStates

# The plans for an entry: three second cards to follow a hidden card of its kind, or opening with a seen one.
MATCH, HIDDEN, OTHER, SEEN_FIRST = range(4)
SECOND_CARDS = {MATCH: "matching card", HIDDEN: "hidden card", OTHER: "other seen card"}
NO_KIND = NO_PLAN = -1
_TIE = 1e-11


class _Entries(NamedTuple):
    """The entries of one layer, in order of state."""

    row: np.ndarray  # The state's place in the layer.
    state: np.ndarray
    kind: np.ndarray
    chance: np.ndarray  # That a hidden card is of this kind.
    unseen: int


class _Choices(NamedTuple):
    """For each entry, what is best."""

    second: np.ndarray  # The second card after a hidden card of this kind.
    hidden_first: np.ndarray  # Whether its state opens with a hidden card.
    opens: np.ndarray  # Whether its state opens with a seen card of this very kind.


class RankSearch:
    """Best play from every state with at most `ranks` ranks.

    Attributes:
        misses: for each state, its cost.
        opening: for each state, the kind of seen card to open with, or `NO_KIND` to open with a hidden card.
        second: for each state and kind, the second card after a hidden card of that kind.
    """

    def __init__(self, ranks: int, known: int, copies: int, simultaneous: bool, hold: bool, fractions: bool) -> None:
        self.simultaneous = simultaneous
        self.fractions = fractions
        self.space = RankStates(ranks, copies, hold)
        self.states = len(self.space.counts)
        one_card_seen = [Kind(hidden=copies - 1, seen=1)] * known
        untouched = [Kind(hidden=copies, seen=0)] * (ranks - known)
        self.deal = self.space.number_of(one_card_seen + untouched)

        self.misses = zeros(self.states, fractions)
        self.opening = np.full(self.states, NO_KIND, np.int16)
        self.second = np.full(self.space.counts.shape, NO_PLAN, np.int8)
        with progress_bar(self.states, "Solving") as bar:
            for states in self.space.layers():
                self._solve(states)
                bar.update(len(states))

    def layers(self) -> Iterator[tuple[np.ndarray, Edges]]:
        """Each layer with the edges of its best moves. These are weighed again, since they are too many to keep."""
        for states in self.space.layers():
            _, edges = self._weigh(self._entries(states))
            yield states, edges

    def _solve(self, states: np.ndarray) -> None:
        entries = self._entries(states)
        choices, edges = self._weigh(entries)
        self.misses[states] = self._cost(edges)
        self.second[entries.state, entries.kind] = choices.second
        self.opening[entries.state[choices.opens]] = entries.kind[choices.opens]

    def _entries(self, states: np.ndarray) -> _Entries:
        hidden_cards = self.space.counts[states] * self.space.hidden
        unseen = int(hidden_cards[0].sum())
        row, kind = np.nonzero(hidden_cards)
        chance = hidden_cards[row, kind].astype(self.misses.dtype) * one_in(unseen, self.fractions)
        return _Entries(row, states[row], kind, chance, unseen)

    def _weigh(self, entries: _Entries) -> tuple[_Choices, Edges]:
        plans = self._plans(entries)
        choices = self._choose(entries, plans)
        return choices, _best_moves(entries, plans, choices)

    def _cost(self, edges: Edges) -> np.ndarray:
        return edges.average(self.misses[edges.end] + edges.miss)

    def _plans(self, entries: _Entries) -> dict[int, Edges]:
        """For each plan, its edges from each entry at which it is possible."""
        space = self.space
        state, kind = entries.state, entries.kind
        counts = space.counts[state]
        shown = space.shown[state, kind]
        taken = space.taken[state, kind]

        # The hidden cards of the first card's own rank, and those of all the other ranks, by kind.
        own_hidden = space.hidden[kind]
        others_hidden = counts * space.hidden
        others_hidden[np.arange(len(kind)), kind] -= own_hidden

        own_is_seen = space.seen[kind] > 0
        if self.simultaneous:
            may_match = may_miss = np.zeros(len(kind), bool)
        else:
            may_match = own_is_seen
            may_miss = counts @ space.seen > space.seen[kind]

        hidden_second = [
            Branch(others_hidden, space.shown[shown], miss=True),
            Branch(own_hidden - 1, space.paired[state, kind], lucky=True),
        ]
        seen_first = [
            Branch(np.where(own_is_seen[:, np.newaxis], others_hidden, 0), space.shown[state], miss=True),
            Branch(np.where(own_is_seen, own_hidden, 0), taken),
        ]
        certain = one_in(1, self.fractions)
        return {
            MATCH: Edges.from_branches([Branch(may_match, taken)], certain),
            HIDDEN: Edges.from_branches(hidden_second, one_in(max(entries.unseen - 1, 1), self.fractions)),
            OTHER: Edges.from_branches([Branch(may_miss, shown, miss=True)], certain),
            SEEN_FIRST: Edges.from_branches(seen_first, one_in(entries.unseen, self.fractions)),
        }

    def _choose(self, entries: _Entries, plans: dict[int, Edges]) -> _Choices:
        """The cheapest plans. A tie goes to the plan that is listed first, and then to the first kind."""
        impossible = entries.unseen + 1  # More misses than any game from here can have.
        costs = zeros((len(plans), len(entries.row)), self.fractions) + impossible
        for plan, edges in plans.items():
            possible_at = edges.start[first_of_each(edges.start)]
            costs[plan, possible_at] = self._cost(edges)
        tie = 0 if self.fractions else _TIE

        second_costs = costs[:SEEN_FIRST]
        second = np.argmax(second_costs <= second_costs.min(axis=0) + tie, axis=0)
        cost_after_hidden = second_costs[second, np.arange(len(second))]

        # The kind of a hidden first card is left to chance, and that of a seen one is chosen.
        first_entries = first_of_each(entries.row)
        cost_of_hidden_first = np.add.reduceat(entries.chance * cost_after_hidden, first_entries)
        cost_of_seen_first = np.minimum.reduceat(costs[SEEN_FIRST], first_entries)
        seen_is_better = (cost_of_seen_first < cost_of_hidden_first - tie)[entries.row]

        best_kinds = np.flatnonzero(seen_is_better & (costs[SEEN_FIRST] == cost_of_seen_first[entries.row]))
        opens = np.zeros(len(second), bool)
        opens[best_kinds[first_of_each(entries.row[best_kinds])]] = True
        return _Choices(second, ~seen_is_better, opens)


def _best_moves(entries: _Entries, plans: dict[int, Edges], choices: _Choices) -> Edges:
    """The edges of the chosen plans, starting from the states of the layer rather than from its entries."""
    parts = []
    for plan, edges in plans.items():
        if plan == SEEN_FIRST:
            edges = edges.selected(choices.opens[edges.start])
            chance = edges.chance
        else:
            is_followed = choices.hidden_first & (choices.second == plan)
            edges = edges.selected(is_followed[edges.start])
            chance = edges.chance * entries.chance[edges.start]
        parts.append(edges._replace(start=entries.row[edges.start], chance=chance))
    return Edges.merged(parts)

"""A bot of our own design: it leaves scarce bonuses to the opponent, who must spend pairs that it will need later."""

import math
from collections import defaultdict
from random import Random
from typing import Any

from memgame.matchgame.chain_race import MOST_GIVEN_UP, Stock, gain_from_waiting, one_fewer
from memgame.matchgame.ladder import Chain, Eyes, Pair

_MOST_STOCKS = 1000  # A board with more combinations of pairs left is played without the solved race.
_MOST_IDLE_WAITS = 2  # An opponent who has stopped matching must not be waited for.


class Spoiler(Chain):
    """Sees only the tiles that it must, misses on purpose while the solved race says that pays, and then chains."""

    def __init__(self, eyes: Eyes, rng: Random) -> None:
        super().__init__(eyes, rng)
        self.previous_state: dict[str, Any] = {}
        self.their_stocks: dict[Stock, float] = {}  # The chance of each stock that the opponent may have.
        self.has_surveyed = False
        self.idle_waits = 0

    def choose(self) -> Pair | None:
        self.category_names = sorted(set(self.categories), key=str)
        self.full_stock = tuple(self.categories.count(name) // 2 for name in self.category_names)
        self.follow_opponent()
        self.pairs += self.deduced_pairs()

        if not self.has_surveyed:
            # One tile of each category may stay unseen, because its partner can be deduced.
            needed = [index for name in self.category_names for index in self.in_category(name, self.unseen)[1:]]
            if needed:
                return self.survey(needed)
            self.has_surveyed = True
        if self.idle_waits < _MOST_IDLE_WAITS and self.waiting_pays():
            self.idle_waits += 1
            return self.survey(self.left)
        if in_bonus := self.in_bonus(self.pairs):
            return in_bonus[0]
        if self.pairs:
            # With the chain lost, taking from the fullest category keeps the most chances of a new one.
            return max(self.pairs, key=lambda pair: self.tiles_left_in(self.categories[pair[0]]))
        return self.explore(self.unseen)

    def tiles_left_in(self, category: str | None) -> int:
        return len(self.in_category(category, self.left))

    def deduced_pairs(self) -> list[Pair]:
        """The last two unpaired tiles of a category belong together, seen or not."""
        unpaired = self.unpaired()
        pairs = []
        for name in self.category_names:
            tiles = self.in_category(name, unpaired)
            if len(tiles) == 2 and tuple(tiles) not in self.failed:
                pairs.append((tiles[0], tiles[1]))
        return pairs

    def waiting_pays(self) -> bool:
        our_stock = tuple(self.tiles_left_in(name) // 2 for name in self.category_names)
        used = sum(self.full_stock) - sum(our_stock)
        stocks = math.prod(count + 1 for count in self.full_stock)
        race_is_solved = len(self.full_stock) == 3 and stocks <= _MOST_STOCKS
        if used > MOST_GIVEN_UP or not race_is_solved or self.state["Bonus"] not in self.category_names:
            return False
        chain = int(math.log2(self.state["Multiplier"]))
        given_up = used - chain
        bonus = self.category_names.index(self.state["Bonus"])
        gain = gain_from_waiting(self.full_stock)[our_stock]
        return sum(chance * gain[stock][bonus, given_up] for stock, chance in self.their_stocks.items()) > 0

    def follow_opponent(self) -> None:
        """If the opponent has just matched, take a pair from each stock that they may have."""
        before = self.previous_state
        self.previous_state = self.state
        if not before:
            self.their_stocks = {self.full_stock: 1.0}
            return
        if self.state["OpponentMatches"] == before["OpponentMatches"]:
            return
        self.idle_waits = 0
        possible = self.categories_they_may_have_matched(before)
        weights: dict[Stock, float] = defaultdict(float)
        for stock, chance in self.their_stocks.items():
            for place, name in enumerate(self.category_names):
                if name in possible and stock[place] > 0:
                    weights[one_fewer(stock, place)] += chance
        if weights:
            total = sum(weights.values())
            self.their_stocks = {stock: weight / total for stock, weight in weights.items()}

    def categories_they_may_have_matched(self, before: dict[str, Any]) -> set[str | None]:
        now = self.state
        they_matched_the_bonus = now["OppPoints"] - before["OppPoints"] > 1
        if not they_matched_the_bonus:
            return set(self.category_names) - {now["Bonus"]}
        we_matched_the_bonus = now["Multiplier"] > 1
        if we_matched_the_bonus:  # So it changed twice, and theirs was the one in between.
            return set(self.category_names) - {before["Bonus"], now["Bonus"]}
        return {before["Bonus"]}

"""A bot of our own design: it leaves scarce bonuses to the opponent, who must spend pairs that it will need later."""

import math
from collections import defaultdict
from random import Random
from typing import Any

from memgame.matchgame.chain_race import MOST_GIVEN_UP, gain_from_waiting
from memgame.matchgame.ladder import Chain, Eyes, Pair

_MOST_STOCKS = 1000  # A board with more combinations of pairs left is played without the solved race.
_MOST_IDLE_WAITS = 2  # An opponent who has stopped matching must not be waited for.


class Spoiler(Chain):
    """Sees only the tiles that it must, misses on purpose while the solved race says that pays, and then chains."""

    def __init__(self, eyes: Eyes, rng: Random) -> None:
        super().__init__(eyes, rng)
        self.before: dict[str, Any] = {}
        self.theirs: dict[tuple[int, ...], float] = {}  # The chance of each stock of pairs that the opponent may have.
        self.started, self.idle_waits = False, 0

    def choose(self) -> Pair | None:
        self.names = sorted(set(self.categories), key=str)
        self.board = tuple(self.categories.count(name) // 2 for name in self.names)
        self.follow_opponent()
        self.pairs += self.deduced()
        needed = [index for name in self.names for index in self.of(name, self.unseen)[1:]]
        if needed and not self.started:
            return self.survey(needed)
        self.started = True
        if self.idle_waits < _MOST_IDLE_WAITS and self.waiting_pays():
            self.idle_waits += 1
            return self.survey(self.left)
        # With the chain lost, taking from the fullest category keeps the most chances of a new one.
        pairs = self.in_bonus(self.pairs) or sorted(
            self.pairs, key=lambda p: -len(self.of(self.categories[p[0]], self.left))
        )
        return pairs[0] if pairs else self.explore(self.unseen)

    def of(self, category: str | None, tiles: list[int]) -> list[int]:
        return [index for index in tiles if self.categories[index] == category]

    def deduced(self) -> list[Pair]:
        """The last two unpaired tiles of a category belong together, seen or not."""
        loose = sorted(set(self.left) - {index for pair in self.pairs for index in pair})
        couples = (self.of(name, loose) for name in self.names)
        return [(tiles[0], tiles[1]) for tiles in couples if len(tiles) == 2 and tuple(tiles) not in self.failed]

    def waiting_pays(self) -> bool:
        ours = tuple(len(self.of(name, self.left)) // 2 for name in self.names)
        used, chain = sum(self.board) - sum(ours), self.state["Multiplier"].bit_length() - 1
        solved = len(self.board) == 3 and math.prod(count + 1 for count in self.board) <= _MOST_STOCKS
        if used > MOST_GIVEN_UP or not solved or self.state["Bonus"] not in self.names:
            return False
        gain, bonus = gain_from_waiting(self.board)[ours], self.names.index(self.state["Bonus"])
        return sum(chance * gain[stock][bonus, used - chain] for stock, chance in self.theirs.items()) > 0

    def follow_opponent(self) -> None:
        """Work out the category of their last match, as far as the points and the changes of bonus tell."""
        before, now, self.before = self.before, self.state, self.state
        self.theirs = self.theirs or {self.board: 1.0}
        if not before or now["OpponentMatches"] == before["OpponentMatches"]:
            return
        self.idle_waits = 0
        if now["OppPoints"] - before["OppPoints"] == 1:
            possible = set(self.names) - {now["Bonus"]}
        else:
            possible = set(self.names) - {before["Bonus"], now["Bonus"]} if now["Multiplier"] > 1 else {before["Bonus"]}
        after: dict[tuple[int, ...], float] = defaultdict(float)
        for stock, chance in self.theirs.items():
            for place, name in enumerate(self.names):
                if name in possible and stock[place]:
                    after[(*stock[:place], stock[place] - 1, *stock[place + 1 :])] += chance
        total = sum(after.values())
        self.theirs = {stock: chance / total for stock, chance in after.items()} or self.theirs

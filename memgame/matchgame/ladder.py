"""The built-in bots that follow the game's own ladder of advice, each adding one idea to the one before."""

import itertools
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

Pair = tuple[int, int]
Eyes = Callable[[str], str | None]


class RandomBot:
    """Turns any two tiles. A bot lives for one game; `eyes` names the subject of a tile, or the category on a back."""

    def __init__(self, eyes: Eyes, rng: Random) -> None:
        self.eyes, self.rng = eyes, rng

    def calculate_move(self, gamestate: dict[str, Any]) -> dict[str, Any]:
        return {"Tiles": self.rng.sample([index for index, done in enumerate(gamestate["Board"]) if not done], 2)}


class Remember(RandomBot):
    """Remembers what it sees, matches when it can, and otherwise turns two new tiles."""

    def __init__(self, eyes: Eyes, rng: Random) -> None:
        super().__init__(eyes, rng)
        self.subjects: dict[int, str | None] = {}
        self.failed: set[Pair] = set()
        self.categories: list[str | None] = []

    def calculate_move(self, gamestate: dict[str, Any]) -> dict[str, Any]:
        self.state = gamestate
        self.categories = self.categories or self.read_backs()
        if upturned := {tile["Index"]: tile["Tile"] for tile in gamestate["UpturnedTiles"]}:
            self.failed.add((min(upturned), max(upturned)))
            self.subjects |= {index: self.eyes(url) for index, url in upturned.items() if index not in self.subjects}
        self.left = [index for index, done in enumerate(gamestate["Board"]) if not done]
        self.unseen = [index for index in self.left if index not in self.subjects]
        self.pairs = self.known_pairs()
        return {"Tiles": list(self.choose() or self.guess())}

    def read_backs(self) -> list[str | None]:
        return [None] * len(self.state["Board"])

    def known_pairs(self) -> list[Pair]:
        alike: dict[Any, list[int]] = {}
        for index in self.left:
            if self.subjects.get(index):
                alike.setdefault((self.categories[index], self.subjects[index]), []).append(index)
        return [
            pair for tiles in alike.values() for pair in itertools.combinations(tiles, 2) if pair not in self.failed
        ]

    def choose(self) -> Pair | None:
        return self.pairs[0] if self.pairs else self.explore(self.unseen)

    def explore(self, tiles: list[int]) -> Pair | None:
        """One of these new tiles, with a new one that could match it, or failing that with an old one."""
        if not tiles:
            return None
        first = self.rng.choice(tiles)
        paired = {index for pair in self.pairs for index in pair}
        groups = self.unseen, [index for index in self.left if index not in paired], self.left
        options = (
            [i for i in group if i != first and self.categories[i] == self.categories[first]] for group in groups
        )
        return first, self.rng.choice(next(filter(None, options), [index for index in self.left if index != first]))

    def guess(self) -> Pair:
        """Everything has been seen and some of it misread, so try the couples that have not failed."""
        untried = [pair for pair in itertools.combinations(self.left, 2) if pair not in self.failed]
        return self.rng.choice([(a, b) for a, b in untried if self.categories[a] == self.categories[b]] or untried)

    def in_bonus(self, pairs: Iterable[Pair]) -> list[Pair]:
        return [pair for pair in pairs if self.categories[pair[0]] == self.state["Bonus"]]


class Backs(Remember):
    """Reads the backs, and turns new tiles of one category together."""

    def read_backs(self) -> list[str | None]:
        seen = {url: self.eyes(url) for url in set(self.state["TileBacks"])}
        return [seen[url] for url in self.state["TileBacks"]]


class Bonus(Backs):
    """Prefers the bonus category, both to match and to explore."""

    def choose(self) -> Pair | None:
        new = [index for index in self.unseen if self.categories[index] == self.state["Bonus"]]
        return next(iter(self.in_bonus(self.pairs) or self.pairs), None) or self.explore(new or self.unseen)


class Chain(Bonus):
    """Sees every tile first, avoiding matches, and then matches in the bonus category for as long as it can."""

    def choose(self) -> Pair | None:
        return self.survey(self.unseen) if self.unseen else super().choose()

    def survey(self, tiles: list[int]) -> Pair:
        """Two of these tiles, of different categories if that can be, so as not to use up a pair by luck."""
        most = max(dict.fromkeys(self.categories), key=[self.categories[index] for index in tiles].count)
        first = self.rng.choice([index for index in tiles if self.categories[index] == most])
        others = [[i for i in group if self.categories[i] != most] for group in (tiles, self.unseen)]
        alike = [[i for i in group if i != first] for group in (tiles, self.left)]
        return first, self.rng.choice(others[0] or alike[0] or others[1] or alike[1])

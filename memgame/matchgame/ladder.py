"""The built-in bots that follow the game's own ladder of advice, each adding one idea to the one before."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

Pair = tuple[int, int]
Eyes = Callable[[str], str | None]


def unmatched(gamestate: dict[str, Any]) -> list[int]:
    return [index for index, matched in enumerate(gamestate["Board"]) if not matched]


class RandomBot:
    """Turns any two tiles. A bot lives for one game; `eyes` names the subject of a tile, or the category on a back."""

    def __init__(self, eyes: Eyes, rng: Random) -> None:
        self.eyes = eyes
        self.rng = rng

    def calculate_move(self, gamestate: dict[str, Any]) -> dict[str, Any]:
        return {"Tiles": self.rng.sample(unmatched(gamestate), 2)}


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
        self.look_at_last_miss()
        self.left = unmatched(gamestate)
        self.unseen = [index for index in self.left if index not in self.subjects]
        self.pairs = self.known_pairs()
        return {"Tiles": list(self.choose() or self.guess())}

    def read_backs(self) -> list[str | None]:
        return [None] * len(self.state["Board"])

    def look_at_last_miss(self) -> None:
        urls = {tile["Index"]: tile["Tile"] for tile in self.state["UpturnedTiles"]}
        if urls:
            self.failed.add((min(urls), max(urls)))
        for index, url in urls.items():
            if index not in self.subjects:
                self.subjects[index] = self.eyes(url)

    def known_pairs(self) -> list[Pair]:
        alike = defaultdict(list)
        for index in self.left:
            if subject := self.subjects.get(index):
                alike[self.categories[index], subject].append(index)
        couples = [couple for tiles in alike.values() for couple in itertools.combinations(tiles, 2)]
        return [couple for couple in couples if couple not in self.failed]

    def in_category(self, category: str | None, tiles: Iterable[int]) -> list[int]:
        return [index for index in tiles if self.categories[index] == category]

    def unpaired(self) -> list[int]:
        """The tiles left that are in no known pair."""
        paired = {index for pair in self.pairs for index in pair}
        return [index for index in self.left if index not in paired]

    def choose(self) -> Pair | None:
        return self.pairs[0] if self.pairs else self.explore(self.unseen)

    def explore(self, tiles: list[int]) -> Pair | None:
        """One of these new tiles, with a new one that could match it, or failing that with an old one."""
        if not tiles:
            return None
        first = self.rng.choice(tiles)
        for group in (self.unseen, self.unpaired(), self.left):
            partners = _without(first, self.in_category(self.categories[first], group))
            if partners:
                return first, self.rng.choice(partners)
        return first, self.rng.choice(_without(first, self.left))

    def guess(self) -> Pair:
        """Everything has been seen and some of it misread, so try the couples that have not failed."""
        untried = [pair for pair in itertools.combinations(self.left, 2) if pair not in self.failed]
        possible = [(one, other) for one, other in untried if self.categories[one] == self.categories[other]]
        return self.rng.choice(possible or untried)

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
        if pairs := self.in_bonus(self.pairs) or self.pairs:
            return pairs[0]
        return self.explore(self.in_category(self.state["Bonus"], self.unseen) or self.unseen)


class Chain(Bonus):
    """Sees every tile first, avoiding matches, and then matches in the bonus category for as long as it can."""

    def choose(self) -> Pair | None:
        return self.survey(self.unseen) if self.unseen else super().choose()

    def survey(self, tiles: list[int]) -> Pair:
        """Two of these tiles, of different categories if that can be, so as not to use up a pair by luck."""
        counts = Counter(self.categories[index] for index in tiles)
        commonest = max(self.categories, key=counts.__getitem__)  # A tie goes to the first on the board.
        first = self.rng.choice(self.in_category(commonest, tiles))

        def unlike(group: list[int]) -> list[int]:
            return [index for index in group if self.categories[index] != commonest]

        seconds = unlike(tiles) or _without(first, tiles) or unlike(self.unseen) or _without(first, self.left)
        return first, self.rng.choice(seconds)


def _without(tile: int, tiles: list[int]) -> list[int]:
    return [index for index in tiles if index != tile]

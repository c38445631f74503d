"""Best play for one player with perfect memory."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame.cards import PaperPlayer, Player, Rules
from memgame.law import Law
from memgame.optimal.one_player import misses
from memgame.optimal.one_player.plain_game import PlainGame
from memgame.optimal.one_player.player import SolitairePlayer
from memgame.optimal.one_player.rank_search import SECOND_CARDS, RankSearch
from memgame.optimal.one_player.rank_states import kinds_of

MAX_PAIRS = 20_000
MAX_PAIRS_FOR_DISTRIBUTION = 1000
MAX_PAIRS_FOR_FRACTIONS = 200
MAX_COPIES = 100
_MAX_PAIRS_FOR_DISTRIBUTION_IN_FRACTIONS = 50
_MAX_PAIRS_SEARCHED = 100
# A search is as large as its states times the kinds of rank.
_MAX_SEARCH, _MAX_SEARCH_IN_FRACTIONS = 10_000_000, 100_000
_MAX_CHANCES, _MAX_CHANCES_IN_FRACTIONS = 50_000_000, 300_000


@dataclass(frozen=True)
class Solitaire(Law):
    """The exact law of best play; see `solitaire`."""

    pairs: int
    known: int
    simultaneous: bool
    copies: int
    hold: bool
    fractions: bool

    @property
    def mean(self) -> Any:
        """The expected number of moves."""
        game = self._game
        return self._matches + (game.misses.item(game.deal) if isinstance(game, RankSearch) else self._moments[0])

    @property
    def variance(self) -> Any:
        """The variance of the number of moves."""
        return self._moments[1]

    @property
    def lucky(self) -> Any:
        """The expected number of moves that match two cards never seen before, a last unseen pair included."""
        return self._moments[2]

    @property
    def first_match(self) -> Any:
        """The expected number of new cards flipped until two cards that match have both been seen."""
        total = still_none = misses.unit_chance(1, self.fractions)
        for shown in range(self.known, self.pairs):
            unseen = self.pairs * self.copies - shown
            still_none = still_none * (self.pairs - shown) * self.copies / unseen
            total = total + still_none
        return total

    @property
    def pmf(self) -> pd.Series:
        """The chance of each length, indexed by number of moves."""
        chances = self._chances
        moves = pd.RangeIndex(self._matches, self._matches + len(chances), name="moves")
        return pd.Series(chances, index=moves, name="chance", copy=True)

    @property
    def rules(self) -> Rules:
        """The rules of the card table on which `player` plays."""
        return Rules(simultaneous=self.simultaneous)

    @property
    def player(self) -> Player:
        """The best policy, for the card table."""
        if isinstance(self._game, PlainGame):
            return PaperPlayer()
        return SolitairePlayer(self._search, self.pairs, self.copies)

    @property
    def choices(self) -> pd.Series:
        """How often the search chose each option, over all states with up to this many ranks."""
        search = self._search
        counts = {
            ("first card", "any", "hidden card"): np.sum(search.opening[1:] < 0),
            ("first card", "any", "seen card"): np.sum(search.opening >= 0),
        }
        for label, kinds in [
            ("a match is known", search.space.seen > 0),
            ("no match is known", search.space.seen == 0),
        ]:
            for number, card in enumerate(() if self.simultaneous else SECOND_CARDS):
                counts["second card", label, card] = np.sum(search.second[:, kinds] == number)
        return pd.Series(counts, name="times chosen").rename_axis(["flip", "situation", "choice"])

    @property
    def _matches(self) -> int:
        return self.pairs * self.copies // 2

    @property
    def _plain(self) -> bool:
        return self.copies == 2 and not self.simultaneous

    @cached_property
    def _game(self) -> PlainGame | RankSearch:
        large = self._plain and self.pairs > _MAX_PAIRS_SEARCHED
        return PlainGame(self.pairs, self.known, self.fractions) if large else self._search

    @cached_property
    def _search(self) -> RankSearch:
        self._check_search()
        return RankSearch(self.pairs, self.known, self.copies, self.simultaneous, self.hold, self.fractions)

    def _check_search(self) -> None:
        kinds = len(kinds_of(self.copies, self.hold))
        limit = _MAX_SEARCH_IN_FRACTIONS if self.fractions else _MAX_SEARCH
        most = next(n for n in range(MAX_PAIRS) if math.comb(n + 1 + kinds, kinds) * kinds > limit)
        purpose = f"for a search with copies={self.copies}, hold={self.hold} and fractions={self.fractions}"
        _checks.whole("pairs", self.pairs, 1, most, purpose=purpose)

    @cached_property
    def _moments(self) -> tuple[Any, Any, Any]:
        return misses.moments(self._game.layers(), self._game.states, self._game.deal, self.fractions)

    @cached_property
    def _chances(self) -> np.ndarray:
        most_pairs = _MAX_PAIRS_FOR_DISTRIBUTION_IN_FRACTIONS if self.fractions else MAX_PAIRS_FOR_DISTRIBUTION
        _checks.whole("pairs", self.pairs, 1, most_pairs, purpose="for the distribution")
        game, most = self._game, self._matches if self.copies == 2 else 2 * self._matches
        if game.states * most > (_MAX_CHANCES_IN_FRACTIONS if self.fractions else _MAX_CHANCES):
            raise ValueError(
                f"pairs: {self.pairs} is too many for the distribution of this variant; its mean is available"
            )
        chances = misses.distribution(game.layers(), game.states, game.deal, most, self.fractions)
        # The longest plain game, of 2n - 1 moves, can have a chance too small for a float.
        return chances[: self.pairs if self._plain and not self.known else np.flatnonzero(chances)[-1] + 1]


def solitaire(
    pairs: int,
    known: int = 0,
    simultaneous: bool = False,
    copies: int = 2,
    hold: bool = True,
    *,
    fractions: bool = False,
) -> Solitaire:
    """The exact law of the game when one player with perfect memory makes the fewest moves on average.

    Args:
        pairs: the number of pairs, or with more than two `copies` the number of ranks.
        known: how many of them already have one card seen.
        simultaneous: both cards of a move are chosen before either is shown.
        copies: the cards of each rank, an even number. Any two of them match.
        hold: a known pair may be left on the table for later. If False it is taken at once.
        fractions: give `Fraction`s rather than floats.

    >>> solitaire(3, fractions=True).mean
    Fraction(13, 3)
    >>> round(solitaire(13, copies=4, hold=False).mean - solitaire(13, copies=4).mean, 2)
    1.78
    """
    fractions = _checks.flag("fractions", fractions)
    limit, purpose = (MAX_PAIRS_FOR_FRACTIONS, "for fractions") if fractions else (MAX_PAIRS, "for best play")
    pairs = _checks.whole("pairs", pairs, 1, limit, purpose=purpose)
    known = _checks.whole("known", known, 0, pairs, purpose="(one card of each pair)")
    if (copies := _checks.whole("copies", copies, 2, MAX_COPIES)) % 2:
        raise ValueError(f"copies must be even, or the table cannot be cleared, not {copies}")
    simultaneous, hold = _checks.flag("simultaneous", simultaneous), _checks.flag("hold", hold)
    law = Solitaire(pairs, known, simultaneous, copies, hold, fractions)
    if not law._plain:
        law._check_search()
    return law

"""The two-player game in Gerez's full state, on small decks. It assumes no tactic, and so checks `duel`.

Known pairs may be left lying, and any second card may follow any first.
"""

import functools
from fractions import Fraction

import pandas as pd

from memgame import _checks
from memgame.cards.rules import PASSING
from memgame.optimal.pair_counts import PairCounts
from memgame.optimal.passing import may_pass

MAX_PAIRS = 20


class _FullGame:
    """Every method gives what a position is worth to the mover, who is `lead` pairs ahead, with best play."""

    def __init__(self, passing: str, to_win: bool) -> None:
        self._passing = passing
        self._to_win = to_win
        self.value = functools.cache(self._value)
        self._flipping = functools.cache(self._best_first_card)

    def _value(self, counts: PairCounts, lead: int) -> Fraction:
        if not any(counts):
            return self._game_over(lead)
        if lead != 0 and not self._to_win:
            return lead + self.value(counts, 0)  # In playing for pairs, the score so far changes no choice.
        flipping = self._flipping(counts, lead)
        if not may_pass(self._passing, counts.faces):
            return flipping
        # After a pass, the other player either passes too, which ends the game, or flips.
        best_reply = max(self._game_over(-lead), self._flipping(counts, -lead))
        return max(flipping, -best_reply)

    def _game_over(self, lead: int) -> Fraction:
        if self._to_win and lead != 0:
            return Fraction(1 if lead > 0 else -1)
        return Fraction(lead)

    def _best_first_card(self, counts: PairCounts, lead: int) -> Fraction:
        options = []
        if counts.both:
            options.append(self._best_second_card(counts, lead, partner_seen=True, first_is_new=False))
        if counts.one:
            options.append(self._best_second_card(counts, lead, partner_seen=False, first_is_new=False))
        if counts.unseen:
            options.append(self._unseen_first_card(counts, lead))
        return max(options)

    def _unseen_first_card(self, counts: PairCounts, lead: int) -> Fraction:
        total = Fraction(0)
        if counts.one:
            partner = self._best_second_card(counts.after_partner(), lead, partner_seen=True, first_is_new=True)
            total += counts.one * partner
        if counts.none:
            new_face = self._best_second_card(counts.after_new_face(), lead, partner_seen=False, first_is_new=True)
            total += 2 * counts.none * new_face
        return total / counts.unseen

    def _best_second_card(self, counts: PairCounts, lead: int, partner_seen: bool, first_is_new: bool) -> Fraction:
        """The counts have the face-up card among the seen ones."""
        options = []
        if partner_seen:
            options.append(self.value(counts.after_known_match(), lead + 1))
        # A seen card that does not match. After a first card that was seen too, this would be a pass.
        if first_is_new and counts.faces >= 2:
            options.append(-self.value(counts, -lead))
        if counts.unseen:
            options.append(self._unseen_second_card(counts, lead, partner_seen))
        return max(options)

    def _unseen_second_card(self, counts: PairCounts, lead: int, partner_seen: bool) -> Fraction:
        if partner_seen:
            total = Fraction(0)
            partners_of_others = counts.one
        else:
            total = self.value(counts.after_lucky_match(), lead + 1)
            partners_of_others = counts.one - 1
        if partners_of_others:
            total -= partners_of_others * self.value(counts.after_partner(), -lead)
        if counts.none:
            total -= 2 * counts.none * self.value(counts.after_new_face(), -lead)
        return total / counts.unseen


def full_state_table(pairs: int, passing: str = "known", to_win: bool = False) -> pd.DataFrame:
    """Solve every one of Gerez's states, trying every first card and every second card.

    Args:
        pairs: the most pairs in a state, up to 20.
        passing: "known" if a pass needs two known cards, "always" or "never".
        to_win: whether the players want to win, rather than the largest lead.

    Returns:
        A row for each state: `K` cards, `B` of them known, and `P` of those in known pairs. `value` is the mover's
        expected final lead with best play, and `take` the same if a known pair is taken first. With `to_win` both are
        the chance of a win less that of a loss, and there is a row for each `lead` of the mover's as well.

    >>> full_state_table(2).query("K == 4 and B == 0").value.item()
    Fraction(-2, 3)
    """
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for the full state")
    game = _FullGame(_checks.one_of("passing", passing, PASSING), to_win)
    rows = []
    for left in range(1, pairs + 1):
        leads = range(-left, left + 1) if to_win else [0]
        for counts in _states(left):
            for lead in leads:
                take = game.value(counts.after_known_match(), lead + 1) if counts.both else None
                rows.append((2 * left, counts.seen, 2 * counts.both, lead, game.value(counts, lead), take))
    return pd.DataFrame(rows, columns=["K", "B", "P", "lead", "value", "take"])


def _states(pairs: int) -> list[PairCounts]:
    return [PairCounts(both, one, pairs - both - one) for both in range(pairs + 1) for one in range(pairs - both + 1)]

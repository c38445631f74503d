"""The two-player game in Gerez's full state, on small decks. It assumes no tactic, and so checks `duel`.

Known pairs may be left lying, and any second card may follow any first.
"""

import functools
from collections.abc import Iterator
from fractions import Fraction

import pandas as pd

from memgame import _checks
from memgame.cards.rules import PASSING

MAX_PAIRS = 20
Counts = tuple[int, int, int]  # The pairs with two, one and no cards seen.


def full_state_table(pairs: int, passing: str = "known", to_win: bool = False) -> pd.DataFrame:
    """A row for each of Gerez's states with up to `pairs` pairs: K cards, B known, P of those in known pairs.

    `value` is the mover's expected final lead with best play, and `take` the same if a known pair is taken first. With
    `to_win` they are the chance of a win less that of a loss, and there is a row for each `lead` as well.
    """
    pairs = _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for the full state")
    passing = _checks.one_of("passing", passing, PASSING)

    def ended(lead: int) -> Fraction:
        return Fraction((lead > 0) - (lead < 0) if to_win else lead)

    @functools.cache
    def value(counts: Counts, lead: int) -> Fraction:
        both, one, _ = counts
        if not any(counts):
            return ended(lead)
        if lead and not to_win:
            return lead + value(counts, 0)
        if passing == "always" or (passing == "known" and both + one >= 2):
            return max(moving(counts, lead), -max(ended(-lead), moving(counts, -lead)))
        return moving(counts, lead)

    @functools.cache
    def moving(counts: Counts, lead: int) -> Fraction:
        both, one, none = counts
        options = [*seconds(counts, lead, True, False)] if both else []
        options += seconds(counts, lead, False, False) if one else []
        if unseen := one + 2 * none:
            partner = one and one * max(seconds((both + 1, one - 1, none), lead, True, True))
            face = none and 2 * none * max(seconds((both, one + 1, none - 1), lead, False, True))
            options.append(Fraction(partner + face, unseen))
        return max(options)

    def seconds(counts: Counts, lead: int, partner_known: bool, first_was_new: bool) -> Iterator[Fraction]:
        """The value of each choice of second card. The counts include the face-up card."""
        both, one, none = counts
        if partner_known:
            yield value((both - 1, one, none), lead + 1)
        if first_was_new and both + one >= 2:
            yield -value(counts, -lead)
        if unseen := one + 2 * none:
            others = one - (not partner_known)
            match = not partner_known and value((both, one - 1, none), lead + 1)
            partner = others and others * value((both + 1, one - 1, none), -lead)
            face = none and 2 * none * value((both, one + 1, none - 1), -lead)
            yield Fraction(match - partner - face, unseen)

    rows = []
    for left in range(1, pairs + 1):
        for both, one in ((b, o) for b in range(left + 1) for o in range(left - b + 1)):
            for lead in range(-left, left + 1) if to_win else [0]:
                take = value((both - 1, one, left - both - one), lead + 1) if both else None
                rows.append(
                    (2 * left, 2 * both + one, 2 * both, lead, value((both, one, left - both - one), lead), take)
                )
    return pd.DataFrame(rows, columns=["K", "B", "P", "lead", "value", "take"])

"""Play that is too lucky for a fair deal. No model of memory is needed: an unseen card is any unseen face alike.

A blind flip is one of an unseen card that may be lucky. On a first flip it is lucky if it is the partner of a single,
and on a second if it matches. Its chance `c` follows from the flips before it. A player who peeks before a share `t`
of such flips makes a lucky one `1 - t + t / c` times as likely, and an unlucky one `1 - t` times. On a fair deal that
factor has mean 1, whatever came before. So the product over all flips has mean 1, and so has any average of such
products. By Markov's inequality it reaches `1 / p` with a chance of at most `p`, however the player chooses or stops.
"""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from memgame import _checks
from memgame.people.fitting.estimate import column_named
from memgame.people.fitting.flips import Flips, prepared
from memgame.people.logs.deals import UNKNOWN
from memgame.people.logs.game_boundaries import KEYS
from memgame.people.logs.reading import Source
from memgame.people.studies.units import numbered

_PEEKING_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
_FEW_GAMES = 1 / 8  # The share of games in which an occasional peeker peeks.
_WEIGHT_OF_FEW_GAMES = 1 / 4
_MOST_EVIDENCE = 300 * np.log(10)  # So that no p-value is rounded to 0.


def too_lucky(log: Source, by: str | Sequence[str] | None = None, *, level: float = 0.05) -> pd.DataFrame:
    """Flag players who find the right unseen cards more often than a fair deal allows, whatever their memory.

    A flag is no accusation. A deal that repeats, a deck that was not shuffled, a hint that the log does not mark, or a
    log of someone's best games alone can look just like peeking. And peeking at cards that were seen before looks like
    a good memory, and is not found.

    An opponent's flips and hinted flips show cards, but are not judged, and nor is the flip that ends a hinted move. A
    reshuffle makes every card unseen. Where the log lacks faces, each doubt is settled in the player's favour.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads.
        by: the column, or columns, whose groups are tested apart. By default it is the player, or the game in a log
            with no player column. "game" always means each game by itself.
        level: the most that the chance may be of flagging anybody at all, if all play fair deals honestly.

    Returns:
        A row to a group. Of its `blind_flips`, which are of an unseen card that might have been the right one, so many
        were `lucky`, against so many `expected`. They are split into `lucky_first` (a first flip finds the partner of a
        seen card) and `lucky_second` (a second flip matches), with `expected_first` and `expected_second`. `p_value`
        errs on the high side, and is 1 for most honest players. A group is `flagged` if it is at most `level` divided
        by the number of groups. `repeated_deals` counts its games whose pairs all lay as in an earlier game of
        the same player, and `note` says so in words.

    Examples:
        >>> import pandas as pd
        >>> from memgame import cards, people
        >>> honest = people.log_of([cards.play(6, seed=1)], player="ann")
        >>> peeking = pd.DataFrame({"player": "bob", "game": 1, "position": range(12), "face": list("AABBCCDDEEFF")})
        >>> log = pd.concat([honest, people.read_log(peeking)])
        >>> too_lucky(log)[["blind_flips", "lucky_second", "flagged"]].reset_index()
          player  blind_flips  lucky_second  flagged
        0    ann            6             0    False
        1    bob            5             5     True
    """
    level = _checks.chance("level", level)
    if not 0 < level < 1:
        raise ValueError(f"level must be above 0 and below 1, such as 0.05, not {level:g}")
    log, flips = prepared(log)
    group, index = _groups_of(log, flips, by)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(group, weights=values, minlength=len(index))

    chance, is_lucky = _luck_of(flips)
    is_first = flips.place % 2 == 0
    is_start = np.diff(flips.game, prepend=-1) != 0
    table = pd.DataFrame(index=index)
    table["games"] = pd.Series(flips.game).groupby(group).nunique().to_numpy()
    table["blind_flips"] = total(chance > 0).astype(int)
    for suffix, counts in [("", True), ("_first", is_first), ("_second", ~is_first)]:
        table[f"lucky{suffix}"] = total(is_lucky & counts).astype(int)
        table[f"expected{suffix}"] = total(chance * counts)
    evidence = _log_evidence(chance, is_lucky, flips, group)
    table["p_value"] = np.exp(-np.clip(evidence.round(12), 0, _MOST_EVIDENCE))
    table["flagged"] = table.p_value <= level / len(table)
    table["repeated_deals"] = total(is_start & _repeats_a_deal(log, flips)).astype(int)
    doubtful = total(flips.own & ~flips.judgeable) > 0
    table["note"] = list(map(_note, table.blind_flips, table.repeated_deals, doubtful))
    return table


def _groups_of(log: pd.DataFrame, flips: Flips, by: str | Sequence[str] | None) -> tuple[np.ndarray, pd.Index]:
    """For each flip the number of its group, and the groups' names."""
    if by is None:
        by = "player" if "player" in log else "game"
    columns: list[Hashable] = list(dict.fromkeys(column_named(log, name, "by") for name in _checks.several("by", by)))
    if columns == ["game"]:
        columns, group = [key for key in KEYS if key in log], flips.game
    else:
        group = log.groupby(columns, sort=False, dropna=False, observed=True).ngroup().to_numpy()
    _, first_rows = np.unique(group, return_index=True)
    return group, log[columns].iloc[first_rows].set_index(columns).index


def _luck_of(flips: Flips) -> tuple[np.ndarray, np.ndarray]:
    """For each flip: its chance of being lucky, which is 0 unless it is blind, and whether it was.

    A card of unknown face is taken for a single. That can only raise a chance or hide some luck.
    """
    start = np.arange(len(flips.place)) - flips.place

    def count_before(happens: np.ndarray) -> np.ndarray:
        in_whole_log = np.cumsum(happens) - happens
        return in_whole_log - in_whole_log[start]

    is_unseen = ~pd.Series(start * (flips.card.max() + 1) + flips.card).duplicated().to_numpy()
    seen = count_before(is_unseen)
    partner_is_seen = (flips.partner != UNKNOWN) & (flips.partner < seen)  # Cards are numbered in the order first seen.
    singles = seen - 2 * count_before(is_unseen & partner_is_seen)
    unseen = flips.on_table[start] - seen

    is_first = flips.place % 2 == 0
    may_match = np.roll(flips.own & ~partner_is_seen, 1)
    right_cards = np.where(is_first, singles, may_match)
    is_right = np.where(is_first, partner_is_seen, flips.partner == np.roll(flips.card, 1))
    is_certain = is_right & (right_cards >= unseen)
    is_blind = flips.own & is_unseen & (right_cards > 0) & ~is_certain
    chance = np.where(is_blind, np.minimum(right_cards / np.maximum(unseen, 1), 1), 0)
    return chance, is_blind & is_right


def _log_evidence(chance: np.ndarray, is_lucky: np.ndarray, flips: Flips, group: np.ndarray) -> np.ndarray:
    """For each group, the log of its mean likelihood ratio over the ways to peek.

    A way is a share of the first flips, of the second or of both. It is kept up throughout, or used in a few games.
    """
    _, first_rows, game = np.unique(group * len(group) + flips.game, return_index=True, return_inverse=True)
    is_blind = chance > 0
    gain = is_lucky[is_blind] / chance[is_blind]
    half_of_game = (2 * game + flips.place % 2)[is_blind]
    ways = []
    for share in _PEEKING_SHARES:
        with np.errstate(divide="ignore"):  # One unlucky flip rules out a player who always peeks.
            log_factors = np.log(1 - share + share * gain)
        first, second = np.bincount(half_of_game, log_factors, minlength=2 * len(first_rows)).reshape(-1, 2).T
        ways += [first, second, first + second]

    throughout = _log_mean([np.bincount(group[first_rows], way) for way in ways])
    in_few_games = np.bincount(group[first_rows], _log_mixture(_log_mean(ways), 0.0, _FEW_GAMES))
    return _log_mixture(in_few_games, throughout, _WEIGHT_OF_FEW_GAMES)


def _log_mean(logs: list[np.ndarray]) -> np.ndarray:
    return np.logaddexp.reduce(logs) - np.log(len(logs))


def _log_mixture(log: np.ndarray, other_log: np.ndarray | float, weight: float) -> np.ndarray:
    return np.logaddexp(np.log(weight) + log, np.log(1 - weight) + other_log)


def _repeats_a_deal(log: pd.DataFrame, flips: Flips) -> np.ndarray:
    """For each flip: whether its deal shows every pair, in the same places as an earlier deal of the same player."""
    deal = np.cumsum(flips.place == 0) - 1
    cards = pd.DataFrame({"deal": deal, "card": flips.card, "partner": flips.partner, "at": numbered(log.position)})
    cards = cards[cards.partner != UNKNOWN].drop_duplicates(["deal", "card"])
    pairs = cards.groupby(["deal", np.minimum(cards.card, cards.partner)])["at"].agg(["min", "max"])
    layouts = pd.util.hash_pandas_object(pairs, index=False).groupby("deal").agg(["sum", "size"])

    starts = np.flatnonzero(flips.place == 0)[layouts.index]
    layouts["player"] = numbered(log.player)[starts] if "player" in log else 0
    layouts = layouts[2 * layouts["size"] == flips.on_table[starts]]
    return np.isin(deal, layouts.index[layouts.duplicated()])


def _note(blind_flips: int, repeated_deals: int, is_doubtful: bool) -> str:
    notes = []
    if not blind_flips:
        notes.append("no blind flips, so nothing to test")
    if repeated_deals:
        games = "1 game repeats" if repeated_deals == 1 else f"{repeated_deals} games repeat"
        notes.append(f"{games} a deal that the player had met before, and could remember")
    if is_doubtful:
        notes.append("the log lacks some faces, so lucky may be too low and expected too high")
    return "; ".join(notes)

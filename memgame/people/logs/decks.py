"""Check each of a sheet's games against the rules, and find the size of its deck."""

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from memgame._progress import progress_bar
from memgame._text import counted
from memgame.cards.table import MAX_PAIRS
from memgame.people.logs.columns import AS_TYPED
from memgame.people.logs.deals import Deals, deal_begins
from memgame.people.logs.faults import Faults
from memgame.people.logs.game_boundaries import places_in_game, spans_of
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.replay import Impossible, LoggedDeal, Partners, Replayed, partners_in

NOT_STATED = 0


class Evidence(NamedTuple):
    """What the flips show of their decks. The first three have an entry to a game, and the last an entry to a flip."""

    least_pairs: np.ndarray
    pairs_won: np.ndarray
    cards_left: np.ndarray
    pair_labels: np.ndarray


def stated_sizes(flips: pd.DataFrame, begins: np.ndarray, pairs: int | None, faults: Faults) -> np.ndarray:
    """For each flip, the size of its game's deck according to the log, or else according to the caller."""
    if "pairs" not in flips:
        return np.full(len(flips), pairs or NOT_STATED)
    given = flips.pairs.to_numpy()
    first_given = flips.pairs.groupby(begins.cumsum()).transform("first").to_numpy()
    is_wrong = ~np.isnan(given) & ((given != first_given) | (given < 1) | (given > MAX_PAIRS))
    rule = f"pairs must be from 1 to {MAX_PAIRS:,}, and the same throughout a game"
    faults.add_where(is_wrong, flips.index, lambda flip: f"{rule}, not {given[flip]:.0f}")
    return np.nan_to_num(first_given, nan=pairs or NOT_STATED).astype(np.int64)


def examined(flips: pd.DataFrame, begins: np.ndarray, faults: Faults, advice: Callable[[], str]) -> Evidence:
    """Arrays vouch for most games. The card table replays the rest, and names what is wrong with them.

    `flips.pairs` holds the stated sizes. `advice` says what to do if the cards may have been dealt afresh.
    """
    most_pairs = np.where(flips.pairs == NOT_STATED, MAX_PAIRS, flips.pairs)
    evidence, is_in_doubt = _by_arrays(flips, begins, most_pairs)
    if not is_in_doubt.any():
        return evidence
    games = _LoggedGames(flips, begins)
    with progress_bar(len(flips), "Replaying") as bar:
        for number, span in enumerate(spans_of(begins)):
            try:
                if is_in_doubt[number]:
                    replayed, evidence.pair_labels[span] = games.replay(span, most_pairs[span.start])
                    evidence.least_pairs[number], evidence.pairs_won[number], evidence.cards_left[number] = replayed
            except Impossible as error:
                faults.add(error.row, f"{error.cause}; {advice()}" if error.cards_moved else error.cause)
            bar.update(span.stop - span.start)
    return evidence


def _identity(flips: pd.DataFrame) -> str:
    """The column that says which cards are a pair."""
    return "pair" if "pair" in flips else "face"


def _by_arrays(flips: pd.DataFrame, begins: np.ndarray, most_pairs: np.ndarray) -> tuple[Evidence, np.ndarray]:
    """The evidence, and for each game whether it has to be replayed instead."""
    starts = np.flatnonzero(begins)
    place = places_in_game(begins)
    labels = flips.get(_identity(flips), flips.position)
    deals = Deals(flips.position, labels, place)
    is_in_doubt = deals.breaks_a_rule() | (deals.pair >= most_pairs) | (deal_begins(flips, place) != begins)
    if "match" in flips:  # Then the faces may be missing, or differ within a pair.
        is_in_doubt[:] = True
    elif {"face", "pair"} <= set(flips):
        is_in_doubt |= deals.changes(deals.numbered(flips.face))
    pairs_won = np.add.reduceat(deals.is_match, starts)
    evidence = Evidence(
        least_pairs=np.maximum.reduceat(deals.pair, starts) + 1,
        pairs_won=pairs_won,
        cards_left=np.maximum.reduceat(deals.card, starts) + 1 - 2 * pairs_won,
        pair_labels=labels.to_numpy(object, copy=True),
    )
    return evidence, np.logical_or.reduceat(is_in_doubt, starts)


class _LoggedGames:
    def __init__(self, flips: pd.DataFrame, begins: np.ndarray) -> None:
        self.rows = flips.index.tolist()
        self.positions = flips[AS_TYPED].groupby(flips.position.to_numpy()).transform("first").tolist()
        self.columns = {name: flips[name].tolist() for name in ("face", "pair", "match") if name in flips}
        self.identity = _identity(flips)
        self.deal_begins = deal_begins(flips, places_in_game(begins))

    def deal_in(self, span: slice, faces: str) -> LoggedDeal:
        cut = {name: column[span] for name, column in self.columns.items()}
        return LoggedDeal(self.rows[span], self.positions[span], cut.get(faces), cut.get("match"))

    @functools.cached_property
    def partners(self) -> Partners:
        return partners_in(self.deal_in(span, self.identity) for span in spans_of(self.deal_begins))

    def replay(self, game: slice, most_pairs: int) -> tuple[Replayed, list[Hashable]]:
        """What the game shows of its deck, and for each flip the label of its pair."""
        labels: list[Hashable] = []
        won: set[Hashable] = set()
        least_pairs = 0
        for part in spans_of(self.deal_begins[game]):
            span = slice(game.start + part.start, game.start + part.stop)
            if self.identity == "pair":
                self.deal_in(span, "face").cards()  # Refuses a card whose face changes.
            deal = self.deal_in(span, self.identity)
            pairs = deal.pairs_of(deal.cards(), self.partners, won_before=len(won))
            shown = [pairs[position] for position in deal.positions]
            _check_none_was_won(deal, shown, won)
            replayed = deal.replay(pairs, most_pairs - len(won))
            least_pairs = max(least_pairs, len(won) + replayed.least_pairs)
            won |= {first for first, second in zip(shown[::2], shown[1::2], strict=False) if first and first == second}
            labels += shown
        return Replayed(least_pairs, len(won), replayed.cards_left), labels


def _check_none_was_won(deal: LoggedDeal, labels: Sequence[Hashable], won: set[Hashable]) -> None:
    if won and (flips := [flip for flip, label in enumerate(labels) if label in won]):
        cause = f"{labels[flips[0]]!r} was won before the reshuffle; if a new game begins there, add a game column"
        raise deal.error(flips[0], cause, cards_moved=False)


def deck_sizes(stated: np.ndarray, evidence: Evidence, name: str, ledger: Ledger) -> np.ndarray:
    """A game cut short is taken to have the smallest deck, among the sheet's other games, that it fits in."""
    finished = evidence.pairs_won == evidence.least_pairs
    sizes = np.where((stated == NOT_STATED) & finished, evidence.least_pairs, stated)
    decks = set(sizes[sizes != NOT_STATED].tolist())
    largest = evidence.least_pairs.max()
    guesses = 0
    for game in np.flatnonzero(sizes == NOT_STATED):
        large_enough = [deck for deck in decks if deck >= evidence.least_pairs[game]]
        sizes[game] = min(large_enough, default=largest)
        guesses += len(large_enough) != 1
    if guesses:
        unfinished = counted(guesses, "unfinished game")
        ledger.note(f"the deck size of {unfinished} is a guess; add a pairs column, or give pairs", name)
    return sizes

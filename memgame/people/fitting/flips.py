"""A log as arrays, with an entry to a flip."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from memgame.people.logs.errors import LogError
from memgame.people.logs.game_boundaries import grouped, places_in_game
from memgame.people.logs.reading import OF_PLAY, Source, read_log

UNKNOWN = -1
_LARGEST_COUNT = 10**7


class Flips(NamedTuple):
    """Arrays with an entry to a flip, deal by deal. Cards count from 0 in each deal, in the order first seen.

    A deal is a game, or the part of one before or after a reshuffle. The player begins each with nothing in mind.
    """

    place: np.ndarray  # How many flips of its deal came before.
    card: np.ndarray
    partner: np.ndarray  # The other card of its pair. UNKNOWN if the game never shows which that is.
    on_table: np.ndarray  # How many cards are left, the face-up one included.
    own: np.ndarray  # False for a flip that is only watched, such as a computer opponent's.
    judgeable: np.ndarray  # False once the player may know a pair that the log does not show.
    game: np.ndarray  # The number of its game in the log, from 0.
    reading_order: np.ndarray  # Its card's place on the board, row by row from 0. UNKNOWN without rows and columns.

    @property
    def counted(self) -> np.ndarray:
        """Which flips the likelihood is of."""
        return self.own & self.judgeable

    def part(self, rows: np.ndarray) -> "Flips":
        """These rows, which must be in order. The earlier flips of their games come too, but are only watched."""
        starts = rows - self.place[rows]
        is_last_of_game = np.append(starts[1:] != starts[:-1], True)
        lengths = self.place[rows[is_last_of_game]] + 1
        new_starts = np.cumsum(lengths) - lengths
        kept = np.arange(lengths.sum()) + np.repeat(starts[is_last_of_game] - new_starts, lengths)
        part = Flips(*(column[kept] for column in self))
        return part._replace(own=part.own & np.isin(kept, rows))


def prepared(log: Source) -> tuple[pd.DataFrame, Flips]:
    """The log in playing order, and its arrays.

    A sound log in the native form is spared the replay. All else goes through `read_log`, which names any fault.
    """
    if isinstance(log, pd.DataFrame) and (result := _prepared_if_sound(log)):
        return result
    if result := _prepared_if_sound(read_log(log)):
        return result
    raise LogError("the log's games cannot be told apart; give each its own value in the game column")


def _prepared_if_sound(log: pd.DataFrame) -> tuple[pd.DataFrame, Flips] | None:
    if not _is_native(log):
        return None
    log, begins = grouped(log)
    move = log.move.to_numpy(np.int64)
    place = places_in_game(begins | (np.diff(move, prepend=0) < 0))
    games = _Games(log, place)
    if (move != place // 2 + 1).any() or not games.fit_their_decks() or not games.follow_the_rules():
        return None
    own = ~log.mover.isin(["computer"]).to_numpy() if "mover" in log else np.ones(len(log), bool)
    return log.reset_index(drop=True), games.as_flips(own)


def _is_native(log: pd.DataFrame) -> bool:
    if log.empty or "match" in log or not set(OF_PLAY) <= set(log):
        return False
    return all(
        pd.api.types.is_integer_dtype(counts) and counts.between(1, _LARGEST_COUNT).all()
        for counts in (log.move, log.pairs)
    )


class _Games:
    """Games that have yet to be checked. Each array has an entry to a flip."""

    def __init__(self, log: pd.DataFrame, place: np.ndarray) -> None:
        self.place = place
        self.row = np.arange(len(log), dtype=np.int64)
        self.start = self.row - place
        self.pairs = log.pairs.to_numpy(np.int64)
        self.card = self._numbered(log.position)
        self.pair = self._numbered(log["pair" if "pair" in log else "face"])
        self.has_face = self.pair != UNKNOWN
        self.is_second = place % 2 == 1
        self.is_match = self.is_second & self.has_face & (self.pair == np.roll(self.pair, 1))
        self.lowest_of_pair = self._least(self.card, labels=self.pair)
        self.highest_of_pair = self._greatest(self.card, labels=self.pair)

    def fit_their_decks(self) -> bool:
        one_deck = self.pairs == self.pairs[self.start]
        card_fits = (self.card != UNKNOWN) & (self.card < 2 * self.pairs)
        return bool((one_deck & card_fits & (self.pair < self.pairs)).all())

    def follow_the_rules(self) -> bool:
        last_flip = self._greatest(self.row, labels=self.card)
        changes_face = self.pair != self.pair[last_flip]
        is_face_up = self.is_second & (self.card == np.roll(self.card, 1))
        is_taken = self.is_match | np.roll(self.is_match, -1)
        comes_back = is_taken & (self.row < last_flip)
        is_third_copy = self.has_face & (self.lowest_of_pair < self.card) & (self.card < self.highest_of_pair)
        return not (changes_face | is_face_up | comes_back | is_third_copy).any()

    def as_flips(self, own: np.ndarray) -> Flips:
        other_card = np.where(self.card == self.lowest_of_pair, self.highest_of_pair, self.lowest_of_pair)
        partner = np.where(self.has_face & (other_card != self.card), other_card, UNKNOWN)
        on_table = 2 * (self.pairs - self._count_before(self.is_match))
        is_new = self.row == self._least(self.row, labels=self.card)
        judgeable = self._count_before(is_new & ~self.has_face) < 2  # Two cards of unknown face might be a pair.
        return Flips(
            self.place,
            self.card,
            partner,
            on_table,
            own,
            judgeable,
            np.cumsum(self.place == 0) - 1,
            np.full(len(own), UNKNOWN),
        )

    def _numbered(self, labels: pd.Series) -> np.ndarray:
        """Number the labels of each game from 0, in the order first seen. A missing label is UNKNOWN."""
        codes = pd.factorize(labels)[0]
        present = codes >= 0
        game_and_label = self.start * len(codes) + codes
        numbers = np.full(len(codes), UNKNOWN)
        numbers[present] = pd.factorize(game_and_label[present])[0]
        used_before = np.append(0, np.maximum.accumulate(numbers) + 1)
        return np.where(present, numbers - used_before[self.start], UNKNOWN)

    def _greatest(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The greatest value among a game's flips of the same card, or of the same pair."""
        # A game has no more cards or pairs than flips, so two games never share a group.
        spare_group = len(values)  # For the flips whose label is unknown.
        group = np.where(labels == UNKNOWN, spare_group, self.start + labels)
        greatest = np.full(spare_group + 1, values.min())
        np.maximum.at(greatest, group, values)
        return greatest[group]

    def _least(self, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return -self._greatest(-values, labels)

    def _count_before(self, happens: np.ndarray) -> np.ndarray:
        """How often something happened earlier in the game."""
        in_whole_log = np.cumsum(happens) - happens
        return in_whole_log - in_whole_log[self.start]

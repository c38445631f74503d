"""One person's game, alone or against the computer, with no screen attached."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from random import Random
from typing import TYPE_CHECKING, Any

from memgame import _checks
from memgame._names import BOARD_LABEL
from memgame.board import log_file
from memgame.board.faces import MAX_PAIRS, USUAL_PAIRS, Face, Pair, name_of_pair, pairs_of
from memgame.board.layout import columns_for, row_and_column
from memgame.cards import PASS, PaperPlayer, Player, Rules, Table, View
from memgame.cards.game import checked_player, for_one_game
from memgame.cards.table import shuffled_deck
from memgame.memory import Memory

if TYPE_CHECKING:
    import pandas as pd

_PERSON, _COMPUTER = 0, 1  # Their seats.
_RULES = Rules(patience=10**6)  # A person may miss for as long as they like.


class Sitting:
    """A game in progress, with no screen. The person moves first.

    Args:
        pairs: the size of the deck, from 2 to 50. The default is 8, or all of your own faces.
        faces: what the cards show, in any form that `Board` takes.
        opponent: None to play alone; a memory from 0 to 1; a `Memory`; or any `Player`.
        log: the CSV file to which each flip is added at once, or None for no file.
        player: the person's name in the log.
        condition: a label for the game in the log.
        seed: decides the deal and the computer's moves.

    Attributes:
        table: the `cards.Table` on which the game is played.
        faces: the face at each position. Each has a `name`.
        columns: how many cards lie in a row, by which the log gives each one's row and column.
        lapses: for each flip that perfect memory would not have made, its row in `log` and the reason.

    Example:
        >>> sitting = Sitting(pairs=4, opponent=0.5, seed=1)
        >>> sitting.flip(0)
        >>> sitting.flip(1)
        >>> sitting.computer_flips()
        >>> list(sitting.log.mover)
        ['player', 'player', 'computer']
    """

    def __init__(
        self,
        pairs: int | None = None,
        faces: Any = None,
        opponent: float | Memory | Player | None = None,
        log: str | os.PathLike[str] | None = None,
        player: str = "me",
        condition: str = "",
        seed: int | None = None,
    ) -> None:
        stock = pairs_of(faces)
        self.most_pairs = min(len(stock), MAX_PAIRS)
        if pairs is None:
            pairs = USUAL_PAIRS if faces is None else self.most_pairs
        self.pairs = _checks.whole("pairs", pairs, 2, self.most_pairs, purpose="with these faces")
        self.player = " ".join(str(player).split())
        self.condition = " ".join(str(condition).splitlines())
        self.path = None if log is None else log_file.checked_log(log)
        self.opponent = None if opponent is None else for_one_game(_as_player(opponent))

        seed = _checks.seed(seed)
        self._rng = Random(seed)
        in_play = stock[: self.pairs] if faces is None else self._rng.sample(stock, self.pairs)
        deck: list[Any] = shuffled_deck(self.pairs, self._rng)
        self.table = Table(deck, seats=1 if opponent is None else 2, rules=_RULES)
        self._pair_at = [in_play[number] for number in deck]
        self.faces = _faces_dealt(deck, in_play, Random(f"the sides of couples, {seed}"))
        self.columns = columns_for(len(deck))

        self.game = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        self.missed: list[int] = []  # The two cards of a miss, for as long as they stay on show.
        self.lapses: list[tuple[int, str]] = []
        self._rows: list[log_file.Row] = []

    @property
    def log(self) -> pd.DataFrame:
        """This game's rows of the log."""
        import pandas as pd  # A game can be played without it.

        return pd.DataFrame(self._rows, columns=list(log_file.Row._fields))

    @property
    def computers_turn(self) -> bool:
        """Whether the game is waiting for `computer_flips`."""
        return self.table.seat == _COMPUTER and not self.table.finished

    @property
    def _has_own_label(self) -> bool:
        """A program may have put its own label in `game`, by which the game's rows cannot be found again."""
        return BOARD_LABEL.fullmatch(str(self.game)) is not None

    def flip(self, position: int) -> None:
        """Log a flip and then make it, so that a flip that cannot be logged is not made.

        Args:
            position: that of a face-down card, counting from 0. Any other raises `IllegalMove`.
        """
        self.table.check(position)
        row = self._row(position)
        if self.path:
            log_file.append(self.path, row, earlier_flips=len(self._rows) if self._has_own_label else None)
        self._make(row)

    def _make(self, row: log_file.Row) -> None:
        view, position = self.table.view(), row.position
        self._rows.append(row)
        self.table.flip(position)

        if view.seat == _PERSON and (cause := _lapse(view, position)):
            self.lapses.append((len(self._rows) - 1, cause))
        ended_in_miss = view.face_up and position in self.table.view().face_down
        self.missed = [view.face_up[0].position, position] if ended_in_miss else []

    def computer_flips(self) -> None:
        """If it is the opponent's turn, let it make one flip. It passes as a person would, with two known cards."""
        if self.opponent is None or not self.computers_turn:
            return
        view = self.table.view()
        choice = self.opponent.choose(view, self._rng)
        if choice is PASS and view.may_pass:
            one_of_each_face = [positions[0] for positions in view.by_face.values()]
            for position in one_of_each_face[:2]:
                self.flip(position)
        else:
            self.flip(choice)  # type: ignore[arg-type]

    def _catch_up(self, logged: Iterable[dict[str, str]]) -> None:
        """Make the flips that the log has of this game, beyond those made here."""
        for cells in list(logged)[len(self._rows) :]:
            position = int(cells["position"])
            self.table.check(position)
            if cells["face"] != self.faces[position].name:
                raise ValueError(f"log: the game {self.game} was played with other cards")
            self.player = cells["player"]
            self._make(self._row(position)._replace(time=cells["time"]))

    def _rename(self, player: str) -> None:
        """Put the whole game under another name, in the log too."""
        if self.path and self._rows:
            log_file.rename_player(self.path, self.game, player, len(self._rows))
        self._rows = [row._replace(player=player) for row in self._rows]
        self.player = player

    def _row(self, position: int) -> log_file.Row:
        view = self.table.view()
        row, column = row_and_column(position, self.columns)
        return log_file.Row(
            player=self.player,
            condition=self.condition,
            game=self.game,
            pairs=self.pairs,
            move=view.move,
            position=position,
            face=self.faces[position].name,
            pair=name_of_pair(self._pair_at[position]),
            mover="player" if view.seat == _PERSON else "computer",
            time=datetime.now(UTC).isoformat(timespec="milliseconds"),
            row=row,
            column=column,
        )


def _faces_dealt(deck: list[int], in_play: list[Pair], rng: Random) -> list[Face]:
    """Either face of a couple may lie first, or else a face would tell on which side its partner lies."""
    undealt = [rng.sample(pair, 2) for pair in in_play]
    return [undealt[number].pop() for number in deck]


def _lapse(view: View, position: int) -> str | None:
    """Why perfect memory would not have made this flip, or None if it might have."""
    if view.targets:
        if position in view.targets:
            return None
        return "M3: the first card's partner had been seen" if view.face_up else "M1: a pair was known"
    if position in view.seen and view.pairs > 1:  # The last two cards match in either order.
        memory = "M4" if view.face_up else "M2"
        return f"{memory}: this card had been seen before"
    return None


def _as_player(opponent: Any) -> Player:
    if isinstance(opponent, int | float):
        opponent = Memory.uniform(_checks.chance("opponent", opponent))
    return PaperPlayer(opponent) if isinstance(opponent, Memory) else checked_player(opponent, "opponent")

"""A person's visit to a board: one game after another, the name that they have typed, and coming back to a game."""

import contextlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memgame import _checks
from memgame._names import DEFAULT_NAME
from memgame.board import bookmarks, log_file
from memgame.board.faces import pairs_of
from memgame.board.sitting import Sitting
from memgame.cards import IllegalMove, Player
from memgame.memory import Memory

_COMPUTERS = {f"Computer, {percent}% memory": percent / 100 for percent in (20, 40, 60, 80, 100)}
_USUAL_OPPONENTS = {"Nobody": None, **_COMPUTERS}


@dataclass
class NameBox:
    typed: str | None = None


_SHARED_NAME_BOXES: dict[Path | None, NameBox] = {}  # By log, for the boards that were given no name.
_UNLOGGED_GAMES: dict[str, tuple[bookmarks.Bookmark, Sitting]] = {}  # With no log, only this kernel can remember.


class Visit:
    """The arguments are those of `Board`."""

    def __init__(
        self,
        pairs: int | None,
        faces: Any,
        opponent: float | Memory | Player | None,
        log: str | os.PathLike[str] | None,
        player: str,
        condition: str,
        seed: int | None,
    ) -> None:
        stock = pairs_of(faces)
        self._faces = None if faces is None else stock  # Files are read once.
        self._seed = _checks.seed(seed)
        self.sitting = Sitting(pairs, self._faces, opponent, log, player, condition, self._seed)
        self.opponent_name = _menu_name(opponent)
        self.opponents: dict[str, Any] = {**_USUAL_OPPONENTS, self.opponent_name: opponent}
        self.was_resumed = False

        first = self.sitting
        names = [[face.name for face in pair] for pair in stock]
        self._key = bookmarks.key_of(first.pairs, names, _described(opponent), first.player, first.condition, seed)
        is_unnamed = first.player == DEFAULT_NAME
        self.name_box = _SHARED_NAME_BOXES.setdefault(first.path, NameBox()) if is_unnamed else NameBox()
        self.follow_the_name_box()

    @property
    def name(self) -> str:
        """What the name box shows. It is blank until someone has given a name."""
        if self.name_box.typed is not None:
            return self.name_box.typed
        return "" if self.sitting.player == DEFAULT_NAME else self.sitting.player

    @property
    def is_misnamed(self) -> bool:
        """Whether the game could, and perhaps should, be put under the name in the box."""
        sitting = self.sitting
        can_be_renamed = sitting._has_own_label or not sitting.table.flips
        return can_be_renamed and self.name not in ("", sitting.player)

    def follow_the_name_box(self) -> None:
        """A game that has begun keeps its name for now: it may be the previous person's."""
        if not self.sitting.table.flips:
            self.claim_game()

    def claim_game(self) -> None:
        if self.is_misnamed:
            self.sitting._rename(self.name)

    def new_game(self, pairs: int, opponent_name: str) -> None:
        sitting = self._dealt(pairs, opponent_name, self._seed + 1)
        self._forget_game()
        self._sit_at(sitting, opponent_name, self._seed + 1)
        self.follow_the_name_box()

    def flip(self, position: int, columns: int) -> None:
        """Flip a card that the person has clicked, on a screen that shows so many cards in a row."""
        sitting = self.sitting
        # The cards of a miss are still on show, so a click on one is the second half of a double click.
        if sitting.computers_turn or position in sitting.missed or position not in sitting.table.view().face_down:
            return
        self.claim_game()
        if not sitting.table.flips:
            sitting.columns = _checks.whole("columns", columns, 1, len(sitting.faces))
            self._remember_game()
        sitting.flip(position)
        self._after_a_flip()

    def end_pause(self) -> None:
        if self.sitting.missed:
            self.sitting.missed = []
        else:
            self.sitting.computer_flips()
            self._after_a_flip()

    def resume(self) -> None:
        """Take up the game that a board with these arguments left unfinished, or else catch up with the log."""
        if self.sitting.table.flips:
            self._catch_up(self.sitting)
        elif unfinished := self._unfinished_game():
            bookmark, sitting = unfinished
            self._sit_at(sitting, bookmark.opponent, bookmark.seed)
            self.was_resumed = True

    def _after_a_flip(self) -> None:
        self.was_resumed = False
        if self.sitting.table.finished:
            self._forget_game()

    def _dealt(self, pairs: int, opponent_name: str, seed: int) -> Sitting:
        last = self.sitting
        return Sitting(pairs, self._faces, self.opponents[opponent_name], last.path, last.player, last.condition, seed)

    def _sit_at(self, sitting: Sitting, opponent_name: str, seed: int) -> None:
        self.sitting, self.opponent_name, self._seed = sitting, opponent_name, seed
        self.was_resumed = False

    def _remember_game(self) -> None:
        sitting = self.sitting
        bookmark = bookmarks.Bookmark(sitting.game, self._seed, sitting.pairs, self.opponent_name, sitting.columns)
        if sitting.path:
            bookmarks.write(sitting.path, self._key, bookmark)
        else:
            _UNLOGGED_GAMES[self._key] = bookmark, sitting

    def _forget_game(self) -> None:
        if self.sitting.path:
            bookmarks.remove(self.sitting.path, self._key, self.sitting.game)
        else:
            _UNLOGGED_GAMES.pop(self._key, None)

    def _unfinished_game(self) -> tuple[bookmarks.Bookmark, Sitting] | None:
        if self.sitting.path is None:
            return _UNLOGGED_GAMES.get(self._key)
        bookmark = bookmarks.read(self.sitting.path, self._key)
        if bookmark is None:
            return None
        # If the log has been edited so that it no longer fits the deal, a new game is the safe choice.
        with contextlib.suppress(IllegalMove, KeyError, TypeError, ValueError):
            sitting = self._dealt(bookmark.pairs, bookmark.opponent, bookmark.seed)
            sitting.game, sitting.columns = bookmark.game, bookmark.columns
            self._catch_up(sitting)
            if sitting.table.flips and not sitting.table.finished:
                return bookmark, sitting
        return None

    @staticmethod
    def _catch_up(sitting: Sitting) -> None:
        if sitting.path and sitting._has_own_label:
            sitting._catch_up(log_file.rows_of_game(sitting.path, sitting.game))


def _described(opponent: float | Memory | Player | None) -> str:
    """The same for the same opponent in another kernel, so without its address in memory."""
    return "Nobody" if opponent is None else re.sub(r" at 0x\w+", "", repr(opponent))


def _menu_name(opponent: float | Memory | Player | None) -> str:
    for name, usual in _USUAL_OPPONENTS.items():
        if usual == opponent:
            return name
    return "Your chosen opponent"

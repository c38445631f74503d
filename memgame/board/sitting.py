"""One person's game, alone or against the computer, with no screen attached."""

import csv
import io
import os
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd

from memgame import _checks
from memgame._text import spreadsheet_text
from memgame.board.faces import MAX_PAIRS, pairs_of
from memgame.cards import PASS, PaperPlayer, Player, Rules, Table
from memgame.cards.game import checked_player, for_one_game
from memgame.cards.table import shuffled_deck
from memgame.memory import Memory

COLUMNS = ("player", "condition", "game", "pairs", "move", "position", "face", "pair", "mover", "time")
_HEADER = ",".join(COLUMNS)


def checked_log(path: str | os.PathLike[str] | None) -> Path | None:
    """A file that is new, or that a board wrote. Appending to any other would spoil it."""
    if path is None:
        return None
    file = Path(path).expanduser().absolute()
    if file.exists() and file.stat().st_size:
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            if opened.readline(1000).strip() != _HEADER:
                raise ValueError(f"log: {file.name} has other columns than a board writes; choose a new file")
    return file


def _append(path: Path, cells: Sequence[Any]) -> None:
    line = io.StringIO()
    csv.writer(line).writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
    checked_log(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        # The byte-order mark makes Excel show accents and symbols as they were typed.
        opening = {b"": f"\ufeff{_HEADER}\r\n", b"\n": ""}.get(file.read(1), "\r\n")
        file.write((opening + line.getvalue()).encode())
        file.flush()
        os.fsync(file.fileno())


class Sitting:
    """A game in progress. The person moves first; the arguments are those of `Board`."""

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
        pairs = (8 if faces is None else self.most_pairs) if pairs is None else pairs
        self.pairs = _checks.whole("pairs", pairs, 2, self.most_pairs, purpose="with these faces")
        self.player, self.condition, self.path = " ".join(str(player).split()), str(condition), checked_log(log)
        self.opponent = None if opponent is None else for_one_game(_as_player(opponent))
        self._rng = Random(_checks.seed(seed))
        self._pairs = stock[: self.pairs] if faces is None else self._rng.sample(stock, self.pairs)
        deck: list[Any] = shuffled_deck(self.pairs, self._rng)
        self.table = Table(deck, 1 + (opponent is not None), Rules(patience=10**6))
        self.faces = [self._pairs[pair][deck.index(pair) != position] for position, pair in enumerate(deck)]
        self.game = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        self.missed: list[int] = []
        self.lapses: list[tuple[int, str]] = []
        self._rows: list[tuple[Any, ...]] = []

    @property
    def log(self) -> pd.DataFrame:
        """This game's rows of the log."""
        return pd.DataFrame(self._rows, columns=list(COLUMNS))

    @property
    def computers_turn(self) -> bool:
        return self.table.seat == 1 and not self.table.finished

    def flip(self, position: int) -> None:
        """Log a flip and then make it, so that a flip that cannot be logged is not made."""
        view = self.table.view()
        self.table.check(position)
        face, pair = self.faces[position], self._pairs[self.table.deck[position]]  # type: ignore[call-overload]
        names = " + ".join(dict.fromkeys(face.name for face in pair))
        mover, time = ("player", "computer")[view.seat], datetime.now(UTC).isoformat(timespec="milliseconds")
        row = (self.player, self.condition, self.game, self.pairs, view.move, position, face.name, names, mover, time)
        if self.path:
            _append(self.path, row)
        self._rows.append(row)
        self.table.flip(position)
        if view.seat == 0 and view.targets and position not in view.targets:
            cause = "M3: the first card's partner had been seen" if view.face_up else "M1: a pair was known"
            self.lapses.append((len(self._rows) - 1, cause))
        elif view.seat == 0 and not view.targets and position in view.seen:
            self.lapses.append((len(self._rows) - 1, f"M{4 if view.face_up else 2}: this card had been seen before"))
        ended_in_miss = view.face_up and position in self.table.view().face_down
        self.missed = [view.face_up[0].position, position] if ended_in_miss else []

    def computer_flips(self) -> None:
        """Let the opponent make one flip. It passes as a person would, by turning two known cards."""
        if self.opponent is None or not self.computers_turn:
            return
        view = self.table.view()
        choice = self.opponent.choose(view, self._rng)
        if choice is PASS and view.may_pass:
            first, second = (cards[0] for cards in list(view.by_face.values())[:2])
            self.flip(first)
            choice = second
        self.flip(choice)  # type: ignore[arg-type]


def _as_player(opponent: Any) -> Player:
    if isinstance(opponent, int | float):
        opponent = Memory.uniform(_checks.chance("opponent", opponent))
    return PaperPlayer(opponent) if isinstance(opponent, Memory) else checked_player(opponent, "opponent")

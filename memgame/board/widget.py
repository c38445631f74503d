"""The board in the browser. The deck stays in Python, and the page is sent only the faces that are showing."""

import base64
import os
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from memgame import _checks
from memgame.board.layout import columns_for
from memgame.board.review import card_states, review_html, still_picture
from memgame.board.sitting import Sitting
from memgame.cards import Player
from memgame.memory import Memory

_COMPUTERS = {f"Computer, {percent}% memory": percent / 100 for percent in (20, 40, 60, 80, 100)}
_USUAL_OPPONENTS = {"Nobody": None, **_COMPUTERS}


class Board(anywidget.AnyWidget):
    """A game to play with the mouse or the keyboard. Show it as the last line of a notebook cell.

    Args:
        pairs: the size of the deck, from 2 to 50. The default is 8, or all of your own faces.
        faces: a folder of pictures; a list of texts or picture files; or a mapping, or list of couples, of faces that
            belong together, such as {"dog": "Hund"}.
        opponent: None to play alone; a memory from 0 to 1; a `Memory`; or any `Player`, such as `mg.opponent` gives.
        log: the CSV file to which each flip is added at once, or None for no file.
        player: your name in the log.
        condition: a label for these games in the log.
        seed: deals the same games each time. Leave it out for real play.

    Attributes:
        sitting: the `Sitting` that is being played.
        scene: what the page is drawing.

    Example:
        >>> board = Board(faces={"dog": "Hund", "cat": "Katze"}, log=None)
        >>> board.scene["status"]
        'Moves: 0. Pairs found: 0 of 2.'
    """

    _esm = Path(__file__).with_name("board.js")
    _css = Path(__file__).with_name("board.css")
    scene = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        pairs: int | None = None,
        faces: Any = None,
        opponent: float | Memory | Player | None = None,
        log: str | os.PathLike[str] | None = "flips.csv",
        player: str = "me",
        condition: str = "",
        seed: int | None = None,
    ) -> None:
        self._seed = _checks.seed(seed)
        self.sitting = Sitting(pairs, faces, opponent, log, player, condition, self._seed)
        self._faces = faces
        self._opponent_name = _menu_name(opponent)
        self._opponents: dict[str, Any] = {**_USUAL_OPPONENTS, self._opponent_name: opponent}
        self._scenes_drawn = 0
        super().__init__()
        self.on_msg(self._receive)
        self._draw()

    def _receive(self, widget: Any, message: dict[str, Any], buffers: Any) -> None:
        sitting = self.sitting
        kind = message["kind"]
        problem = ""
        try:
            if kind == "new":
                self._new_game(message["pairs"], message["opponent"], message["player"])
            elif kind == "name" and not sitting.table.flips:
                sitting.player = " ".join(message["player"].split())
            elif kind == "flip" and not sitting.computers_turn:
                if message["position"] in sitting.table.view().face_down:
                    sitting.flip(message["position"])
            # Each view of the board sends a tick for a scene, and only the first one counts.
            elif kind == "tick" and message["count"] == self._scenes_drawn:
                self._end_pause()
            else:
                return
        except (OSError, ValueError, TypeError) as error:
            problem = f"That did not work: {error}"
        self._draw(problem)

    def _new_game(self, pairs: int, opponent_name: str, player: str) -> None:
        opponent = self._opponents[opponent_name]
        self._seed += 1
        last = self.sitting
        self.sitting = Sitting(pairs, self._faces, opponent, last.path, player, last.condition, self._seed)
        self._opponent_name = opponent_name

    def _end_pause(self) -> None:
        if self.sitting.missed:
            self.sitting.missed = []
        else:
            self.sitting.computer_flips()

    def _draw(self, problem: str = "") -> None:
        sitting = self.sitting
        cards = [
            {"state": state} if state == "unseen" else {"state": state, **face._asdict()}
            for state, face in zip(card_states(sitting), sitting.faces, strict=True)
        ]
        self._scenes_drawn += 1
        self.scene = {
            "count": self._scenes_drawn,
            "cards": cards,
            "columns": columns_for(len(cards)),
            "status": problem or _status(sitting),
            "waiting": bool(sitting.missed) or sitting.computers_turn,
            "review": review_html(sitting) if sitting.table.finished else "",
            "game": sitting.game,
            "settings": {"player": sitting.player, "pairs": sitting.pairs, "opponent": self._opponent_name},
            "mostPairs": sitting.most_pairs,
            "opponents": list(self._opponents),
        }

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and a still picture for a reader with no kernel."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        picture = base64.b64encode(still_picture(self.sitting)).decode()
        return data | {"image/png": picture, "text/plain": f"<Board of {self.sitting.pairs} pairs>"}, metadata


def _menu_name(opponent: float | Memory | Player | None) -> str:
    for name, usual in _USUAL_OPPONENTS.items():
        if usual == opponent:
            return name
    return "Your chosen opponent"


def _status(sitting: Sitting) -> str:
    table = sitting.table
    if sitting.opponent is None:
        score = f"Moves: {table.moves}. Pairs found: {table.scores[0]} of {sitting.pairs}."
    else:
        yours, theirs = table.scores
        score = f"You {yours}, computer {theirs}."
    if table.finished:
        return f"{score} Finished."
    if sitting.opponent is None:
        return score
    return f"{score} The computer's turn." if sitting.computers_turn else f"{score} Your turn."

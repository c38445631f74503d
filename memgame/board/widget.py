"""The board in the browser. The deck stays in Python, and the page is sent only the faces that are showing."""

import base64
import os
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from memgame import _checks
from memgame.board.review import card_states, columns_for, review_html, still_picture
from memgame.board.sitting import Sitting
from memgame.cards import Player
from memgame.memory import Memory

_STRENGTHS = {"Nobody": None, **{f"Computer, {level}% memory": level / 100 for level in (20, 40, 60, 80, 100)}}


class Board(anywidget.AnyWidget):
    """A game to play with the mouse or the keyboard. Show it as the last line of a notebook cell.

    Args:
        pairs: the size of the deck, from 2 to 50. The default is 8, or all of your own faces.
        faces: a folder of pictures; a list of texts or picture files; or a mapping, or list of couples, of faces that
            belong together, such as {"dog": "Hund"}.
        opponent: None to play alone; a memory from 0 to 1; a `Memory`; or any `Player`, such as `mg.opponent` gives.
        log: the CSV file to which each flip is added at once, or None for no file.
        player, condition: written in the log.
        seed: deals the same games each time. Leave it out for real play.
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
        self._faces, self._opponents = faces, dict[str, Any](_STRENGTHS)
        self._opponent = next((name for name, value in _STRENGTHS.items() if value == opponent), "Your chosen opponent")
        self._opponents[self._opponent] = opponent
        self._count = 0
        super().__init__()
        self.on_msg(self._receive)
        self._draw()

    def _receive(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        sitting, problem = self.sitting, ""
        try:
            if message["kind"] == "new":
                opponent, self._seed = self._opponents[message["opponent"]], self._seed + 1
                details = sitting.path, message["player"], sitting.condition, self._seed
                self.sitting, self._opponent = (
                    Sitting(message["pairs"], self._faces, opponent, *details),
                    message["opponent"],
                )
            elif message["kind"] == "name" and not sitting.table.flips:
                sitting.player = " ".join(message["player"].split())
            elif message["kind"] == "flip" and not sitting.computers_turn:
                if message["position"] in sitting.table.view().face_down:
                    sitting.flip(message["position"])
            elif message["kind"] == "tick" and message["count"] == self._count:  # Two views must not tick twice.
                if sitting.missed:
                    sitting.missed = []
                else:
                    sitting.computer_flips()
            else:
                return
        except (OSError, ValueError, TypeError) as error:
            problem = f"That did not work: {error}"
        self._draw(problem)

    def _draw(self, problem: str = "") -> None:
        sitting, table = self.sitting, self.sitting.table
        cards = [
            {"state": state} | (face._asdict() if state != "unseen" else {})
            for state, face in zip(card_states(sitting), sitting.faces, strict=True)
        ]
        if sitting.opponent is None:
            status = f"Moves: {table.moves}. Pairs found: {table.scores[0]} of {sitting.pairs}."
        else:
            turn = "" if table.finished else " The computer's turn." if sitting.computers_turn else " Your turn."
            status = f"You {table.scores[0]}, computer {table.scores[1]}.{turn}"
        self._count += 1
        self.scene = {
            "count": self._count,
            "cards": cards,
            "columns": columns_for(len(cards)),
            "status": problem or status + " Finished." * table.finished,
            "waiting": bool(sitting.missed or sitting.computers_turn),
            "review": review_html(sitting) if table.finished else "",
            "game": sitting.game,
            "settings": {"player": sitting.player, "pairs": sitting.pairs, "opponent": self._opponent},
            "mostPairs": sitting.most_pairs,
            "opponents": list(self._opponents),
        }

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and a still picture for a reader with no kernel."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        picture = base64.b64encode(still_picture(self.sitting)).decode()
        return data | {"image/png": picture, "text/plain": f"<Board of {self.sitting.pairs} pairs>"}, metadata

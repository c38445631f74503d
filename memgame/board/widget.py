"""The board in a notebook. The deck stays in Python, which answers each of the browser's messages with a scene."""

import base64
import os
import weakref
from typing import Any

import anywidget
import traitlets

from memgame.board import web
from memgame.board.log_file import PlayedElsewhere
from memgame.board.review import still_picture
from memgame.board.scene import scene_of
from memgame.board.sitting import Sitting
from memgame.board.visit import Visit
from memgame.cards import Player
from memgame.memory import Memory

_BOARDS: weakref.WeakSet["Board"] = weakref.WeakSet()


class Board(anywidget.AnyWidget):
    """A game to play by touch, mouse or keyboard. Show it as the last line of a notebook cell.

    When it appears on a screen, it resumes any game that a board with the same arguments left unfinished.

    Args:
        pairs: the size of the deck, from 2 to 50. The default is 8, or all of your own faces.
        faces: a folder of pictures; a file with a word, or a couple of words, on each line; a list of texts or picture
            files; a mapping, or list of couples, of faces that belong together, such as {"dog": "Hund"}; or a DataFrame
            with one column of faces, or two of couples.
        opponent: None to play alone; a memory from 0 to 1; a `Memory`; or any `Player`, such as `mg.opponent` gives.
        log: the CSV file to which each flip is added at once, or None for no file.
        player: your name in the log. Without it the board asks, and tells the other boards that have this log.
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

    _esm = web.joined(*web.DRAWING_SCRIPTS, "widget.js")
    _css = web.joined("board.css", "widget.css")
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
        self._visit = Visit(pairs, faces, opponent, log, player, condition, seed)
        self._scenes_drawn = 0
        super().__init__()
        self.on_msg(self._receive)
        self._draw()
        _BOARDS.add(self)

    @property
    def sitting(self) -> Sitting:
        """The game that is being played."""
        return self._visit.sitting

    @sitting.setter
    def sitting(self, sitting: Sitting) -> None:
        self._visit.sitting = sitting

    def _receive(self, widget: Any, message: dict[str, Any], buffers: Any) -> None:
        # Each view of the board sends a tick for a scene, and only the first one counts.
        if message["kind"] == "tick" and message["count"] != self._scenes_drawn:
            return
        problem = ""
        try:
            try:
                self._obey(message)
            except PlayedElsewhere:
                self._visit.resume()
                problem = "This game went on at another board. Here it is as it now stands."
        except (OSError, ValueError, TypeError) as error:
            problem = f"That did not work: {error}"
        self._draw(problem)

    def _obey(self, message: dict[str, Any]) -> None:
        visit = self._visit
        if "player" in message:
            self._take_name(" ".join(message["player"].split()))
        match message["kind"]:
            case "shown":
                visit.resume()
                if visit.was_resumed and visit.name:
                    self._take_name(visit.name)
            case "new":
                visit.new_game(message["pairs"], message["opponent"])
            case "claim":
                visit.claim_game()
            case "flip":
                visit.flip(message["position"], message.get("columns", visit.sitting.columns))
            case "tick":
                visit.end_pause()

    def _take_name(self, name: str) -> None:
        name_box = self._visit.name_box
        if name == name_box.typed:
            return
        name_box.typed = name
        for board in [board for board in _BOARDS if board._visit.name_box is name_box]:
            board._visit.follow_the_name_box()
            if board is not self:
                board._draw()

    def _draw(self, problem: str = "") -> None:
        self._scenes_drawn += 1
        self.scene = {"count": self._scenes_drawn, **scene_of(self._visit, problem)}

    def _repr_mimebundle_(self, exclude: Any = None, **options: Any) -> Any:
        """The widget, and a still picture for a reader with no kernel."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        data["text/plain"] = f"<Board of {self.sitting.pairs} pairs>"
        if "image/png" not in (exclude or ()):
            picture = still_picture(self.sitting, caption="Only a picture.\nRun the cell to play.")
            data["image/png"] = base64.b64encode(picture).decode()
        return data, metadata

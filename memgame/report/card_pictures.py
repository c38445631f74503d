"""Pictures of cards: kinds of pairs, and a game move by move."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from memgame.cards import Game, Table
from memgame.report.style import BLUE, GREEN, GREY, ORANGE

__all__ = ["plot_game", "plot_kinds_of_pairs", "plot_storyboard"]

STATES: dict[str, dict[str, Any]] = {
    "unseen": {"facecolor": BLUE, "edgecolor": BLUE},
    "seen": {"facecolor": "#D5E6F2", "edgecolor": BLUE},
    "face up": {"facecolor": "white", "edgecolor": ORANGE, "linewidth": 2.2},
    "matched": {"facecolor": "#D6F0E7", "edgecolor": GREEN, "linewidth": 2.2},
    "removed": {"facecolor": "none", "edgecolor": "#CCCCCC", "linestyle": ":"},
}
_FACELESS = ("unseen", "removed")


def draw_card(panel: Axes, x: float, y: float, state: str, text: str = "", **font: Any) -> None:
    """A card that fits a unit square centred on (x, y). `state` is a key of `STATES`."""
    panel.add_patch(FancyBboxPatch((x - 0.34, y - 0.37), 0.68, 0.74, "round,pad=0.07", **STATES[state]))
    font = {"size": 12, "color": GREY if state == "seen" else "black", **font}
    panel.text(x, y, text, ha="center", va="center_baseline", parse_math=False, **font)


def bare(panel: Axes, columns: float, rows: float) -> None:
    """Make a panel a blank table for cards at whole coordinates, with row 0 at the top."""
    panel.set(xlim=(-0.55, columns - 0.45), ylim=(rows - 0.45, -0.55), aspect="equal")
    panel.set_axis_off()


def plot_kinds_of_pairs() -> None:
    """Draw the paper's Figure 1, as a new figure: two cards may be the same, or only belong together.

    >>> import matplotlib.pyplot as plt
    >>> plot_kinds_of_pairs()
    >>> plt.close()
    """
    kinds = {
        "The same picture": [("☂", "☂"), ("♞", "♞")],
        "A picture and its word": [("★", "star"), ("✈", "plane")],
        "A sum and its result": [("3 + 4", "7"), ("8 + 5", "13")],
    }
    _, panels = plt.subplots(1, 3, figsize=(8.4, 2.9), gridspec_kw={"wspace": 0.15})
    for panel, (title, pairs) in zip(panels, kinds.items(), strict=True):
        bare(panel, 2.2, 2)
        panel.set_title(title, loc="center")
        for row, pair in enumerate(pairs):
            panel.plot([0.4, 0.8], [row, row], color=GREY, zorder=0)
            for column, face in enumerate(pair):
                font = {"size": 17} if face.isascii() else {"size": 42, "color": BLUE}
                draw_card(panel, 1.2 * column, row, "face up", face, **font)


def plot_game(game: Game, moves: int = 24) -> None:
    """Draw the table during each move of a game, as a new figure.

    Args:
        game: a game that has been played.
        moves: the most moves to draw, from the first.

    >>> import matplotlib.pyplot as plt
    >>> from memgame.cards import play
    >>> plot_game(play(3, seed=1))
    >>> plt.close()
    """
    shown = min(game.moves, moves)
    columns = max(4, math.ceil(math.sqrt(len(game.deck))))
    rows = math.ceil(len(game.deck) / columns)
    panels_across = min(shown, 4 if columns <= 6 else 2)
    panels_down = math.ceil(shown / panels_across)
    width, title_height, legend_height = 9, 0.35, 0.4
    panel_height = width / panels_across * rows / columns + title_height
    size = (width, panels_down * panel_height + legend_height)
    figure, panels = plt.subplots(panels_down, panels_across, figsize=size, squeeze=False)
    table = Table(game.deck)
    for move, panel in enumerate(panels.flat, start=1):
        bare(panel, columns, rows)
        if move > shown:
            continue
        flips = [flip for flip in game.flips if flip.move == move]
        states = _play_move(table, [flip.position for flip in flips])
        for position, face in enumerate(game.deck):
            state = states.get(position, "removed")
            row, column = divmod(position, columns)
            draw_card(panel, column, row, state, "" if state in _FACELESS else str(face))
        faces = ", then ".join(str(flip.face) for flip in flips)
        panel.set_title(f"Move {move}: {faces}", size=10, parse_math=False)
    _add_legend(figure)


def _play_move(table: Table, positions: list[int]) -> dict[int, str]:
    """Flip these cards, and return the state during the move of each card that was on the table."""
    before = table.view()
    states = dict.fromkeys(before.face_down, "unseen") | dict.fromkeys(before.seen, "seen")
    for position in positions:
        table.flip(position)
    remaining = table.view().face_down
    for position in positions:
        states[position] = "face up" if position in remaining else "matched"
    return states


def _add_legend(figure: Figure) -> None:
    keys = [FancyBboxPatch((0, 0), 1, 1, label=state, **look) for state, look in STATES.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))


def plot_storyboard(rows: dict[str, list[tuple[str, list[str]]]], face: str) -> None:
    """Draw what happens to some cards that share a face, scene by scene, as a new figure.

    Args:
        rows: the scenes of each row, by its title. Every row has as many. A scene is a caption and the state of each
            card: "unseen", "seen", "face up", "matched" or "removed".
        face: what the cards show.

    >>> import matplotlib.pyplot as plt
    >>> scenes = [("One is seen", ["seen", "unseen"]), ("Its partner turns up", ["seen", "face up"])]
    >>> plot_storyboard({"A pair becomes known": scenes}, face="A")
    >>> plt.close()
    """
    scenes = max(map(len, rows.values()))
    figure = plt.figure(figsize=(2.5 * scenes, 1.45 * len(rows) + 0.4))
    strips: Any = figure.subfigures(len(rows), 1)
    for strip, (title, row) in zip(np.ravel(strips), rows.items(), strict=True):
        strip.suptitle(title, x=0.01, ha="left", weight="bold", size=10)
        for panel, (caption, states) in zip(strip.subplots(1, scenes), row, strict=True):
            bare(panel, len(states), 1)
            panel.set_title(caption, size=9)
            for place, state in enumerate(states):
                draw_card(panel, place, 0, state, "" if state in _FACELESS else face)
    _add_legend(figure)

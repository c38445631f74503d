"""Pictures of cards: kinds of pairs, and a game move by move."""

import math
from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from memgame import _display
from memgame.cards import Game, Table
from memgame.report import legends, lettering, style
from memgame.report.style import BLUE, GREEN, GREY, ORANGE

__all__ = ["plot_game", "plot_kinds_of_pairs", "plot_storyboard"]

STATES: dict[str, dict[str, Any]] = {
    "unseen": {"facecolor": BLUE, "edgecolor": BLUE},
    "seen": {"facecolor": "#D5E6F2", "edgecolor": BLUE},
    "face up": {"facecolor": "white", "edgecolor": ORANGE, "linewidth": 2.2},
    "matched": {"facecolor": "#D6F0E7", "edgecolor": GREEN, "linewidth": 2.2},
    "removed": {"facecolor": "none", "edgecolor": "#CCCCCC", "linestyle": ":"},
}
_GREY_STATES: dict[str, dict[str, Any]] = {
    "unseen": {"facecolor": "0.35", "edgecolor": "0.35"},
    "seen": {"facecolor": "0.92", "edgecolor": "0.5"},
    "face up": {"facecolor": "white", "edgecolor": "black", "linewidth": 2.2},
    "matched": {"facecolor": "0.7", "edgecolor": "black", "linewidth": 2.2},
    "removed": {"facecolor": "none", "edgecolor": "0.6", "linestyle": ":"},
}
_FACELESS = ("unseen", "removed")


def _look(state: str) -> dict[str, Any]:
    look = (_GREY_STATES if style.in_greyscale() else STATES)[state]
    return look | {"linewidth": 0.6 * look.get("linewidth", 1)} if style.in_column() else look


def draw_card(panel: Axes, x: float, y: float, state: str, text: str = "", **font: Any) -> None:
    """A card that fits a unit square centred on (x, y). `state` is a key of `STATES`."""
    panel.add_patch(FancyBboxPatch((x - 0.34, y - 0.37), 0.68, 0.74, "round,pad=0.07", **_look(state)))
    font = {
        "size": style.LARGE_TEXT if style.in_column() else 12,
        "color": GREY if state == "seen" else "black",
        **font,
    }
    panel.text(x, y, text, ha="center", va="center_baseline", parse_math=False, **font)


def bare(panel: Axes, columns: float, rows: float) -> None:
    """Make a panel a blank table for cards at whole coordinates, with row 0 at the top."""
    panel.set(xlim=(-0.55, columns - 0.45), ylim=(rows - 0.45, -0.55), aspect="equal")
    panel.set_axis_off()


def plot_kinds_of_pairs(axes: Iterable[Axes] | np.ndarray | None = None) -> np.ndarray:
    """Draw the paper's Figure 1: two cards may be the same, or only belong together.

    Args:
        axes: three axes to draw on; by default, those of a new figure.

    Returns:
        The axes, one for each kind of pair.

    >>> import matplotlib.pyplot as plt
    >>> axes = plot_kinds_of_pairs()
    >>> plt.close()
    """
    kinds = {
        "The same picture": [("☂", "☂"), ("♞", "♞")],
        "A picture and its word": [("★", "star"), ("✈", "plane")],
        "A sum and its result": [("3 + 4", "7"), ("8 + 5", "13")],
    }
    if axes is None:
        size = (style.COLUMN_WIDTH, 1.4) if style.in_column() else (8.4, 2.9)
        _, panels = plt.subplots(1, 3, figsize=size, gridspec_kw={"wspace": 0.15}, layout="constrained")
        word_size, picture_size = (7.0, 18.0) if style.in_column() else (17.0, 42.0)
    else:
        panels = _display.checked_axes("axes", axes, 3)
        inches = min(lettering.width_of(panels.flat[0]), lettering.height_of(panels.flat[0]))
        word_size, picture_size = 7 * inches, 17 * inches
    for panel, (title, pairs) in zip(panels.flat, kinds.items(), strict=True):
        panel.set_title(lettering.title_for(panel, title), loc="center")
        bare(panel, 2.2, 2)
        for row, pair in enumerate(pairs):
            panel.plot([0.4, 0.8], [row, row], color=GREY, zorder=0)
            for column, face in enumerate(pair):
                font = {"size": word_size} if face.isascii() else {"size": picture_size, "color": style.ink(BLUE)}
                draw_card(panel, 1.2 * column, row, "face up", face, **font)
    return panels


def plot_game(game: Game, moves: int = 24, axes: Iterable[Axes] | np.ndarray | None = None) -> np.ndarray:
    """Draw the table during each move of a game.

    Args:
        game: a game that has been played.
        moves: the most moves to draw, from the first.
        axes: one for each move that is drawn; by default, those of a new figure.

    Returns:
        The axes, one for each move.

    >>> import matplotlib.pyplot as plt
    >>> from memgame.cards import play
    >>> axes = plot_game(play(3, seed=1))
    >>> plt.close()
    """
    shown = min(game.moves, moves)
    columns = max(4, math.ceil(math.sqrt(len(game.deck))))
    rows = math.ceil(len(game.deck) / columns)
    panels = _new_tables(shown, columns, rows) if axes is None else _display.checked_axes("axes", axes, shown)
    table = Table(game.deck)
    for move, panel in enumerate(panels.flat, start=1):
        bare(panel, columns, rows)
        flips = [flip for flip in game.flips if flip.move == move]
        states = _play_move(table, [flip.position for flip in flips])
        for position, face in enumerate(game.deck):
            state = states.get(position, "removed")
            row, column = divmod(position, columns)
            draw_card(panel, column, row, state, "" if state in _FACELESS else str(face))
        faces = ", then ".join(str(flip.face) for flip in flips)
        _caption(panel, f"Move {move}: {faces}", 10, wrap=axes is not None)
    _add_legend(panels, own_figure=axes is None)
    return panels


def _new_tables(count: int, columns: int, rows: int) -> np.ndarray:
    width, most_across = (style.COLUMN_WIDTH, 2) if style.in_column() else (9, 4)
    across = min(count, most_across if columns <= 6 else 2)

    def height(across: int) -> float:
        title_height, legend_height = 0.35, 0.4
        return math.ceil(count / across) * (width / across * rows / columns + title_height) + legend_height

    while style.in_column() and height(across) > style.COLUMN_HEIGHT:
        across += 1
    shape = (math.ceil(count / across), across)
    _, grid = plt.subplots(*shape, figsize=(width, height(across)), squeeze=False, layout="constrained")
    for spare in grid.flat[count:]:
        bare(spare, columns, rows)
    return grid.flat[:count]


def _caption(panel: Axes, text: str, size: float, wrap: bool) -> None:
    if style.in_column():
        size = style.SMALL_TEXT
    if wrap or style.in_column():
        text = lettering.wrapped(text, lettering.width_of(panel), size)
    panel.set_title(text, size=size, parse_math=False)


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


def _add_legend(panels: np.ndarray, own_figure: bool) -> None:
    keys = [FancyBboxPatch((0, 0), 1, 1, label=state, **_look(state)) for state in STATES]
    last = panels.flat[-1]
    if own_figure:
        legends.across(last.get_figure(root=True), keys, "", "lower")
    else:
        legends.under_panel(last, keys)


def plot_storyboard(
    rows: dict[str, list[tuple[str, list[str]]]], face: str, axes: Iterable[Axes] | np.ndarray | None = None
) -> np.ndarray:
    """Draw what happens to some cards that share a face, scene by scene.

    Args:
        rows: the scenes of each row, by its title. Every row has as many. A scene is a caption and the state of each
            card: "unseen", "seen", "face up", "matched" or "removed".
        face: what the cards show.
        axes: one for each scene, row after row; by default, those of a new figure.

    Returns:
        The axes, one for each scene.

    >>> import matplotlib.pyplot as plt
    >>> scenes = [("One is seen", ["seen", "unseen"]), ("Its partner turns up", ["seen", "face up"])]
    >>> axes = plot_storyboard({"A pair becomes known": scenes}, face="A")
    >>> plt.close()
    """
    scenes = max(map(len, rows.values()))
    count = scenes * len(rows)
    panels = _new_strips(list(rows), scenes) if axes is None else _display.checked_axes("axes", axes, count)
    for strip, (title, row) in zip(panels.reshape(len(rows), scenes), rows.items(), strict=True):
        for panel, (caption, states) in zip(strip, row, strict=True):
            bare(panel, len(states), 1)
            _caption(panel, caption, 9, wrap=axes is not None)
            for place, state in enumerate(states):
                draw_card(panel, place, 0, state, "" if state in _FACELESS else face)
        if axes is not None:
            _caption(strip[0], f"{title}\n{row[0][0]}", 9, wrap=True)
    _add_legend(panels, own_figure=axes is None)
    return panels


def _new_strips(titles: list[str], scenes: int) -> np.ndarray:
    """A titled strip of scenes for each row. In a column, a strip is folded to two scenes across."""
    across = min(scenes, 2) if style.in_column() else scenes
    down = math.ceil(scenes / across)
    if style.in_column():
        size, title_size = (style.COLUMN_WIDTH, (0.75 * down + 0.25) * len(titles) + 0.35), style.LARGE_TEXT
    else:
        size, title_size = (2.5 * scenes, 1.45 * len(titles) + 0.4), 10
    strips: Any = plt.figure(figsize=size, layout="constrained").subfigures(len(titles), 1)
    panels = []
    for strip, title in zip(np.ravel(strips), titles, strict=True):
        strip.suptitle(title, x=0.01, ha="left", weight="bold", size=title_size)
        grid = strip.add_gridspec(down, across)
        panels += [strip.add_subplot(grid[scene]) for scene in range(scenes)]
    return np.array(panels)

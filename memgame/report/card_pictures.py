"""Pictures of cards: kinds of pairs, and a game move by move."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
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


def draw_card(panel: Any, x: float, y: float, state: str, text: str = "", **font: Any) -> None:
    """A card that fits a unit square centred on (x, y). `state` is a key of `STATES`."""
    panel.add_patch(FancyBboxPatch((x - 0.34, y - 0.37), 0.68, 0.74, "round,pad=0.07", **STATES[state]))
    font = {"size": 12, "color": GREY if state == "seen" else "black", **font}
    panel.text(x, y, text, ha="center", va="center_baseline", parse_math=False, **font)


def bare(panel: Any, columns: float, rows: float) -> None:
    """Make a panel a blank table for cards at whole coordinates, with row 0 at the top."""
    panel.set(xlim=(-0.55, columns - 0.45), ylim=(rows - 0.45, -0.55), aspect="equal")
    panel.set_axis_off()


def plot_kinds_of_pairs() -> None:
    """The paper's Figure 1: two cards may be the same, or only belong together."""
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
    """The table during each of a game's first `moves` moves."""
    shown, cards = min(game.moves, moves), len(game.deck)
    columns = max(4, math.ceil(math.sqrt(cards)))
    rows, across = math.ceil(cards / columns), min(shown, 4 if columns <= 6 else 2)
    down = math.ceil(shown / across)
    height = down * (9 / across * rows / columns + 0.35) + 0.4
    figure, panels = plt.subplots(down, across, figsize=(9, height), squeeze=False)
    table = Table(game.deck)
    for move, panel in enumerate(panels.flat, start=1):
        bare(panel, columns, rows)
        if move > shown:
            continue
        before, flips = table.view(), [flip for flip in game.flips if flip.move == move]
        for flip in flips:
            table.flip(flip.position)
        states = dict.fromkeys(before.face_down, "unseen") | dict.fromkeys(before.seen, "seen")
        states |= {flip.position: "face up" if flip.position in table.view().face_down else "matched" for flip in flips}
        for position, face in enumerate(game.deck):
            state = states.get(position, "removed")
            text = "" if state in ("unseen", "removed") else str(face)
            draw_card(panel, position % columns, position // columns, state, text)
        panel.set_title(f"Move {move}: " + ", then ".join(str(flip.face) for flip in flips), size=10, parse_math=False)
    card_legend(figure, list(STATES))


def card_legend(figure: Any, states: list[str]) -> None:
    keys = [FancyBboxPatch((0, 0), 1, 1, label=state, **STATES[state]) for state in states]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))


def plot_storyboard(rows: dict[str, list[tuple[str, list[str]]]], face: str) -> None:
    """For each titled row, a run of scenes. A scene is a caption and the states of some cards that share a face."""
    scenes = max(map(len, rows.values()))
    figure = plt.figure(figsize=(2.5 * scenes, 1.45 * len(rows) + 0.4))
    strips: Any = figure.subfigures(len(rows), 1)
    for strip, (title, row) in zip(np.ravel(strips), rows.items(), strict=True):
        strip.suptitle(title, x=0.01, ha="left", weight="bold", size=10)
        for panel, (caption, states) in zip(strip.subplots(1, scenes), row, strict=True):
            bare(panel, len(states), 1)
            panel.set_title(caption, size=9)
            for place, state in enumerate(states):
                draw_card(panel, place, 0, state, "" if state in ("unseen", "removed") else face)
    card_legend(figure, list(STATES))

"""The paper's Figures 10 to 14: the lengths of the games, setting by setting."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import ErrorbarContainer
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from memgame import _display
from memgame.report import legends, lettering, style
from memgame.report.paper_tables import Experiment, checked_experiment, spans_decades
from memgame.report.style import GREY, RED

QUARTILES = [0.25, 0.5, 0.75]
_MOST_MARKS = 30  # With more settings, the exact quartiles are drawn as lines across the boxes.
_ROOMY = 0.6  # With this many inches for each setting, its lines and marks are drawn at full size.


def plot_moves(experiment: Experiment, axis: str, ax: Axes | None = None) -> Axes:
    """Draw a box plot of each setting's lengths, with the exact quartiles to its right if it has a law.

    Args:
        experiment: a run and its exact law, or None, for each setting, by label.
        axis: the title of the axis along which the labels stand. If they do not all fit, some are left out.
        ax: the axes to draw on; by default, those of a new figure.

    Returns:
        The axes.

    >>> import matplotlib.pyplot as plt
    >>> import memgame as mg
    >>> experiment = {"perfect": (mg.simulate(2, games=30, seed=1), mg.exact(2))}
    >>> plot_moves(experiment, axis="memory").get_ylabel()
    'moves to finish'
    >>> plt.close()
    """
    count = len(checked_experiment(experiment))
    size = (style.COLUMN_WIDTH, 3) if style.in_column() else (9, 4.6)
    panel = plt.subplots(figsize=size, layout="constrained")[1] if ax is None else _display.axes(ax)
    scale = float(np.clip(lettering.width_of(panel) / count / _ROOMY, 0.08, 1)) ** 0.55
    if style.in_column():
        scale = min(scale, 0.7)
    colours = ["#BBBBBB"] * count if style.in_greyscale() else style.ordered_colours(count)
    for place, ((run, law), colour) in enumerate(zip(experiment.values(), colours, strict=True)):
        has_mark = law is not None and count <= _MOST_MARKS
        _draw_box(panel, place - 0.12 if has_mark else place, run.moves, colour, scale, count > _MOST_MARKS)
        if law is not None and has_mark:
            _draw_quartiles(panel, place + 0.24, law.quantile(QUARTILES).tolist(), scale)
    if count > _MOST_MARKS:
        _draw_steps(panel, experiment)
    if count < 3:
        panel.set_xlim(-0.9, count - 0.1)
    _label(panel, experiment, axis, grow=ax is None)

    keys = _keys(panel, [law is not None for _, law in experiment.values()])
    if ax is None:
        legends.across(panel.figure, keys, "", "upper")
    else:
        legends.in_panel(panel, keys, "")
    return panel


def _keys(panel: Axes, has_law: list[bool]) -> list[Any]:
    box = Patch(facecolor="#BBBBBB", edgecolor=GREY, label="simulated: median, quartiles and whiskers")
    if not any(has_law):
        box.set_label(f"{box.get_label()} (no exact law)")
        return [box]
    exact: Any = Line2D([], [], color=style.ink(RED), linewidth=1)
    if len(has_law) <= _MOST_MARKS:
        # A mark of its own, because those of many settings are too small for a key.
        exact = _draw_quartiles(panel, np.nan, [np.nan] * 3, scale=0.7 if style.in_column() else 1)
        exact.remove()
    exact.set_label("exact: median and quartiles" + ("" if all(has_law) else ", where there is a law"))
    return [box, exact]


def _draw_box(panel: Axes, place: float, moves: np.ndarray, colour: Any, scale: float, crowded: bool) -> None:
    """Crowded boxes touch, so that they make a band with the median as a line along it."""
    panel.bxp(
        [_box(moves)],
        [place],
        widths=1 if crowded else 0.4,
        patch_artist=True,
        manage_ticks=False,
        boxprops={
            "facecolor": (colour, 0.55),
            "edgecolor": GREY,
            "linewidth": 0 if crowded else scale,
        },
        whiskerprops={"color": GREY, "linewidth": scale},
        capprops={"color": GREY, "linewidth": scale},
        medianprops={"color": "black", "linewidth": 1 if crowded else 1.8 * scale},
        flierprops={"marker": ".", "markersize": 3 * scale, "markeredgecolor": GREY, "markeredgewidth": scale},
    )


def _draw_quartiles(panel: Axes, place: float, quartiles: list[float], scale: float) -> ErrorbarContainer:
    low, median, high = quartiles
    sizes: dict[str, Any] = {"capsize": 3 * scale, "markersize": 4.5 * scale, "elinewidth": 1.5 * scale, "mew": scale}
    return panel.errorbar(place, median, [[median - low], [high - median]], fmt="D", color=style.ink(RED), **sizes)


def _draw_steps(panel: Axes, experiment: Experiment) -> None:
    quartiles = [[np.nan] * 3 if law is None else law.quantile(QUARTILES) for _, law in experiment.values()]
    edges = np.arange(len(experiment) + 1) - 0.5
    for heights, width in zip(np.transpose(quartiles), (0.5, 1, 0.5), strict=True):
        panel.stairs(heights, edges, baseline=None, color=style.ink(RED), linewidth=width, zorder=4)


def _label(panel: Axes, experiment: Experiment, axis: str, grow: bool) -> None:
    lettering.name_places(panel.xaxis, [str(label) for label in experiment], str(axis), grow)
    panel.set_ylabel("moves to finish")
    panel.grid(False, axis="x")
    if spans_decades(experiment):
        panel.set(yscale="log", ylabel="moves to finish (log scale)")
        style.plain_log_axis(panel.yaxis)
    else:
        panel.locator_params(axis="y", integer=True)


def _box(moves: np.ndarray) -> dict[str, Any]:
    """Tukey's box, with quartiles defined as the exact ones are, and each outlying length drawn once."""
    low, median, high = np.quantile(moves, QUARTILES, method="inverted_cdf")
    lengths = np.unique(moves)
    reach = 1.5 * (high - low)
    inside = (lengths >= low - reach) & (lengths <= high + reach)
    whiskers = {"whislo": lengths[inside].min(), "whishi": lengths[inside].max()}
    return {"q1": low, "med": median, "q3": high, "fliers": lengths[~inside], **whiskers}

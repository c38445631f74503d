"""The paper's Figures 4 to 9: the sizes of M1 to M4, move by move."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from memgame import _display
from memgame.memory import SIZES
from memgame.report import legends, lettering, style
from memgame.report.paper_tables import Experiment, checked_experiment, curves, spans_decades
from memgame.report.style import GREY, MARKERS

_PANELS = {
    "M1": ("M1: known pairs before the first flip", "pairs (mean)"),
    "M2": ("M2: seen cards before the first flip", "cards (mean)"),
    "M3": ("M3: known pairs before the second flip", "pairs (mean)"),
    "M4": ("M4: seen cards before the second flip", "cards (mean)"),
}
_MOST_KEYS = 21
_THINNED_KEYS = 11
_CLEAR_OF_THE_FOOT = 0.4  # Many curves meet below this share of their peaks, where black markers would make a blot.
_DASHED = (0, (2.5, 1.5))


def plot_sizes(experiment: Experiment, legend: str, axes: Iterable[Axes] | np.ndarray | None = None) -> np.ndarray:
    """Draw M1 to M4 at each move, with a solid line (exact) and dots (simulated) for each setting.

    A setting with no exact sizes has its dots on a dashed line, which is its whole simulated curve.

    Args:
        experiment: a run and its exact law, or None, for each setting, by label. The runs need `sizes=True`.
        legend: the title of the legend, which lists the labels. Of more than 21, it lists some, evenly spaced.
        axes: four axes to draw on; by default, those of a new figure.

    Returns:
        The axes of M1 to M4.

    >>> import matplotlib.pyplot as plt
    >>> import memgame as mg
    >>> experiment = {"perfect": (mg.simulate(2, games=30, seed=1, sizes=True), mg.exact(2))}
    >>> plot_sizes(experiment, legend="memory")[0].get_ylabel()
    'pairs (mean)'
    >>> plt.close()
    """
    sizes = [curves(run, law) for run, law in checked_experiment(experiment).values()]
    panels = _new_panels() if axes is None else _display.checked_axes("axes", axes, 4)
    count = len(sizes)
    named = range(count) if count <= _MOST_KEYS else lettering.evenly(count, _THINNED_KEYS)
    looks = _dot_looks(count, named)
    logarithmic = spans_decades(experiment)
    width = 0.5 if count > _MOST_KEYS else 0.8 if style.in_column() else 1.1
    crowded = count > 5 or style.in_column() or style.in_greyscale()
    for order, ((simulated, exact), look) in enumerate(zip(sizes, looks, strict=True)):
        dots = _dotted_moves(len(simulated), order / count, logarithmic, crowded or exact is None)
        line = {"color": look["color"], "linewidth": width, "zorder": 2 if order in named else 1.8}
        for panel, size in zip(panels.flat, SIZES, strict=True):
            if exact is None:
                panel.plot(simulated[size], linestyle=_DASHED, **line)
            else:
                panel.plot(exact[size], **line)
            means = simulated[size].loc[dots]
            if style.in_greyscale() and count > 5:
                means = means[means >= _CLEAR_OF_THE_FOOT * means.max()]
            panel.plot(means, **look)
    _label(list(panels.flat), logarithmic)

    has_law = [exact is not None for _, exact in sizes]
    labels = [str(label) for label in experiment]
    settings = [_key(labels[order], looks[order], has_law[order], len(set(has_law)) > 1) for order in named]
    title = legend if len(named) == count else f"{legend} ({len(named)} of {count} named)"
    _add_legend(panels, settings, _kinds(has_law), title, own_figure=axes is None)
    return panels


def _new_panels() -> np.ndarray:
    rows, columns, size = (4, 1, (style.COLUMN_WIDTH, 7)) if style.in_column() else (2, 2, (10, 6.4))
    return np.ravel(plt.subplots(rows, columns, figsize=size, sharex=True, layout="constrained")[1])


def _dot_looks(count: int, named: range) -> list[dict[str, Any]]:
    """How each setting's dots look. Without colour, each setting in the legend has a marker of its own."""
    size = 2.8 if style.in_column() else 3.4
    colours = style.ordered_greys(count) if style.in_greyscale() else style.ordered_colours(count)
    looks = []
    for order, colour in enumerate(colours):
        look = {"color": colour, "ls": "", "marker": "o", "markersize": size, "mec": "white", "mew": 0.3, "zorder": 3}
        if order not in named:
            look |= {"markersize": size / 2.5, "mew": 0, "zorder": 1.9}
            if style.in_greyscale():
                look["color"] = "0.8"
        elif style.in_greyscale():
            lap, place = divmod(named.index(order), len(MARKERS))
            face = "white" if (lap + place) % 2 else "black"
            look |= {"marker": MARKERS[place], "markersize": 1.25 * size, "mfc": face, "mec": "black", "mew": 0.5}
        looks.append(look)
    return looks


def _dotted_moves(last: int, offset: float, logarithmic: bool, crowded: bool) -> np.ndarray:
    """The moves that get a dot. Each setting has other moves, so that close curves do not hide each other's dots."""
    if logarithmic:
        log_step = 0.3
        log_moves = np.arange(log_step * offset, np.log(last), log_step)
        return np.unique(np.exp(log_moves).astype(int))
    step = max(last / 12, 1) if crowded else 1
    return np.unique(np.arange(1 + step * offset, last + 1, step).astype(int))


def _label(panels: list[Axes], logarithmic: bool) -> None:
    for panel, (title, unit) in zip(panels, _PANELS.values(), strict=True):
        panel.set(title=lettering.title_for(panel, title), ylabel=unit, ylim=(0, None))
        if logarithmic:
            panel.set(xscale="log", xlim=(1, None))
            style.plain_log_axis(panel.xaxis)
        elif panel.get_xlim()[1] < 20:
            panel.locator_params(axis="x", integer=True)
    lowest = min(panel.get_position().y0 for panel in panels)
    for panel in panels:
        if np.isclose(panel.get_position().y0, lowest):
            panel.set_xlabel("move (log scale)" if logarithmic else "move")


def _key(label: str, look: dict[str, Any], has_law: bool, mixed: bool) -> Artist:
    if mixed or style.in_greyscale():
        line: dict[str, Any] = {"ls": "-" if has_law else _DASHED, "linewidth": 1.1}
        return Line2D([], [], label=label, **(look | line))
    return Patch(color=tuple(look["color"]), label=label)


def _kinds(has_law: list[bool]) -> list[Artist]:
    keys: list[Artist] = []
    if any(has_law):
        keys.append(Line2D([], [], color=GREY, label="exact"))
        keys.append(Line2D([], [], color=GREY, marker="o", ls="", label="simulated"))
    if not all(has_law):
        keys.append(Line2D([], [], color=GREY, marker="o", ls=_DASHED, lw=1.1, label="simulated,\nno exact law"))
    return keys


def _add_legend(panels: np.ndarray, settings: list[Artist], kinds: list[Artist], title: str, own_figure: bool) -> None:
    figure = panels.flat[0].figure
    if not own_figure:
        legends.in_panel(panels.flat[0], [*settings, *kinds], title)
    elif style.in_column():
        figure.align_ylabels()
        legends.across(figure, settings, title, "upper", grow=True)
        legends.across(figure, kinds, "", "lower", grow=True)
    else:
        legends.beside(figure, [*settings, Patch(alpha=0), *kinds], title)

"""The mean length of a game over a grid of two settings, simulated and exact."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import LogLocator, MaxNLocator
from matplotlib.transforms import Bbox

from memgame import _display
from memgame.memory import CHANCES
from memgame.report import lettering, style


def plot_heat_maps(
    means: pd.DataFrame, across: str, up: str, axes: Axes | Iterable[Axes] | np.ndarray | None = None
) -> np.ndarray:
    """Draw the simulated mean moves as a heat map, beside the exact ones on the same scale.

    Every cell has the same size, whatever the steps. Cells show their numbers if there is room. Otherwise the maps
    have labelled contours.

    Args:
        means: a row for each cell, with the columns named by `across` and `up`, `simulated`, and perhaps `exact`.
        across: the column that runs from left to right. "m1" to "m4" are chances, and are shown in per cent.
        up: the column that runs upward.
        axes: two axes to draw on, or one if no cell has an exact mean; by default, those of a new figure.

    Returns:
        The axes of the simulated map and, if there is one, of the exact map.

    >>> import matplotlib.pyplot as plt, pandas as pd
    >>> means = pd.DataFrame({"m1": [0, 1, 0, 1], "m3": [0, 0, 1, 1], "simulated": [64, 35, 20, 12]})
    >>> [panel.get_xlabel() for panel in plot_heat_maps(means, "m1", "m3")]
    ['M1 memory']
    >>> plt.close()
    """
    grids = _grids(means, across, up)
    counts = (2,) if len(grids) == 2 else (1, 2)
    panels = _new_panels(len(grids)) if axes is None else _display.checked_axes("axes", axes, *counts)
    used = list(panels.flat[: len(grids)])
    for spare in panels.flat[len(grids) :]:
        spare.set_axis_off()

    colours = _colour_scale(np.array(list(grids.values())))
    _colour_bar(used, colours, own_figure=axes is None)
    for panel, (title, grid) in zip(used, grids.items(), strict=True):
        edges = [np.arange(cells + 1) - 0.5 for cells in reversed(grid.shape)]
        # As a picture, the cells have no seams between them in a PDF.
        panel.pcolormesh(*edges, grid.to_numpy(), cmap=colours.cmap, norm=colours.norm, rasterized=True)
        panel.set_title(lettering.title_for(panel, title))
        panel.grid(False)
    # The second pass knows how much room the labels of the first have left.
    for _ in range(2):
        for panel, grid in zip(used, grids.values(), strict=True):
            lettering.name_places(panel.xaxis, *_words(across, grid.columns))
            lettering.name_places(panel.yaxis, *_words(up, grid.index))
        used[0].figure.figure.draw_without_rendering()
    _show_values(used, list(grids.values()), colours)
    return panels


def _grids(means: pd.DataFrame, across: str, up: str) -> dict[str, pd.DataFrame]:
    """Each map's cells, by its title."""
    if not isinstance(means, pd.DataFrame):
        raise TypeError(f"means must be a DataFrame, not {type(means).__name__}")
    for column in (across, up, "simulated"):
        if column not in means:
            raise ValueError(f"means has no column {column!r}")
    if across == up:
        raise ValueError(f"across and up must be two columns, not both {up!r}")
    if means.duplicated([across, up]).any():
        raise ValueError(f"means must have only one row for each {across} and {up}")

    def grid_of(column: str) -> pd.DataFrame:
        grid = means.pivot(index=up, columns=across, values=column).astype(float)
        return grid.where(np.isfinite(grid))

    simulated = grid_of("simulated")
    if simulated.isna().all(axis=None):
        raise ValueError("means has no simulated mean")
    if "exact" not in means or means.exact.isna().all():
        return {"Simulated (no exact law)": simulated}
    title = "Exact (blank: no exact law)" if means.exact.isna().any() else "Exact"
    return {"Simulated": simulated, title: grid_of("exact")}


def _new_panels(count: int) -> np.ndarray:
    if style.in_column():
        rows, columns, size = count, 1, (style.COLUMN_WIDTH, 2.9 * count + 0.5)
    else:
        rows, columns, size = 1, count, (4.6 * count + 1.2, 4.6)
    return plt.subplots(rows, columns, figsize=size, layout="constrained", squeeze=False)[1].ravel()


def _colour_scale(values: np.ndarray) -> ScalarMappable:
    low, high = np.nanmin(values), np.nanmax(values)
    if low == high:
        low, high = low - 0.5, high + 0.5
    norm = LogNorm(low, high) if high > 5 * low > 0 else Normalize(low, high)
    return ScalarMappable(norm, style.GREY_SCALE if style.in_greyscale() else mpl.colormaps["viridis"])


def _colour_bar(panels: list[Axes], colours: ScalarMappable, own_figure: bool) -> None:
    logarithmic = isinstance(colours.norm, LogNorm)
    place: dict[str, Any]
    if not own_figure:
        place = {"cax": panels[-1].inset_axes((1.04, 0, 0.05, 1))}
    elif style.in_column():
        place = {"ax": panels, "location": "bottom", "aspect": 28, "pad": 0.02}
    else:
        place = {"ax": panels, "pad": 0.02}
    label = "mean moves to finish" + (" (log scale)" if logarithmic else "")
    bar = panels[-1].figure.colorbar(colours, label=label, **place)
    if logarithmic:
        style.plain_log_axis(bar.long_axis)
    else:
        bar.ax.locator_params(nbins=6)


def _words(column: str, values: pd.Index) -> tuple[list[str], str]:
    """The labels and the title of an axis."""
    if column in CHANCES:
        return [f"{100 * value:.4g}%" for value in values], f"{column.upper()} memory"
    return [f"{value:.6g}" if isinstance(value, Real) else str(value) for value in values], str(column)


def _show_values(panels: list[Axes], grids: list[pd.DataFrame], colours: ScalarMappable) -> None:
    """A shade cannot be read closely, so give numbers or contours too."""
    _, high = colours.get_clim()
    form = "{:.1f}" if high < 100 else "{:.0f}"
    size = _size_of_numbers(panels[0], grids[0], form.format(high))
    for panel, grid in zip(panels, grids, strict=True):
        if size is None:
            _draw_contours(panel, grid.to_numpy(), colours)
            continue
        for (row, column), value in np.ndenumerate(grid.to_numpy()):
            if not np.isnan(value):
                look: dict[str, Any] = {"size": size, "color": _ink_on(colours, value), "in_layout": False}
                panel.text(column, row, form.format(value), ha="center", va="center_baseline", **look)


def _draw_contours(panel: Axes, values: np.ndarray, colours: ScalarMappable) -> None:
    low, high = colours.get_clim()
    locator = LogLocator(subs=(1, 1.5, 2, 3, 5, 7)) if isinstance(colours.norm, LogNorm) else MaxNLocator(6)
    levels = [level for level in locator.tick_values(low, high) if low < level < high]
    if not levels or min(values.shape) < 2:
        return
    contours = panel.contour(values, levels, colors=[_ink_on(colours, level) for level in levels], linewidths=0.5)
    labels = panel.clabel(contours, fmt="%g", fontsize=style.SMALL_TEXT, inline=False)
    kept: dict[str, Bbox] = {}
    for label in labels:
        level = label.get_text()
        ground = colours.to_rgba(np.array(float(level)))
        label.set(rotation=0, in_layout=False, bbox={"color": ground, "pad": 0.5, "linewidth": 0})
        box = label.get_window_extent().padded(2)
        inside = panel.bbox.count_contains(box.corners()) == 4
        if inside and level not in kept and not any(map(box.overlaps, kept.values())):
            kept[level] = box
        else:
            label.set_visible(False)


def _size_of_numbers(panel: Axes, grid: pd.DataFrame, widest: str) -> float | None:
    """The largest type in which the numbers fit their cells, if any does."""
    rows, columns = grid.shape
    for size in (style.LARGE_TEXT, style.SMALL_TEXT, style.LEAST_TEXT):
        fits_across = lettering.width(widest, size) + 0.04 <= lettering.width_of(panel) / columns
        if fits_across and lettering.height(widest, size) <= lettering.height_of(panel) / rows:
            return size
    return None


def _ink_on(colours: ScalarMappable, value: float) -> str:
    return style.ink_on(colours.to_rgba(np.array(value)))

"""Rearrange a wide figure's panels to go down a column."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from memgame.report.style import COLUMN_WIDTH

_NARROWEST_CELL = 1.7  # Inches, for a panel with its labels.
_SHRINKING = 0.7  # As the type does, so that a list of names keeps its room.
_LEAST_ROW = {1: 1.9, 2: 1.5, 3: 1.2}  # The height of a row of so many panels.


def panels_of(figure: Figure) -> list[Axes]:
    return [panel for panel in figure.axes if panel.get_label() != "<colorbar>" and panel.get_visible()]


def lay_out_automatically(figure: Figure) -> None:
    """Constrained layout cannot take over a colour bar that was made without it, so such a bar is made again."""
    if isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine):
        return
    shown = [(panel, item) for panel in panels_of(figure) for item in [*panel.images, *panel.collections]]
    bars = [(panel, item.colorbar) for panel, item in shown if item.colorbar and item.colorbar.ax.get_subplotspec()]
    for _, bar in bars:
        bar.remove()
    figure.set_layout_engine(None)
    try:
        figure.set_layout_engine("constrained")
    except RuntimeError:  # A bar that belongs to no panel's data is still there.
        figure.set_layout_engine("tight")
    for panel, bar in bars:
        label = bar.long_axis.get_label_text()
        figure.colorbar(bar.mappable, ax=panel, label=label, orientation=bar.orientation, ticks=bar.locator)


def restack(figure: Figure) -> None:
    """Give the figure the column's width, and a height that suits its panels."""
    width, height = figure.get_size_inches()
    panels = [panel for panel in panels_of(figure) if panel.get_subplotspec()]
    grids = {panel.get_gridspec() for panel in panels}
    grid: Any = grids.pop() if len(grids) == 1 else None
    cramped = grid is not None and COLUMN_WIDTH / grid.ncols < _NARROWEST_CELL
    plots = any(panel.axison for panel in panels)
    if grid is not None and grid.ncols > 1 and (width > COLUMN_WIDTH or (cramped and plots)):
        row_height = _SHRINKING * height / grid.nrows
        height = _stack(figure, panels, row_height)
    elif width > COLUMN_WIDTH:
        height = max(height * max(_SHRINKING, COLUMN_WIDTH / width), min(height, _LEAST_ROW[1]))
    figure.set_size_inches(COLUMN_WIDTH, height)


def _stack(figure: Figure, panels: list[Axes], row_height: float) -> float:
    """Put the panels in reading order into a narrower grid, and return its height. Twin axes stay together."""
    places = {panel: _place(panel) for panel in panels}
    order = sorted(set(places.values()))
    count = len(order)
    small_multiples = len(panels[0].get_shared_y_axes().get_siblings(panels[0])) >= 4
    across = 3 if count > 12 else 2 if count > 4 or small_multiples else 1
    down = math.ceil(count / across)
    grid = figure.add_gridspec(down, across)
    for panel, place in places.items():
        number = order.index(place)
        panel.set_subplotspec(grid[number])
        _label_shared(panel, "y", "labelleft", places, at_edge=number % across == 0)
        _label_shared(panel, "x", "labelbottom", places, at_edge=number + across >= count)
    return down * max(row_height, _LEAST_ROW[across])


def _place(panel: Any) -> int:
    return panel.get_subplotspec().num1


def _label_shared(panel: Axes, axis: Any, side: str, places: dict[Axes, int], at_edge: bool) -> None:
    """A shared axis needs labels at the edge, and wherever the new neighbours may have another scale."""
    shared = getattr(panel, f"get_shared_{axis}_axes")().get_siblings(panel)
    neighbours = [other for other in shared if places.get(other) != places[panel]]
    own = getattr(panel, f"{axis}axis")
    if not neighbours or not own.get_visible():
        return
    shared_by_all = {places.get(other) for other in shared} >= set(places.values())
    if at_edge or not shared_by_all:
        panel.tick_params(axis, **{side: True})
        titles = [getattr(other, f"get_{axis}label")() for other in [panel, *neighbours]]
        own.set_label_text(next(filter(None, titles), ""), visible=True)
    elif not own.get_label_text():
        panel.tick_params(axis, **{side: False})

"""Legends that fit their room and stay clear of the data. Labels are shown as typed."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.offsetbox import VPacker

from memgame.report import lettering, style

_TIGHT: dict[str, Any] = {"columnspacing": 1.0, "handletextpad": 0.5, "labelspacing": 0.35, "borderpad": 0.2}
_KEY_ROOM = 4.2  # What a key and the spaces around it take, in sizes of the type.
_WIDEST_BESIDE = 2.0  # Inches.
_MOST_OF_A_PANEL = 0.45


def _label_room(room: float, size: float) -> float:
    return room - _KEY_ROOM * size / lettering.POINTS_AN_INCH


def _legend(owner: Any, keys: Sequence[Any], title: str, room: float, size: float, **options: Any) -> Legend:
    """A legend whose words are wrapped to fit so many inches."""
    labels = [lettering.wrapped(key.get_label(), _label_room(room, size), size) for key in keys]
    title = lettering.wrapped(str(title or ""), room - 0.1, size)
    legend = owner.legend(keys, labels, title=title or None, fontsize=size, title_fontsize=size, **options)
    for text in [legend.get_title(), *legend.get_texts()]:
        text.set_parse_math(False)
    return legend


def _widest(owner: Any, keys: Sequence[Any], title: str, room: float, size: float, **options: Any) -> Legend:
    legend = _legend(owner, keys, title, room, size, **options)
    reflow(legend, room)
    return legend


def inches(legend: Legend) -> tuple[float, float]:
    box = legend.get_window_extent()
    return box.width / legend.figure.dpi, box.height / legend.figure.dpi


def reflow(legend: Any, room: float) -> None:
    """Give a legend the fewest rows that fit so many inches. Its keys are kept, since they cannot be made again."""
    for text in legend.get_texts():
        lettering.wrap(text, _label_room(room, text.get_fontsize()))
    _, table = legend.get_children()[0].get_children()
    columns = table.get_children()
    spacing = columns[0].sep
    entries = [entry for column in columns for entry in column.get_children()]
    for rows in range(1, len(entries) + 1):
        parts = [entries[first : first + rows] for first in range(0, len(entries), rows)]
        columns[:] = [VPacker(pad=0, sep=spacing, align="baseline", children=part) for part in parts]
        table.set_figure(legend.figure)
        if inches(legend)[0] <= room:
            return


def lift(panel: Axes, legend: Legend) -> None:
    """Move a legend to between its panel and the panel's title."""
    legend.set_loc("lower center")
    legend.set_bbox_to_anchor((0.5, 1), panel.transAxes)
    legend.borderaxespad = 0.2
    pad = inches(legend)[1] * lettering.POINTS_AN_INCH + 4
    sides: Any = ("left", "center", "right")
    for side in sides:
        panel.set_title(panel.get_title(side), loc=side, pad=pad, size=style.LARGE_TEXT, y=1)


def _size() -> float:
    return style.SMALL_TEXT if style.in_column() else lettering.points("legend.fontsize")


def beside(figure: Any, keys: Sequence[Any], title: str) -> None:
    """To the right of all the panels. The figure grows if the legend is taller."""
    room = _WIDEST_BESIDE + 0.5
    legend = _legend(figure, keys, title, room, _size(), loc="outside right center")
    figure.set_figheight(max(figure.get_figheight(), inches(legend)[1] + 0.2))


def across(figure: Any, keys: Sequence[Any], title: str, side: str, grow: bool = False) -> None:
    """On the "upper" or "lower" side of all the panels. With `grow`, they keep their height."""
    spacing = _TIGHT | {"borderaxespad": 0.2} if style.in_column() else {}
    room = figure.get_figwidth() - 0.1
    legend = _widest(figure, keys, title, room, _size(), loc=f"outside {side} center", **spacing)
    if grow:
        lettering.add_height(figure, inches(legend)[1])


def in_panel(panel: Axes, keys: Sequence[Any], title: str) -> None:
    """At the top of a panel, whose scale is stretched to keep the data below it; or above a panel that is too small."""
    room = lettering.width_of(panel)
    size = min(_size(), style.LARGE_TEXT)
    legend = _widest(panel, keys, title, room - 0.1, size, loc="upper center", **_TIGHT)
    share = (inches(legend)[1] + 0.1) / lettering.height_of(panel)
    figure: Any = panel.get_figure(root=True)
    if share > _MOST_OF_A_PANEL and figure.get_layout_engine() is not None:
        lift(panel, legend)
    else:
        _leave_room_on_top(panel, min(share, 0.7))


def under_panel(panel: Axes, keys: Sequence[Any]) -> None:
    """Below a panel that has no axis to be in the way."""
    size = min(_size(), style.LARGE_TEXT)
    _widest(panel, keys, "", lettering.width_of(panel), size, loc="upper center", bbox_to_anchor=(0.5, 0), **_TIGHT)


def _leave_room_on_top(panel: Axes, share: float) -> None:
    scale = panel.yaxis.get_transform()
    bottom, top = scale.transform(panel.get_ylim())
    panel.set_ylim(*scale.inverted().transform([bottom, bottom + (top - bottom) / (1 - share)]))

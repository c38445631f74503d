"""Legends that fit their room and stay clear of the data. Labels are shown as typed."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.transforms import offset_copy

from memgame.report import lettering, style

_TIGHT: dict[str, Any] = {"columnspacing": 1.0, "handletextpad": 0.5, "labelspacing": 0.35, "borderpad": 0.2}
_KEY_ROOM = 4.2  # What a key and the spaces around it take, in sizes of the type.
_WIDEST_BESIDE = 2.0  # Inches.
_MOST_OF_A_PANEL = 0.45


def _legend(owner: Any, keys: Sequence[Any], title: str, room: float, size: float, **options: Any) -> Legend:
    """A legend whose words are wrapped to fit so many inches."""
    label_room = room - _KEY_ROOM * size / lettering.POINTS_AN_INCH
    labels = [lettering.wrapped(key.get_label(), label_room, size) for key in keys]
    title = lettering.wrapped(str(title or ""), room - 0.1, size)
    legend = owner.legend(keys, labels, title=title or None, fontsize=size, title_fontsize=size, **options)
    for text in [legend.get_title(), *legend.get_texts()]:
        text.set_parse_math(False)
    return legend


def _inches(legend: Legend) -> tuple[float, float]:
    box = legend.get_window_extent()
    return box.width / legend.figure.dpi, box.height / legend.figure.dpi


def _widest(owner: Any, keys: Sequence[Any], title: str, room: float, size: float, **options: Any) -> Legend:
    """The legend with the fewest rows that fits so many inches."""
    for columns in sorted({math.ceil(len(keys) / rows) for rows in range(1, len(keys) + 1)}, reverse=True):
        legend = _legend(owner, keys, title, room, size, ncols=columns, **options)
        if columns == 1 or _inches(legend)[0] <= room:
            break
        legend.remove()
    return legend


def _size() -> float:
    return style.SMALL_TEXT if style.in_column() else lettering.points("legend.fontsize")


def beside(figure: Any, keys: Sequence[Any], title: str) -> None:
    """To the right of all the panels. The figure grows if the legend is taller."""
    room = _WIDEST_BESIDE + 0.5
    legend = _legend(figure, keys, title, room, _size(), loc="outside right center")
    figure.set_figheight(max(figure.get_figheight(), _inches(legend)[1] + 0.2))


def across(figure: Any, keys: Sequence[Any], title: str, side: str, grow: bool = False) -> None:
    """On the "upper" or "lower" side of all the panels. With `grow`, they keep their height."""
    spacing = _TIGHT | {"borderaxespad": 0.2} if style.in_column() else {}
    room = figure.get_figwidth() - 0.1
    legend = _widest(figure, keys, title, room, _size(), loc=f"outside {side} center", **spacing)
    if grow:
        lettering.add_height(figure, _inches(legend)[1])


def in_panel(panel: Axes, keys: Sequence[Any], title: str) -> None:
    """At the top of a panel, whose scale is stretched to keep the data below it; or above a panel that is too small."""
    room = lettering.width_of(panel)
    size = min(_size(), style.LARGE_TEXT)
    legend = _widest(panel, keys, title, room - 0.1, size, loc="upper center", **_TIGHT)
    share = (_inches(legend)[1] + 0.1) / lettering.height_of(panel)
    figure: Any = panel.get_figure(root=True)
    if share > _MOST_OF_A_PANEL and figure.get_layout_engine() is not None:
        over_title = lettering.height(panel.get_title("left") or panel.get_title(), size) + 0.1
        legend.set_loc("lower center")
        legend.set_bbox_to_anchor((0.5, 1), offset_copy(panel.transAxes, figure, y=over_title))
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

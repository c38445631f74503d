"""Take the colour out of any figure. Series that only colour told apart get dashes, markers or hatching."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.text import Text

from memgame.report import pixels, style

_DASHES = [(0, (4, 1.5)), (0, (1, 1.2)), (0, (4, 1.2, 1, 1.2)), (0, (2, 2.5)), (0, (3, 1, 1, 1, 1, 1))]
_FILLS = [
    ("0.7", ""),
    ("1", "//////"),
    ("0.9", "......"),
    ("0.55", "xxxx"),
    ("0.8", "\\\\\\\\"),
    ("1", "++++"),
    ("0.6", "----"),
]
_FOR_DOTS = LinearSegmentedColormap.from_list("dots", ["0.68", "0"])
_NO_SHAPE = ("None", "none", "", " ", "_", "|")  # The last two are the caps of error bars.


@dataclass
class _Pen:
    """What takes the place of one colour of lines and dots. None leaves the dashes or the marker as they are."""

    grey: float
    dashes: Any = None
    marker: str | None = None
    adds_marker: bool = False
    hollow: bool = False


def remove_colour(figure: Figure) -> None:
    _grey_maps(figure)
    pens = _pens(figure)
    _hatch(figure)
    for line in figure.findobj(Line2D):
        _redraw_line(line, pens)
    for collection in figure.findobj(Collection):
        if collection.get_array() is None:
            _redraw_collection(collection, pens)
    for patch in figure.findobj(Patch):
        _redraw_patch(patch, pens)
    for text in figure.findobj(Text):
        if _coloured(text.get_color()):
            text.set_color("black")


def _coloured(colours: Any) -> bool:
    rgba = to_rgba_array(colours)
    return bool(((np.ptp(rgba[:, :3], axis=1) > 0) & (rgba[:, 3] > 0)).any())


def _grey(colour: Any, pens: dict[str, _Pen]) -> Any:
    if not _coloured(colour):
        return colour
    pen = pens.get(to_hex(colour))
    level = style.lightness(colour) if pen is None else pen.grey
    return (level, level, level, to_rgba(colour)[3])


def _with_insets(figure: Figure) -> list[Axes]:
    return [panel for panel in figure.findobj(Axes) if not hasattr(panel, "_colorbar")]


def _has_coloured_map(item: Any) -> bool:
    return _coloured(item.cmap(np.linspace(0, 1, 9)))


def _grey_maps(figure: Figure) -> None:
    """Any colour map becomes one from light to dark. Words on a map are then inked to suit their new ground."""
    words: list[Text] = []
    items: list[Any] = [item for panel in _with_insets(figure) for item in [*panel.images, *panel.collections]]
    for item in items:
        values = item.get_array()
        if values is None:
            continue
        if isinstance(item, AxesImage) and values.ndim == 3:
            picture = item.to_rgba(values)
            picture[..., :3] = (picture[..., :3] @ style.LIGHTNESS)[..., np.newaxis].clip(0, 1)
            item.set_data(picture)
        elif _has_coloured_map(item):
            is_area = not isinstance(item, PathCollection) and getattr(item, "filled", True)
            item.set_cmap(style.GREY_SCALE if is_area else _FOR_DOTS)
            if is_area:
                words += [text for text in item.axes.texts if text.get_visible()]
    # matplotlib has no public way from a figure to its colour bars, which need not belong to any panel's data.
    for bar in filter(None, (getattr(panel, "_colorbar", None) for panel in figure.findobj(Axes))):
        if _has_coloured_map(bar.mappable):
            bar.mappable.set_cmap(style.GREY_SCALE)
        if _has_coloured_map(bar):
            bar.update_normal(bar.mappable)
    if words:
        figure.draw_without_rendering()
    for text, ground in zip(words, pixels.behind(figure, words), strict=True):
        if ground.size:
            text.set_color(style.ink_on([np.median(ground)] * 3))


def _colour_of(line: Line2D) -> str:
    only_dots = line.get_linestyle() == "None" and _coloured(line.get_markerfacecolor())
    return to_hex(line.get_markerfacecolor() if only_dots else line.get_color())


def _marker_of(line: Line2D) -> str | None:
    return None if str(line.get_marker()) in _NO_SHAPE else str(line.get_marker())


def _strokes(figure: Figure) -> Iterator[tuple[str, tuple[str, str | None]]]:
    """The colour of each series of lines, outlines or dots, with its dashes and its marker."""
    for panel in figure.axes:
        for line in panel.lines:
            if line.get_linestyle() != "None" or _marker_of(line):
                yield _colour_of(line), (str(line.get_linestyle()), _marker_of(line))
        for outline in panel.patches:
            if not outline.get_fill():
                yield to_hex(outline.get_edgecolor()), ("-", None)
        for dots in panel.collections:
            if isinstance(dots, PathCollection) and dots.get_array() is None:
                for colour in dict.fromkeys(map(to_hex, to_rgba_array(dots.get_facecolor()))):
                    yield colour, ("None", "o")


def _pens(figure: Figure) -> dict[str, _Pen]:
    """A colour keeps its dashes and markers unless an earlier series, or a grey one, has the same."""
    strokes: dict[str, set[tuple[str, str | None]]] = {}
    for colour, stroke in _strokes(figure):
        strokes.setdefault(colour, set()).add(stroke)
    colours = [colour for colour in strokes if _coloured(colour)]
    taken = {stroke for colour in strokes if colour not in colours for stroke in strokes[colour]}
    in_use = {marker for each in strokes.values() for _, marker in each}
    markers = cycle([marker for marker in style.MARKERS if marker not in in_use] or style.MARKERS)
    pens, changed = {}, 0
    for colour, grey in zip(colours, np.linspace(0, 0.55, len(colours)), strict=True):
        pens[colour] = _Pen(grey)
        if strokes[colour] & taken:
            dashes = _DASHES[changed % len(_DASHES)]
            hollow = changed % 2 == 0 and all(line != "None" for line, _ in strokes[colour])
            pens[colour] = _Pen(grey, dashes, next(markers), adds_marker=changed >= len(_DASHES), hollow=hollow)
            changed += 1
        taken |= strokes[colour]
    return pens


def _redraw_line(line: Line2D, pens: dict[str, _Pen]) -> None:
    pen = pens.get(_colour_of(line))
    if pen is not None and pen.marker is not None:
        has_line = line.get_linestyle() != "None"
        if has_line:
            line.set_linestyle(pen.dashes)
        if _marker_of(line):
            line.set_marker(pen.marker)
        elif has_line and pen.adds_marker:
            line.set_marker(pen.marker)
            line.set_markevery(line.get_markevery() or max(np.size(line.get_xdata()) // 10, 1))
        if pen.hollow:
            line.set(markerfacecolor="white", markeredgecolor=line.get_color(), markeredgewidth=0.7)
    face, edge = line.get_markerfacecolor(), line.get_markeredgecolor()
    line.set(color=_grey(line.get_color(), pens), markerfacecolor=_grey(face, pens), markeredgecolor=_grey(edge, pens))


def _redraw_patch(patch: Patch, pens: dict[str, _Pen]) -> None:
    face, edge = patch.get_facecolor(), patch.get_edgecolor()
    pen = pens.get(to_hex(edge))
    if pen is not None and pen.dashes and not patch.get_fill():
        patch.set_linestyle(pen.dashes)
    if _coloured([face, edge]):
        patch.set(facecolor=_grey(face, {}), edgecolor=_grey(edge, pens))


def _outline(marker: str) -> Path:
    shape = MarkerStyle(marker)
    return shape.get_path().transformed(shape.get_transform())


def _redraw_collection(collection: Collection, pens: dict[str, _Pen]) -> None:
    faces, edges = to_rgba_array(collection.get_facecolor()), to_rgba_array(collection.get_edgecolor())
    if _coloured(faces):
        if isinstance(collection, PathCollection):
            markers = [pens.get(to_hex(face), _Pen(0)).marker for face in faces]
            outlines = {marker: _outline(marker) for marker in set(markers) if marker}
            own = cycle(collection.get_paths())
            collection.set_paths([outlines.get(marker or "", path) for marker, path in zip(markers, own, strict=False)])
        collection.set_facecolor([_grey(face, pens) for face in faces])
    if _coloured(edges):
        collection.set_edgecolor([_grey(edge, pens) for edge in edges])


def _hatch(figure: Figure) -> None:
    """Give each colour of bars and areas a fill of its own, in the legends too."""
    areas = [area for panel in figure.axes for area in [*panel.patches, *panel.collections] if _fill_of(area)]
    fills = list(dict.fromkeys(map(_fill_of, areas)))
    colours = [fill for fill in fills if _coloured(fill)]
    has_plain_grey = any(abs(style.lightness(fill) - 0.7) < 0.25 for fill in fills if fill not in colours)
    looks = dict(zip(colours, cycle(_FILLS[1:] if has_plain_grey else _FILLS)))
    with_keys: list[Any] = [*figure.findobj(Patch), *figure.findobj(Collection)]
    for area in with_keys:
        if _fill_of(area) in looks:
            grey, hatch = looks[_fill_of(area)]
            is_faint = not hatch and (area.get_alpha() or 1) < 0.6
            area.set_facecolor("0.35" if is_faint else grey)
            if hatch and not area.get_hatch():
                area.set(hatch=hatch, edgecolor="0.15", linewidth=0.3, hatch_linewidth=0.5)
            if hasattr(area, "set_hatchcolor"):  # Before matplotlib 3.11, hatching has the colour of the edge.
                area.set_hatchcolor("0.15")


def _fill_of(area: Any) -> str:
    """The one colour of a bar or an area, or else nothing."""
    if isinstance(area, Collection) and (isinstance(area, PathCollection) or area.get_array() is not None):
        return ""
    faces = to_rgba_array(area.get_facecolor())
    return to_hex(faces[0]) if len(faces) == 1 and faces[0, 3] > 0 else ""

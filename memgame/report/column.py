"""Fit any figure to a journal's column. What already fits is left alone."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from memgame.report import legends, lettering, pixels, stacking
from memgame.report.style import COLUMN_HEIGHT, COLUMN_WIDTH, LARGE_TEXT, LEAST_TEXT, SMALL_TEXT

_LARGEST_MARKER = 4
_LONGEST_NAME = 1.2  # Inches, on an upright axis.
_HALF_A_SPACE = 0.022  # Inches.
_GRID = 0.85  # What is darker than this is more than a grid line.
_ROOM = COLUMN_WIDTH - 0.1


def fit_to_column(figure: Figure) -> None:
    _shrink_type(figure)
    stacking.lay_out_automatically(figure)
    stacking.restack(figure)
    for legend in figure.legends:
        _fit_figure_legend(figure, legend)
    for text in figure.texts:
        upright = text.get_rotation() == 90
        lettering.wrap(text, figure.get_figheight() if upright else _ROOM)
    panels = stacking.panels_of(figure)
    for panel in panels:
        _wrap_names(panel.yaxis)
    _fit_panel_legends(figure, [panel for panel in panels if panel.get_legend()])
    figure.set_figheight(min(figure.get_figheight(), COLUMN_HEIGHT))

    figure.draw_without_rendering()
    unwrapped = _words_of(figure)
    for panel in figure.axes:
        _wrap_titles(panel)
    if _words_of(figure) != unwrapped:
        figure.draw_without_rendering()
    for panel in figure.axes:
        if panel.axison:
            _part_ticks(panel.xaxis)
            _part_ticks(panel.yaxis)
            _part_notes(panel)


def _words_of(figure: Figure) -> list[str]:
    return [text.get_text() for text in figure.findobj(Text)]


def _titles(panel: Axes) -> list[Text]:
    """matplotlib names only the middle one of a panel's three titles."""
    return [child for child in panel.get_children() if isinstance(child, Text) and child not in panel.texts]


def _shrink_type(figure: Figure) -> None:
    titles = {*figure.texts, *(title for panel in figure.axes for title in _titles(panel))}
    for panel in figure.axes:
        panel.tick_params(which="both", labelsize=SMALL_TEXT)
    # The faces of cards, and the like, keep their size in a picture that was drawn for a column.
    pictures = [panel for panel in figure.axes if not panel.axison and figure.get_figwidth() == COLUMN_WIDTH]
    kept = {text for panel in pictures for text in panel.texts}
    for text in set(figure.findobj(Text)) - kept:
        largest = LARGE_TEXT if text in titles else SMALL_TEXT
        text.set_fontsize(float(np.clip(text.get_fontsize(), LEAST_TEXT, largest)))
    for line in figure.findobj(Line2D):
        line.set_markersize(min(line.get_markersize(), _LARGEST_MARKER))


def _wrap_titles(panel: Axes) -> None:
    for text in [*_titles(panel), panel.xaxis.label]:
        # A picture's axes shrink to its shape, but its title may use the room that they were given.
        lettering.wrap(text, max(lettering.width_of(panel), panel.get_position(original=True).width * COLUMN_WIDTH))
    lettering.wrap(panel.yaxis.label, lettering.height_of(panel))


def _fit_figure_legend(figure: Figure, legend: Legend) -> None:
    box = legend.get_window_extent()
    centred = abs(box.x0 + box.x1 - figure.bbox.width) < 2
    if centred and box.width <= figure.bbox.width:
        return
    legends.reflow(legend, _ROOM)
    legend.set_bbox_to_anchor(None)
    legend.set_loc("outside lower center" if figure.get_suptitle() else "outside upper center")
    lettering.add_height(figure, legends.inches(legend)[1])


def _fit_panel_legends(figure: Figure, panels: list[Any]) -> None:
    """Lift a legend over its panel if it sticks out at the side or covers something."""
    if not panels:
        return
    keys = [panel.get_legend() for panel in panels]
    for legend in keys:
        legend.set_in_layout(False)
    figure.draw_without_rendering()
    for panel, legend, covered in zip(panels, keys, pixels.behind(figure, keys), strict=True):
        box = legend.get_window_extent()
        if box.x0 < panel.bbox.x0 or box.x1 > panel.bbox.x1 or (covered < _GRID).any():
            legends.reflow(legend, lettering.width_of(panel))
            legends.lift(panel, legend)
            lettering.add_height(figure, legends.inches(legend)[1])
        legend.set_in_layout(True)


def _shown_ticks(axis: Axis) -> tuple[list[float], list[Text]]:
    low, high = sorted(axis.get_view_interval())
    ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
    shown = [(place, label) for place, label in ticks if low <= place <= high and label.get_text()]
    return [place for place, _ in shown], [label for _, label in shown]


def _relabel(axis: Axis, places: list[float], words: list[str], like: Text, **look: Any) -> None:
    axis.set_ticks(places, words, parse_math=like.get_parse_math(), **look)


def _wrap_names(axis: Axis) -> None:
    places, labels = _shown_ticks(axis)
    words = [label.get_text() for label in labels]
    folded = [lettering.wrapped(word, _LONGEST_NAME, SMALL_TEXT, break_words=False) for word in words]
    if folded != words and not any(map(lettering.is_maths, labels)):
        _relabel(axis, places, folded, labels[0])


def _collide(labels: list[Text]) -> bool:
    if labels and labels[0].get_rotation() % 90:  # Slanting labels have boxes that overlap while they do not.
        return False
    return any(first.overlaps(second) for first, second in pairwise(map(_with_space, labels)))


def _with_space(label: Text) -> Bbox:
    """Words that lie side by side need a space between them."""
    inches = 0 if label.get_rotation() else _HALF_A_SPACE
    return label.get_window_extent().padded(inches * label.figure.dpi, 0)


def _part_notes(panel: Axes) -> None:
    """Words inside a panel, such as a heat map's numbers, take the smallest type if they touch."""
    notes = [text for text in panel.texts if text.get_visible()]
    if _collide(notes):
        for text in notes:
            text.set_fontsize(LEAST_TEXT)


def _part_ticks(axis: Axis) -> None:
    """Where labels collide, fold names or stand them upright, and leave out numbers."""
    if _collide([label for label in axis.get_minorticklabels() if label.get_text()]):
        axis.set_tick_params(which="minor", label1On=False)
    places, labels = _shown_ticks(axis)
    if not _collide(labels):
        return
    words = [label.get_text() for label in labels]
    are_names = not (lettering.are_numbers(words) or any(map(lettering.is_maths, labels)))
    if are_names and axis is axis.axes.xaxis:
        folded = lettering.side_by_side(words, lettering.width_of(axis.axes) / len(words), SMALL_TEXT)
        if folded:
            _relabel(axis, places, list(folded), labels[0])
            return
        axis.set_tick_params(labelrotation=90)
        lettering.add_height(axis.axes.figure.figure, max(lettering.width(word, SMALL_TEXT) for word in words))
    step = next(step for step in range(1, len(labels) + 1) if not _collide(labels[::step]))
    if step > 1 and not axis.get_offset_text().get_text():
        _relabel(axis, places[::step], words[::step], labels[0])
    elif step > 1:
        axis.set_ticks(places[::step])

"""Measure whether a figure can be read, from what is really drawn."""

from itertools import combinations
from unittest import mock

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.legend import Legend
from matplotlib.text import Text

TOUCH = 1  # Pixels by which two boxes may overlap, since a box is a little larger than its letters.
GRID = 215  # Anything darker is more than paper and grid lines.


def pixels_of(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba(), dtype=np.uint8)[::-1, :, :3]


def drawn_texts(figure):
    """Each text that is drawn, with its box. A figure also holds labels of ticks that it does not show."""
    pixels_of(figure)
    figure.set_layout_engine("none")
    boxes, draw = {}, Text.draw

    def noting_draw(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            boxes[text] = text.get_window_extent(renderer)

    with mock.patch.object(Text, "draw", noting_draw):
        pixels_of(figure)
    return boxes


def _covers_data(figure, legend):
    left, bottom, right, top = legend.get_window_extent().padded(-TOUCH).extents.clip(min=0).astype(int)
    legend.set_visible(False)
    behind = pixels_of(figure)[bottom:top, left:right]
    legend.set_visible(True)
    return (behind < GRID).any()


def faults(figure, style):
    """What makes a figure hard to read, or unfit for its style."""
    figure.set_dpi(300 if "column" in style else 150)  # As it is saved: letters are a little wider at fewer dots.
    boxes = drawn_texts(figure)
    page = figure.bbox.padded(TOUCH)
    for text, box in boxes.items():
        if page.count_contains(box.corners()) < 4:
            yield f"clipped: {text.get_text()!r}"
        if text.get_fontsize() < 6:
            yield f"too small: {text.get_text()!r}"
    for (first, box), (second, other) in combinations(boxes.items(), 2):
        if box.padded(-TOUCH).overlaps(other):
            yield f"overlap: {first.get_text()!r} and {second.get_text()!r}"
    for legend in figure.findobj(Legend):
        if _covers_data(figure, legend):
            yield "covered: a legend hides something"
    width, height = figure.get_size_inches()
    if "column" in style:
        if width != 3.5 or height > 9:
            yield f"wrong size: {width} by {height} inches"
        yield from (f"too large: {t.get_text()!r}" for t in boxes if t.get_fontsize() > 8 and t.get_text().isascii())
    if "greyscale" in style and np.ptp(pixels_of(figure), axis=2).any():
        yield "coloured"

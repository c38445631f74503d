"""Measure whether a figure can be read, from what is really drawn."""

from itertools import combinations
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.legend import Legend
from matplotlib.text import Text

from memgame.report import Outputs

TOUCH = 1  # Pixels by which two boxes may overlap, since a box is a little larger than its letters.
GRID = 215  # Anything darker is more than paper and grid lines.


@pytest.fixture
def restored_style(monkeypatch):
    """Start with no style and no figure, and leave none behind."""
    for variable in ("MEMGAME_STYLE", "MEMGAME_FORMAT", "MEMGAME_OUT"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("memgame.report.style._chosen", None)
    monkeypatch.setattr(plt, "show", lambda: None)
    plt.close("all")
    with plt.rc_context():
        yield
    plt.close("all")
    pd.reset_option("^display")


def fitted():
    """The current figure, as it would be saved."""
    Outputs().figure("figure", "A caption.")
    return plt.gcf()


def pixels_of(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba(), dtype=np.uint8)[::-1, :, :3]


def _drawn(figure):
    """The pixels, and the box of each text that is drawn. A figure also holds labels that it does not show."""
    boxes, draw = {}, Text.draw

    def noting_draw(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            boxes[text] = text.get_window_extent(renderer)

    with mock.patch.object(Text, "draw", noting_draw):
        pixels = pixels_of(figure)
    figure.set_layout_engine("none")
    return pixels, boxes


def _legends_cover_data(figure):
    legends = figure.findobj(Legend)
    if not legends:
        return False
    corners = [legend.get_window_extent().padded(-TOUCH).extents.clip(min=0).astype(int) for legend in legends]
    plt.setp(legends, visible=False)
    behind = pixels_of(figure)
    plt.setp(legends, visible=True)
    return any((behind[bottom:top, left:right] < GRID).any() for left, bottom, right, top in corners)


def faults(figure, style, saying=()):
    """What makes a figure hard to read, or unfit for its style. It should show each of the phrases in `saying`."""
    figure.set_dpi(300 if "column" in style else 150)  # As it is saved: letters are a little wider at fewer dots.
    pixels, boxes = _drawn(figure)
    words = " ".join(" ".join(text.get_text() for text in boxes).split())
    yield from (f"missing: {phrase!r}" for phrase in saying if phrase not in words)
    page = figure.bbox.padded(TOUCH)
    for text, box in boxes.items():
        if page.count_contains(box.corners()) < 4:
            yield f"clipped: {text.get_text()!r}"
        if text.get_fontsize() < 6:
            yield f"too small: {text.get_text()!r}"
    for (first, box), (second, other) in combinations(boxes.items(), 2):
        if box.padded(-TOUCH).overlaps(other):
            yield f"overlap: {first.get_text()!r} and {second.get_text()!r}"
    if _legends_cover_data(figure):
        yield "covered: a legend hides something"
    width, height = figure.get_size_inches()
    if "column" in style:
        if width != 3.5 or height > 9:
            yield f"wrong size: {width} by {height} inches"
        yield from (f"too large: {t.get_text()!r}" for t in boxes if t.get_fontsize() > 8 and t.get_text().isascii())
    if "greyscale" in style and (pixels[..., 1:] != pixels[..., :1]).any():
        yield "coloured"

"""Make words fit the room that they have. Lengths are in inches, and type sizes in points."""

import math
import re
import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cbook import is_math_text
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

POINTS_AN_INCH = 72
_LINE = 1.25 / POINTS_AN_INCH  # The height of a line, for each point of its size.
_GAP = 0.06  # Between two labels.
_LONGEST_UPRIGHT = 1.5
_MOST_NUMBERS = 16
_NUMBER = re.compile(r"[-−+]?[\d.,]+(e[-+]?\d+)? ?%?")


def points(option: Any) -> float:
    """The size that one of matplotlib's options gives, which may be a word such as "large"."""
    return FontProperties(size=mpl.rcParams[option]).get_size_in_points()


@cache
def width(text: str, size: float) -> float:
    font = FontProperties(family="DejaVu Sans", size=size)
    widths = [text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in text.split("\n")]
    return max(widths) / POINTS_AN_INCH


def height(text: str, size: float) -> float:
    return (text.count("\n") + 1) * size * _LINE


def wrapped(text: str, room: float, size: float, break_words: bool = True) -> str:
    """The text, with lines broken where they would be too long."""
    if width(text, size) <= room:
        return text
    if "\n" in text:
        return "\n".join(wrapped(line, room, size, break_words) for line in text.split("\n"))
    likely = math.ceil(len(text) * room / width(text, size))
    for letters in range(likely + 3, 1, -1):
        lines = textwrap.fill(text, letters, break_long_words=break_words)
        if width(lines, size) <= room:
            return lines
    return "\n".join(text.split())


def is_maths(text: Text) -> bool:
    return text.get_parse_math() and is_math_text(text.get_text())


def wrap(text: Text, room: float) -> None:
    """Break the lines of a text in a figure, unless it holds a formula."""
    if not is_maths(text):
        text.set_text(wrapped(text.get_text(), room, float(text.get_fontsize())))


def width_of(panel: Axes) -> float:
    return panel.bbox.width / panel.figure.dpi


def height_of(panel: Axes) -> float:
    return panel.bbox.height / panel.figure.dpi


def title_for(panel: Axes, title: str) -> str:
    return wrapped(title, width_of(panel), points("axes.titlesize"))


def evenly(count: int, most: int) -> range:
    """At most so many of the places, at equal steps. A step that also reaches the last place is preferred."""
    least = math.ceil(count / max(most, 1))
    steps = [step for step in range(least, 2 * least + 1) if (count - 1) % step == 0]
    return range(0, count, steps[0] if steps else least)


def name_places(axis: Axis, labels: Sequence[str], title: str, grow: bool = False) -> None:
    """Put users' labels at 0, 1, 2 and so on, and a title. With `grow`, the figure makes room for tall labels."""
    panel = axis.axes
    size = points("xtick.labelsize")
    across = axis is panel.xaxis
    length = width_of(panel) if across else height_of(panel)
    slot = length / max(len(labels), np.ptp(axis.get_view_interval()))
    lying = side_by_side(labels, slot, size) if across else None
    if lying is None:
        labels = [wrapped(label, _LONGEST_UPRIGHT, size) for label in labels]
        needs = max(height(label, size) for label in labels) + 0.01
        depth = max(width(label, size) for label in labels)
    else:
        labels = lying
        needs = max(width(label, size) for label in labels) + _GAP
        depth = max(height(label, size) for label in labels)
    most = int(slot * len(labels) / needs)
    named = evenly(len(labels), min(most, _MOST_NUMBERS) if are_numbers(labels) else most)
    rotation = 90 if across and lying is None else 0
    axis.set_ticks(named, [labels[place] for place in named], parse_math=False, rotation=rotation)
    if 1 < named.step <= 5:
        axis.set_ticks(range(len(labels)), minor=True)
    axis.set_label_text(wrapped(title, length, points("axes.labelsize")), parse_math=False)
    if grow and across:
        add_height(panel.figure, depth - height("", size))


def are_numbers(labels: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, labels))


def side_by_side(labels: Sequence[str], slot: float, size: float) -> Sequence[str] | None:
    """The labels as they would lie side by side, or None if they must stand upright. Numbers can be thinned instead."""
    if are_numbers(labels):
        return labels
    folded = [wrapped(label, slot - _GAP, size, break_words=False) for label in labels]
    fits = all(width(label, size) <= slot - _GAP and label.count("\n") < 5 for label in folded)
    return folded if fits else None


def add_height(figure: Any, inches: float) -> None:
    figure.set_figheight(figure.get_figheight() + inches)

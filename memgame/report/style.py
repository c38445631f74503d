"""The look of every figure and table."""

import os
from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogLocator, NullFormatter

from memgame.pipeline.appearance import STYLE_VARIABLE, checked_style

__all__ = ["in_greyscale", "plain_log_axis"]

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#666666"
GREY_SCALE = LinearSegmentedColormap.from_list("greys", ["0.93", "0.05"])  # Short of white, which is for no value.
LIGHTNESS = np.array([0.299, 0.587, 0.114])  # Of red, green and blue.
MARKERS = "os^Dv<*pP>X"  # An odd number, so that each is filled on one lap and open on the next.

# A journal's single column, in inches, and its type, in points.
COLUMN_WIDTH = 3.5
COLUMN_HEIGHT = 9
SMALL_TEXT = 7
LARGE_TEXT = 8
LEAST_TEXT = 6

_STYLE: dict[Any, Any] = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "figure.dpi": 90,
    "figure.figsize": (7.5, 4),
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "grid.color": "#E8E8E8",
    "image.cmap": "viridis",
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "memgame",
}
_COLUMN_TICKS = {"pad": 2, "size": 2.5, "width": 0.6}
_COLUMN: dict[Any, Any] = {
    "axes.labelpad": 3,
    "axes.linewidth": 0.6,
    "axes.titlepad": 4,
    "axes.titlesize": LARGE_TEXT,
    "figure.dpi": 150,
    "figure.figsize": (COLUMN_WIDTH, 2.6),
    "figure.labelsize": LARGE_TEXT,
    "figure.titlesize": LARGE_TEXT,
    "font.size": SMALL_TEXT,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.2,
    **{f"{axis}tick.major.{name}": value for axis in "xy" for name, value in _COLUMN_TICKS.items()},
}
_PANDAS_DISPLAY = {"max_colwidth": None, "precision": 4, "width": 120, "max_columns": 30}
_NOT_A_LOOK = ("backend", "interactive", "toolbar", "webagg")

_chosen: tuple[str, ...] | None = None


def use_style(style: str | Iterable[str] | None = None) -> None:
    """Set matplotlib's and pandas' display options to those of the notebooks, whatever a `matplotlibrc` says.

    The plot functions of `memgame.report` then draw in this style. `Outputs.figure` fits any other figure to it.

    Args:
        style: "screen", "column" (3.5 inches wide), "greyscale", or "column,greyscale". By default it is the style
            that `memgame figures --style` asks for, through the variable MEMGAME_STYLE, or else "screen".

    >>> import matplotlib as mpl, pandas as pd
    >>> use_style("column")
    >>> mpl.rcParams["figure.figsize"][0], pd.get_option("display.precision")
    (3.5, 4)

    To undo it:

    >>> use_style("screen")
    >>> mpl.rcdefaults()
    >>> pd.reset_option("^display")
    """
    global _chosen
    style = checked_style(style)
    _forget_rc_file()
    if _chosen and "column" in _chosen:
        mpl.rcParams.update({key: mpl.rcParamsDefault[key] for key in _COLUMN})
    _chosen = style
    mpl.rcParams.update(_STYLE)
    if in_column():
        mpl.rcParams.update(_COLUMN)
    for option, value in _PANDAS_DISPLAY.items():
        pd.set_option(f"display.{option}", value)


def use_style_asked_for() -> None:
    """Give the environment's style to a program that has chosen none, and keep the options that it has set itself."""
    if _chosen is None and os.environ.get(STYLE_VARIABLE):
        its_own = {key: mpl.rcParams[key] for key in _looks() if mpl.rcParams[key] != mpl.rcParamsOrig[key]}
        use_style()
        mpl.rcParams.update(its_own)


def _looks() -> list[Any]:
    return [key for key in mpl.rcParamsDefault if not key.startswith(_NOT_A_LOOK)]


def _forget_rc_file() -> None:
    """`rcParamsOrig` holds the options as they were read, so any that differs from it was set by the program."""
    for key in _looks():
        if mpl.rcParams[key] == mpl.rcParamsOrig[key] != mpl.rcParamsDefault[key]:
            mpl.rcParams[key] = mpl.rcParamsDefault[key]


def in_column() -> bool:
    return "column" in (_chosen or checked_style(None))


def in_greyscale() -> bool:
    """Whether figures are to have no colour, for a notebook that would then draw or caption one differently.

    Returns:
        True if the style that `use_style` or `memgame figures --style` chose includes "greyscale".

    >>> "dark" if in_greyscale() else "amber"
    'amber'
    """
    return "greyscale" in (_chosen or checked_style(None))


def ink(colour: str) -> str:
    """The colour of a line or a word that should stand out."""
    return "black" if in_greyscale() else colour


def lightness(colour: Any) -> float:
    """The grey that a printer makes of a colour, from 0 for black to 1 for white."""
    return float(np.dot(to_rgb(colour), LIGHTNESS))


def ink_on(background: Any) -> str:
    return "black" if lightness(background) > 0.5 else "white"


def ordered_colours(count: int) -> list[np.ndarray]:
    """Colours for ordered settings, short of the yellow that is lost on white.

    Args:
        count: how many.

    Returns:
        Colours from dark to light, each as red, green, blue and opacity.

    >>> from matplotlib.colors import to_hex
    >>> [to_hex(colour) for colour in ordered_colours(2)]
    ['#440154', '#cae11f']
    """
    return list(mpl.colormaps["viridis"](np.linspace(0, 0.92, count)))


def ordered_greys(count: int) -> list[np.ndarray]:
    """From black to the lightest grey in which a thin line still prints."""
    return [np.array([level, level, level, 1]) for level in np.linspace(0, 0.6, count)]


def plain_log_axis(axis: Axis) -> None:
    """Label a logarithmic axis 1, 2, 5, 10 and so on, rather than in powers of ten.

    Args:
        axis: a panel's `xaxis` or `yaxis`, with its scale and limits already set.

    >>> from matplotlib.figure import Figure
    >>> panel = Figure().add_subplot(yscale="log", ylim=(1, 20))
    >>> plain_log_axis(panel.yaxis)
    >>> [label.get_text() for label in panel.get_yticklabels()]
    [..., '1', '2', '5', '10', '20', ...]
    """
    decades = np.ptp(np.log10(axis.get_view_interval()))
    multiples: list[float]
    if decades < 1:
        multiples = [1, 1.5, 2, 3, 5, 7]
    elif decades < 2.2:
        multiples = [1, 2, 5]
    elif decades < 3.6:
        multiples = [1, 3]
    else:
        multiples = [1]
    axis.set_major_locator(LogLocator(subs=multiples))
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axis.set_minor_formatter(NullFormatter())

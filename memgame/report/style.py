"""The look of every figure and table."""

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogLocator, NullFormatter

__all__ = ["plain_log_axis"]

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#666666"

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
_PANDAS_DISPLAY = {"max_colwidth": None, "precision": 4, "width": 120, "max_columns": 30}


def use_style() -> None:
    """Set matplotlib's and pandas' display options to those of the notebooks.

    >>> import matplotlib as mpl, pandas as pd
    >>> use_style()
    >>> mpl.rcParams["axes.grid"], pd.get_option("display.precision")
    (True, 4)

    To undo it:

    >>> mpl.rcdefaults()
    >>> pd.reset_option("^display")
    """
    mpl.rcParams.update(_STYLE)
    for option, value in _PANDAS_DISPLAY.items():
        pd.set_option(f"display.{option}", value)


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
    if decades < 2.2:
        multiples = [1, 2, 5]
    elif decades < 3.6:
        multiples = [1, 3]
    else:
        multiples = [1]
    axis.set_major_locator(LogLocator(subs=multiples))
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axis.set_minor_formatter(NullFormatter())

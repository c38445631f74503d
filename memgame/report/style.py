"""The look of every figure and table."""

from typing import Any

import matplotlib as mpl
import matplotlib.ticker
import numpy as np
import pandas as pd
from matplotlib.rcsetup import cycler

__all__ = ["plain_log_axis"]

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#666666",
)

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


def use_style() -> None:
    """Set matplotlib's and pandas' display options."""
    mpl.rcParams.update(_STYLE)
    pd.set_option("display.max_colwidth", None, "display.precision", 4, "display.width", 120, "display.max_columns", 30)


def ordered_colours(count: int) -> list[Any]:
    """Colours from dark to light for ordered settings, short of the yellow that is lost on white."""
    return list(mpl.colormaps["viridis"](np.linspace(0, 0.92, count)))


def plain_log_axis(axis: Any) -> None:
    """Label a logarithmic axis 1, 2, 5, 10 and so on, rather than in powers of ten."""
    decades = np.ptp(np.log10(axis.get_view_interval()))
    axis.set_major_locator(
        mpl.ticker.LogLocator(subs=(1, 2, 5) if decades < 2.2 else (1, 3) if decades < 3.6 else (1,))
    )
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axis.set_minor_formatter(mpl.ticker.NullFormatter())

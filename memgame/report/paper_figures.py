"""The paper's two kinds of data figure, each with the exact answer drawn beside the simulated one."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from memgame.memory import CHANCES, SIZES
from memgame.paper.exact_law import Exact
from memgame.paper.simulation import Run
from memgame.report.style import GREY, RED, ordered_colours, plain_log_axis

__all__ = ["moves_table", "plot_moves", "plot_sizes", "sizes_table"]

Experiment = Mapping[Any, tuple[Run, Exact]]
QUARTILES = [0.25, 0.5, 0.75]

_PANELS = {
    "M1": ("M1: known pairs before the first flip", "pairs (mean)"),
    "M2": ("M2: seen cards before the first flip", "cards (mean)"),
    "M3": ("M3: known pairs before the second flip", "pairs (mean)"),
    "M4": ("M4: seen cards before the second flip", "cards (mean)"),
}


def _setting(run: Run) -> dict[str, Any]:
    return {"pairs": run.pairs, **{name: getattr(run.memory, name) for name in (*CHANCES, "lapse")}}


def _spans_decades(experiment: Experiment) -> bool:
    means = [law.mean / law.pairs for _, law in experiment.values()]
    return max(means) > 3 * min(means)


def _last_move(run: Run, law: Exact) -> int:
    return max(int(run.moves.max()), law.quantile(0.9999))


def _curves(run: Run, law: Exact) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The simulated and the exact sizes on the same moves, up to the first on which every game is over."""
    if run.sizes is None:
        raise ValueError("the runs must be simulated with sizes=True")
    moves = pd.RangeIndex(1, _last_move(run, law) + 2, name="move")
    return run.sizes.reindex(moves, fill_value=0.0), law.sizes.reindex(moves, fill_value=0.0)


def sizes_table(experiment: Experiment) -> pd.DataFrame:
    """Gather the numbers that `plot_sizes` draws.

    Args:
        experiment: a run and its exact law for each setting, by label. The runs need `sizes=True`.

    Returns:
        A row for each setting, size and move: the setting (`pairs`, `m1` to `m4` and `lapse`), `size`, `move`, and
        the `simulated` and the `exact` mean.

    >>> import memgame as mg
    >>> experiment = {"perfect": (mg.simulate(2, games=30, seed=1, sizes=True), mg.exact(2))}
    >>> sizes_table(experiment).query("size == 'M4'").exact.round(2).tolist()
    [1.0, 2.33, 1.33, 0.0]
    """
    frames = []
    for run, law in experiment.values():
        simulated, exact = _curves(run, law)
        for size in SIZES:
            curves = {"move": exact.index, "simulated": simulated[size].array, "exact": exact[size].array}
            frames.append(pd.DataFrame({**_setting(run), "size": size, **curves}))
    return pd.concat(frames, ignore_index=True)


def moves_table(experiment: Experiment) -> pd.DataFrame:
    """Gather the numbers behind `plot_moves`.

    Args:
        experiment: a run and its exact law for each setting, by label.

    Returns:
        A row for each setting and length: the setting (`pairs`, `m1` to `m4` and `lapse`), `moves`, how many `games`
        had that length, and its `exact_chance`.

    >>> import memgame as mg
    >>> experiment = {"perfect": (mg.simulate(2, games=30, seed=1), mg.exact(2))}
    >>> moves_table(experiment)[["moves", "exact_chance"]].round(2)
       moves  exact_chance
    0      2          0.33
    1      3          0.67
    """
    frames = []
    for run, law in experiment.values():
        moves = np.arange(run.pairs, _last_move(run, law) + 1)
        games = np.bincount(run.moves, minlength=moves[-1] + 1)[moves]
        chance = law.pmf.reindex(moves, fill_value=0.0).array
        frames.append(pd.DataFrame({**_setting(run), "moves": moves, "games": games, "exact_chance": chance}))
    return pd.concat(frames, ignore_index=True)


def plot_sizes(experiment: Experiment, legend: str) -> None:
    """Draw M1 to M4 in a new figure, with a line (exact) and dots (simulated) for each setting.

    Args:
        experiment: a run and its exact law for each setting, by label. The runs need `sizes=True`.
        legend: the title of the legend, which lists the labels.

    >>> import matplotlib.pyplot as plt
    >>> import memgame as mg
    >>> experiment = {"perfect": (mg.simulate(2, games=30, seed=1, sizes=True), mg.exact(2))}
    >>> plot_sizes(experiment, legend="memory")
    >>> plt.close()
    """
    figure, axes = plt.subplots(2, 2, figsize=(10, 6.4), sharex=True)
    colours = ordered_colours(len(experiment))
    logarithmic = _spans_decades(experiment)
    for order, ((run, law), colour) in enumerate(zip(experiment.values(), colours, strict=True)):
        simulated, exact = _curves(run, law)
        dots = _dotted_moves(len(exact), order / len(experiment), logarithmic, crowded=len(experiment) > 5)
        for panel, size in zip(axes.flat, SIZES, strict=True):
            panel.plot(exact[size], color=colour, linewidth=1.1)
            panel.plot(simulated[size].loc[dots], "o", color=colour, markersize=3.4, mec="white", mew=0.3, zorder=3)
    for panel, (title, unit) in zip(axes.flat, _PANELS.values(), strict=True):
        panel.set(title=title, ylabel=unit, ylim=(0, None))
    if logarithmic:
        axes[0, 0].set(xscale="log", xlim=(1, None))
        plain_log_axis(axes[0, 0].xaxis)
    for panel in axes[1]:
        panel.set_xlabel("move (log scale)" if logarithmic else "move")
    settings = [Patch(color=tuple(colour), label=str(label)) for label, colour in zip(experiment, colours, strict=True)]
    kinds = [
        Line2D([], [], color=GREY, label="exact"),
        Line2D([], [], color=GREY, marker="o", ls="", label="simulated"),
    ]
    gap = Patch(alpha=0)
    figure.legend(handles=[*settings, gap, *kinds], title=legend, loc="outside right center")


def _dotted_moves(last: int, offset: float, logarithmic: bool, crowded: bool) -> np.ndarray:
    """The moves that get a dot. Each setting has other moves, so that close curves do not hide each other's dots."""
    if logarithmic:
        log_step = 0.3
        log_moves = np.arange(log_step * offset, np.log(last), log_step)
        return np.unique(np.exp(log_moves).astype(int))
    step = max(last / 12, 1) if crowded else 1
    return np.unique(np.arange(1 + step * offset, last + 1, step).astype(int))


def plot_moves(experiment: Experiment, axis: str) -> None:
    """Draw a box plot of each setting's lengths in a new figure, with the exact quartiles to its right.

    Args:
        experiment: a run and its exact law for each setting, by label.
        axis: the title of the axis along which the labels stand.

    >>> import matplotlib.pyplot as plt
    >>> import memgame as mg
    >>> experiment = {"perfect": (mg.simulate(2, games=30, seed=1), mg.exact(2))}
    >>> plot_moves(experiment, axis="memory")
    >>> plt.close()
    """
    figure, panel = plt.subplots(figsize=(9, 4.6))
    colours = ordered_colours(len(experiment))
    for place, ((run, law), colour) in enumerate(zip(experiment.values(), colours, strict=True)):
        panel.bxp(
            [_box(run.moves)],
            [place - 0.12],
            widths=0.4,
            patch_artist=True,
            manage_ticks=False,
            boxprops={"facecolor": (*colour[:3], 0.55), "edgecolor": GREY},
            whiskerprops={"color": GREY},
            capprops={"color": GREY},
            medianprops={"color": "black", "linewidth": 1.8},
            flierprops={"marker": ".", "markersize": 3, "markeredgecolor": GREY},
        )
        low, median, high = law.quantile(QUARTILES)
        exact = panel.errorbar(place + 0.24, median, [[median - low], [high - median]], fmt="D", color=RED, capsize=3)
    panel.set_xticks(range(len(experiment)), [str(label) for label in experiment])
    panel.set(xlabel=axis, ylabel="moves to finish")
    panel.grid(False, axis="x")
    if _spans_decades(experiment):
        panel.set(yscale="log", ylabel="moves to finish (log scale)")
        plain_log_axis(panel.yaxis)
    else:
        panel.locator_params(axis="y", integer=True)
    keys: list[Any] = [Patch(facecolor="#BBBBBB", edgecolor=GREY), exact]
    labels = ["simulated: median, quartiles and whiskers", "exact: median and quartiles"]
    figure.legend(keys, labels, loc="outside upper center", ncols=2)


def _box(moves: np.ndarray) -> dict[str, Any]:
    """Tukey's box, with quartiles defined as the exact ones are, and each outlying length drawn once."""
    low, median, high = np.quantile(moves, QUARTILES, method="inverted_cdf")
    lengths = np.unique(moves)
    reach = 1.5 * (high - low)
    inside = (lengths >= low - reach) & (lengths <= high + reach)
    whiskers = {"whislo": lengths[inside].min(), "whishi": lengths[inside].max()}
    return {"q1": low, "med": median, "q3": high, "fliers": lengths[~inside], **whiskers}

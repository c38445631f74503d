"""An experiment's settings, and the numbers behind its figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from memgame.experiments.simulation import Run
from memgame.law import Law
from memgame.memory import SIZES

Experiment = Mapping[Any, tuple[Run, Law | None]]


def checked_experiment(experiment: Any) -> Experiment:
    if not isinstance(experiment, Mapping):
        raise TypeError(f"experiment must be a dict of (run, law) by label, not {type(experiment).__name__}")
    if not experiment:
        raise ValueError("experiment is empty")
    for label, entry in experiment.items():
        is_pair = isinstance(entry, tuple | list) and len(entry) == 2
        if not (is_pair and isinstance(entry[0], Run) and isinstance(entry[1], Law | None)):
            raise TypeError(f"experiment[{label!r}] must be (run, law), or (run, None) if there is no exact law")
    return experiment


def spans_decades(experiment: Experiment) -> bool:
    means = [(run if law is None else law).mean / run.pairs for run, law in experiment.values()]
    return max(means) > 3 * min(means)


def _last_move(run: Run, law: Law | None) -> int:
    longest = int(run.moves.max())
    return longest if law is None else max(longest, law.quantile(0.9999))


def curves(run: Run, law: Law | None) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The simulated sizes, and the exact ones if the law has them, up to the first move on which every game is over."""
    if run.sizes is None:
        raise ValueError("the runs must be simulated with sizes=True")
    exact = getattr(law, "sizes", None)
    moves = pd.RangeIndex(1, _last_move(run, None if exact is None else law) + 2, name="move")
    simulated = run.sizes.reindex(moves, fill_value=0.0)
    return simulated, None if exact is None else exact.reindex(moves, fill_value=0.0)


def _after_settings(experiment: Experiment, frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Join a frame for each setting, with the setting's own columns first."""
    results = pd.concat(frames, ignore_index=True)
    settings = pd.DataFrame([run.setting for run, _ in experiment.values()])
    if settings.astype(str).duplicated().any():
        settings["label"] = [str(label) for label in experiment]
    settings = settings.rename(columns={name: f"setting_{name}" for name in results})
    leading = settings.loc[settings.index.repeat([len(frame) for frame in frames])]
    return pd.concat([leading.reset_index(drop=True), results], axis="columns")


def sizes_table(experiment: Experiment) -> pd.DataFrame:
    """Gather the numbers that `plot_sizes` draws.

    Args:
        experiment: a run and its exact law, or None, for each setting, by label. The runs need `sizes=True`.

    Returns:
        A row for each setting, size and move: the columns of `Run.setting`, `size`, `move`, and the `simulated` and
        the `exact` mean, which is NaN if the setting has no law with sizes. Where two settings have the same columns,
        a `label` tells them apart.

    >>> import memgame as mg
    >>> experiment = {"perfect": (mg.simulate(2, games=30, seed=1, sizes=True), mg.exact(2))}
    >>> sizes_table(experiment).query("size == 'M4'").exact.round(2).tolist()
    [1.0, 2.33, 1.33, 0.0]
    """
    frames = []
    for run, law in checked_experiment(experiment).values():
        simulated, exact = curves(run, law)
        parts = []
        for size in SIZES:
            means = {"simulated": simulated[size].array, "exact": np.nan if exact is None else exact[size].array}
            parts.append(pd.DataFrame({"size": size, "move": simulated.index, **means}))
        frames.append(pd.concat(parts))
    return _after_settings(experiment, frames)


def moves_table(experiment: Experiment) -> pd.DataFrame:
    """Gather the numbers behind `plot_moves`.

    Args:
        experiment: a run and its exact law, or None, for each setting, by label.

    Returns:
        A row for each setting and length: the columns of `Run.setting`, `moves`, how many `games` had that length,
        and its `exact_chance`, which is NaN if the setting has no law. Where two settings have the same columns, a
        `label` tells them apart.

    >>> import memgame as mg
    >>> experiment = {"perfect": (mg.simulate(2, games=30, seed=1), mg.exact(2))}
    >>> moves_table(experiment)[["moves", "exact_chance"]].round(2)
       moves  exact_chance
    0      2          0.33
    1      3          0.67
    """
    frames = []
    for run, law in checked_experiment(experiment).values():
        moves = np.arange(run.pairs, _last_move(run, law) + 1)
        games = np.bincount(run.moves, minlength=moves[-1] + 1)[moves]
        chance = np.nan if law is None else law.pmf.astype(float).reindex(moves, fill_value=0.0).array
        frames.append(pd.DataFrame({"moves": moves, "games": games, "exact_chance": chance}))
    return _after_settings(experiment, frames)

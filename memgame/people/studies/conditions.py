"""Whether conditions differ."""

import itertools
import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame._uncertainty import Z_95, standard_error
from memgame.memory import READINGS
from memgame.people.fitting import speed
from memgame.people.fitting.estimate import column_named, rows_by
from memgame.people.fitting.flips import Flips, prepared
from memgame.people.fitting.models import MODELS, PARAMETERS, Estimate, fitted
from memgame.people.logs.errors import warn
from memgame.people.logs.reading import Source
from memgame.people.studies.units import (
    NO_SPREAD,
    Spread,
    Verdict,
    equality_test,
    jackknife_spread,
    margin_95,
    numbered,
)

_MOST_BLOCKS = 100  # With more players than this, the jackknife leaves out several at a time.
_FEWEST_PLAYERS = 3
_MOST_NAMES_SHOWN = 10
_UNLIKE_DECKS = 0.1  # A warning is given if conditions' shares of games on some deck are further apart than this.
_RESULTS = ["change", "low", "high", "p_value", "F", "df1", "df2", "note"]

# A positive parameter is tested by its logarithm between about these two, and by a scale with finite ends beyond them.
_SMALL, _LARGE = 0.1, 50.0

_WHOLE_NUMBER = "no test: the jackknife fails for a whole number; compare half-lives with model='decay'"

Groups = dict[Any, np.ndarray]


def compare_conditions(
    log: Source,
    by: str = "condition",
    conditions: Sequence[Any] | None = None,
    *,
    lapse: str = "guess",
    model: str = "lapses",
) -> pd.DataFrame:
    """How each of a model's parameters differs between conditions, with players as the unit of evidence.

    The errors come from the jackknife: the conditions are refitted without each player in turn. Players may have done
    all of the conditions, some, or one. A change names its cause only if the model is right: see `compare_models`.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads. Each condition needs 3 players or more.
        by: the column that names the conditions. Where it names two or more, games for which it is blank are left out.
        conditions: two or more to compare, in order. By default, all of them, in the order of the log.
        lapse: the reading of a lapse, as in `Memory`.
        model: any of `MODELS`, as in `fit`.

    Returns:
        For two conditions, a row for each parameter: its estimate in each condition, the `change` from the first to the
        second, a 95% interval for that from `low` to `high`, and the two-sided `p_value`.

        For three or more, the index is (parameter, comparison). A parameter's first row, "overall", has every
        condition's estimate and one test of whether any differ. Then comes a row such as "quiet to noisy" for each two
        conditions, whose interval and p-value allow for the number of such rows, by Bonferroni's rule. Nothing allows
        for the number of parameters.

        The last columns are the test's `F`, `df1` and `df2` (for two conditions, F is t squared), and a `note`, which
        says why a test is NaN. A capacity is never tested. A change in half-life is in flips, and may be infinite.
        Two conditions under "lapses" do not have these four columns. Their test has one degree of freedom fewer than
        there are players, and is NaN where the players show no spread.

        A condition with the name of another column, such as "change", has the column "change (condition)".

    Examples:
        >>> import pandas as pd
        >>> from memgame import Memory, cards, people
        >>> def games(m3, condition):
        ...     played = cards.play_many(6, cards.PaperPlayer(Memory(m3=m3)), 8, seed=1)
        ...     return people.log_of(played, condition=condition).assign(player=lambda log: log.game)
        >>> log = pd.concat([games(0.9, "quiet"), games(0.4, "noisy"), games(0.8, "music")])
        >>> compare_conditions(log, conditions=["quiet", "noisy"]).loc[["m3"]].round(2)
            quiet  noisy  change   low  high  p_value
        m3   0.88   0.45   -0.43 -0.66  -0.2      0.0
        >>> compare_conditions(log).loc["m3"].loc[:, :"p_value"].round(2)
                        quiet  noisy  music  change   low  high  p_value
        comparison
        overall          0.88   0.45   0.83     NaN   NaN   NaN     0.01
        quiet to noisy   0.88   0.45    NaN   -0.43 -0.73 -0.12     0.01
        quiet to music   0.88    NaN   0.83   -0.05 -0.36  0.26     1.00
        noisy to music    NaN   0.45   0.83    0.38  0.13  0.63     0.01
    """
    lapse = _checks.one_of("lapse", lapse, READINGS)
    model = _checks.one_of("model", model, MODELS)
    log, flips = prepared(log)
    column = column_named(log, by, "by")
    groups = _chosen(rows_by(log, [column]), conditions, column)
    block = _blocks_of_players(log, groups)
    if column != "pairs":
        _warn_of_unlike_decks(log, flips, groups)
    samples = _samples(flips, groups, block, model, lapse)

    if len(groups) == 2 and model == "lapses":
        return _simple_table(samples, list(groups))
    tables = {name: _table_of(sample, list(groups)) for name, sample in samples.items()}
    table = pd.concat(tables, names=["parameter", "comparison"])
    if len(groups) == 2:
        return table.drop(index="overall", level="comparison").droplevel("comparison").rename_axis(None)
    return table


# Which flips are compared


def _chosen(groups: Groups, conditions: Sequence[Any] | None, column: Hashable) -> Groups:
    groups = {name.item() if isinstance(name, np.number | np.bool_) else name: rows for name, rows in groups.items()}
    found = f"the column {column!r} has {_shown(list(groups))}"
    if len(groups) < 2:
        raise ValueError(f"by: a comparison needs two conditions, but {found} only; name another column with by=")
    if conditions is None:
        return _without_blanks(groups, column)
    names = _checks.several("conditions", conditions)
    if missing := [name for name in names if name not in groups]:
        raise ValueError(f"conditions: there is no {_shown(missing)}; {found}, so choose among those")
    if len(names) < 2 or len(set(names)) < len(names):
        raise ValueError(f"conditions must name two or more, each once, not {conditions!r}; {found}")
    return {name: groups[name] for name in names}


def _without_blanks(groups: Groups, column: Hashable) -> Groups:
    named = {name: rows for name, rows in groups.items() if not pd.isna(name) and str(name).strip()}
    if len(named) == len(groups):
        return groups
    flips = sum(map(len, groups.values())) - sum(map(len, named.values()))
    outcome = "left out" if len(named) >= 2 else "compared as a condition of their own"
    warn(f"{flips:,} flips are blank in the column {column!r}, and are {outcome}; fill it in to say where they belong")
    return named if len(named) >= 2 else groups


def _blocks_of_players(log: pd.DataFrame, groups: Groups) -> np.ndarray:
    """For each flip, the number of the players who are left out together."""
    need = f"a test across people needs at least {_FEWEST_PLAYERS} players in each condition"
    instead = "fit(log, by=...) describes each condition without a test"
    try:
        block = numbered(log[column_named(log, "player", "log")]) % _MOST_BLOCKS
    except ValueError:
        raise ValueError(f"log: {need}, but no column says who played; add one called 'player'. {instead}") from None
    players = {name: len(np.unique(block[rows])) for name, rows in groups.items()}
    small = [f"{name!r} has {count}" for name, count in players.items() if count < _FEWEST_PLAYERS]
    if not small:
        return block
    enough = [name for name, count in players.items() if count >= _FEWEST_PLAYERS]
    if len(enough) >= 2:
        instead = f"Compare the others with conditions=[{_shown(enough)}]"
    raise ValueError(f"log: {need}, but {_shown(small, str)}. {instead}")


def _warn_of_unlike_decks(log: pd.DataFrame, flips: Flips, groups: Groups) -> None:
    decks = [log.pairs.iloc[rows].groupby(flips.game[rows]).first() for rows in groups.values()]
    shares = pd.DataFrame([sizes.value_counts(normalize=True) for sizes in decks]).fillna(0)
    if (shares.max() - shares.min()).max() > _UNLIKE_DECKS:
        means = [f"{sizes.mean():.3g} in {name!r}" for name, sizes in zip(groups, decks, strict=True)]
        warn(
            f"the conditions were played on different decks (mean pairs: {_shown(means, str)}), which alone can change "
            f"the estimates; compare games of one size, as in log[log.pairs == {log.pairs.mode()[0]}]"
        )


def _shown(names: list[Any], text: Any = repr) -> str:
    more = len(names) - _MOST_NAMES_SHOWN
    return ", ".join(map(text, names[:_MOST_NAMES_SHOWN])) + (f" and {more} more" if more > 0 else "")


# The fits


class _Sample(NamedTuple):
    """One parameter's estimate in each condition, and its refits without each block of players.

    `refits` has a row to a block and a column to a condition. It is NaN where the block did not play.
    """

    name: str
    is_chance: bool
    estimates: list[Estimate]
    refits: np.ndarray

    @property
    def values(self) -> np.ndarray:
        return np.array([estimate.value for estimate in self.estimates])

    def only(self, places: Sequence[int]) -> "_Sample":
        return self._replace(estimates=[self.estimates[place] for place in places], refits=self.refits[:, places])

    def scaled(self, values: Any) -> np.ndarray:
        """On the scale of the test."""
        values = np.asarray(values)
        return values if self.is_chance else np.log1p((_SMALL - _LARGE) / (values + _LARGE))

    @property
    def stuck(self) -> np.ndarray:
        """Which estimates lie at an end of their range, or do not move when a player is left out."""
        at_an_end = [estimate.value in (estimate.low, estimate.high) for estimate in self.estimates]
        return at_an_end | (np.nanstd(self.scaled(self.refits), axis=0) < NO_SPREAD)

    def spread(self) -> Spread:
        """The jackknife's. It sees too little where an estimate is stuck, so the estimate's interval sets a floor."""
        values, lows, highs = self.scaled([estimate[:3] for estimate in self.estimates]).T
        errors = np.maximum(highs - values, values - lows) / Z_95
        return jackknife_spread(self.scaled(self.refits), np.where(self.stuck, errors**2, 0))


def _samples(flips: Flips, groups: Groups, block: np.ndarray, model: str, lapse: str) -> dict[str, _Sample]:
    parameters = PARAMETERS[model]
    blocks_in_each = [np.unique(block[rows]) for rows in groups.values()]
    for rows, blocks in zip(groups.values(), blocks_in_each, strict=True):
        speed.expect(model, fits=len(blocks), flips=len(blocks) * len(rows))
    estimates = [fitted(flips.part(rows), model, lapse).estimates() for rows in groups.values()]
    refits = np.full((len(parameters), block.max() + 1, len(groups)), math.nan)
    with progress_bar(sum(map(len, blocks_in_each)), "Comparing conditions") as bar:
        for place, rows in enumerate(groups.values()):
            for left_out in blocks_in_each[place]:
                values = fitted(flips.part(rows[block[rows] != left_out]), model, lapse).values()
                refits[:, left_out, place] = [values[name] for name in parameters]
                bar.update(1)
    refits = refits[:, np.unique(np.concatenate(blocks_in_each))]
    return {
        name: _Sample(name, parameter.scale == "chance", [each[name] for each in estimates], its_refits)
        for (name, parameter), its_refits in zip(parameters.items(), refits, strict=True)
    }


# The tests


def _table_of(sample: _Sample, names: list[Any]) -> pd.DataFrame:
    """One parameter's overall test, and its change between each two conditions."""
    columns = _columns_for(names, taken=_RESULTS)
    couples = list(itertools.combinations(range(len(names)), 2))
    test, note = _test(sample, names)
    rows = [dict(zip(columns, sample.values, strict=True)) | test._asdict() | {"note": note}]
    for couple in couples:
        two = sample.only(couple)
        test, note = _test(two, [names[place] for place in couple])
        low, high = _interval(two, test.df2, outside=0.05 / len(couples))
        test = test._replace(p_value=np.minimum(len(couples) * test.p_value, 1))
        estimates = {columns[place]: sample.values[place] for place in couple}
        change = {"change": _difference(*two.values), "low": low, "high": high}
        rows.append(estimates | change | test._asdict() | {"note": note})
    index = ["overall", *(f"{names[first]} to {names[second]}" for first, second in couples)]
    return pd.DataFrame(rows, index=index, columns=pd.Index([*columns, *_RESULTS], tupleize_cols=False))


def _test(sample: _Sample, names: list[Any]) -> tuple[Verdict, str]:
    """With a note."""
    if unknown := list(itertools.compress(names, np.isnan(sample.values))):
        return Verdict(), f"no test: the flips give no estimate in {_shown(unknown)}"
    if sample.name == "capacity":
        return Verdict(), _WHOLE_NUMBER
    test = equality_test(sample.scaled(sample.values), sample.spread())
    if math.isnan(test.p_value):
        return test, "no test: too few players differ for so many conditions"
    if stuck := list(itertools.compress(names, sample.stuck)):
        return test, f"a rough test: the estimate is stuck in {_shown(stuck)}"
    return test, ""


def _interval(two: _Sample, freedom: float, outside: float) -> tuple[float, float]:
    """The least and greatest change, in the parameter's own units, on the ellipse of likely values around the two.

    It holds 0 exactly when the test finds no change. For a chance, it is the change plus or minus t standard errors.
    """
    from scipy import stats

    if math.isnan(freedom):
        return math.nan, math.nan
    covariance = two.spread().covariance
    angles = np.radians([135, 315] if two.is_chance else np.arange(0, 360, 0.25))
    directions = np.array([np.cos(angles), np.sin(angles)])
    reaches = covariance @ directions
    errors = np.sqrt(np.maximum((directions * reaches).sum(axis=0), np.finfo(float).tiny))
    edge = two.scaled(two.values)[:, np.newaxis] + stats.t.isf(outside / 2, freedom) * reaches / errors
    changes = np.clip(_difference(*edge), -1, 1) if two.is_chance else _difference(*_positive_from(edge))
    return changes.min(), changes.max()


def _positive_from(scaled: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.maximum((_LARGE - _SMALL) / np.abs(np.expm1(np.minimum(scaled, 0))) - _LARGE, 0)


def _difference(before: Any, after: Any) -> Any:
    """From infinite to infinite is no change."""
    with np.errstate(invalid="ignore"):
        return np.where(before == after, 0.0, after - before)[()]


def _simple_table(samples: dict[str, _Sample], names: list[Any]) -> pd.DataFrame:
    """A t test on the jackknife of the change itself, with all the players as one sample."""
    from scipy import stats

    before, after = np.transpose([sample.values for sample in samples.values()])
    change = after - before
    error = np.array([_error_of_change(sample) for sample in samples.values()])
    error[error < NO_SPREAD] = math.nan
    players = len(samples["m3"].refits)
    margin = margin_95(error, units=players)
    p_value = 2 * stats.t.sf(abs(change / error), players - 1)
    test = {"change": change, "low": change - margin, "high": change + margin, "p_value": p_value}
    _warn_of_unequal_groups(samples, names)
    estimates = dict(zip(_columns_for(names, taken=list(test)), [before, after], strict=True))
    return pd.DataFrame(estimates | test, index=list(samples))


def _error_of_change(two: _Sample) -> float:
    """Leaving out one of n values moves their mean by 1 / (n − 1) of that value's deviation, so it is scaled up."""
    before, after = np.where(np.isnan(two.refits), two.values, two.refits).T
    return (len(two.refits) - 1) * standard_error(after - before)


def _warn_of_unequal_groups(samples: dict[str, _Sample], names: list[Any]) -> None:
    """A small group's spread is known poorly, however large the other group is."""
    fewer, more = sorted(np.sum(~np.isnan(samples["m3"].refits), axis=0))
    if fewer < 10 and more >= 2 * fewer:
        safer = ", ".join(f"{name} {_test(sample, names)[0].p_value:.2g}" for name, sample in samples.items())
        warn(
            f"with {fewer} players in one condition and {more} in the other, the table's intervals tend to be too "
            f"narrow and its p-values too small; report these, which allow for the smaller group: {safer}"
        )


def _columns_for(names: list[Any], taken: list[str]) -> list[Any]:
    columns = []
    for name in names:
        column = name
        if isinstance(name, str) and name in taken:
            while column in map(str, names):
                column += " (condition)"
        columns.append(column)
    return columns

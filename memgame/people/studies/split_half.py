"""Whether the estimates tell people apart: the split-half reliability."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._progress import progress_bar
from memgame._uncertainty import standard_error
from memgame.memory import READINGS
from memgame.people.fitting import speed
from memgame.people.fitting.flips import Flips, prepared
from memgame.people.fitting.models import MODELS, PARAMETERS, fitted
from memgame.people.logs.reading import Source
from memgame.people.studies.design import Person, halves_of, mixes_of, people_in
from memgame.people.studies.scales import scale_for

_FEWEST_PLAYERS = 5  # And one more for each further circumstance whose mean has to be taken out.
_NORMAL_95 = 1.959964
_LEAST_SPREAD = 1e-4  # Estimates that differ by less than this differ only by the rounding of their searches.
_HIGHEST_CORRELATION = 0.999  # Fisher's z is infinite at 1.


class _Row(NamedTuple):
    reliability: float = math.nan
    low: float = math.nan
    high: float = math.nan
    correlation: float = math.nan
    correlation_low: float = math.nan
    correlation_high: float = math.nan
    players: int = 0
    note: str = ""


def reliability(
    log: Source, model: str = "lapses", by: str | None = "condition", *, lapse: str = "guess"
) -> pd.DataFrame:
    """How much of the variance in people's estimates would come again if they played again, from 0 to 1.

    Each person's games are split into two halves, with as many games in each condition and on each size of deck. The
    halves are fitted apart, and their estimates are correlated across people. What people's conditions and decks
    explain is taken out first, so that it cannot pass for a difference between people. A parameter x with no upper
    limit, such as the half-life, is correlated as x / (x + its median), so an infinite estimate counts too.

    Args:
        log: a DataFrame from `read_log`, or anything that `read_log` reads. It needs five players or more who each
            have two games in one condition and on one size of deck.
        model: the model to fit, as in `fit`. Under "habits" nobody is left out for a missing estimate: the best-fitting
            value is used, however little the flips say.
        by: the column that names the conditions. With None, or with no `condition` in the log, only decks count.
        lapse: the reading of a lapse, as in `Memory`.

    Returns:
        A row to a parameter. `correlation` is between the halves, with a 95% interval from `correlation_low` to
        `correlation_high`. `reliability` is that of the estimate from all of a person's games, by the Spearman-Brown
        formula, with a 95% interval from `low` to `high`. It is 0 if the correlation is negative, and `high` is then
        what a correlation of 0 would give. `players` counts those with an estimate in both halves. Where the log cannot
        give a reliability the numbers are NaN, and the `note` says why.

    Examples:
        >>> import pandas as pd
        >>> from memgame import Memory, cards, people
        >>> def person(number):
        ...     player = cards.PaperPlayer(Memory(m3=0.2 + number / 15))
        ...     return people.log_of(cards.play_many(8, player, 4, seed=number), player=number)
        >>> log = pd.concat(person(number) for number in range(12))
        >>> reliability(log).loc[["m3"], ["reliability", "low", "high", "correlation", "players"]].round(2)
                   reliability   low  high  correlation  players
        parameter
        m3                0.95  0.76  0.99         0.91       12
    """
    model = _checks.one_of("model", model, MODELS)
    lapse = _checks.one_of("lapse", lapse, READINGS)
    log, flips = prepared(log)
    return reliability_of(list(people_in(log, flips, by).values()), flips, model, lapse)


def reliability_of(people: list[Person], flips: Flips, model: str, lapse: str) -> pd.DataFrame:
    parameters = PARAMETERS[model]
    index = pd.Index(list(parameters), name="parameter")
    split = [(person, *halves) for person in people if (halves := halves_of(person))[0].games]
    if len(split) < _FEWEST_PLAYERS:
        note = (
            f"reliability needs {_FEWEST_PLAYERS} players who each have two games in one condition and on one size of "
            f"deck, and the log has {len(split)}"
        )
        if sum(person.games >= 2 for person in people) >= _FEWEST_PLAYERS:
            note += " (if it is the conditions that differ, by=None ignores them)"
        return pd.DataFrame([_Row(players=len(split), note=note)] * len(index), index=index)

    wholes, firsts, seconds = map(list, zip(*split, strict=True))
    estimates = _estimates_of(firsts + seconds, flips, model, lapse).reshape(2, len(split), len(index))
    games = np.array([(half.games, whole.games) for half, whole in zip(firsts, wholes, strict=True)])
    mixes = mixes_of(firsts)
    rows = []
    for parameter, pairs in zip(parameters.values(), estimates.T, strict=True):
        known = ~np.isnan(pairs).any(axis=1)
        units = scale_for(parameter, pairs).to_unit(pairs[known])
        row = _row_for(units, mixes[known], games[known])
        notes = [row.note, *_who_is_left_out(len(people), len(split), row.players)]
        rows.append(row._replace(note="; ".join(filter(None, notes))))
    return pd.DataFrame(rows, index=index)


def _estimates_of(halves: list[Person], flips: Flips, model: str, lapse: str) -> np.ndarray:
    speed.expect(model, fits=len(halves), flips=sum(len(half.rows) for half in halves))
    rows = []
    with progress_bar(len(halves), "Fitting halves") as bar:
        for half in halves:
            rows.append(_estimates(flips.part(half.rows), model, lapse))
            bar.update(1)
    return np.array(rows, float)


def _estimates(flips: Flips, model: str, lapse: str) -> list[float]:
    found = fitted(flips, model, lapse)
    if model == "habits":  # Only the intervals tell which estimates are missing, and this model's are slow to find.
        return list(found.values().values())
    return [estimate.value for estimate in found.estimates().values()]


def _who_is_left_out(people: int, split: int, estimated: int) -> list[str]:
    reasons = {
        "having no two games in one condition and on one size of deck": people - split,
        "having no estimate in one of the halves": split - estimated,
    }
    return [f"{count} of {people} players left out for {reason}" for reason, count in reasons.items() if count]


def _row_for(pairs: np.ndarray, mixes: np.ndarray, games: np.ndarray) -> _Row:
    """From a row to a person: their two estimates, their mix of circumstances, and their games in a half and in all."""
    players = len(pairs)
    means = int(np.linalg.matrix_rank(mixes)) if players else 1
    needed = _FEWEST_PLAYERS + means - 1
    if players < needed:
        reason = " in so many conditions and sizes of deck" if means > 1 else ""
        return _Row(players=players, note=f"reliability{reason} needs {needed} players, and there are {players}")
    correlation = _correlation(pairs, mixes)
    if math.isnan(correlation):
        return _Row(players=players, note="in one of the halves, the estimate does not vary from person to person")

    low, high = _interval(correlation, pairs, mixes, means)
    at_an_end = np.isin(pairs, (0, 1))
    is_stuck = at_an_end.mean() > 0.5
    if is_stuck:
        low = min(low, _low_with_a_dissenter(pairs, mixes, means))
    notes = []
    highest = high
    if correlation < 0:
        notes.append("the halves' correlation is negative, which counts as 0")
        _, highest = _interval(0.0, pairs, mixes, means)  # Or else bad luck would pass for certainty.
    if (low, high) == (-1, 1):
        notes.append("the correlation rests on one player")
    if is_stuck:
        notes.append(f"{at_an_end.sum()} of the halves' {pairs.size} estimates are at an end of their range")
    if means > 1:
        notes.append("what the players' conditions and decks explain is taken out")
    in_a_half, in_all = np.mean(1 / games, axis=0)  # The variance of an estimate's error goes as 1 / games.
    whole = [_spearman_brown(max(value, 0.0), in_a_half / in_all) for value in (correlation, low, highest)]
    return _Row(whole[0], whole[1], whole[2], correlation, low, high, players, "; ".join(notes))


def _correlation(pairs: np.ndarray, mixes: np.ndarray) -> float:
    """Between the two columns, once what the mixes explain is taken out. A mix adds up to 1, so the mean goes too."""
    first, second = (pairs - mixes @ np.linalg.lstsq(mixes, pairs)[0]).T
    sizes = np.linalg.norm([first, second], axis=1)
    return float(np.clip(first @ second / sizes.prod(), -1, 1)) if sizes.min() > _LEAST_SPREAD else math.nan


def _interval(centre: float, pairs: np.ndarray, mixes: np.ndarray, means: int) -> tuple[float, float]:
    """Fisher's interval, or the jackknife's if that is wider, as it is when a few people carry the correlation."""
    players = len(pairs)
    refits = np.array([_correlation(pairs[kept], mixes[kept]) for kept in ~np.eye(players, dtype=bool)])
    if np.isnan(refits).any():
        return -1.0, 1.0
    error = max(1 / math.sqrt(players - means - 2), (players - 1) * standard_error(_fisher_z(refits)))
    low, high = np.tanh(_fisher_z(np.array(centre)) + _NORMAL_95 * error * np.array([-1, 1]))
    return min(float(low), centre), max(float(high), centre)


def _low_with_a_dissenter(pairs: np.ndarray, mixes: np.ndarray, means: int) -> float:
    """The lower end, had there been one more person, at the bottom in one half and at the top in the other.

    Estimates at 0 and 1 agree exactly or not at all, so a small class can agree throughout by luck.
    """
    pairs = np.vstack([pairs, [pairs.min(), pairs.max()]])
    mixes = np.vstack([mixes, mixes.mean(axis=0)])
    return float(
        np.tanh(_fisher_z(np.array(_correlation(pairs, mixes))) - _NORMAL_95 / math.sqrt(len(pairs) - means - 2))
    )


def _fisher_z(correlations: np.ndarray) -> np.ndarray:
    return np.arctanh(np.clip(correlations, -_HIGHEST_CORRELATION, _HIGHEST_CORRELATION))


def _spearman_brown(correlation: float, times: float) -> float:
    """The reliability of an estimate from so many times the games."""
    return times * correlation / (1 + (times - 1) * correlation)

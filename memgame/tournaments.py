"""Seeded tournaments with rotating seats, and their intervals. Every game in the project uses these."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from memgame import _checks, _display
from memgame._engine.threads import worker_count
from memgame._names import name_of
from memgame._progress import progress_bar
from memgame._uncertainty import Z_95, grouped_standard_error

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["Tournament"]

MAX_GAMES = 2_000_000
_PIECES_A_PROCESS = 4
_MOST_DEALS_A_PIECE = 200
_ROUNDING_ERROR = 1e-12

Lineup = tuple[str, ...]
"""The players' names, in order of seat."""

Record = Mapping[str, Any]
"""One seat's result, with at least a "score". A record with a true "forfeit" loses to every record without one."""

Referee = Callable[[Lineup, str], Sequence[Record]]
"""Plays one game, on the deal that a key decides, and returns a record for each seat."""


@dataclass(frozen=True, eq=False, repr=False)
class Tournament:
    """The games of a tournament, as the `tournament` of each game returns them.

    Attributes:
        games: a row for each `seat` of each `game`, with its `deal`, its `player`, whom that player was `against`, and
            the `score`. `win` and `last` are shares, which a tie divides. `lead` is the score less the mean of the
            others'. Each kind of game adds columns of its own.
        seed: the seed that gives these games again.

    >>> import memgame as mg
    >>> players = {"sharp": mg.cards.PaperPlayer(), "dull": mg.cards.PaperPlayer(mg.Memory.uniform(0.2))}
    >>> result = mg.cards.tournament(8, players, games=20, seed=1)
    >>> result.standings.games.to_dict()
    {'sharp': 20, 'dull': 20}
    """

    games: pd.DataFrame
    seed: int

    def summary(self, column: str = "win", by: str | list[str] = "player") -> pd.DataFrame:
        """A column's mean, with its standard error and 95% interval.

        The games of one deal are not independent, so deals are the unit. Shares (`win`, `last`, and columns of True
        and False) get Wilson's interval, and other columns the mean plus or minus 1.96 standard errors.

        Args:
            column: the column of `games` to average.
            by: the column, or the list of columns, whose values each get a row.

        Returns:
            The `mean`, its `standard_error`, the interval from `low` to `high`, and the number of `games`.

        >>> import memgame as mg
        >>> result = mg.cards.tournament(1, [mg.cards.PaperPlayer()] * 2, games=20, seed=1)
        >>> result.summary("score", by="seat")["mean"].to_dict()
        {0: 1.0, 1: 0.0}
        """
        keys = [by] if isinstance(by, str) else list(by)
        for name in (column, *keys):
            _checks.one_of("column", name, list(self.games))
        is_share = column in ("win", "last") or self.games[column].dtype == bool
        values = self.games[column].astype(float)
        deals = values.groupby([self.games[key] for key in (*keys, "deal")], sort=False).agg(["sum", "count"])
        estimates = {
            group: _estimate(its_deals["sum"], its_deals["count"], is_share)
            for group, its_deals in deals.groupby(keys, sort=False)
        }
        groups = pd.MultiIndex.from_tuples(estimates, names=keys)
        return pd.DataFrame(estimates.values()).set_index(groups if len(keys) > 1 else groups.get_level_values(0))

    @property
    def standings(self) -> pd.DataFrame:
        """Each player's share of wins with its 95% interval, and mean score and lead, best first."""
        wins = self.summary().rename(columns={"mean": "win"})[["games", "win", "low", "high"]]
        means = self.games.groupby("player")[["score", "lead"]].mean()
        return wins.join(means).sort_values("win", ascending=False, kind="stable")

    @property
    def crosstable(self) -> pd.DataFrame:
        """The row's share of wins against the column, best first."""
        order = self.standings.index
        wins = self.games.pivot_table("win", index="player", columns="against").loc[order]
        columns_are_players = set(wins.columns) == set(order)  # With more than two seats, they can be groups.
        return wins.loc[:, order] if columns_are_players else wins

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw each player's share of wins, with its 95% interval, against par.

        Args:
            ax: the axes to draw on; by default, those of a new figure.

        Returns:
            The axes.

        >>> import matplotlib.pyplot as plt
        >>> import memgame as mg
        >>> ax = mg.cards.tournament(4, [mg.cards.PaperPlayer()] * 2, games=20, seed=1).plot()
        >>> plt.close(ax.figure)
        """
        percent = 100 * self.standings[["win", "low", "high"]]
        rows = range(len(percent))
        ax = _display.axes(ax, height=1.1 + 0.36 * len(rows))
        # At 0% or 100%, rounding can put an end of the interval just on the wrong side of the mean.
        below = (percent.win - percent.low).clip(lower=0)
        above = (percent.high - percent.win).clip(lower=0)
        ax.errorbar(percent.win, rows, xerr=[below, above], fmt="o", capsize=3)
        par = 100 / self.games.seat.nunique()
        ax.axvline(par, color="grey", linewidth=1, linestyle="--")
        ax.set_yticks(rows, list(percent.index), parse_math=False)
        ax.set(xlabel="share of wins (%), with 95% interval; the dashed line is par", ylim=(len(rows) - 0.5, -0.5))
        return ax

    def __repr__(self) -> str:
        return f"Tournament with seed {self.seed}\n{self.standings.round(3)}"

    def _repr_html_(self) -> str:
        return self.standings.round(3).to_html()


class _Estimate(NamedTuple):
    mean: float
    standard_error: float
    low: float
    high: float
    games: int


def _estimate(sums: pd.Series, counts: pd.Series, is_share: bool) -> _Estimate:
    """From the sum of the values in each deal, and their number."""
    games = int(counts.sum())
    if games == 0:
        return _Estimate(math.nan, math.nan, math.nan, math.nan, games)
    mean = sums.sum() / games
    error = grouped_standard_error(sums, counts)
    if not is_share:
        return _Estimate(mean, error, mean - Z_95 * error, mean + Z_95 * error, games)
    # The number of independent games that would give this error. Where the deals show no spread, each counts as one.
    trials = mean * (1 - mean) / error**2 if error > _ROUNDING_ERROR else len(counts)
    low, high = _wilson_interval(mean, trials)
    return _Estimate(mean, error, low, high, games)


def _wilson_interval(share: float, trials: float) -> tuple[float, float]:
    """The true chances from which `share` lies within 1.96 standard errors."""
    weight = Z_95**2 / trials  # The centre is a mean of the share and of one half, which has this weight.
    centre = (share + weight / 2) / (1 + weight)
    half_width = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(centre - half_width, 0.0), min(centre + half_width, 1.0)


def named(players: Mapping[str, Any] | Iterable[Any]) -> dict[str, Any]:
    """The players by name. In a list they go by their `name` or their class, numbered if need be."""
    if isinstance(players, Mapping):
        return {str(name): player for name, player in players.items()}
    by_name: dict[str, Any] = {}
    for player in _checks.several("players", players):
        name = name_of(player)
        number = 1
        while name in by_name:
            number += 1
            name = f"{name_of(player)} {number}"
        by_name[name] = player
    return by_name


def round_robin(names: Iterable[str], seats: int) -> list[Lineup]:
    """Every group of `seats` players."""
    names = list(names)
    if len(names) < seats:
        raise ValueError(f"players: {seats} seats need at least {seats} players, not {len(names)}")
    _checks.whole("the number of line-ups", math.comb(len(names), seats), 1, MAX_GAMES)
    return list(itertools.combinations(names, seats))


def run(lineups: Sequence[Lineup], referee: Referee, games: int, seed: int | None, workers: int | None) -> Tournament:
    """Play at least `games` games with each line-up. All get the same deals, and play each in every rotation."""
    games = _checks.whole("games", games, 1, MAX_GAMES // len(lineups))
    seed = _checks.seed(seed)
    processes = worker_count(workers)
    seats = len(lineups[0])
    deals = range(math.ceil(games / seats))
    pieces = list(itertools.product(lineups, _split(deals, processes)))
    frames = []
    with progress_bar(len(pieces), "Playing") as bar:
        for frame in _play_pieces(referee, pieces, seed, processes):
            frames.append(frame)
            bar.update()
    rows = pd.concat(frames, ignore_index=True)
    rows.insert(0, "game", np.arange(len(rows)) // seats + 1)
    return Tournament(rows, seed)


def _split(deals: range, processes: int) -> list[range]:
    """Pieces that are small enough to keep every process busy, and the progress bar moving."""
    size = min(math.ceil(len(deals) / (_PIECES_A_PROCESS * processes)), _MOST_DEALS_A_PIECE)
    return [deals[start : start + size] for start in deals[::size]]


def _play_pieces(
    referee: Referee, pieces: list[tuple[Lineup, range]], seed: int, processes: int
) -> Iterator[pd.DataFrame]:
    if processes == 1:
        return (_play(referee, lineup, deals, seed) for lineup, deals in pieces)
    from joblib import Parallel, delayed

    calls = (delayed(_play)(referee, lineup, deals, seed) for lineup, deals in pieces)
    return Parallel(processes, return_as="generator")(calls)


def _play(referee: Referee, lineup: Lineup, deals: range, seed: int) -> pd.DataFrame:
    rows: list[dict[str, Any]] = []
    for deal in deals:
        for first in range(len(lineup)):
            seated = lineup[first:] + lineup[:first]
            records = referee(seated, f"{seed} {deal}")
            rows += _rows_of_game(deal, seated, records)
    return pd.DataFrame(rows)


def _rows_of_game(deal: int, seated: Lineup, records: Sequence[Record]) -> Iterator[dict[str, Any]]:
    ranks = [(not record.get("forfeit"), record["score"]) for record in records]
    total_score = sum(record["score"] for record in records)
    for seat, record in enumerate(records):
        rank = ranks[seat]
        share_of_place = 1 / ranks.count(rank)
        others = seated[:seat] + seated[seat + 1 :]
        mean_of_others = (total_score - record["score"]) / len(others)
        yield {
            "deal": deal,
            "seat": seat,
            "player": seated[seat],
            "against": ", ".join(sorted(set(others))),
            "win": share_of_place if rank == max(ranks) else 0.0,
            "last": share_of_place if rank == min(ranks) else 0.0,
            "lead": record["score"] - mean_of_others,
            **record,
        }

"""Seeded tournaments with rotating seats, and their intervals. Every game in the project uses these."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks, _display
from memgame._engine.threads import worker_count
from memgame._progress import progress_bar

__all__ = ["Tournament"]

MAX_GAMES = 2_000_000
_Z = 1.959964

Lineup = tuple[str, ...]
# Plays the seated names on the deal that a key decides, and returns for each seat a record with at least a "score".
# A record with a true "forfeit" loses to every record without one.
Referee = Callable[[Lineup, str], Sequence[Mapping[str, Any]]]


@dataclass(frozen=True, eq=False, repr=False)
class Tournament:
    """The games of a tournament.

    Attributes:
        games: a row for each seat of each game. `win` and `last` are shares, which a tie divides; `lead` is the score
            less the mean of the others'.
    """

    games: pd.DataFrame
    seed: int

    def summary(self, column: str = "win", by: str | list[str] = "player") -> pd.DataFrame:
        """A column's mean, with its standard error and 95% interval.

        The games of one deal are not independent, so deals are the unit. Shares get Wilson's interval.
        """
        keys = [by] if isinstance(by, str) else list(by)
        by = by if isinstance(by, str) else keys
        for name in (column, *keys):
            _checks.one_of("column", name, list(self.games))
        values = self.games[column].astype(float)
        deals = values.groupby([self.games[key] for key in (*keys, "deal")], sort=False).agg(["sum", "count"])
        share = column in ("win", "last") or self.games[column].dtype == bool
        rows = {name: _interval(part["sum"], part["count"], share) for name, part in deals.groupby(by, sort=False)}
        table = pd.DataFrame(rows.values(), columns=["mean", "standard_error", "low", "high", "games"])
        return table.set_index(pd.MultiIndex.from_tuples(rows, names=keys) if keys == by else pd.Index(rows, name=by))

    @property
    def standings(self) -> pd.DataFrame:
        """Each player's share of wins with its 95% interval, and mean score and lead, best first."""
        table = self.summary().rename(columns={"mean": "win"})[["games", "win", "low", "high"]]
        means = self.games.groupby("player")[["score", "lead"]].mean()
        return table.join(means).sort_values("win", ascending=False, kind="stable")

    @property
    def crosstable(self) -> pd.DataFrame:
        """The row's share of wins against the column."""
        order = self.standings.index
        table = self.games.pivot_table("win", "player", "against")
        return table.loc[order, order] if set(table.columns) == set(order) else table.loc[order]

    def plot(self, ax: Any = None) -> Any:
        """Draw each player's share of wins, with its 95% interval, against par. Returns the axes."""
        table = 100 * self.standings[["win", "low", "high"]]
        ax = _display.axes(ax, height=1.1 + 0.36 * len(table))
        errors = [(table.win - table.low).clip(lower=0), (table.high - table.win).clip(lower=0)]
        ax.errorbar(table.win, range(len(table)), xerr=errors, fmt="o", capsize=3)
        ax.axvline(100 / self.games.seat.nunique(), color="grey", linewidth=1, linestyle="--")
        ax.set_yticks(range(len(table)), list(table.index), parse_math=False)
        ax.set(xlabel="share of wins (%), with 95% interval; the dashed line is par", ylim=(len(table) - 0.5, -0.5))
        return ax

    def __repr__(self) -> str:
        return f"Tournament with seed {self.seed}\n{self.standings.round(3)}"

    def _repr_html_(self) -> str:
        return self.standings.round(3).to_html()


def _interval(sums: pd.Series, counts: pd.Series, share: bool) -> tuple[float, float, float, float, int]:
    games, deals = int(counts.sum()), len(counts)
    mean = sums.sum() / games
    error = math.sqrt(((sums - mean * counts) ** 2).sum() * deals / (deals - 1)) / games if deals > 1 else math.nan
    if not share:
        return mean, error, mean - _Z * error, mean + _Z * error, games
    pull = _Z**2 / (mean * (1 - mean) / error**2 if error > 1e-12 else deals)
    centre, half = mean + pull / 2, math.sqrt(max(pull * mean * (1 - mean), 0) + pull**2 / 4)
    return mean, error, max((centre - half) / (1 + pull), 0), min((centre + half) / (1 + pull), 1), games


def named(players: Mapping[str, Any] | Iterable[Any]) -> dict[str, Any]:
    """The players by name. In a list they go by their `name` or their class, numbered if need be."""
    if isinstance(players, Mapping):
        return {str(name): player for name, player in players.items()}
    result: dict[str, Any] = {}
    for player in _checks.several("players", players):
        name = name_of(player)
        result[next(n for n in (name, *(f"{name} {k}" for k in range(2, len(result) + 2))) if n not in result)] = player
    return result


def name_of(player: Any) -> str:
    return str(getattr(player, "name", getattr(player, "__name__", type(player).__name__)))


def round_robin(names: Iterable[str], seats: int) -> list[Lineup]:
    names = list(names)
    if len(names) < seats:
        raise ValueError(f"players: {seats} seats need at least {seats} players, not {len(names)}")
    _checks.whole("the number of line-ups", math.comb(len(names), seats), 1, MAX_GAMES)
    return list(itertools.combinations(names, seats))


def run(lineups: Sequence[Lineup], referee: Referee, games: int, seed: int | None, workers: int | None) -> Tournament:
    """Play at least `games` games with each line-up. All get the same deals, and play each in every rotation."""
    games, seed = _checks.whole("games", games, 1, MAX_GAMES // len(lineups)), _checks.seed(seed)
    deals, processes = math.ceil(games / len(lineups[0])), worker_count(workers)
    size = min(math.ceil(deals / (4 * processes)), 200)
    pieces = [(lineup, range(start, min(start + size, deals))) for lineup in lineups for start in range(0, deals, size)]
    if processes == 1:
        played = (_play(referee, *piece, seed) for piece in pieces)
    else:
        from joblib import Parallel, delayed

        played = Parallel(processes, return_as="generator")(delayed(_play)(referee, *piece, seed) for piece in pieces)
    tables = []
    with progress_bar(len(pieces), "Playing") as bar:
        for table in played:
            tables.append(table)
            bar.update()
    table = pd.concat(tables, ignore_index=True)
    table.insert(0, "game", np.arange(len(table)) // len(lineups[0]) + 1)
    return Tournament(table, seed)


def _play(referee: Referee, lineup: Lineup, deals: range, seed: int) -> pd.DataFrame:
    rows = []
    for deal, turn in itertools.product(deals, range(len(lineup))):
        seated = lineup[turn:] + lineup[:turn]
        records = referee(seated, f"{seed} {deal}")
        ranks = [(not record.get("forfeit"), record["score"]) for record in records]
        total = sum(record["score"] for record in records)
        for seat, (record, rank) in enumerate(zip(records, ranks, strict=True)):
            against = ", ".join(sorted({*seated[:seat], *seated[seat + 1 :]}))
            win, last = ((rank == pick(ranks)) / ranks.count(rank) for pick in (max, min))
            lead = record["score"] - (total - record["score"]) / (len(seated) - 1)
            place = {"deal": deal, "seat": seat, "player": seated[seat], "against": against}
            rows.append({**place, "win": win, "last": last, "lead": lead, **record})
    return pd.DataFrame(rows)

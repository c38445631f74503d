"""Run the analyses that a report shows. Each gives its table, or the reason why this log cannot have it."""

import warnings
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from memgame import people
from memgame._text import counted
from memgame.people.fitting.estimate import column_named
from memgame.people.fitting.flips import prepared
from memgame.report.study.sampling import Limit, sampled
from memgame.report.study.wording import BLANK, label, sentence

FOLDS = 10
ALL = "all games"

_MOST_CONDITIONS = 20
_FEWEST_PLAYERS = 3  # In a condition that is compared.
_NO_PLAYERS = "The log does not say who played. A player column, or --player-from, would tell people apart."

# Beyond these sizes an analysis takes a sample. They are not times, so that a seed always gives the same page.
_MODELS_LIMIT = Limit(players=100, flips=20_000)
_QUICK_LIMITS = {"estimates": Limit(), "conditions": Limit(flips=150_000), "people": Limit(100, 150_000)}
_SLOW_LIMITS = {"estimates": Limit(flips=100_000), "conditions": Limit(60, 15_000), "people": Limit(60, 30_000)}


class Options(NamedTuple):
    """As the flags of `memgame fit` give them."""

    model: str
    by: Sequence[str]
    lapse: str
    seed: int
    whole_log: bool


class _CannotBeHad(Exception):
    """Its message tells the reader why."""


@dataclass
class Analysis:
    """`games` are those that it used, and `notes` are for the reader. Without a table, `why_not` has the reason."""

    games: pd.DataFrame
    table: Any = None
    why_not: str = ""
    notes: list[str] = field(default_factory=list)
    is_sample: bool = False

    @property
    def players(self) -> int:
        return self.games.player.nunique()

    @property
    def conditions(self) -> list[str]:
        return list(self.games.condition.unique())


class Study:
    """A log, and every analysis of it. `games` has a row to a game."""

    def __init__(self, log: pd.DataFrame, options: Options) -> None:
        self.options = options
        log, flips = prepared(log)
        self.has_players = "player" in log
        self.condition_columns = _condition_columns(log, options)
        condition = _labels(log, self.condition_columns)
        self.conditions_found = condition.nunique()
        self.has_conditions = 1 < self.conditions_found <= _MOST_CONDITIONS

        # The labels go in a column of their own, since `condition` helps to tell one game from another.
        self._by = "condition in the report"
        self._log = log.assign(**{self._by: condition if self.has_conditions else ALL})
        self._game = flips.game
        of_flips = {
            "player": log.player if self.has_players else "",
            "condition": self._log[self._by],
            "pairs": log.pairs,
            "flips": flips.counted,
            "finished": (flips.on_table == 2) & (flips.place % 2 == 1),
        }
        summed = {"player": "first", "condition": "first", "pairs": "first", "flips": "sum", "finished": "any"}
        self.games = pd.DataFrame(of_flips).groupby(flips.game).agg(summed).fillna({"player": ""})
        self.has_layout = bool((flips.reading_order >= 0).any())
        if self.has_conditions and (pd.Series(condition).groupby(flips.game).nunique() > 1).any():
            raise ValueError(f"by: {self.condition_name!r} changes within a game, but a report compares whole games")

        limits = _QUICK_LIMITS if options.model == "lapses" else _SLOW_LIMITS
        self.estimates = self._run(self._estimate, limits["estimates"])
        self.models = self._run(self._compare_models, _MODELS_LIMIT)
        self.comparison = self._run(self._compare_conditions, limits["conditions"])
        self.people = self._run(self._fit_players, limits["people"])
        self.reliability = self._run(self._measure_reliability, limits["people"])
        self.checks = self._run(self._check, Limit())
        self.luck = self._run(self._judge_luck, Limit())

    @property
    def condition_name(self) -> str:
        return " / ".join(map(str, self.condition_columns))

    @property
    def everyone(self) -> pd.DataFrame | None:
        """What `fit_players` gives for the whole log, if the report has that."""
        is_whole = len(self.people.games) == len(self.games) and self.conditions_found <= _MOST_CONDITIONS
        return self.people.table if is_whole else None

    def _run(self, work: Callable[[Analysis], pd.DataFrame], limit: Limit) -> Analysis:
        played = self.games[self.games.flips > 0]
        analysis = Analysis(played if self.options.whole_log else sampled(played, limit, self.options.seed))
        analysis.is_sample = len(analysis.games) < len(played)
        with warnings.catch_warnings(record=True, action="always", category=people.LogWarning) as caught:
            try:
                if played.empty:
                    raise _CannotBeHad("The log has no flips that a person chose.")
                analysis.table = work(analysis)
            except _CannotBeHad as reason:
                analysis.why_not = str(reason)
        analysis.notes += dict.fromkeys(str(warning.message) for warning in caught or ())
        return analysis

    def _log_of(self, analysis: Analysis) -> pd.DataFrame:
        return self._log[np.isin(self._game, analysis.games.index)]

    def _estimate(self, analysis: Analysis) -> pd.DataFrame:
        return people.fit(self._log_of(analysis), self.options.model, self._by, lapse=self.options.lapse)

    def _compare_models(self, analysis: Analysis) -> pd.DataFrame:
        games = analysis.games
        by_condition = games.groupby("condition", sort=False).player
        units = by_condition.nunique() if analysis.players > 1 else by_condition.size()
        if len(games) < 2:
            raise _CannotBeHad("A model must be fitted to some games and tried on others, and there is only one game.")
        if units.min() < 2:
            analysis.games = games.assign(condition=ALL)
        by = self._by if units.min() >= 2 else None
        models = list(dict.fromkeys([self.options.model, *people.MODELS]))
        return people.compare_models(self._log_of(analysis), by, folds=FOLDS, lapse=self.options.lapse, models=models)

    def _compare_conditions(self, analysis: Analysis) -> pd.DataFrame:
        if not self.has_conditions:
            raise _CannotBeHad(self._why_no_conditions())
        if not self.has_players:
            raise _CannotBeHad(_NO_PLAYERS)
        players = analysis.games.groupby("condition", sort=False).player.nunique()
        enough = list(players.index[players >= _FEWEST_PLAYERS])
        if len(enough) < 2:
            had = "none has" if not enough else "only one has"
            raise _CannotBeHad(f"A test needs two conditions with {_FEWEST_PLAYERS} players or more, and {had} that.")
        if BLANK in enough and len(enough) > 2:
            enough.remove(BLANK)
        for name, count in players.drop(enough).items():
            cause = "names no condition" if name == BLANK else f"has only {counted(count, 'player')}"
            analysis.notes.append(f"“{name}” {cause}, and is left out of the comparison")
        analysis.games = analysis.games[analysis.games.condition.isin(enough)]
        log, options = self._log_of(analysis), self.options
        return people.compare_conditions(log, self._by, analysis.conditions, lapse=options.lapse, model=options.model)

    def _why_no_conditions(self) -> str:
        if not self.condition_columns:
            return "The log has no condition column. Another column can be named with --by."
        if self.conditions_found == 1:
            return "All of the games are in one condition."
        return (
            f"“{self.condition_name}” has {self.conditions_found:,} values, and the report compares at most "
            f"{_MOST_CONDITIONS}. Its other parts treat all the games as one condition."
        )

    def _fit_players(self, analysis: Analysis) -> pd.DataFrame:
        if not self.has_players:
            raise _CannotBeHad(_NO_PLAYERS)
        if analysis.players == 1:
            raise _CannotBeHad("There is only one player, so the estimates above are that person's.")
        return people.fit_players(self._log_of(analysis), self.options.model, self._by, lapse=self.options.lapse)

    def _measure_reliability(self, analysis: Analysis) -> pd.DataFrame:
        if not self.has_players:
            raise _CannotBeHad(_NO_PLAYERS)
        if analysis.players == 1:
            raise _CannotBeHad("Reliability is about differences between people, and there is only one player.")
        table = people.reliability(self._log_of(analysis), self.options.model, self._by, lapse=self.options.lapse)
        if table.reliability.isna().all():
            raise _CannotBeHad(" ".join(map(sentence, table.note.unique())))
        return table

    def _check(self, analysis: Analysis) -> pd.DataFrame:
        options = self.options
        log = self._log_of(analysis)
        table = people.predictive_checks(log, options.model, self._by, seed=options.seed, lapse=options.lapse)
        if table.p_value.isna().all():
            raise _CannotBeHad(" ".join(map(sentence, table.note.unique())))
        return table

    def _judge_luck(self, analysis: Analysis) -> pd.DataFrame:
        table = people.too_lucky(self._log_of(analysis))
        if not table.blind_flips.any():
            raise _CannotBeHad("Nobody flipped an unseen card that might have been the right one.")
        return table


def _condition_columns(log: pd.DataFrame, options: Options) -> list[Hashable]:
    asked = dict.fromkeys(column_named(log, name, "by") for name in options.by)
    return [column for column in asked if column != "player"] or (["condition"] if "condition" in log else [])


def _labels(log: pd.DataFrame, columns: list[Hashable]) -> pd.Series:
    """For each flip, the name of its condition."""
    if not columns:
        return pd.Series(ALL, log.index)
    numbers = log.groupby(columns, sort=False, dropna=False, observed=True).ngroup().to_numpy()
    _, first_rows = np.unique(numbers, return_index=True)
    names = [label(values) for values in log[columns].iloc[first_rows].itertuples(index=False, name=None)]
    return pd.Series(np.array(names, object)[numbers], log.index)

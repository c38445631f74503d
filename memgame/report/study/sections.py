"""Turn each analysis into what its section shows: rows to plot, and the verdicts that the prose reports."""

import itertools
import math
from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from memgame._text import names_by_remark
from memgame.people.fitting.models import PARAMETERS
from memgame.report.study.analysis import Analysis
from memgame.report.study.plots import UNIT, Axis, Interval, Row, axis_for, axis_with_zero
from memgame.report.study.wording import label, p_value

MODELS = {
    "lapses": "nothing is forgotten, but each step of a move can fail",
    "capacity": "steps can fail, and memory holds only so many cards, of which the oldest are dropped",
    "decay": "steps can fail, and the memory of a card fades with each later flip",
    "habits": "steps can fail, memory fades, and the player has habits in exploring, such as avoiding the last cards",
}
LEVEL = 0.05
MOST_ROWS = 200
GOOD_RELIABILITY = 0.7
MOST_COUPLES = 6  # With more couples of conditions than this, only those that differ are plotted.


class Plot(NamedTuple):
    name: str
    axis: Axis
    rows: list[Row]


def form_of(parameter: str) -> str:
    return "g" if parameter == "capacity" else ".2f"


def partners_found(checks: pd.DataFrame) -> list[tuple[str, float, int]]:
    """For each condition: the share of seen partners that were found, and of how many."""
    missed = checks.xs("seen partner missed", level="statistic")
    return [(str(name), 1 - row.observed, row.occasions) for name, row in missed.iterrows() if row.occasions]


def estimate_plots(table: pd.DataFrame, model: str) -> list[Plot]:
    plots = []
    for name, parameter in PARAMETERS[model].items():
        rows = [Row(label(group), Interval.of(row, name)) for group, row in table.iterrows()]
        plots.append(Plot(name, axis_for(parameter.scale, (row.filled for row in rows)), rows))
    return plots


def people_plots(table: pd.DataFrame, model: str) -> list[Plot]:
    """In the order of the log, and never by rank."""
    plots = []
    for name, parameter in PARAMETERS[model].items():
        rows = [
            Row(label(player), filled=Interval.of(row, f"{name}_pooled"), hollow=Interval.of(row, name))
            for player, row in table.iterrows()
        ]
        marks = [mark for row in rows for mark in (row.filled, row.hollow) if mark]
        plots.append(Plot(name, axis_for(parameter.scale, marks), rows))
    return plots


# Models


class Ranking(NamedTuple):
    """`rivals` predict clearly better than the report's model, the best of them first."""

    best: str
    rivals: list[str]
    plot: Plot


def ranking(table: pd.DataFrame, model: str) -> Ranking:
    """From each model's gain over the report's."""
    in_order = table.sort_values("held_out", ascending=False, kind="stable")
    others = table.drop(index=model)
    rows = [Row(str(name), Interval(row.gain, row.low, row.high)) for name, row in others.iterrows()]
    plot = Plot("gain", axis_with_zero(row.filled for row in rows), rows)
    best = in_order.index[0] if in_order.gain.iloc[0] > 0 else model
    return Ranking(best, list(in_order.index[in_order.low > 0]), plot)


# Conditions


class Change(NamedTuple):
    first: str
    second: str
    before: float
    after: float
    change: Interval
    p: float


class Difference(NamedTuple):
    """How one parameter differs between the conditions. `verdict` is "clear", "weak", "none" or "untested"."""

    name: str
    p: float
    verdict: str
    note: str
    changes: list[Change]

    @property
    def surest(self) -> Change | None:
        """Of the couples of conditions that differ by themselves, the one that does so most surely."""
        return min((change for change in self.changes if change.p <= LEVEL), key=lambda one: one.p, default=None)

    @property
    def plot(self) -> Plot:
        shown = [change for change in self.changes if len(self.changes) <= MOST_COUPLES or change.p <= LEVEL]
        rows = [
            Row(f"{one.first} → {one.second}", one.change, remark="" if math.isnan(one.p) else p_value(one.p))
            for one in shown
        ]
        return Plot(self.name, axis_with_zero(row.filled for row in rows), rows)


def differences(comparison: Analysis) -> list[Difference]:
    """The estimates are taken by place, since a condition may have any name."""
    names, table = comparison.conditions, comparison.table
    couples = list(itertools.combinations(range(len(names)), 2))
    parts = dict(iter(table.groupby(level=0, sort=False)))
    tests = sum(not math.isnan(part.p_value.iloc[0]) for part in parts.values())
    found = []
    for name, part in parts.items():
        overall = part.iloc[0]
        changes = []
        for (first, second), (_, row) in zip(couples, part.tail(len(couples)).iterrows(), strict=True):
            change = Interval(row["change"], row["low"], row["high"])
            changes.append(
                Change(names[first], names[second], row.iloc[first], row.iloc[second], change, row["p_value"])
            )
        p = overall["p_value"]
        note = overall["note"] if "note" in table.columns[len(names) :] else ""
        found.append(Difference(name, p, _verdict(p, tests), note, changes))
    return found


def _verdict(p: float, tests: int) -> str:
    if math.isnan(p):
        return "untested"
    return "clear" if p <= LEVEL / tests else "weak" if p <= LEVEL else "none"


# Reliability


def reliability_verdicts(table: pd.DataFrame) -> dict[str, str]:
    return {str(name): _worth(row.low, row.high) for name, row in table.iterrows()}


def _worth(low: float, high: float) -> str:
    """By the ends of the interval, so that luck in a small class does not pass for reliability."""
    if math.isnan(low):
        return "not measured"
    if low >= GOOD_RELIABILITY:
        return "good"
    if low > 0:
        return "some"
    return "poor" if high < GOOD_RELIABILITY else "not shown"


def parameters_by_worth(table: pd.DataFrame) -> dict[str, list[str]]:
    names = defaultdict(list)
    for name, verdict in reliability_verdicts(table).items():
        names[verdict].append(name)
    return names


def reliability_plot(table: pd.DataFrame) -> Plot:
    verdicts = reliability_verdicts(table)
    rows = [
        Row(str(name), Interval(row.reliability, row.low, row.high), remark=verdicts[str(name)])
        for name, row in table.iterrows()
    ]
    return Plot("reliability", UNIT._replace(reference=GOOD_RELIABILITY), rows)


def grouped_notes(notes: pd.Series) -> dict[str, list[str]]:
    """Each distinct remark in a column of notes, with the rows that have it."""
    return names_by_remark(map(label, notes.index), notes)

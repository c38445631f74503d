"""The estimates of `memgame fit`, laid out for a terminal."""

import math
import shutil
import sys
import textwrap
from collections.abc import Iterator
from typing import Any

import pandas as pd

from memgame._text import first_few, form_for_interval, names_by_remark, terminal_text
from memgame.people.fitting.models import PARAMETERS

_WIDTH = 80
_MOST_PARAMETERS_ACROSS = 5


def text_of(estimates: pd.DataFrame, model: str, grouped: bool) -> str:
    if "pooled_note" in estimates:
        return "\n\n".join(_parameter_by_parameter(estimates, model))
    if len(PARAMETERS[model]) <= _MOST_PARAMETERS_ACROSS:
        across = _across(estimates, model, grouped)
        if not sys.stdout.isatty() or len(across.partition("\n")[0]) <= shutil.get_terminal_size().columns:
            return f"{across}\n\n{_key(model)}"
    return "\n\n".join(_group_by_group(estimates, model))


def _across(estimates: pd.DataFrame, model: str, grouped: bool) -> str:
    """A line to a group."""
    table = estimates[["games", "flips"]].assign(**{name: _column(estimates, name) for name in PARAMETERS[model]})
    table["log_likelihood"] = estimates.log_likelihood.round(1)
    if estimates.note.any():
        table["note"] = estimates.note
    return _table(table, grouped)


def _key(model: str) -> str:
    lines = [f"{name}: {parameter.meaning}" for name, parameter in PARAMETERS[model].items()]
    return "\n".join([*lines, "In brackets is each estimate's 95% interval."])


def _group_by_group(estimates: pd.DataFrame, model: str) -> Iterator[str]:
    """A line to a parameter."""
    parameters = PARAMETERS[model]
    cells = {name: _column(estimates, name) for name in parameters}
    name_width = max(map(len, parameters))
    cell_width = max(len(cell) for column in cells.values() for cell in column)
    for place, (group, row) in enumerate(estimates.iterrows()):
        lines = [f"{_name(group)}: games {row.games}, flips {row.flips}, log_likelihood {row.log_likelihood:.1f}"]
        for name, parameter in parameters.items():
            lines.append(_wrapped(parameter.meaning, f"  {name:<{name_width}}  {cells[name][place]:<{cell_width}}  "))
        if row.note:
            lines.append(_wrapped(row.note, "  note: "))
        yield "\n".join(lines)


def _parameter_by_parameter(estimates: pd.DataFrame, model: str) -> Iterator[str]:
    """A line to a player. The reliability heads the table, unless it differs from group to group."""
    yield _table(estimates[["games", "flips", "log_likelihood"]].round(1))
    for name, parameter in PARAMETERS[model].items():
        heading = f"{name}: {parameter.meaning}"
        table = pd.DataFrame({name: _column(estimates, name)}, estimates.index)
        if estimates[f"{name}_pooled"].notna().any():
            table["pooled"] = _column(estimates, f"{name}_pooled")
        worth = _column(estimates, f"{name}_reliability")
        if len(set(worth)) == 1:
            heading += f"\nreliability: {worth[0]}"
        else:
            table["reliability"] = worth
        yield f"{heading}\n{_table(table)}"
    explanation = (
        "Reliability runs from 0, where the differences between people's raw estimates are all luck, to 1. Do not rank "
        "people by an estimate unless it is high. A pooled estimate is drawn towards those of the other players."
    )
    yield "\n".join([_wrapped(explanation), *_notes(estimates)])


def _notes(estimates: pd.DataFrame) -> Iterator[str]:
    """Each once, with those to whom it applies."""
    notes = estimates.note + "; " + estimates.pooled_note
    for remark, groups in names_by_remark(map(_name, notes.index), notes).items():
        whom = "" if len(groups) == len(estimates) else f" ({first_few(groups)})"
        yield _wrapped(remark + whom, "note: ")


def _column(estimates: pd.DataFrame, name: str) -> list[str]:
    return list(map(_with_interval, estimates[name], estimates[f"{name}_low"], estimates[f"{name}_high"]))


def _with_interval(value: float, low: float, high: float) -> str:
    if math.isnan(low):
        return "?"
    form = form_for_interval(low, high)
    shown = "?" if math.isnan(value) else f"{value:{form}}"
    return f"{shown} ({low:{form}} to {high:{form}})"


def _table(table: pd.DataFrame, grouped: bool = True) -> str:
    lines = table.reset_index(drop=not grouped, allow_duplicates=True)
    lines = lines.map(lambda cell: terminal_text(cell) if isinstance(cell, str) else cell)
    return lines.to_string(index=False, na_rep="-", float_format=lambda number: f"{number:.10g}")


def _name(group: Any) -> str:
    return terminal_text(" / ".join(map(str, group)) if isinstance(group, tuple) else str(group))


def _wrapped(text: str, start: str = "") -> str:
    return textwrap.fill(text, max(_WIDTH, len(start) + 20), initial_indent=start, subsequent_indent=" " * len(start))

"""How the commands print."""

from __future__ import annotations

import contextlib
import json
import math
import sys
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from memgame._text import terminal_text

if TYPE_CHECKING:
    import pandas as pd


def note(text: str) -> None:
    """A line for the person watching, kept out of the results."""
    print(text, file=sys.stderr, flush=True)


def remark(command: str, text: str) -> None:
    note(f"memgame {command}: note: {terminal_text(text)}")


@contextlib.contextmanager
def warnings_as_notes(command: str) -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    for message in dict.fromkeys(str(warning.message) for warning in caught or ()):
        remark(command, message)


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """A frame's rows for JSON, which has no NaN."""
    return [{name: _finite_or_none(cell) for name, cell in row.items()} for row in frame.to_dict("records")]


def _finite_or_none(cell: Any) -> Any:
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=1, allow_nan=False, default=str))


def print_table(frame: pd.DataFrame, as_json: bool) -> None:
    if as_json:
        print_json(records(frame))
    else:
        print(frame.to_string(index=False, na_rep="-", float_format=lambda number: f"{round(number, 4):.10g}"))

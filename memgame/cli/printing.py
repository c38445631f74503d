"""How the commands print."""

from __future__ import annotations

import json
import math
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def note(text: str) -> None:
    """A line for the person watching, kept out of the results."""
    print(text, file=sys.stderr, flush=True)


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

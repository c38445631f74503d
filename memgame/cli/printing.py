"""How the commands print."""

import json
import math
import sys
from typing import Any

import pandas as pd


def note(text: str) -> None:
    """A line for the person watching, kept out of the results."""
    print(text, file=sys.stderr, flush=True)


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """A table's rows for JSON, which has no NaN."""
    return [
        {name: None if isinstance(cell, float) and not math.isfinite(cell) else cell for name, cell in row.items()}
        for row in table.to_dict("records")
    ]


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=1, allow_nan=False, default=str))


def print_table(table: pd.DataFrame, as_json: bool) -> None:
    if as_json:
        print_json(records(table))
    else:
        print(table.to_string(index=False, na_rep="-", float_format=lambda number: f"{round(number, 4):.10g}"))

"""Estimate memory from a file or folder of flips.

The estimates describe play. They are no clinical measure.
"""

import argparse
import math
import warnings

import pandas as pd

from memgame.cli.printing import note, print_table
from memgame.memory import READINGS
from memgame.people import MODELS, fit, read_log

EXAMPLES = [
    "memgame fit flips.csv --by condition",
    "memgame fit logs/ --by player --model decay --json",
    'memgame fit export.xlsx --column position "Card clicked" --column face Picture',
]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("log", metavar="LOG", help="a CSV, TSV or xlsx file, or a folder of them")
    add("--by", nargs="+", action="extend", metavar="COLUMN", help="estimate each group on its own")
    add("--model", choices=MODELS, default="lapses", help="default: lapses, the paper's player")
    add("--lapse", choices=READINGS, default="guess", help="the reading of a lapse (default: guess)")
    add("--column", nargs=2, action="append", default=[], metavar=("NAME", "HEADER"), help="your header for a column")
    add("--pairs", type=int, metavar="N", help="the size of the deck, if the log does not state it")
    add("--json", action="store_true", help="print a list with an object for each group")


def run(options: argparse.Namespace) -> None:
    with warnings.catch_warnings(record=True, action="always") as caught:
        log = read_log(options.log, dict(options.column), pairs=options.pairs)
    for warning in caught or ():
        note(f"memgame fit: note: {warning.message}")
    estimates = fit(log, options.model, options.by, lapse=options.lapse)
    if not options.json:
        estimates = _for_reading(estimates)
    print_table(estimates.reset_index(drop=not options.by, allow_duplicates=True), options.json)


def _for_reading(estimates: pd.DataFrame) -> pd.DataFrame:
    """Put each interval beside its estimate, and leave out the notes if there are none."""
    parameters = [name for name in estimates if f"{name}_low" in estimates]
    for name in parameters:
        lows, highs = estimates.pop(f"{name}_low"), estimates.pop(f"{name}_high")
        estimates[name] = list(map(_with_interval, estimates[name], lows, highs))
    if not estimates.note.any():
        estimates = estimates.drop(columns="note")
    return estimates.round(1)


def _with_interval(value: float, low: float, high: float) -> str:
    if math.isnan(low):
        return "?"
    shown = "?" if math.isnan(value) else f"{value:.2f}"
    return f"{shown} ({low:.2f} to {high:.2f})"

"""Estimate memory from a file or folder of flips.

It first prints what it understood of the log. The estimates describe play. They are no clinical measure.
"""

import argparse
import shlex
from pathlib import Path

import pandas as pd

from memgame import _checks, people
from memgame.cli import fit_by_player, fit_tables
from memgame.cli.printing import note, print_table, remark, warnings_as_notes
from memgame.memory import READINGS
from memgame.people.fitting.estimate import column_named
from memgame.people.logs.options import ON_DUPLICATES, ON_ERRORS, PLAYER_SOURCES

EXAMPLES = [
    "memgame fit flips.csv --by condition",
    "memgame fit logs/ --by player --model decay --json",
    "memgame fit class.zip --errors skip --report class.html",
    'memgame fit export.xlsx --column position "Card clicked" --column face Picture',
]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("log", metavar="LOG", help="a CSV, TSV, xlsx, JSON or JSON Lines file, or a folder or zip of them")
    add(
        "--by",
        nargs="+",
        action="extend",
        metavar="COLUMN",
        help="estimate each group on its own; by player, with reliability and partly pooled estimates",
    )
    add("--model", choices=people.MODELS, default="lapses", help="default: lapses, the paper's player")
    add("--lapse", choices=READINGS, default="guess", help="the reading of a lapse (default: guess)")
    add("--json", action="store_true", help="print a list with an object for each group, and all else to stderr")
    add("--report", metavar="FILE.html", help="also write one page with the estimates, comparisons and checks")
    add("--seed", type=int, default=1, help="for the report's simulated games and samples (default: 1)")
    add("--whole-log", action="store_true", help="take no samples of a large log, however long that takes")

    add = parser.add_argument_group("reading the log").add_argument
    add(
        "--column",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "HEADER"),
        help='your header for a column, or "" if the log has no such column; player may be given several',
    )
    add("--pairs", type=int, metavar="N", help="the size of the deck, if the log does not state it")
    add(
        "--errors",
        choices=ON_ERRORS,
        default="raise",
        help="stop at a game or file that cannot be read (the default), or leave it out and list it",
    )
    add("--player-from", choices=PLAYER_SOURCES, help="what names the player")
    add("--person", nargs="+", action="extend", metavar="MOVER", help="the values of mover that are the person")
    add(
        "--duplicates",
        choices=ON_DUPLICATES,
        default="drop",
        help="count a game that is there twice once (the default), or each time",
    )


def run(options: argparse.Namespace) -> None:
    _checks.seed(options.seed)
    target = None if options.report is None else _checked_target(options)
    summary = _read(options)
    by = [column_named(summary.log, name, "by") for name in options.by or ()]
    with warnings_as_notes("fit"):
        everyone = None if target is None else _write_report(target, summary, options)
        if by == ["player"] and everyone is not None:
            estimates = fit_by_player.with_notes_apart(everyone)
        elif "player" in by:
            estimates = fit_by_player.estimates(summary.log, by, options)
        else:
            estimates = people.fit(summary.log, options.model, options.by, lapse=options.lapse)
    if options.json:
        print_table(estimates.reset_index(drop=not by, allow_duplicates=True), as_json=True)
    else:
        print(fit_tables.text_of(estimates, options.model, grouped=bool(by)))


def _read(options: argparse.Namespace) -> people.LogSummary:
    """Read the log, and say what was understood."""
    summary = people.inspect_log(
        options.log,
        _mapping(options.column),
        pairs=options.pairs,
        errors=options.errors,
        player_from=options.player_from,
        person=options.person,
        duplicates=options.duplicates,
    )
    if options.json:
        note(summary.text(notes=False))
    else:
        print(summary.text(notes=False), end="\n\n", flush=True)
    for text in summary.notes:
        remark("fit", text)
    return summary


def _mapping(columns: list[list[str]]) -> dict[str, object]:
    mapping: dict[str, object] = {name: header or None for name, header in columns}
    of_player = [header for name, header in columns if name == "player"]
    return mapping | {"player": of_player} if len(of_player) > 1 else mapping


# The report's modules are imported late. They load the plotting libraries, which a plain fit does not need.


def _checked_target(options: argparse.Namespace) -> Path:
    from memgame.report.study.page import checked_target

    return checked_target(options.report, Path(options.log).expanduser())


def _write_report(target: Path, summary: people.LogSummary, options: argparse.Namespace) -> pd.DataFrame | None:
    """Returns every player's estimates, if the report has worked them out."""
    from memgame.report.study.analysis import Options, Study
    from memgame.report.study.page import write_report

    log = Path(options.log).expanduser()
    study = Study(summary.log, Options(options.model, options.by or [], options.lapse, options.seed, options.whole_log))
    write_report(target, study, summary, log, _command_for(log, options))
    note(f"memgame fit: wrote {options.report}")
    return study.everyone


def _command_for(log: Path, options: argparse.Namespace) -> str:
    """What makes the same page again, in the folder that holds the log."""
    words = ["memgame", "fit", log.resolve().name]
    for name in ("model", "lapse", "seed", "by", "pairs", "errors", "player_from", "person", "duplicates"):
        if (value := getattr(options, name)) is not None:
            words += [f"--{name.replace('_', '-')}", *map(str, _checks.several(name, value))]
    for name, header in options.column:
        words += ["--column", name, header]
    if options.whole_log:
        words.append("--whole-log")
    return shlex.join([*words, "--report", "report.html"])

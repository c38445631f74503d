"""Read flip logs.

The steps are: open the files (`opening`), check each sheet's games (`sheet_games`), decide who played them
(`player_names`), and count each game once (`duplicates`). The `ledger` keeps account of all four.
"""

import functools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from memgame import _checks
from memgame._text import first_few
from memgame.cards import Game
from memgame.people.logs.duplicates import without_duplicates
from memgame.people.logs.errors import LogError, warn
from memgame.people.logs.files import check_rows, is_folder
from memgame.people.logs.headers import is_header, plain
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.opening import sheets_at
from memgame.people.logs.options import Options, checked_options
from memgame.people.logs.player_names import NAMED_BY, SHEET, doubt_names, with_players
from memgame.people.logs.sheet_games import BEGINS, games_of
from memgame.people.logs.sheets import Sheet, sheet_of_frame

OF_PLAY = ("game", "pairs", "move", "position", "face")
_NATIVE = ("player", "condition", *OF_PLAY)
_NUMBERS_IF_PLAIN = ("game", "position", "reshuffles")
_PLAIN_INTEGER = r"0|[1-9][0-9]{0,17}"

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def read_log(
    source: Source,
    columns: Mapping[str, Any] | None = None,
    *,
    pairs: int | None = None,
    errors: str = "raise",
    player_from: str | None = None,
    person: str | Iterable[str] | None = None,
    duplicates: str = "drop",
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or JSON file of flips, a folder or zip of them, or a DataFrame, and check every game.

    It warns of whatever it leaves out, and of every guess that may be wrong. `inspect_log` gives the full account.

    Args:
        source: the file, the folder, the zip or the DataFrame.
        columns: the log's own headers for native columns, such as {"position": "Card"}. For a row to a move, give two,
            as in {"position": ["First", "Second"]}. None says that the log has no such column. A player may be
            named by several, as in {"player": ["School", "Number"]}. Name a column as "hinted" or "reshuffled" if it
            marks the flips that followed a hint, or the moves beside a reshuffle.
        pairs: the size of the deck, where the log does not state it.
        errors: "raise" to stop at a game or file that cannot be read, or "skip" to leave it out.
        player_from: what names the player: "column", "sheet", "file", "folder" or "path". By default it is the first
            of these that seems to name a person.
        person: the value or values in the mover column that stand for the person. Other movers are only watched.
        duplicates: "drop" to count a game once if one player has it in several files, or "keep".

    Returns:
        A row to a flip, game by game, with the columns game, pairs, move, position and face, and any others that the
        log has.

    Raises:
        LogError: for a file that is no log, or an impossible game. It names the file, the row and the cause.

    Examples:
        >>> import pandas as pd
        >>> clicks = pd.DataFrame({"Card": ["A1", "B2", "A2", "A1"], "Face": ["cat", "dog", "cat", "cat"]})
        >>> read_log(clicks, columns={"position": "Card"}, pairs=2)
           game  pairs  move position face
        0     1      2     1       A1  cat
        1     1      2     1       B2  dog
        2     1      2     2       A2  cat
        3     1      2     2       A1  cat
    """
    log, ledger, _ = read_with_ledger(source, checked_options(columns, pairs, errors, player_from, person, duplicates))
    for message in ledger.omissions() + ledger.notes():
        warn(message)
    return log


def read_with_ledger(source: Source, options: Options) -> tuple[pd.DataFrame, Ledger, str]:
    """The log, the account of reading it, and the name of its first sheet."""
    ledger = Ledger(options.skips)
    header_test = functools.partial(is_header, mapping=options.mapping)
    if isinstance(source, pd.DataFrame):
        if options.player_from not in (None, "column"):
            raise ValueError(f"player_from cannot be {options.player_from!r} for a DataFrame, which has no such thing")
        found: Iterable[Sheet] = [sheet_of_frame(source, header_test)]
        in_folder, root = False, ""
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        found = sheets_at(path, header_test, ledger)
        in_folder = is_folder(path)
        root = path.resolve().name.removesuffix(".zip") if in_folder else path.resolve().parent.name
    else:
        raise TypeError(f"log must be a path or a DataFrame, not {type(source).__name__}")

    log, sheets = _games_in(found, in_folder, options, ledger)
    _check_options_were_used(log, options, ledger)
    if in_folder or sheets[0].has_siblings or options.player_from:
        log = with_players(log, sheets, root, options.player_from, ledger)
    if not options.keeps_duplicates:
        log = without_duplicates(log, sheets, ledger)
    doubt_names(log, sheets, options.player_from, ledger)
    log = log.drop(columns=[BEGINS, SHEET, NAMED_BY], errors="ignore").reset_index(drop=True)
    return _native_first(_typed(log)), ledger, sheets[0].name


def _games_in(
    found: Iterable[Sheet], in_folder: bool, options: Options, ledger: Ledger
) -> tuple[pd.DataFrame, list[Sheet]]:
    """The games of all sheets as one table, and the sheets, which it refers to by number."""
    logs = []
    sheets: list[Sheet] = []
    rows = 0
    for sheet in found:
        rows += len(sheet.cells)
        check_rows(sheet.name, rows)
        with ledger.skipping(sheet.name):
            if sheet.cells.empty:
                ledger.leave_out_file(sheet.name, LogError("it has a header and no flips"))
            elif len(flips := games_of(sheet, options, ledger)):
                if in_folder or sheet.has_siblings:
                    flips = flips.rename(columns={"file": "file_"}).assign(file=sheet.name)
                logs.append(flips.assign(**{SHEET: len(sheets)}))
                sheets.append(sheet)
    if not logs:
        raise LogError("; ".join(["the log holds no flips", *ledger.omissions()[:3]]))
    return pd.concat(logs, ignore_index=True), sheets


def _check_options_were_used(log: pd.DataFrame, options: Options, ledger: Ledger) -> None:
    """These options need not fit every file, so a mistyped one would otherwise pass in silence."""
    used = {(role.role, plain(role.header)) for role in ledger.roles}
    for name, header in options.mapping.items():
        if header is not None and (name, plain(header)) not in used:
            raise LogError(f"no file has the column {header!r} for {name}")
    if options.persons and "logged_mover" not in log:
        if "mover" not in log:
            raise LogError("person is given, but the log has no mover column; name it with columns or --column")
        movers = first_few(map(repr, log.mover.dropna().unique()))
        raise LogError(f"person: no mover is {' or '.join(map(repr, sorted(options.persons)))}; there are {movers}")


def _typed(log: pd.DataFrame) -> pd.DataFrame:
    """Counts become integers, and so do a few other columns if all are plain numbers. The rest stays text."""
    if "pair" in log and "file" in log:
        file_has_pairs = log.groupby("file").pair.transform("count") > 0
        log["pair"] = log.pair.where(file_has_pairs, log.face)
    for name in log.columns.difference(["pairs", "move"]):
        column = log[name] if name in ("face", "pair") else log[name].fillna("")
        is_numbers = name in _NUMBERS_IF_PLAIN and column.drop_duplicates().str.fullmatch(_PLAIN_INTEGER).all()
        log[name] = column.astype("int64" if is_numbers else "string")
    return log


def _native_first(log: pd.DataFrame) -> pd.DataFrame:
    native = [name for name in _NATIVE if name in log]
    return log[native + [name for name in log if name not in native]]


def log_of(games: Iterable[Game], **columns: Any) -> pd.DataFrame:
    """The flips of games played at the card table, as a log.

    Args:
        games: the games, which are numbered from 1.
        **columns: further columns, such as `player="sam"`.

    Returns:
        A row to a flip, in the form that `read_log` gives.

    Examples:
        >>> from memgame.cards import play
        >>> list(log_of([play(3, seed=1)], player="sim").columns)
        ['player', 'game', 'pairs', 'move', 'position', 'face']
    """
    numbered = enumerate(_checks.several("games", games), start=1)
    rows = [(number, len(game.deck) // 2, *flip) for number, game in numbered for flip in game.flips]
    return _native_first(pd.DataFrame(rows, columns=list(OF_PLAY)).assign(**columns))

"""Decide who played each game. docs/flip-logs.md states the rule."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from memgame._names import DEFAULT_NAME
from memgame._text import counted, first_few
from memgame.people.logs.errors import LogError
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.options import option
from memgame.people.logs.places import is_generic, places_of
from memgame.people.logs.sheet_games import BEGINS
from memgame.people.logs.sheets import Sheet

# Columns that the reader adds for its own use: each flip's sheet, by number, and what named its player.
SHEET = "_sheet"
NAMED_BY = "_named_by"


def with_players(
    log: pd.DataFrame, sheets: Sequence[Sheet], root: str, player_from: str | None, ledger: Ledger
) -> pd.DataFrame:
    """The log of several sheets, or of a folder, with a player for every flip."""
    logged = log.player if "player" in log else pd.Series(None, log.index, object)
    number = log[SHEET].to_numpy()
    if player_from == "column" and "player" not in log:
        raise LogError("player_from is 'column', but there is no player column")
    is_nameless = (logged.fillna("") == "").to_numpy()
    if player_from is None:
        _doubt_blanks(logged, number, sheets, ledger)
        by_place = is_nameless | _shares_the_default_name(logged, number, sheets, ledger)
    else:
        by_place = is_nameless | (player_from != "column")
    places = places_of(sheets, root, None if player_from == "column" else player_from)
    for used in np.unique(number[by_place]):
        if places[used].doubt:
            ledger.note(places[used].doubt, sheets[used].file)
    names, sources, _ = (np.array(field, object)[number] for field in zip(*places, strict=True))
    log = log.assign(player=logged.mask(by_place, names), **{NAMED_BY: np.where(by_place, sources, "column")})
    if (by_place & ~is_nameless).any():
        log["logged_player"] = logged
    titles = np.array([sheet.title if sheet.has_siblings else "" for sheet in sheets], object)[number]
    if (by_place & (titles != "") & (titles != names)).any():
        log = log.rename(columns={"sheet": "sheet_"}).assign(sheet=titles)
    return log


def _doubt_blanks(logged: pd.Series, number: np.ndarray, sheets: Sequence[Sheet], ledger: Ledger) -> None:
    is_blank = (logged == "").to_numpy()
    for blank in np.intersect1d(number[is_blank], number[~is_blank]):
        ledger.note("the games that name no player are taken as one more person's", sheets[blank].name)


def _shares_the_default_name(
    logged: pd.Series, number: np.ndarray, sheets: Sequence[Sheet], ledger: Ledger
) -> np.ndarray:
    has_default = (logged == DEFAULT_NAME).to_numpy()
    with_default = [sheets[each].name for each in np.unique(number[has_default])]
    if len(with_default) < 2:
        return np.zeros(len(logged), bool)
    ledger.note(
        f"{first_few(with_default)} share the board's default name {DEFAULT_NAME!r}, so their players are named after "
        f"their files or folders; if they are one person, give {option('player_from', 'column')}"
    )
    return has_default


def doubt_names(log: pd.DataFrame, sheets: Sequence[Sheet], player_from: str | None, ledger: Ledger) -> None:
    """Note where one name may be two people, or two names one person."""
    games = log[log[BEGINS]]
    for name in ("player", "condition"):
        if name in log:
            _doubt_spellings(games[name], ledger)
    if "player" not in log:
        return
    names = list(games.player.unique())
    if "" in names and len(names) > 1:
        nameless = counted(int((games.player == "").sum()), "game")
        ledger.note(f"the player is blank in {nameless}; the blank is taken as one more person")
    if player_from is None and NAMED_BY in log:
        sources = [_source_of(sheets[number], by) for number, by in zip(games[SHEET], games[NAMED_BY], strict=True)]
        _doubt_shared_names(games.assign(file=sources), ledger)


def _doubt_spellings(values: pd.Series, ledger: Ledger) -> None:
    spellings = defaultdict(list)
    for value in values.dropna().unique():
        spellings[" ".join(_ungarbled(value).casefold().split())].append(value)
    if alike := [" and ".join(map(repr, group)) for group in spellings.values() if len(group) > 1]:
        ledger.note(f"{values.name}s whose names are nearly alike are taken as different: {first_few(alike)}")


def _source_of(sheet: Sheet, named_by: str) -> str:
    """The sheets of a workbook count as one file if they seem to be occasions, and not, say, schools."""
    return sheet.name if named_by == "column" and not is_generic(sheet.title) else sheet.file


def _ungarbled(name: str) -> str:
    """José for JosÃ©, which is what UTF-8 becomes in a file of mixed encodings."""
    try:
        return name.encode("cp1252").decode()
    except UnicodeError:
        return name


def _doubt_shared_names(games: pd.DataFrame, ledger: Ledger) -> None:
    uses = games.drop_duplicates(["player", "file"])
    shared = uses[uses.player.duplicated(keep=False)]
    if shared.empty:
        return
    examples = [f"{name!r} in {first_few(its.file, most=3)}" for name, its in shared.groupby("player", sort=False)]
    more = f"; and {counted(len(examples) - 3, 'more name')}" if len(examples) > 3 else ""
    has_folders = shared.file.str.rpartition("/")[0].nunique() > 1
    by_folder = f", or with {option('player_from', 'folder')} if each folder is one person's" if has_folders else ""
    ledger.note(
        f"one name in several files is taken as one person: {'; '.join(examples[:3])}{more}. "
        f"Confirm it with {option('player_from', shared[NAMED_BY].iloc[0])}, or tell the people apart with "
        f"{option('player_from', 'path')} if each file or sheet is one person's{by_folder}"
    )

"""Give a sheet its native columns, and one row to a flip."""

import functools
import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from memgame.people.logs.errors import LogError
from memgame.people.logs.faults import Faults
from memgame.people.logs.headers import GRID, MARKS, MORE_OF_PLAYER, OF_A_CARD, HeaderOf, recognised
from memgame.people.logs.ledger import Ledger, Role
from memgame.people.logs.sheets import ERROR_VALUES, NO_STORED_VALUE, Sheet, each_distinct

# Columns that the reader adds for its own use.
IS_SECOND = "_second"
AS_TYPED = "_position_as_typed"

_MUST_HAVE_VALUES = ("player", "condition", "game", "move", "flip", *OF_A_CARD, "match", "mover", *MARKS)

_TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "match", "wahr", "vrai"], True)
_TRUTH |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "miss", "mismatch", "falsch", "faux"], False)
_NO_MARK = re.compile(r"|-|none|null|na|n/a|nan|\[\]|off|nein|non|(no|not)[ _-].*", re.IGNORECASE)


def flips_of(sheet: Sheet, mapping: HeaderOf, faults: Faults, ledger: Ledger) -> pd.DataFrame:
    """The sheet's rows as flips, under native names, with counts as numbers, and matches and marks as truths."""
    flips = sheet.cells.set_axis(_column_names(sheet, mapping, ledger), axis=1)
    for row in sheet.overfull_rows:
        faults.add(row, "more cells than the header has; quote any that holds a comma")
    if {"position1", "position2"} <= set(flips) and "position" not in flips:
        flips = _split_moves(flips)
    flips = _without_spreadsheet_errors(flips, faults)
    if "position" not in flips:
        is_given = (flips.row != "") & (flips.column != "")
        flips["position"] = (flips.row + "," + flips.column).where(is_given, "")
    _check_cards_are_named(sheet, flips, faults)
    _check_keys_are_filled_down(sheet, flips)
    for part in [name for name in mapping if name.startswith(MORE_OF_PLAYER)]:
        flips["player"] += " / " + flips[part]
        flips = flips.rename(columns={part: _as_a_name(str(mapping[part]))})
    flips[AS_TYPED] = flips.position
    flips["position"] = each_distinct(flips.position, _position)
    for name in ("move", "flip", "pairs"):
        if name in flips:
            counts = _converted(flips[name], whole, "a whole number", faults, may_be_blank=name == "pairs")
            flips[name] = counts.astype(float)
    if "match" in flips:
        flips["match"] = _converted(flips["match"], _truth, "True or False", faults, may_be_blank=True)
    for name in MARKS:
        if mapping.get(name) is not None and name in flips:
            flips[name] = each_distinct(flips[name], is_mark).astype(bool)
    return flips


def _column_names(sheet: Sheet, mapping: HeaderOf, ledger: Ledger) -> list[str]:
    """Native names where they apply. Other headers become lower case, with _ for a space."""
    headers = list(sheet.cells.columns)
    places = recognised(headers, mapping)
    for name, header in mapping.items():
        if header is not None and name not in places and name not in MARKS:  # Only some files may have marks.
            raise LogError(f"{sheet.name}: no column {header!r} for {name}; there are {', '.join(headers)}")
    names = list(map(_as_a_name, headers))
    if "file" in names:
        place = names.index("file")
        if _changes_on_most_rows(sheet.cells.iloc[:, place]):  # It names a picture, and not a log.
            names[place] = "file_"
    names = [f"{name}_" if name in mapping else name for name in names]  # Make way for the column that is mapped.
    for name, place in places.items():
        names[place] = name
    if repeated := [name for name in names if names.count(name) > 1]:
        raise LogError(f"{sheet.name}: two columns are both called {repeated[0]!r}")
    unused = set() if set(GRID) <= set(places) else set(GRID) - set(mapping)
    ledger.roles += [Role(name, headers[place], sheet.name) for name, place in places.items() if name not in unused]
    return names


def _as_a_name(header: str) -> str:
    return "_".join(header.lower().split())


def _changes_on_most_rows(column: pd.Series) -> bool:
    values = column.to_numpy()
    return bool((values[1:] != values[:-1]).sum() > len(values) / 2)


def _without_spreadsheet_errors(flips: pd.DataFrame, faults: Faults) -> pd.DataFrame:
    flips = flips.copy()
    for name in flips:
        column = flips[name]
        is_error = column.isin([NO_STORED_VALUE, *ERROR_VALUES]).to_numpy()
        if not is_error.any():
            continue
        if name in _MUST_HAVE_VALUES:
            causes = each_distinct(column, functools.partial(_what_is_wrong_with, name))
            faults.add_where(is_error, flips.index, causes.to_numpy().__getitem__)
        flips[name] = column.mask(is_error if name == "pairs" else column == NO_STORED_VALUE, "")
    return flips


def _what_is_wrong_with(name: str, text: str) -> str:
    if text == NO_STORED_VALUE:
        return f"the {name} is a formula with no stored value; open the workbook in a spreadsheet and save it"
    return f"the {name} is the spreadsheet's error value {text}"


def _check_cards_are_named(sheet: Sheet, flips: pd.DataFrame, faults: Faults) -> None:
    if not {"face", "pair", "match"} & set(flips):
        raise LogError(f"{sheet.name}: a face or a match column is needed; there are {', '.join(sheet.cells.columns)}")
    needed = ["position"] if "match" in flips else [name for name in OF_A_CARD if name in flips]
    for name in needed:
        faults.add_where((flips[name] == "").to_numpy(), flips.index, f"the {name} is empty")


def _check_keys_are_filled_down(sheet: Sheet, flips: pd.DataFrame) -> None:
    """A name that is typed once, above a run of blanks, would take a flip away from its game."""
    rows = flips[~flips.index.duplicated()]
    for name in ("player", "condition", "game"):
        if name not in rows or len(rows) < 2:
            continue
        is_filled = (rows[name] != "").to_numpy()
        if is_filled[0] and not (is_filled[:-1] & is_filled[1:]).any():
            raise sheet.error(rows.index[1], f"the {name} is blank, though the row above has one; fill it down")


def _split_moves(moves: pd.DataFrame) -> pd.DataFrame:
    """Two flips for each row, or one where a game was cut short in the middle of a move."""
    flips = moves.iloc[np.arange(len(moves)).repeat(2)].copy()
    for name in OF_A_CARD:
        both = [f"{name}1", f"{name}2"]
        if set(both) <= set(flips):
            flips[name] = moves[both].to_numpy().ravel()
            flips = flips.drop(columns=both)
    flips[IS_SECOND] = np.arange(len(flips)) % 2 == 1
    never_made = flips[IS_SECOND] & (flips.position == "")
    return flips[~never_made.to_numpy()]


def is_mark(text: str) -> bool:
    """Anything but a blank or a word for no, since a study may log the hint itself."""
    return not _NO_MARK.fullmatch(text) and _truth(text) is not False


def _truth(text: str) -> bool | None:
    return _TRUTH.get(text.lower())


def whole(text: str) -> int | None:
    found = re.fullmatch(r"\+?(\d{1,15})(?:[.,]0{1,2})?", text)
    return int(found[1]) if found else None


def _position(text: str) -> str:
    """One spelling for each place: 03 and 3.0 are 3; [2, 1] and (2,1) are 2,1; b3 is B3."""
    if found := re.fullmatch(r"0*(\d+)(?:\.0+)?", text):
        return found[1]
    return re.sub(r"[\s,;]+", ",", text.strip("[]() ")).upper()


def _converted(
    column: pd.Series, convert: Callable[[str], int | None], kind: str, faults: Faults, may_be_blank: bool
) -> pd.Series:
    values = each_distinct(column, convert)
    is_wrong = values.isna().to_numpy()
    if may_be_blank:
        is_wrong = is_wrong & (column != "").to_numpy()
    faults.add_where(is_wrong, column.index, lambda place: f"{column.name} must be {kind}, not {column.iloc[place]!r}")
    return values

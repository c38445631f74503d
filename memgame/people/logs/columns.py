"""Find the native columns among a sheet's own, and give it one row to a flip."""

import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from memgame.people.logs.errors import LogError
from memgame.people.logs.sheets import Sheet, each_distinct

# For each native column, the headers that are taken for it, best first.
_ALIASES = {
    "player": ["player", "playerid", "participant", "participantid", "subject", "subjectid", "student"],
    "condition": ["condition"],
    "game": ["game", "gameid", "gamenumber", "gameno"],
    "pairs": ["pairs", "npairs", "numpairs"],
    "move": ["move", "movenumber", "moveno", "turn"],
    "flip": ["flip", "flipnumber", "flipno", "flipcount", "flipcounter", "click", "clicknumber"],
    "position": ["position", "pos", "cardposition"],
    "face": ["face", "cardface"],
    "pair": ["pair", "pairid"],
    "match": ["match", "matched", "ismatch"],
    "mover": ["mover"],
}
_OF_A_CARD = ("position", "face", "pair")


def _aliases_for_a_row_to_a_move() -> dict[str, list[str]]:
    """For position1: position1, firstposition, positionfirst, pos1 and so on."""
    aliases = {}
    for name in _OF_A_CARD:
        for number, word in [("1", "first"), ("2", "second")]:
            forms = [(alias + number, word + alias, alias + word) for alias in _ALIASES[name]]
            aliases[name + number] = list(itertools.chain(*forms))
    return aliases


_ALIASES |= _aliases_for_a_row_to_a_move()

_TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "match", "wahr", "vrai"], True)
_TRUTH |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "miss", "mismatch", "falsch", "faux"], False)


def plain(header: Any) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(header).casefold())


def checked_mapping(columns: Mapping[str, Any] | None) -> dict[str, str]:
    """Native name to header. A mapping written the other way round, as for pandas' rename, is turned."""
    if not isinstance(columns, Mapping | None):
        raise TypeError(f"columns must be a mapping such as {{'position': 'Card'}}, not {columns!r}")
    entries = list((columns or {}).items())
    keys_are_native = all(key in _ALIASES for key, _ in entries)
    values_are_native = all(str(value) in _ALIASES for _, value in entries)
    if values_are_native and not keys_are_native:
        entries = [(value, key) for key, value in entries]
    mapping: dict[str, Any] = {}
    for name, header in entries:
        if name not in _ALIASES:
            raise ValueError(f"columns: {name!r} is not one of {', '.join(_ALIASES)}")
        if name in _OF_A_CARD and isinstance(header, list | tuple) and len(header) == 2:
            mapping[f"{name}1"], mapping[f"{name}2"] = header
        else:
            mapping[name] = header
    return mapping


def recognised(headers: Sequence[str], mapping: Mapping[str, str]) -> dict[str, int]:
    """The place of each native column that is present."""
    plains = [plain(header) for header in headers]
    places = {name: plains.index(plain(header)) for name, header in mapping.items() if plain(header) in plains}
    for name, aliases in _ALIASES.items():
        found = [plains.index(alias) for alias in aliases if alias in plains]
        free = [place for place in found if place not in places.values()]
        if free and name not in mapping:
            places[name] = free[0]
    return places


def is_header(row: Sequence[str], mapping: Mapping[str, str]) -> bool:
    places = recognised(row, mapping)
    has_position = "position" in places or {"position1", "position2"} <= places.keys()
    return has_position and len(places) > 1


def flips_of(sheet: Sheet, mapping: Mapping[str, str]) -> pd.DataFrame:
    """The sheet's rows as flips, under native names, with counts as numbers and matches as True or False."""
    flips = sheet.cells.set_axis(_column_names(sheet, mapping), axis=1)
    if "position" not in flips:
        flips = _split_moves(flips)
    _check_cards_are_named(sheet, flips)
    flips = flips.assign(position=each_distinct(flips.position, _position))
    for name in ("move", "flip", "pairs"):
        if name in flips:
            counts = _converted(sheet, flips[name], _whole, "a whole number", may_be_blank=name == "pairs")
            flips[name] = counts.astype(float)
    if "match" in flips:
        flips["match"] = _converted(sheet, flips["match"], _truth, "True or False", may_be_blank=True)
    return flips


def _column_names(sheet: Sheet, mapping: Mapping[str, str]) -> list[str]:
    """Native names where they apply. Other headers become lower case, with _ for a space."""
    headers = list(sheet.cells.columns)
    places = recognised(headers, mapping)
    if missing := [name for name in mapping if name not in places]:
        name = missing[0]
        raise LogError(f"{sheet.name}: no column {mapping[name]!r} for {name}; there are {', '.join(headers)}")
    names = ["_".join(header.lower().split()) for header in headers]
    names = [f"{name}_" if name in mapping else name for name in names]  # Make way for the column that is mapped.
    for name, place in places.items():
        names[place] = name
    if repeated := [name for name in names if names.count(name) > 1]:
        raise LogError(f"{sheet.name}: two columns are both called {repeated[0]!r}")
    return names


def _check_cards_are_named(sheet: Sheet, flips: pd.DataFrame) -> None:
    if not {"face", "pair", "match"} & set(flips):
        raise LogError(f"{sheet.name}: a face or a match column is needed; there are {', '.join(sheet.cells.columns)}")
    needed = ["position"] if "match" in flips else [name for name in _OF_A_CARD if name in flips]
    for name in needed:
        is_blank = flips[name] == ""
        if is_blank.any():
            raise sheet.error(is_blank.idxmax(), f"the {name} is empty")


def _split_moves(moves: pd.DataFrame) -> pd.DataFrame:
    """Two flips for each row, or one where a game was cut short in the middle of a move."""
    flips = moves.iloc[np.arange(len(moves)).repeat(2)].copy()
    for name in _OF_A_CARD:
        both = [f"{name}1", f"{name}2"]
        if set(both) <= set(flips):
            flips[name] = moves[both].to_numpy().ravel()
            flips = flips.drop(columns=both)
    is_second = np.arange(len(flips)) % 2 == 1
    never_made = is_second & (flips.position == "").to_numpy()
    return flips.assign(_second=is_second)[~never_made]


def _truth(text: str) -> bool | None:
    return _TRUTH.get(text.lower())


def _whole(text: str) -> int | None:
    found = re.fullmatch(r"\+?(\d{1,15})(?:[.,]0{1,2})?", text)
    return int(found[1]) if found else None


def _position(text: str) -> str:
    """One spelling for each place: 03 and 3.0 are 3; [2, 1] and (2,1) are 2,1; b3 is B3."""
    if found := re.fullmatch(r"0*(\d+)(?:\.0+)?", text):
        return found[1]
    return re.sub(r"[\s,;]+", ",", text.strip("[]() ")).upper()


def _converted(
    sheet: Sheet, column: pd.Series, convert: Callable[[str], int | None], kind: str, may_be_blank: bool
) -> pd.Series:
    values = each_distinct(column, convert)
    is_wrong = values.isna().to_numpy()
    if may_be_blank:
        is_wrong = is_wrong & (column != "").to_numpy()
    if is_wrong.any():
        first = is_wrong.argmax()
        raise sheet.error(column.index[first], f"{column.name} must be {kind}, not {column.iloc[first]!r}")
    return values

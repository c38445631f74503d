"""Find the native columns among a sheet's own, and give it one row to a flip."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from memgame.people.logs.sheets import LogError, Sheet, each_distinct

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
for _name in _OF_A_CARD:
    for _number, _word in [(1, "first"), (2, "second")]:
        _forms = (f"{{}}{_number}", f"{_word}{{}}", f"{{}}{_word}")
        _ALIASES[f"{_name}{_number}"] = [form.format(alias) for alias in _ALIASES[_name] for form in _forms]

_TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "match", "wahr", "vrai"], True)
_TRUTH |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "miss", "mismatch", "falsch", "faux"], False)


def plain(header: Any) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(header).casefold())


def checked_mapping(columns: Mapping[str, Any] | None) -> dict[str, str]:
    """Native name to header. A mapping written the other way round, as for pandas' rename, is turned."""
    if not isinstance(columns, Mapping | None):
        raise TypeError(f"columns must be a mapping such as {{'position': 'Card'}}, not {columns!r}")
    pairs = list((columns or {}).items())
    if not all(name in _ALIASES for name, _ in pairs) and all(str(header) in _ALIASES for _, header in pairs):
        pairs = [(header, name) for name, header in pairs]
    mapping: dict[str, Any] = {}
    for name, header in pairs:
        if name not in _ALIASES:
            raise ValueError(f"columns: {name!r} is not one of {', '.join(_ALIASES)}")
        both = name in _OF_A_CARD and isinstance(header, list | tuple) and len(header) == 2
        mapping |= {f"{name}1": header[0], f"{name}2": header[1]} if both else {name: header}
    return mapping


def recognised(headers: Sequence[str], mapping: Mapping[str, str]) -> dict[str, int]:
    """The place of each native column that is present."""
    plains = [plain(header) for header in headers]
    places = {name: plains.index(plain(header)) for name, header in mapping.items() if plain(header) in plains}
    for name, aliases in _ALIASES.items():
        free = [
            plains.index(alias) for alias in aliases if alias in plains and plains.index(alias) not in places.values()
        ]
        if free and name not in mapping:
            places[name] = free[0]
    return places


def is_header(row: Sequence[str], mapping: Mapping[str, str]) -> bool:
    places = recognised(row, mapping)
    return len(places) > 1 and ("position" in places or {"position1", "position2"} <= places.keys())


def flips_of(sheet: Sheet, mapping: Mapping[str, str]) -> pd.DataFrame:
    """The sheet's rows as flips, under native names. Other headers become lower case, with _ for a space."""
    headers = list(sheet.cells.columns)
    places = recognised(headers, mapping)
    for name in mapping.keys() - places.keys():
        raise LogError(f"{sheet.name}: no column {mapping[name]!r} for {name}; there are {', '.join(headers)}")
    native = {place: name for name, place in places.items()}
    names = [native.get(place) or "_".join(header.lower().split()) for place, header in enumerate(headers)]
    names = [
        f"{name}_" if name in _ALIASES and name in mapping and n not in native else name for n, name in enumerate(names)
    ]
    for name in (name for name in names if names.count(name) > 1):
        raise LogError(f"{sheet.name}: two columns are both called {name!r}")
    flips = sheet.cells.set_axis(names, axis=1)
    if "position" not in flips:
        flips = _split_moves(flips)
    if not {"face", "pair", "match"} & set(flips):
        raise LogError(f"{sheet.name}: a face or a match column is needed; there are {', '.join(headers)}")
    for name in ("position", "face", "pair"):
        if name in flips and (name == "position" or "match" not in flips) and (blank := flips[name] == "").any():
            raise sheet.error(blank.idxmax(), f"the {name} is empty")
    flips = flips.assign(position=each_distinct(flips.position, _position))
    for name in {"move", "flip", "pairs"} & set(flips):
        flips[name] = _converted(sheet, flips[name], _whole, "a whole number", blank=name == "pairs").astype(float)
    if "match" in flips:
        flips["match"] = _converted(sheet, flips["match"], lambda text: _TRUTH.get(text.lower()), "True or False", True)
    return flips


def _split_moves(moves: pd.DataFrame) -> pd.DataFrame:
    """Two flips for each row, or one where a game was cut short in the middle of a move."""
    flips = moves.iloc[np.arange(len(moves)).repeat(2)].copy()
    for name in _OF_A_CARD:
        if {f"{name}1", f"{name}2"} <= set(flips):
            flips[name] = moves[[f"{name}1", f"{name}2"]].to_numpy().ravel()
            flips = flips.drop(columns=[f"{name}1", f"{name}2"])
    second = np.arange(len(flips)) % 2 == 1
    return flips.assign(_second=second)[~(second & (flips.position == "").to_numpy())]


def _whole(text: str) -> int | None:
    found = re.fullmatch(r"\+?(\d{1,15})(?:[.,]0{1,2})?", text)
    return int(found[1]) if found else None


def _position(text: str) -> str:
    """One spelling for each place: 03 and 3.0 are 3; [2, 1] and (2,1) are 2,1; b3 is B3."""
    if found := re.fullmatch(r"0*(\d+)(?:\.0+)?", text):
        return found[1]
    return re.sub(r"[\s,;]+", ",", text.strip("[]() ")).upper()


def _converted(sheet: Sheet, column: pd.Series, convert: Any, kind: str, blank: bool) -> pd.Series:
    values = each_distinct(column, convert)
    if (bad := (values.isna() & ~(blank & (column == ""))).to_numpy()).any():
        raise sheet.error(
            column.index[bad.argmax()], f"{column.name} must be {kind}, not {column.iloc[bad.argmax()]!r}"
        )
    return values

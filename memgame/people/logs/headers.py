"""Which of a log's headers stand for which native columns."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

# For a native column, the log's own header. None says that the log has no such column.
HeaderOf: TypeAlias = Mapping[str, str | None]

OF_A_CARD = ("position", "face", "pair")
MARKS = ("hinted", "reshuffled")
GRID = ("row", "column")
MORE_OF_PLAYER = "player, part"  # With a number, for each further column that helps to name the player.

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
    "row": ["row"],
    "column": ["column"],
    "reshuffles": ["reshuffles"],
    # Studies mean different things by these two words, so the caller has to name the columns.
    "hinted": [],
    "reshuffled": [],
}


def _aliases_for_a_row_to_a_move() -> dict[str, list[str]]:
    """For position1: position1, firstposition, positionfirst, pos1 and so on."""
    aliases = {}
    for name in OF_A_CARD:
        for number, word in [("1", "first"), ("2", "second")]:
            forms = [(alias + number, word + alias, alias + word) for alias in _ALIASES[name]]
            aliases[name + number] = list(itertools.chain(*forms))
    return aliases


_ALIASES |= _aliases_for_a_row_to_a_move()
NATIVE_NAMES = tuple(_ALIASES)


def plain(header: Any) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(header).casefold())


def checked_mapping(columns: Mapping[str, Any] | None) -> HeaderOf:
    """Native name to header. A mapping written the other way round, as for pandas' rename, is turned."""
    if not isinstance(columns, Mapping | None):
        raise TypeError(f"columns must be a mapping such as {{'position': 'Card'}}, not {columns!r}")
    entries = list((columns or {}).items())
    if _is_written_backward(entries):
        entries = [(value, key) for key, value in entries]
    mapping: dict[str, Any] = {}
    for name, header in entries:
        if name not in _ALIASES:
            raise ValueError(f"columns: {name!r} is not one of {', '.join(_ALIASES)}")
        if name in OF_A_CARD and isinstance(header, list | tuple) and len(header) == 2:
            mapping[f"{name}1"], mapping[f"{name}2"] = header
        elif name == "player" and isinstance(header, list | tuple) and header:
            mapping[name], *others = header
            mapping |= {f"{MORE_OF_PLAYER} {number}": other for number, other in enumerate(others, start=2)}
        else:
            mapping[name] = header
    return mapping


def _is_written_backward(entries: Sequence[tuple[Any, Any]]) -> bool:
    keys_are_native = all(key in _ALIASES for key, _ in entries)
    values_are_native = all(str(value) in _ALIASES for _, value in entries)
    return values_are_native and not keys_are_native


def recognised(headers: Sequence[str], mapping: HeaderOf) -> dict[str, int]:
    """The place of each native column that is present. The mapping goes first, but a folder's files may differ."""
    plains = [plain(header) for header in headers]
    named = {name: plain(header) for name, header in mapping.items() if header is not None}
    places = {name: plains.index(header) for name, header in named.items() if header in plains}
    for name, aliases in _ALIASES.items():
        found = [plains.index(alias) for alias in aliases if alias in plains]
        free = [place for place in found if place not in places.values()]
        is_denied = name in mapping and mapping[name] is None
        if free and name not in places and not is_denied:
            places[name] = free[0]
    return places


def is_header(row: Sequence[str], mapping: HeaderOf) -> bool:
    """Whether a row says where the cards lie, and names one more column of a log."""
    names = set(recognised(row, mapping))
    if "position" in names:
        return bool(names - {"position", *GRID})
    if {"position1", "position2"} <= names:
        return True
    return set(GRID) <= names and bool(names & {"face", "pair", "match"})

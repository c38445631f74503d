"""What the caller says about a log."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from memgame import _checks
from memgame.cards.table import MAX_PAIRS
from memgame.people.logs.headers import HeaderOf, checked_mapping

ON_ERRORS = ("raise", "skip")
ON_DUPLICATES = ("drop", "keep")
PLAYER_SOURCES = ("column", "sheet", "file", "folder", "path")


class Options(NamedTuple):
    """The arguments of `read_log`, checked."""

    mapping: HeaderOf
    pairs: int | None
    skips: bool
    player_from: str | None
    persons: frozenset[str]
    keeps_duplicates: bool


def checked_options(
    columns: Mapping[str, Any] | None,
    pairs: int | None,
    errors: str,
    player_from: str | None,
    person: str | Iterable[str] | None,
    duplicates: str,
) -> Options:
    persons = [] if person is None else _checks.several("person", person)
    return Options(
        mapping=checked_mapping(columns),
        pairs=None if pairs is None else _checks.whole("pairs", pairs, 1, MAX_PAIRS),
        skips=_checks.one_of("errors", errors, ON_ERRORS) == "skip",
        player_from=None if player_from is None else _checks.one_of("player_from", player_from, PLAYER_SOURCES),
        persons=frozenset(str(name).strip().casefold() for name in persons),
        keeps_duplicates=_checks.one_of("duplicates", duplicates, ON_DUPLICATES) == "keep",
    )


def option(name: str, value: str) -> str:
    """An option as a message offers it, for Python and for the command line."""
    return f"{name}={value!r} (--{name.replace('_', '-')} {_as_one_word(value)})"


def column_option(name: str, *headers: str | None) -> str:
    flags = " ".join(f"--column {name} {_as_one_word(header or '')}" for header in headers)
    return f"columns={ {name: list(headers) if headers[1:] else headers[0]} } ({flags})"


def _as_one_word(text: str) -> str:
    return text if text.replace("_", "").isalnum() else f'"{text}"'

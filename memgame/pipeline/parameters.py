"""The notebooks' parameters. The pipeline checks them before anything runs, and each notebook checks its own."""

import contextlib
import os
import re
from collections.abc import Callable
from typing import Any

from memgame import _checks
from memgame.memory import CHANCES, READINGS
from memgame.paper.exact_law import MAX_PAIRS_FOR_DISTRIBUTION

MAX_GAMES = 10_000_000
_MOST_DECKS = 12

Check = Callable[[str, Any], Any]
"""Takes a parameter's name and value, and returns the cleaned value or raises an error that names it."""


def _number(value: Any) -> Any:
    """The number that a command line's text spells, or the value unchanged."""
    if isinstance(value, str):
        for kind in (int, float):
            with contextlib.suppress(ValueError):
                return kind(value)
    return value


def _whole(low: int, high: int | None, purpose: str = "in the notebooks") -> Check:
    return lambda name, value: _checks.whole(name, _number(value), low, high, purpose=purpose)


def _optional(check: Check) -> Check:
    return lambda name, value: None if value is None or value == "None" else check(name, value)


_pairs = _whole(2, MAX_PAIRS_FOR_DISTRIBUTION, "for the exact curves")


def _decks(name: str, value: Any) -> list[int]:
    """papermill passes a list as the text that was typed."""
    items = re.findall(r"[^\s,\[\]()]+", value) if isinstance(value, str) else value
    decks = sorted({_pairs(f"each of {name}", item) for item in _checks.several(name, items)}, reverse=True)
    _checks.whole(f"the number of {name}", len(decks), 1, _MOST_DECKS)
    return decks


def _path(name: str, value: Any) -> str:
    # papermill turns a folder called 2024 into a number.
    if isinstance(value, bool) or not isinstance(value, str | int | os.PathLike) or value == "":
        raise TypeError(f"{name} must be a path, not {value!r}")
    return str(value)


def _existing(name: str, value: Any) -> str:
    """Absolute, because the pipeline runs each notebook in a folder of its own."""
    path = os.path.abspath(os.path.expanduser(_path(name, value)))
    if not os.path.exists(path):
        raise ValueError(f"{name}: there is no file or folder {value!r}")
    return path


_CHECKS: dict[str, Check] = {
    "pairs": _pairs,
    "decks": _optional(_decks),
    "games": _whole(2, MAX_GAMES),
    "duel_pairs": _whole(6, 64),
    "table_games": _whole(10, 1_000_000),
    "settings": _whole(50, 20_000),
    "budget": _whole(5, 200),
    "seed": _whole(0, None),
    "lapse": lambda name, value: _checks.one_of(name, value, READINGS),
    "vary": lambda name, value: _checks.one_of(name, str(value).lower(), (*CHANCES, "all")),
    "out": _optional(_path),
    "log": _optional(_existing),
    "by": _optional(lambda name, value: str(value)),
    "players": _whole(20, 100_000),
}


def checked_value(name: str, value: Any) -> Any:
    return _CHECKS[name](name, value)


def checked(**parameters: object) -> list[int | str | list[int] | None]:
    """Check a notebook's parameters, which papermill may have passed as text.

    Args:
        **parameters: values under the names that `memgame figures --list` shows, or `out`.

    Returns:
        The cleaned values, in the order given.

    Raises:
        ValueError: if a value is out of range. The message names the parameter.
        TypeError: if a value is of the wrong kind.

    >>> checked(games="1e5", decks="[4, 8]")
    [100000, [8, 4]]
    """
    return [checked_value(name, value) for name, value in parameters.items()]

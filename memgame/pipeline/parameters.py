"""The notebooks' parameters. The pipeline checks them before anything runs, and each notebook checks its own."""

import contextlib
import os
import re
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from memgame import _checks
from memgame.memory import CHANCES, READINGS
from memgame.paper.exact_law import MAX_PAIRS_FOR_DISTRIBUTION

MAX_GAMES = 10_000_000
_MOST_DECKS = 12
FORGETFUL_PLAYER = re.compile(r"(?P<model>capacity|decay):(?P<amount>[0-9]+(\.[0-9]+)?)")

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


def _step(name: str, value: Any) -> int | float:
    step = _number(value)
    if isinstance(step, bool) or not isinstance(step, int | float):
        raise TypeError(f"{name} must be a number of points, such as 5, not {value!r}")
    if not 1 <= step <= 100:
        hint = f" (for {step:.0%}, write {100 * step:g})" if 0.01 <= step < 1 else ""
        raise ValueError(f"{name} must be from 1 to 100 points of memory, not {step}{hint}")
    return int(step) if step == int(step) else step


def _vary(name: str, value: Any) -> str:
    """One memory, or two with a comma between them, or "all" together, or "each" in turn."""
    words = re.findall(r"[^\s,\[\]()'\"]+", str(value).lower())
    are_memories = len(words) in (1, 2) and len(set(words) & set(CHANCES)) == len(words)
    if not are_memories and words not in (["all"], ["each"]):
        raise ValueError(f"{name} must be m1, m2, m3 or m4, or two of them, as in m1,m3, or all or each; not {value!r}")
    return ",".join(words)


def _text(name: str, value: Any) -> str:
    """papermill makes a number of whatever could be one, such as 2024_01. Its command line has what was typed."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    for command in _commands_above():
        for word, following in pairwise(command):
            if word == name and _number(following) == value:
                return following
    warnings.warn(f"{name} came as the number {value}, which may not be how it was typed: quote it", stacklevel=1)
    return str(value)


def _commands_above() -> list[list[str]]:
    """The command lines of the processes that started this one."""
    commands = []
    with contextlib.suppress(ImportError):
        import psutil

        with contextlib.suppress(psutil.Error):
            for process in psutil.Process().parents():
                commands.append(process.cmdline())
    return commands


def _path(name: str, value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float | os.PathLike) or value == "":
        raise TypeError(f"{name} must be a path, not {value!r}")
    return _text(name, value)


def _existing(name: str, value: Any) -> str:
    """Absolute, because the pipeline runs each notebook in a folder of its own."""
    path = os.path.abspath(os.path.expanduser(_path(name, value)))
    if not os.path.exists(path):
        raise ValueError(f"{name}: there is no file or folder {value!r}")
    return path


def _option_of_reader(name: str, value: Any) -> str:
    from memgame.people.logs.options import ON_ERRORS, PLAYER_SOURCES  # Late, since it loads pandas and SciPy.

    return _checks.one_of(name, value, {"errors": ON_ERRORS, "player_from": PLAYER_SOURCES}[name])


def file_part(text: str) -> str:
    """The path in "mine.py:Hasty", or else the whole text."""
    return re.sub(r"(?<=\.py):\w+$", "", text)


def _player(name: str, value: Any) -> Any:
    """The name of a player, with any path made absolute. Within a notebook it may be the player or its class."""
    if callable(value) or hasattr(value, "choose"):
        return value
    if isinstance(value, str) and FORGETFUL_PLAYER.fullmatch(value):
        return value
    if not isinstance(value, str | os.PathLike) or not (path := file_part(str(value))).endswith(".py"):
        raise ValueError(f"{name} must be like mine.py, mine.py:Hasty, capacity:7 or decay:6, not {value!r}")
    return _existing(name, path) + str(value).removeprefix(path)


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
    "vary": _vary,
    "step": _step,
    "player": _optional(_player),
    "out": _optional(_path),
    "log": _optional(_existing),
    "by": _optional(_text),
    "errors": _option_of_reader,
    "player_from": _optional(_option_of_reader),
    "players": _whole(20, 100_000),
}


def checked_value(name: str, value: Any) -> Any:
    if name not in _CHECKS:
        raise ValueError(f"checked knows {', '.join(sorted(_CHECKS))}, but not {name}: leave that one out")
    return _CHECKS[name](name, value)


def checked(**parameters: object) -> list[object]:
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

"""Checks on arguments. Each returns the clean value, or raises one error that names the argument."""

import importlib.util
import math
import secrets
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np


def whole(name: str, value: Any, low: int, high: int | None = None, *, purpose: str = "") -> int:
    """An integer in a range. A float that is whole, such as 1e6, counts as one."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not isinstance(value, Integral) and not (math.isfinite(value) and value == math.floor(value)):
        raise ValueError(f"{name} must be a whole number, not {value}")
    number = int(value)  # type: ignore[call-overload]
    if number < low:
        raise ValueError(f"{name} must be at least {low:,}, not {number:,}")
    if high is not None and number > high:
        limit = f"{high:,} {purpose}".rstrip()
        raise ValueError(f"{name} must be at most {limit}, not {number:,}")
    return number


def chance(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number from 0 to 1, not {value!r}")
    number = float(value)
    if not 0 <= number <= 1:
        hint = f" (for {number:g}%, write {number / 100:g})" if 2 <= number <= 100 else ""
        raise ValueError(f"{name} must be a chance from 0 to 1, not {value}{hint}")
    return number + 0.0  # Turns -0.0 into 0.0, which would otherwise seed other games.


def one_of(name: str, value: Any, options: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")
    return str(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def seed(value: Any) -> int:
    """The given seed, or for None a fresh one that the caller can record."""
    return secrets.randbits(63) if value is None else whole("seed", value, 0)


def installed(extra: str, purpose: str, packages: Iterable[str]) -> None:
    if missing := [name for name in packages if importlib.util.find_spec(name) is None]:
        raise ImportError(f'{purpose} needs {", ".join(missing)}: run pip install ".[{extra}]" in the checkout')


def several(name: str, value: Any) -> list[Any]:
    """A list of the items, a lone item counting as a list of one."""
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str | dict) else [value]
    if not items:
        raise ValueError(f"{name} is empty")
    return items

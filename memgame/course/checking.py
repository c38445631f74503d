"""Check a student's answer, and say what is wrong with it without stopping the notebook."""

import importlib
import os
import traceback
from collections.abc import Callable, Iterable
from numbers import Real
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from memgame.law import Law

__all__ = ["fit_p_value"]

FALSE_ALARM = 1e-6
"""The chance with which a statistical check may reject a right answer."""

Checker = Callable[..., str]
_CHECKERS: dict[str, Checker] = {}


class Wrong(Exception):
    """Raised by a checker, with a hint for the student."""


class Unanswered(Exception):
    """The answer, or what it returned, is still None or `...`."""


class Verdict(NamedTuple):
    status: str  # "right", "wrong" or "unanswered"
    message: str


def exercise(name: str) -> Callable[[Checker], Checker]:
    """Register the checker of an exercise such as "2.1". It returns a remark on a right answer, or raises `Wrong`."""
    return lambda checker: _CHECKERS.setdefault(name, checker)


def call(function: Any, *arguments: Any, **options: Any) -> Any:
    """Call a student's function."""
    if not callable(function):
        raise Wrong(f"Give the function itself, with no brackets after its name; this is {function!r:.60}.")
    try:
        result = function(*arguments, **options)
    except Exception as error:
        line = traceback.extract_tb(error.__traceback__)[-1].line
        raise Wrong(f"Your code raised {type(error).__name__}: {error}" + f", at `{line}`" * bool(line)) from None
    if result is None or result is ...:
        raise Unanswered
    return result


def fit_p_value(sample: Iterable[int], pmf: pd.Series) -> float:
    """Pearson's test of whole numbers against a distribution, neighbours pooled to an expected count of 20."""
    from scipy import stats

    values, cdf = np.sort(sample if isinstance(sample, np.ndarray) else list(sample)), pmf.astype(float).cumsum()
    edges, shares = [], [0.0]
    for edge, share in cdf.items():
        if min(share - shares[-1], 1 - share) * len(values) >= 20:
            edges.append(edge)
            shares.append(share)
    observed = np.diff([0, *np.searchsorted(values, edges, side="right"), len(values)])
    return float(stats.chisquare(observed, np.diff([*shares, 1]) * len(values)).pvalue)


def number(function: Any, *arguments: Any) -> float:
    """Call a student's function that should return one number."""
    result = call(function, *arguments)
    if not isinstance(result, Real):
        raise Wrong(f"Return one number; your function returned {result!r:.60}.")
    return float(result)


def lengths_of(simulator: Any, *arguments: Any, games: int) -> np.ndarray:
    """Play games with a student's simulator, whose last argument is a generator."""
    rng = Random(1)
    lengths = np.array([number(simulator, *arguments, rng) for _ in range(games)])
    if np.any(lengths % 1):
        raise Wrong("Return the length of one game, which is a whole number.")
    if np.ptp(lengths) == 0:
        raise Wrong(f"Every game took {lengths[0]:.0f} moves. Do you set a seed inside the function? Use `rng`.")
    return lengths.astype(int)


def follows(lengths: np.ndarray, law: Law, tests: int = 1) -> bool:
    """Whether lengths could be a sample of a law, as one of several tests that share the false alarms."""
    return bool(lengths.min() >= law.pmf.index[0] and fit_p_value(lengths, law.pmf) > FALSE_ALARM / tests)


def judge(name: str, *answers: Any) -> Verdict:
    if (lesson := str(name).partition(".")[0]) in tuple("12345678"):
        importlib.import_module(f"memgame.course.lesson{lesson}")
    if name not in _CHECKERS:
        raise ValueError(f"there is no check for exercise {name!r}")
    try:
        if any(answer is None or answer is ... for answer in answers):
            raise Unanswered
        return Verdict("right", _CHECKERS[name](*answers))
    except Unanswered:
        return Verdict("unanswered", "If you have written a function, does it return its result?")
    except Wrong as hint:
        return Verdict("wrong", str(hint))
    except (TypeError, ValueError, AttributeError, LookupError, ArithmeticError) as error:
        return Verdict("wrong", f"The answer is not in the form that the exercise asks for ({error}).")


def check(name: str, *answers: Any) -> None:
    """Print whether an answer is right. Only while nbgrader is grading does a wrong or missing one raise an error."""
    status, message = judge(name, *answers)
    opening = {
        "right": "✓ Exercise {} is right.",
        "wrong": "✗ Exercise {}: not yet.",
        "unanswered": "… Exercise {} has no answer yet.",
    }
    text = f"{opening[status].format(name)} {message}"
    if status != "right" and os.environ.get("NBGRADER_EXECUTION"):
        raise AssertionError(text)
    print(text)

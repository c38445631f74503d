"""Check a student's answer, and say what is wrong with it without stopping the notebook."""

import importlib
import math
import os
import traceback
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from memgame.law import Law

__all__ = ["fit_p_value"]

FALSE_ALARM = 1e-6
"""The chance with which a statistical check may reject a right answer."""

_LEAST_EXPECTED = 20  # Pearson's test needs classes in which many values are expected.
_LESSONS = ("1", "2", "3", "4", "5", "6", "7", "8")
_OPENINGS = {
    "right": "✓ Exercise {} is right.",
    "wrong": "✗ Exercise {}: not yet.",
    "unanswered": "… Exercise {} has no answer yet.",
}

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
        hint = f"Your code raised {type(error).__name__}: {error}"
        if line := traceback.extract_tb(error.__traceback__)[-1].line:
            hint += f", at `{line}`"
        raise Wrong(hint) from None
    if result is None or result is ...:
        raise Unanswered
    return result


def fit_p_value(sample: Iterable[int], pmf: pd.Series) -> float:
    """Pearson's test of whole numbers against a distribution. Neighbours are pooled until 20 are expected.

    Args:
        sample: whole numbers, such as the lengths of games.
        pmf: the chance of each value, indexed by the values in rising order.

    Returns:
        The chance that a sample of this size from `pmf` fits as badly or worse. It is NaN if the sample is too small
        to fill two classes.

    >>> import memgame as mg
    >>> lengths = [2] * 40 + [3] * 50
    >>> round(fit_p_value(lengths, mg.exact(2).pmf), 3)
    0.025
    """
    from scipy import stats

    values = np.sort(sample if isinstance(sample, np.ndarray) else list(sample))
    class_ends = []
    shares_so_far = [0.0]
    for value, share in pmf.astype(float).cumsum().items():
        in_class = (share - shares_so_far[-1]) * len(values)
        beyond = (1 - share) * len(values)
        if min(in_class, beyond) >= _LEAST_EXPECTED:
            class_ends.append(value)
            shares_so_far.append(share)
    observed = np.diff([0, *np.searchsorted(values, class_ends, side="right"), len(values)])
    expected = np.diff([*shares_so_far, 1]) * len(values)
    return float(stats.chisquare(observed, expected).pvalue)


def hint_for(answer: float, mistakes: Mapping[str, float], otherwise: str, **tolerances: float) -> str:
    """The hint of the first typical mistake that gives this answer. The tolerances are those of `math.isclose`."""
    for hint, mistaken in mistakes.items():
        if math.isclose(answer, mistaken, **tolerances):
            return hint
    return otherwise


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
    shortest_possible = law.pmf.index[0]
    return bool(lengths.min() >= shortest_possible and fit_p_value(lengths, law.pmf) > FALSE_ALARM / tests)


def judge(name: str, *answers: Any) -> Verdict:
    lesson, _, _ = str(name).partition(".")
    if lesson in _LESSONS:
        importlib.import_module(f"memgame.course.lesson{lesson}")  # This registers the lesson's checkers.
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


def check(name: str, *answers: object) -> None:
    """Print whether an answer to an exercise is right, with a hint if it is not.

    Args:
        name: the exercise, such as "2.1".
        *answers: what the exercise asks for. A function is given itself, not called.

    Raises:
        AssertionError: if the answer is wrong or missing, but only while nbgrader is grading.

    >>> check("2.1", lambda lengths: lengths.std(ddof=1))
    ✗ Exercise 2.1: not yet. That is the standard deviation of one game. The mean of N games varies less.
    """
    status, message = judge(name, *answers)
    text = f"{_OPENINGS[status].format(name)} {message}"
    if status != "right" and os.environ.get("NBGRADER_EXECUTION"):
        raise AssertionError(text)
    print(text)

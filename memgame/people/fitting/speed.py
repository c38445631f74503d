"""Compile the fitting when there is much of it to do. Nothing here changes a result, even in the last bit."""

import math
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from memgame._engine.arrays import COMPILED_FORMS
from memgame._engine.compiling import compiled, is_worth_compiling
from memgame.people.fitting.likelihood import LEAST_CHANCE, LEAST_DIVISOR, Line, log_likelihood, slope_and_bend

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_JOB = "fit memory"

# Without compiling: about how many values of its forgetting parameter a model tries, and what each try costs.
# The habits model has nothing to compile.
_TRIES = {"lapses": 1, "capacity": 20, "decay": 45, "habits": 0}
_SECONDS_A_TRY = 0.012
_SECONDS_A_FLIP = 5e-6


def expect(model: str, fits: int, flips: int) -> None:
    """Announce some fits, and the flips in all of them together, so that `fastest` knows whether to compile."""
    is_worth_compiling(_JOB, _TRIES[model] * (fits * _SECONDS_A_TRY + flips * _SECONDS_A_FLIP))


def fastest(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    return compiled(function) if is_worth_compiling(_JOB, 0) else function


# Nearly all the time goes into two sums. Compiled, they are fastest as loops, which build no arrays.


def _log_likelihood_in_a_loop(line: Line, second: float) -> float:
    total = 0.0
    for kind in range(len(line.counts)):
        total += line.counts[kind] * math.log(max(line.base[kind] + second * line.rise[kind], LEAST_CHANCE))
    return total


def _slope_and_bend_in_a_loop(line: Line, second: float) -> tuple[float, float]:
    total_slope = bend = 0.0
    for kind in range(len(line.counts)):
        slope = line.rise[kind] / max(line.base[kind] + second * line.rise[kind], LEAST_DIVISOR)
        total_slope += line.counts[kind] * slope
        bend += line.counts[kind] * slope * slope
    return total_slope, bend


COMPILED_FORMS[log_likelihood] = _log_likelihood_in_a_loop
COMPILED_FORMS[slope_and_bend] = _slope_and_bend_in_a_loop

"""What a function needs in order to work alike on one number and on whole arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np


def where(condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false`, entry by entry."""
    return np.where(condition, if_true, if_false)


def entry(values: np.ndarray, place: Any) -> Any:
    """`values[place]`, for each row if there are several."""
    return values[..., place]


def _where_for_one(condition: Any, if_true: Any, if_false: Any) -> Any:
    return if_true if condition else if_false


def _entry_for_one(values: np.ndarray, place: Any) -> Any:
    return values[np.uint64(place)]  # An unsigned index spares the test for a negative one.


COMPILED_FORMS: dict[Callable[..., Any], Callable[..., Any]] = {where: _where_for_one, entry: _entry_for_one}

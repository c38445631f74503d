"""The rows of a sheet that cannot be right."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from memgame.people.logs.sheets import Sheet


class Faults:
    """The first fault is raised at once. Where faults are skipped they are gathered, and reading goes on.

    So every step of the reader has to bear with rows that an earlier step found faulty.
    """

    def __init__(self, sheet: Sheet, skips: bool) -> None:
        self.sheet = sheet
        self.skips = skips
        self.causes: dict[int, str] = {}  # By row, in the order found.

    def add(self, row: int, cause: str) -> None:
        if not self.skips:
            raise self.sheet.error(row, cause)
        self.causes.setdefault(row, cause)

    def add_where(self, is_faulty: np.ndarray, rows: pd.Index, cause: str | Callable[[int], str]) -> None:
        """`cause` may be a function of a fault's place in `rows`."""
        for place in np.flatnonzero(is_faulty).tolist():
            self.add(rows[place], cause if isinstance(cause, str) else cause(place))

    def among(self, rows: pd.Index) -> np.ndarray:
        return rows.isin(list(self.causes))

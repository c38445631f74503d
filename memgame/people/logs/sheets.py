"""A sheet: the cells of one log as trimmed text under their headers, each row knowing its number in the file."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from memgame._text import from_spreadsheet
from memgame.people.logs.errors import LogError, NoHeader

Row = tuple[str, ...]
IsHeader = Callable[[Sequence[str]], bool]

_INVISIBLE = "\ufeff\u200b\x1a"  # A byte-order mark, a zero-width space, and DOS's end of file.


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: pd.DataFrame

    def error(self, row: Any, cause: str) -> LogError:
        return LogError(f"{self.name}, row {row}: {cause}")


def sheet_of_frame(frame: pd.DataFrame, is_header: IsHeader) -> Sheet:
    name = "the table"
    headers = [str(header) for header in frame.columns]
    if not is_header(headers):
        raise no_header(name, [headers])
    texts = {place: each_distinct(frame.iloc[:, place], as_text).array for place in range(len(headers))}
    cells = pd.DataFrame(texts, frame.index).astype(object)
    return Sheet(name, cells.set_axis(headers, axis=1))


def sheet_of_rows(name: str, rows: list[Row], is_header: IsHeader) -> Sheet:
    """The rows below the first header, without empty rows, repeats of the header, and columns that hold nothing."""
    header_number = next(number for number, row in enumerate(rows, start=1) if is_header(row))
    header = [_trimmed(cell) for cell in rows[header_number - 1]]
    cells = _cells_of(name, rows[header_number:], first_number=header_number + 1, width=len(header))
    texts = cells.to_numpy()
    is_filled = texts != ""
    repeats_header = (texts == np.array(header, object)).all(axis=1)
    kept = [place for place, title in enumerate(header) if title or is_filled[:, place].any()]
    cells = cells.loc[is_filled.any(axis=1) & ~repeats_header, kept]
    return Sheet(name, cells.set_axis([header[place] or f"column {place + 1}" for place in kept], axis=1))


def _cells_of(name: str, rows: list[Row], first_number: int, width: int) -> pd.DataFrame:
    def evened(row: Row, number: int) -> Row:
        if any(map(_trimmed, row[width:])):
            raise LogError(f"{name}, row {number}: more cells than the header has; quote any that holds a comma")
        padding = ("",) * (width - len(row))
        return row[:width] + padding

    rows = [row if len(row) == width else evened(row, number) for number, row in enumerate(rows, first_number)]
    numbers = pd.RangeIndex(first_number, first_number + len(rows))
    cells = pd.DataFrame(np.array(rows, object).reshape(-1, width), numbers, dtype=object)
    return pd.DataFrame({place: each_distinct(cells[place], _trimmed) for place in cells})


def no_header(name: str, top_rows: Iterable[Sequence[str]]) -> NoHeader:
    """The error for a file without a header. It quotes the fullest row, which was probably meant as one."""
    fullest = max(top_rows, key=lambda row: sum(map(bool, row)), default=[])
    quoted = ", ".join(fullest)[:200]
    if not quoted.strip(", "):
        return NoHeader(f"{name} is empty")
    return NoHeader(
        f"{name}: no header with a position column was found, only {quoted!r}; name the columns with, "
        "for example, columns={'position': 'Card'} or --column position Card"
    )


def each_distinct(column: pd.Series, change: Callable[[Any], Any]) -> pd.Series:
    """Apply a function to a column, once for each distinct value. It gets None for a missing one."""
    codes, values = pd.factorize(column)
    changed = [change(value) for value in values]
    if (codes == -1).any():  # The code of a missing value, which will pick the last entry.
        changed.append(change(None))
    return pd.Series(np.array(changed, object)[codes], column.index, object)


def as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    is_missing = value is None or value is pd.NA or value != value  # NaN and NaT differ from themselves.
    return "" if is_missing else str(value)


def _trimmed(text: str) -> str:
    return from_spreadsheet(unicodedata.normalize("NFC", text).strip().strip(_INVISIBLE))

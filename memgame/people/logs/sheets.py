"""A sheet: the cells of one log as trimmed text under their headers, each row knowing its number in the file."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from memgame._text import from_spreadsheet
from memgame.people.logs.errors import LogError, NoHeader

Row = Sequence[str]
IsHeader = Callable[[Sequence[str]], bool]

# A header is looked for this far into a file.
TITLE_ROWS = 100

# What stands in a cell for a formula whose value was never stored, and what spreadsheets show for one that failed.
NO_STORED_VALUE = "#FORMULA!"
ERROR_VALUES = ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!")

_INVISIBLE = "\ufeff\u200b\x1a"  # A byte-order mark, a zero-width space, and DOS's end of file.


@dataclass
class Sheet:
    file: str  # Its path within the folder that is read.
    cells: pd.DataFrame
    title: str = ""  # In a workbook.
    has_siblings: bool = False  # Whether its workbook holds other logs.
    row_word: str = "row"
    row_labels: Sequence[Any] | pd.Index | None = None  # Those of a DataFrame, which may repeat.
    overfull_rows: list[int] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.file} [{self.title}]" if self.has_siblings else self.file

    def row_name(self, row: int) -> str:
        return f"{self.row_word} {row if self.row_labels is None else self.row_labels[row]}"

    def error(self, row: int, cause: str) -> LogError:
        return LogError(f"{self.name}, {self.row_name(row)}: {cause}")


def sheet_of_frame(frame: pd.DataFrame, is_header: IsHeader) -> Sheet:
    name = "the table"
    headers = [str(header) for header in frame.columns]
    if not is_header(headers):
        raise no_header(name, [headers])
    texts = {place: each_distinct(frame.iloc[:, place], as_text).to_numpy() for place in range(len(headers))}
    cells = pd.DataFrame(texts, dtype=object).set_axis(headers, axis=1)
    return Sheet(name, cells, row_labels=frame.index)


def sheet_of_rows(file: str, header: Row, rows: Sequence[Row], numbers: Iterable[int]) -> Sheet:
    """The rows below a header, without empty rows, repeats of the header, and columns that hold nothing."""
    header = [trimmed(cell) for cell in header]
    width = len(header)
    index = pd.Index(numbers, dtype=np.int64)
    uneven = [place for place, row in enumerate(rows) if len(row) != width]
    overfull = [index[place] for place in uneven if any(map(trimmed, rows[place][width:]))]
    even_rows = list(rows)
    for place in uneven:
        even_rows[place] = [*rows[place][:width], *[""] * (width - len(rows[place]))]
    as_typed = np.array(even_rows, object).reshape(-1, width)

    columns = {}
    is_filled = index.isin(overfull)
    repeats_header = np.ones(len(index), bool)
    for place, title in enumerate(header):
        codes, distinct = pd.factorize(as_typed[:, place])
        texts = pd.Index([trimmed(text) for text in distinct], dtype=object)
        is_filled |= ~texts.isin(["", NO_STORED_VALUE, *ERROR_VALUES])[codes]
        repeats_header &= (texts == title)[codes]
        if title or any(texts):
            columns[place] = texts.to_numpy()[codes]
    titles = [header[place] or f"column {place + 1}" for place in columns]
    cells = pd.DataFrame(columns, index, dtype=object).set_axis(titles, axis=1)
    return Sheet(file, cells[is_filled & ~repeats_header], overfull_rows=overfull)


def no_header(name: str, top_rows: Iterable[Sequence[str]]) -> NoHeader:
    """The error for a file without a header. It quotes the fullest row, which was probably meant as one."""
    fullest = max(top_rows, key=lambda row: sum(map(bool, row)), default=[])
    quoted = ", ".join(fullest)[:200]
    if not quoted.strip(", "):
        return NoHeader(f"{name}: the file is empty")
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


def trimmed(text: str) -> str:
    return from_spreadsheet(unicodedata.normalize("NFC", text).strip().strip(_INVISIBLE))

"""Turn CSV, TSV and xlsx files, as people save them, into tables of text that know their row numbers."""

import codecs
import csv
import io
import itertools
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from memgame._text import from_spreadsheet

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
_TITLE_ROWS = 100
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}

IsHeader = Callable[[Sequence[str]], bool]


class LogError(ValueError):
    """A log that cannot be read, or a game in it that cannot have happened."""


class LogWarning(UserWarning):
    """Something in a log was assumed or left aside."""


class NoHeader(LogError):
    def __init__(self, name: str, rows: Iterable[Sequence[str]]) -> None:
        fullest = ", ".join(max(rows, key=lambda row: sum(map(bool, row)), default=[]))[:200]
        super().__init__(
            f"{name}: no header with a position column was found, only {fullest!r}; name the columns with, "
            "for example, columns={'position': 'Card'} or --column position Card"
            if fullest.strip(", ")
            else f"{name} is empty"
        )


def warn(message: str) -> None:
    warnings.warn(message, LogWarning, stacklevel=2)


@dataclass(frozen=True)
class Sheet:
    """Cells as trimmed text under their headers, indexed by row number in the file."""

    name: str
    cells: pd.DataFrame

    def error(self, row: Any, cause: str) -> LogError:
        return LogError(f"{self.name}, row {row}: {cause}")


def each_distinct(column: pd.Series, change: Callable[[Any], Any]) -> pd.Series:
    """Apply a function to a column, once for each distinct value."""
    codes, values = pd.factorize(column)
    changed = [change(value) for value in [*values, *[None] * int((codes < 0).any())]]
    return pd.Series(np.array(changed, object)[codes], column.index, object)


def read_sheets(path: Path, is_header: IsHeader) -> Iterator[Sheet]:
    """The tables in a file, or in all of a folder's files, in natural order."""
    if not path.exists():
        raise FileNotFoundError(f"there is no file or folder {str(path)!r}")
    files = _files_in(path) if path.is_dir() else [path]
    if (size := sum(file.stat().st_size for file in files)) > MAX_BYTES:
        raise LogError(f"{path}: {size / 1e6:,.0f} MB is over the limit of {MAX_BYTES // 10**6} MB; read it in parts")
    for file in files:
        name = file.relative_to(path).as_posix() if path.is_dir() else file.name
        contents = file.read_bytes()
        if contents.startswith(b"\xd0\xcf\x11\xe0"):
            raise LogError(f"{name} is an old or password-protected Excel file; save it as .xlsx or .csv")
        try:
            yield from (
                _workbook(name, contents, is_header) if contents[:4] == b"PK\3\4" else _text(name, contents, is_header)
            )
        except NoHeader:
            if not (path.is_dir() and (file.suffix.lower() == ".txt" or not contents.strip())):
                raise
            warn(f"{name} holds no flip log, and was not read")


def _files_in(folder: Path) -> list[Path]:
    def natural(path: Path) -> list[Any]:
        return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"(\d+)", path.as_posix().lower()))]

    def hidden(path: Path) -> bool:
        return any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)

    files = sorted((path for path in folder.rglob("*") if path.is_file() and not hidden(path)), key=natural)
    logs = [path for path in files if path.suffix.lower() in _SUFFIXES]
    if not logs:
        raise LogError(f"{folder} holds no {', '.join(_SUFFIXES)} file")
    if others := [path.name for path in files if path.suffix.lower() not in _SUFFIXES]:
        warn(f"{len(others)} other files in {folder.name} were not read: {', '.join(others[:5])}")
    return logs


def _decoded(name: str, contents: bytes) -> str:
    encodings = [encoding for mark, encoding in _MARKS.items() if contents.startswith(mark)][:1]
    if not encodings and b"\0" in contents[:200]:
        encodings = ["utf-16-le" if contents[1:200:2].count(0) > contents[:200:2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8-sig", "cp1252"]:
        try:
            return contents.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise LogError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV UTF-8")


def _text(name: str, contents: bytes, is_header: IsHeader) -> Iterator[Sheet]:
    text = _decoded(name, contents)
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS + _TITLE_ROWS:
        raise LogError(f"{name} has more than the limit of {MAX_ROWS:,} rows; read it in parts")

    def rows(delimiter: str, text: str) -> Any:
        return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)

    try:
        tops = {
            delimiter: list(itertools.islice(rows(delimiter, text[:100_000]), _TITLE_ROWS)) for delimiter in ",;\t|"
        }
        widths = {delimiter: max(map(len, filter(is_header, top)), default=0) for delimiter, top in tops.items()}
        if not any(widths.values()):
            raise NoHeader(name, (row for top in tops.values() for row in top[:5]))
        reader = rows(max(widths, key=lambda delimiter: widths[delimiter]), text)
        yield _table(name, list(map(tuple, reader)), is_header)
    except csv.Error as error:
        raise LogError(f"{name} is not a table ({error}); look for a quotation mark that is never closed") from None


def _workbook(name: str, contents: bytes, is_header: IsHeader) -> Iterator[Sheet]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(contents)).infolist()) > MAX_BYTES:
            raise LogError(f"{name} unpacks to over the limit of {MAX_BYTES // 10**6} MB; save it as CSV")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(contents), read_only=True, data_only=True)
            for page in book.worksheets:
                page.reset_dimensions()
            pages = {page.title: [tuple(map(_shown, row)) for row in page.iter_rows()] for page in book.worksheets}
    except LogError:
        raise
    except Exception as error:  # A damaged archive fails in many ways.
        raise LogError(f"{name} cannot be opened as an Excel workbook: {error}") from None
    logs = [title for title, rows in pages.items() if any(map(is_header, rows[:_TITLE_ROWS]))]
    if not logs:
        raise NoHeader(name, (row for rows in pages.values() for row in rows[:5]))
    for title, rows in pages.items():
        if title in logs:
            yield _table(f"{name} [{title}]" if len(logs) > 1 else name, rows, is_header)
        elif any(map(any, rows)):
            warn(f"{name}: the sheet {title!r} holds no flip log, and was not read")


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it, so that 7 formatted as 000 is 007."""
    text = as_text(cell.value)
    return text.zfill(len(cell.number_format)) if text.isdigit() and set(cell.number_format) == {"0"} else text


def as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or value is pd.NA or value != value else str(value)


def _trimmed(text: str) -> str:
    return from_spreadsheet(unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b\x1a"))


def _table(name: str, rows: list[tuple[str, ...]], is_header: IsHeader) -> Sheet:
    top = next(number for number, row in enumerate(rows) if is_header(row))
    header = [_trimmed(cell) for cell in rows[top]]
    width, body = len(header), rows[top + 1 :]
    for number in [number for number, row in enumerate(body) if len(row) != width]:
        if any(map(_trimmed, body[number][width:])):
            raise LogError(
                f"{name}, row {top + 2 + number}: more cells than the header has; quote any that holds a comma"
            )
        body[number] = (body[number] + ("",) * width)[:width]
    cells = pd.DataFrame(np.array(body, object).reshape(-1, width), pd.RangeIndex(top + 2, len(rows) + 1), dtype=object)
    cells = pd.DataFrame({n: each_distinct(cells[n], _trimmed) for n in cells})
    filled = cells.to_numpy() != ""
    repeated_header = (cells.to_numpy() == np.array(header, object)).all(axis=1)
    kept = [n for n, title in enumerate(header) if title or filled[:, n].any()]
    cells = cells.loc[filled.any(axis=1) & ~repeated_header, kept]
    return Sheet(name, cells.set_axis([header[n] or f"column {n + 1}" for n in kept], axis=1))

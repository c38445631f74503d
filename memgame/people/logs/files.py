"""Open CSV, TSV and xlsx files, as people save them, and find the sheets in them."""

import codecs
import csv
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memgame.people.logs.errors import LogError, NoHeader, warn
from memgame.people.logs.sheets import IsHeader, Row, Sheet, as_text, no_header, sheet_of_rows

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000

# A header is looked for this far into a file.
_TITLE_ROWS = 100
_TITLE_CHARACTERS = 100_000

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")
_DELIMITERS = ",;\t|"
_BYTE_ORDER_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_START_OF_XLS = b"\xd0\xcf\x11\xe0"
_START_OF_ZIP = b"PK\3\4"


def read_sheets(path: Path, is_header: IsHeader) -> Iterator[Sheet]:
    """The sheets in a file, or in all of a folder's files, in natural order."""
    if not path.exists():
        raise FileNotFoundError(f"there is no file or folder {str(path)!r}")
    is_folder = path.is_dir()
    files = _files_in(path) if is_folder else [path]
    size = sum(file.stat().st_size for file in files)
    if size > MAX_BYTES:
        raise LogError(f"{path}: {size / 1e6:,.0f} MB is over the limit of {MAX_BYTES // 10**6} MB; read it in parts")
    for file in files:
        name = file.relative_to(path).as_posix() if is_folder else file.name
        contents = file.read_bytes()
        if contents.startswith(_START_OF_XLS):
            raise LogError(f"{name} is an old or password-protected Excel file; save it as .xlsx or .csv")
        try:
            if contents.startswith(_START_OF_ZIP):
                yield from _sheets_of_workbook(name, contents, is_header)
            else:
                yield _sheet_of_text(name, _decoded(name, contents), is_header)
        except NoHeader:
            may_be_a_note = file.suffix.lower() == ".txt" or not contents.strip()
            if not (is_folder and may_be_a_note):
                raise
            warn(f"{name} holds no flip log, and was not read")


def _files_in(folder: Path) -> list[Path]:
    def is_hidden(path: Path) -> bool:
        return any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)

    files = sorted((path for path in folder.rglob("*") if path.is_file() and not is_hidden(path)), key=_natural_order)
    logs = [path for path in files if path.suffix.lower() in _SUFFIXES]
    if not logs:
        raise LogError(f"{folder} holds no {', '.join(_SUFFIXES)} file")
    if others := [path.name for path in files if path.suffix.lower() not in _SUFFIXES]:
        warn(f"{len(others)} other files in {folder.name} were not read: {', '.join(others[:5])}")
    return logs


def _natural_order(path: Path) -> list[int | str]:
    """A key that puts p9 before p10."""
    parts = re.split(r"(\d+)", path.as_posix().lower())
    return [int(part) if part.isdecimal() else part for part in parts]


# Text


def _decoded(name: str, contents: bytes) -> str:
    for encoding in _likely_encodings(contents):
        try:
            return contents.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise LogError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV UTF-8")


def _likely_encodings(contents: bytes) -> list[str]:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if contents.startswith(mark):
            return [encoding]
    start = contents[:200]
    if b"\0" in start:  # In UTF-16, one of the two bytes of a Latin letter is zero.
        zeros_come_second = start[1::2].count(0) > start[::2].count(0)
        return ["utf-16-le" if zeros_come_second else "utf-16-be"]
    return ["utf-8-sig", "cp1252"]


def _sheet_of_text(name: str, text: str, is_header: IsHeader) -> Sheet:
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS + _TITLE_ROWS:
        raise LogError(f"{name} has more than the limit of {MAX_ROWS:,} rows; read it in parts")
    try:
        delimiter = _delimiter_of(name, text[:_TITLE_CHARACTERS], is_header)
        return sheet_of_rows(name, list(_rows_of(text, delimiter)), is_header)
    except csv.Error as error:
        raise LogError(f"{name} is not a table ({error}); look for a quotation mark that is never closed") from None


def _delimiter_of(name: str, start: str, is_header: IsHeader) -> str:
    """The one that gives the widest header."""
    tops = {delimiter: list(itertools.islice(_rows_of(start, delimiter), _TITLE_ROWS)) for delimiter in _DELIMITERS}
    widths = {delimiter: max(map(len, filter(is_header, top)), default=0) for delimiter, top in tops.items()}
    if not any(widths.values()):
        raise no_header(name, (row for top in tops.values() for row in top[:5]))
    return max(widths, key=lambda delimiter: widths[delimiter])


def _rows_of(text: str, delimiter: str) -> Iterator[Row]:
    return map(tuple, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))


# Workbooks


def _sheets_of_workbook(name: str, contents: bytes, is_header: IsHeader) -> Iterator[Sheet]:
    pages = _pages_of(name, contents)
    logs = [title for title, rows in pages.items() if any(map(is_header, rows[:_TITLE_ROWS]))]
    if not logs:
        raise no_header(name, (row for rows in pages.values() for row in rows[:5]))
    for title, rows in pages.items():
        if title in logs:
            yield sheet_of_rows(f"{name} [{title}]" if len(logs) > 1 else name, rows, is_header)
        elif any(cell for row in rows for cell in row):
            warn(f"{name}: the sheet {title!r} holds no flip log, and was not read")


def _pages_of(name: str, contents: bytes) -> dict[str, list[Row]]:
    import openpyxl

    try:
        unpacked_size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(contents)).infolist())
        if unpacked_size > MAX_BYTES:
            raise LogError(f"{name} unpacks to over the limit of {MAX_BYTES // 10**6} MB; save it as CSV")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(contents), read_only=True, data_only=True)
            for page in book.worksheets:
                page.reset_dimensions()
            return {page.title: [tuple(map(_shown, row)) for row in page.iter_rows()] for page in book.worksheets}
    except LogError:
        raise
    except Exception as error:  # A damaged archive fails in many ways.
        raise LogError(f"{name} cannot be opened as an Excel workbook: {error}") from None


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it, so that 7 formatted as 000 is 007."""
    text = as_text(cell.value)
    if text.isdigit() and set(cell.number_format) == {"0"}:
        return text.zfill(len(cell.number_format))
    return text

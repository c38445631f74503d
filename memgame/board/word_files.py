"""Read a teacher's file of faces: a word on each line, or a couple on each line."""

import csv
import io
import re
import warnings
from pathlib import Path

from memgame._text import first_few
from memgame.people.logs.sheets import ERROR_VALUES, NO_STORED_VALUE, trimmed
from memgame.people.logs.text_files import decoded
from memgame.people.logs.workbooks import pages_of

Rows = dict[int, list[str]]  # The cells of each row that has any, by the row's number in the file.

_MOST_BYTES = 1_000_000
_DELIMITERS = "\t;,"  # In order of preference: a face is likelier to hold a comma than a tab.
_OTHER_SEPARATORS = (" - ", " – ", "=", ":", "|")
_OTHER_DOCUMENTS = (".doc", ".docx", ".json", ".numbers", ".ods", ".odt", ".pages", ".pdf", ".rtf", ".xls", ".zip")
_HEADINGS = """
    face faces word words card cards term terms definition meaning translation question answer front back picture image
    name first second partner pair vocabulary source target
    english french german spanish italian portuguese dutch latin chinese japanese slovak hungarian polish czech
    deutsch englisch français anglais español inglés italiano
"""


def rows_in(path: Path) -> list[list[str]]:
    """One face for each row, or two for each row. A single row of more is read as a list of faces."""
    rows = _without_headings(path.name, _rows_of(path))
    if not rows:
        raise ValueError(f"faces: {path.name} holds no faces")
    first, *later = rows.values()
    if not later and len(first) > 2:
        return [[cell] for cell in first]
    _check_rows(path.name, rows)
    _doubt_separators(path.name, rows)
    return list(rows.values())


def _rows_of(path: Path) -> Rows:
    if path.suffix.lower() in _OTHER_DOCUMENTS:
        raise ValueError(f"faces: {path.name} cannot be read; save it as CSV UTF-8, as plain text or as xlsx")
    if path.stat().st_size > _MOST_BYTES:
        raise ValueError(f"faces: {path.name} is over the limit of {_MOST_BYTES:,} bytes")
    if path.suffix.lower() == ".xlsx":
        return _rows_of_workbook(path)
    contents = path.read_bytes()
    text = decoded(f"faces: {path.name}", contents)
    if "\ufffd" in text or "\0" in text:
        raise ValueError(f"faces: some letters of {path.name} cannot be read; save it as CSV UTF-8")
    if not text.isascii() and text.encode("cp1252", errors="ignore") == contents:
        accented = first_few([word for word in re.split(r"[\s;,]", text) if not word.isascii()], most=3)
        warnings.warn(
            f"faces: {path.name} was read as Western European text; if {accented} look wrong, save it as CSV UTF-8",
            stacklevel=2,
        )
    readings = [_rows_of_text(path.name, text, delimiter) for delimiter in _DELIMITERS]
    return _filled(max(readings, key=lambda rows: sum(len(row) > 1 for row in rows.values())))


def _rows_of_workbook(path: Path) -> Rows:
    pages = [page for page in pages_of(f"faces: {path.name}", path.read_bytes()) if page.cells and not page.is_hidden]
    if len(pages) > 1:
        warnings.warn(f"faces: only the sheet {pages[0].title!r} of {path.name} is read", stacklevel=2)
    cells = pages[0].cells if pages else {}
    return _filled({number: list(row.values()) for number, row in cells.items()})


def _rows_of_text(name: str, text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        return dict(enumerate(reader, start=1))
    except csv.Error as error:
        raise ValueError(f"faces: {name} is not a list of words ({error})") from None


def _filled(rows: Rows) -> Rows:
    cells = {number: [*filter(None, map(trimmed, row))] for number, row in rows.items()}
    return {number: row for number, row in cells.items() if row}


def _without_headings(name: str, rows: Rows) -> Rows:
    if not rows:
        return rows
    number, first = next(iter(rows.items()))
    if not all(cell.casefold().rstrip("0123456789 _") in _HEADINGS.split() for cell in first):
        return rows
    warnings.warn(
        f"faces: took the first row of {name} ({', '.join(first)}) for headings, and left it out; "
        "to deal it, move it further down",
        stacklevel=2,
    )
    return {later: row for later, row in rows.items() if later != number}


def _check_rows(name: str, rows: Rows) -> None:
    couples = [number for number, row in rows.items() if len(row) == 2]
    for number, row in rows.items():
        where = f"faces: {name}, row {number}"
        if any("\n" in cell.replace("\r", "\n") for cell in row):
            raise ValueError(f"{where}: a face runs over several lines; look for a quotation mark that is not closed")
        if failed := set(row) & {*ERROR_VALUES, NO_STORED_VALUE}:
            raise ValueError(f"{where}: a formula has no value, and shows {min(failed)}")
        if len(row) > 2:
            raise ValueError(
                f"{where}: it has {len(row)} cells, and a pair has two cards; remove the other columns, "
                "or put quotation marks round a face that holds a comma"
            )
        if couples and len(row) == 1:
            raise ValueError(
                f"{where}: {row[0]!r} has no partner, though row {couples[0]} is a couple; remove any title, "
                "and give every row two faces, or every row one"
            )


def _doubt_separators(name: str, rows: Rows) -> None:
    for separator in _OTHER_SEPARATORS:
        if all(len(row) == 1 and separator in row[0] for row in rows.values()):
            warnings.warn(
                f"faces: every row of {name} has {separator!r}, and is dealt whole, on both cards of a pair; "
                "to deal couples, put a comma between the two faces",
                stacklevel=2,
            )
            return

"""Find the sheet in a CSV or TSV file."""

import codecs
import csv
import io
import itertools
from collections.abc import Iterator

import charset_normalizer

from memgame.people.logs.errors import LogError
from memgame.people.logs.files import check_rows
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.sheets import TITLE_ROWS, IsHeader, Row, Sheet, no_header, sheet_of_rows

_NARROW_ENCODINGS = ["utf_8", "cp1252"]
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]  # These have a zero byte in every Latin letter.
_BEYOND_ASCII = bytes(range(128, 256))
_HALF_A_CHARACTER = "\ufffd"
_TITLE_CHARACTERS = 100_000
_DELIMITERS = ",;\t|"


def decoded(name: str, contents: bytes) -> str:
    is_wide = contents[:4000].rstrip(b"\0").count(0) >= len("position")
    # A write that was cut short can end inside a character, which says nothing about the encoding.
    evidence = contents if is_wide else contents.rstrip(_BEYOND_ASCII)
    encodings = _WIDE_ENCODINGS if is_wide else _NARROW_ENCODINGS
    matches = charset_normalizer.from_bytes(evidence, cp_isolation=encodings, threshold=100)
    match = max(matches, key=lambda match: _share_of_ascii(str(match)), default=None)
    if match is None:
        raise LogError(f"{name}: this is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV UTF-8")
    if contents.startswith(codecs.BOM_UTF8) and match.encoding != "utf_8":
        raise LogError(f"{name}: it starts in UTF-8 and goes on in another encoding; save it as CSV UTF-8")
    return contents.decode(match.encoding, errors="replace").removeprefix("\ufeff")


def _share_of_ascii(text: str) -> float:
    """A log is mostly digits and commas. The library's own ranking expects prose, and garbles some names and faces."""
    return len(text.encode("ascii", errors="ignore")) / max(len(text), 1)


def sheet_of_text(name: str, text: str, is_header: IsHeader, ledger: Ledger) -> Sheet:
    lines = max(text.count("\n"), text.count("\r"))
    check_rows(name, lines - TITLE_ROWS)
    try:
        delimiter = _delimiter_of(name, text[:_TITLE_CHARACTERS], is_header)
        rows = list(_rows_of(text, delimiter))
    except csv.Error as error:
        raise LogError(f"{name} is not a table ({error}); look for a quotation mark that is never closed") from None
    header_number = next(number for number, row in enumerate(rows, start=1) if is_header(row))
    if lines - text.endswith(("\n", "\r")) >= len(rows):
        _check_no_cell_holds_rows(name, rows, delimiter, width=len(rows[header_number - 1]))
    if text.endswith(_HALF_A_CHARACTER) and len(rows) > header_number:
        ledger.leave_out(name, f"row {len(rows)}", "the file ends in the middle of a character")
        rows.pop()
    return sheet_of_rows(name, rows[header_number - 1], rows[header_number:], range(header_number + 1, len(rows) + 1))


def _check_no_cell_holds_rows(name: str, rows: list[Row], delimiter: str, width: int) -> None:
    """A stray quotation mark makes one cell of all that follows, which may leave nothing else amiss."""
    for number, row in enumerate(rows, start=1):
        later_lines = [line for cell in row for line in cell.splitlines()[1:]]
        if any(line.count(delimiter) >= width - 1 for line in later_lines):
            raise LogError(f"{name}, row {number}: a quotation mark is not closed, and swallows the rows below it")


def _delimiter_of(name: str, start: str, is_header: IsHeader) -> str:
    """The one that gives the widest header."""
    tops = {delimiter: list(itertools.islice(_rows_of(start, delimiter), TITLE_ROWS)) for delimiter in _DELIMITERS}
    widths = {delimiter: _width_of_header(top, is_header) for delimiter, top in tops.items()}
    if not any(widths.values()):
        raise no_header(name, (row for top in tops.values() for row in top[:5]))
    return max(widths, key=lambda delimiter: widths[delimiter])


def _width_of_header(rows: list[Row], is_header: IsHeader) -> int:
    return next((len(row) for row in rows if len(row) > 1 and is_header(row)), 0)


def _rows_of(text: str, delimiter: str) -> Iterator[Row]:
    return map(tuple, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))

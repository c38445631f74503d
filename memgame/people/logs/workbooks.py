"""Find the sheets in an Excel workbook, as the spreadsheet shows them."""

import bisect
import dataclasses
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from memgame.people.logs.errors import LogError
from memgame.people.logs.files import check_size
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.sheets import NO_STORED_VALUE, TITLE_ROWS, IsHeader, Sheet, as_text, no_header, sheet_of_rows

# By row and then by column, both from 1. Only filled cells are kept, so that one far away costs no more than another.
Cells = dict[int, dict[int, str]]

_MERGED_RANGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")


class Page(NamedTuple):
    title: str
    is_hidden: bool
    cells: Cells

    def top_rows(self, count: int) -> dict[int, list[str]]:
        return {number: list(row.values()) for number, row in itertools.islice(self.cells.items(), count)}

    def header_number(self, is_header: IsHeader) -> int | None:
        return next((number for number, row in self.top_rows(TITLE_ROWS).items() if is_header(row)), None)


def sheets_of_workbook(name: str, contents: bytes, is_header: IsHeader, ledger: Ledger) -> Iterator[Sheet]:
    """Hidden sheets are left out, unless the only logs are hidden."""
    pages = pages_of(name, contents)
    header_numbers = {page.title: number for page in pages if (number := page.header_number(is_header))}
    if not header_numbers:
        raise no_header(name, (row for page in pages for row in page.top_rows(5).values()))
    visible = [page.title for page in pages if page.title in header_numbers and not page.is_hidden]
    logs = visible or list(header_numbers)
    for page in pages:
        if page.title in logs:
            sheet = _sheet_of_page(name, page, header_numbers[page.title], ledger)
            yield dataclasses.replace(sheet, title=page.title, has_siblings=len(logs) > 1)
        elif page.title in header_numbers:
            ledger.leave_out(name, f"the sheet {page.title!r}", "it is hidden; unhide it to have it read")
        elif page.cells:
            ledger.leave_out(name, f"the sheet {page.title!r}", "it holds no flip log")


def _sheet_of_page(name: str, page: Page, header_number: int, ledger: Ledger) -> Sheet:
    from openpyxl.utils import get_column_letter

    header = page.cells[header_number]
    body = {number: row for number, row in page.cells.items() if number > header_number}
    used = sorted(set(header).union(*body.values()))
    columns = [column for column in used if column <= max(header)]
    for column in used[len(columns) :]:
        ledger.leave_out(name, f"column {get_column_letter(column)} of the sheet {page.title!r}", "it has no header")
    rows = [tuple(row.get(column, "") for column in columns) for row in body.values()]
    titles = [header.get(column, f"column {column}") for column in columns]
    return sheet_of_rows(name, titles, rows, body)


def pages_of(name: str, contents: bytes) -> list[Page]:
    try:
        unpacked_size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(contents)).infolist())
        check_size(f"{name}, unpacked", unpacked_size, "save it as CSV")
        with warnings.catch_warnings(action="ignore"):
            worksheets = _workbook(contents, values=True).worksheets
            return [Page(sheet.title, sheet.sheet_state != "visible", _cells(sheet, contents)) for sheet in worksheets]
    except LogError:
        raise
    except Exception as error:  # A damaged archive fails in many ways.
        raise LogError(f"{name}: it cannot be opened as an Excel workbook ({error})") from None


def _workbook(contents: bytes, values: bool) -> Any:
    """With its formulas' stored values, or else with the formulas."""
    import openpyxl

    return openpyxl.load_workbook(io.BytesIO(contents), read_only=True, data_only=values)


def _cells(worksheet: Any, contents: bytes) -> Cells:
    cells: Cells = {}
    without_value = set()
    for cell in _stored_cells(worksheet):
        if text := _shown(cell):
            cells.setdefault(cell.row, {})[cell.column] = text
        elif cell.data_type == "n":  # A formula that gave an empty text has another type.
            without_value.add((cell.row, cell.column))
    # openpyxl's streaming reader does not tell of merged cells, and its other reader holds every cell in memory.
    with worksheet._get_source() as source:
        xml = source.read()
    if without_value and _FORMULA.search(xml):
        for cell in _stored_cells(_workbook(contents, values=False)[worksheet.title]):
            if cell.data_type == "f" and (cell.row, cell.column) in without_value:
                cells.setdefault(cell.row, {})[cell.column] = NO_STORED_VALUE
    cells = dict(sorted(cells.items()))
    _fill_merged_cells(cells, [found.decode() for found in _MERGED_RANGE.findall(xml)])
    return cells


def _stored_cells(worksheet: Any) -> Iterator[Any]:
    from openpyxl.cell.read_only import EMPTY_CELL

    worksheet.reset_dimensions()
    return (cell for row in worksheet.iter_rows() for cell in row if cell is not EMPTY_CELL)


def _fill_merged_cells(cells: Cells, ranges: list[str]) -> None:
    """A cell that spans several rows belongs to each of them."""
    from openpyxl.utils import range_boundaries

    numbers = list(cells)
    for column, top, _, bottom in map(range_boundaries, ranges):
        if text := cells.get(top, {}).get(column):
            for number in numbers[bisect.bisect_left(numbers, top) : bisect.bisect_right(numbers, bottom)]:
                cells[number][column] = text


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it, so that 7 formatted as 000 is 007."""
    text = as_text(cell.value)
    if text.isdigit() and set(cell.number_format) == {"0"}:
        return text.zfill(len(cell.number_format))
    return text

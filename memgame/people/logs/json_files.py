"""Find the sheet in a JSON or JSON Lines file. A record is a row, and its keys are the headers."""

import dataclasses
import json
from typing import Any

from memgame.people.logs.errors import LogError, NoHeader
from memgame.people.logs.files import check_rows
from memgame.people.logs.ledger import Ledger
from memgame.people.logs.sheets import IsHeader, Sheet, as_text, no_header, sheet_of_rows

Record = dict[str, Any]

_MOST_KEYS = 1_000
_SHAPE = 'a list of records, such as [{"position": 3, "face": "cat"}, ...], or one record on each line'


def sheet_of_json(name: str, text: str, is_header: IsHeader, ledger: Ledger) -> Sheet:
    try:
        records = dict(enumerate(_records_in(json.loads(text)), start=1))
        row_word = "record"
    except RecursionError:
        raise NoHeader(f"{name}: it is nested too deeply; a log is {_SHAPE}") from None
    except ValueError as error:
        records = _records_by_line(name, text, error, ledger)
        row_word = "line"
    check_rows(name, len(records))
    headers = list(dict.fromkeys(key for record in records.values() for key in record))
    if not headers or len(headers) > _MOST_KEYS or (len(records) == 1 and not is_header(headers)):
        raise NoHeader(f"{name}: no flips were found; a log is {_SHAPE}")
    if not is_header(headers):
        raise no_header(name, [headers])
    rows = [tuple(_cell(record.get(header)) for header in headers) for record in records.values()]
    return dataclasses.replace(sheet_of_rows(name, headers, rows, records), row_word=row_word)


def _records_in(value: Any, shared: Record | None = None) -> list[Record]:
    """An object that holds one list of objects stands for those, and hands its other fields down to each."""
    if isinstance(value, list):
        return [record for item in value if isinstance(item, dict) for record in _records_in(item, shared)]
    if not isinstance(value, dict):
        return []
    lists = [key for key, item in value.items() if isinstance(item, list) and item and isinstance(item[0], dict)]
    if len(lists) != 1:
        return [_joined(shared or {}, value)]
    fields: Record = {}
    for key, item in value.items():
        if isinstance(item, dict):
            fields |= {f"{key}_{inner_key}": inner for inner_key, inner in item.items()}
        elif key != lists[0]:
            fields[key] = item
    return _records_in(value[lists[0]], _joined(shared or {}, fields))


def _joined(outer: Record, inner: Record) -> Record:
    """Where the two disagree, the outer value is kept under another key."""
    return outer | inner | {f"outer_{key}": value for key, value in outer.items() if inner.get(key, value) != value}


def _records_by_line(name: str, text: str, why_not_json: ValueError, ledger: Ledger) -> dict[int, Record]:
    lines = {number: line for number, line in enumerate(text.split("\n"), start=1) if line.strip()}
    if not lines:
        raise no_header(name, [])
    check_rows(name, len(lines))
    if _record_on(next(iter(lines.values()))) is None:
        raise NoHeader(f"{name}: this is not JSON ({why_not_json})")
    records = {}
    for number, line in lines.items():
        if (record := _record_on(line)) is not None:
            records[number] = record
        elif ledger.skips:
            ledger.leave_out(name, f"line {number}", "it is not a whole JSON record")
        else:
            raise LogError(f"{name}, line {number}: it is not a whole JSON record")
    return records


def _record_on(line: str) -> Record | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _cell(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else as_text(value)

"""The CSV file to which a board adds each flip."""

import csv
import io
import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

from memgame._text import spreadsheet_text


class Row(NamedTuple):
    """One flip. The fields are the file's columns."""

    player: str
    condition: str
    game: str
    pairs: int
    move: int
    position: int
    face: str
    pair: str
    mover: str
    time: str


_HEADER = ",".join(Row._fields)
_BYTE_ORDER_MARK = "\ufeff"  # Makes Excel show accents and symbols as they were typed.


def checked_log(path: str | os.PathLike[str]) -> Path:
    """A file that is new, or that a board wrote. Appending to any other would spoil it."""
    file = Path(path).expanduser().absolute()
    if file.exists() and file.stat().st_size > 0:
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            if opened.readline(1000).strip() != _HEADER:
                raise ValueError(f"log: {file.name} has other columns than a board writes; choose a new file")
    return file


def append(path: Path, row: Row) -> None:
    """Add a row, and wait until it is on the disk."""
    line = io.StringIO()
    csv.writer(line).writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row)
    checked_log(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.write((_needed_before_a_row(file) + line.getvalue()).encode())
        file.flush()
        os.fsync(file.fileno())


def _needed_before_a_row(file: BinaryIO) -> str:
    """The header if the file is empty, and a line ending if its last line has none."""
    size = file.seek(0, os.SEEK_END)
    if size == 0:
        return f"{_BYTE_ORDER_MARK}{_HEADER}\r\n"
    file.seek(size - 1)
    return "" if file.read(1) == b"\n" else "\r\n"

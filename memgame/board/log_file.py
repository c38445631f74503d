"""The CSV file to which a board adds each flip. A row is written whole or not at all, and only to a board's own log.

A game's rows are found by its label, which must be one that a sitting made, so that nothing else in the file has it.
"""

import codecs
import contextlib
import csv
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memgame._files import write_atomically
from memgame._text import from_spreadsheet, spreadsheet_text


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
    row: int
    column: int


_VERSION_1 = Row._fields[: Row._fields.index("row")]  # Such a log is continued without the later columns.
_HEADERS = (_VERSION_1, Row._fields)
_NEW_FILE = f"\ufeff{','.join(Row._fields)}\r\n".encode()  # The mark makes Excel show accents as they were typed.
_OTHER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_TIME_AS_WRITTEN = "0000-00-00T00:00:00.000+00:00"  # With 0 for any digit.
_REMEDY = (
    "The file is unchanged. Save it again as CSV UTF-8, with commas; or rename it and start a new game, which begins "
    "a new log."
)


class PlayedElsewhere(ValueError):
    """The log has flips of this game that this board did not make."""


class _Ending(NamedTuple):
    """How a log is to be continued."""

    sound: int  # How many of its bytes stay. Any others are what a crash left of a row.
    before_row: bytes  # The header or the line ending that it lacks.
    width: int  # How many columns it has.


def checked_log(path: str | os.PathLike[str]) -> Path:
    """A file that is new, or that is as a board wrote it. Appending to any other would spoil it."""
    file = Path(path).expanduser().absolute()
    if file.is_file():
        _ending_of(file.name, file.read_bytes())
    elif file.exists():
        raise ValueError(f"log: {file.name} is not a file; give a name such as flips.csv")
    return file


def append(path: Path, row: Row, earlier_flips: int | None = None) -> None:
    """Add a row, and wait until it is on the disk. If that fails, no part of the row is left.

    It is refused if the log has more than `earlier_flips` of its game, since the two boards would tell two stories.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    # With no buffer, closing the file cannot write what has just been taken back.
    with _alone_with(path), path.open("a+b", buffering=0) as file:
        file.seek(0)
        contents = file.readall()
        ending = _ending_of(path.name, contents)
        if earlier_flips is not None:
            _check_not_behind(contents[: ending.sound], row.game, earlier_flips)
        addition = ending.before_row + _line_of(row[: ending.width])
        if torn := contents[ending.sound :]:
            with path.with_name(f"{path.name}.torn").open("ab", buffering=0) as aside:
                _add_whole(aside, torn + b"\r\n")
            file.truncate(ending.sound)
        _add_whole(file, addition)


def rows_of_game(path: Path, game: str) -> list[dict[str, str]]:
    """The whole rows of one game, by column."""
    contents = path.read_bytes() if path.exists() else b""
    lines = contents[: _ending_of(path.name, contents).sound].splitlines()
    rows = [_cells_of(line.decode()) for line in lines if game.encode() in line]
    return [dict(zip(Row._fields, map(from_spreadsheet, cells), strict=False)) for cells in rows]


def rename_player(path: Path, game: str, player: str, flips: int) -> None:
    """Put a game of so many flips under another name. Every other byte of the log stays as it is."""
    if not path.exists():
        return
    with _alone_with(path):
        contents = path.read_bytes()
        sound = _ending_of(path.name, contents).sound
        _check_not_behind(contents[:sound], game, flips)
        lines = contents[:sound].splitlines(keepends=True)
        renamed = [_with_player(line, player) if game.encode() in line else line for line in lines]
        permissions = path.stat().st_mode
        write_atomically(path.resolve(), b"".join(renamed) + contents[sound:])
        path.chmod(permissions)


def _check_not_behind(contents: bytes, game: str, flips: int) -> None:
    if contents.count(game.encode()) > flips:
        raise PlayedElsewhere(f"log: the game {game} has been continued on another board")


def _with_player(line: bytes, player: str) -> bytes:
    _, *others = map(from_spreadsheet, _cells_of(line.decode()))
    return _line_of((player, *others))


def _line_of(cells: tuple[str | int, ...]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue().encode()


@contextlib.contextmanager
def _alone_with(path: Path) -> Iterator[None]:
    """Keep other boards from undoing this one's work. The lock is on the folder, since the file may be replaced."""
    with contextlib.ExitStack() as on_leaving:
        with contextlib.suppress(ImportError, OSError):  # Windows, browsers and some network drives have no such lock.
            from fcntl import LOCK_EX, flock

            folder = os.open(path.resolve().parent, os.O_RDONLY)
            on_leaving.callback(os.close, folder)
            flock(folder, LOCK_EX)
        yield


def _add_whole(file: io.FileIO, addition: bytes) -> None:
    size = file.seek(0, os.SEEK_END)
    try:
        rest = addition
        while rest:
            written = file.write(rest)
            if not written:
                raise OSError("the disk took no more of the log")
            rest = rest[written:]
        os.fsync(file.fileno())
    except BaseException:
        file.seek(size)
        if addition.startswith(file.readall()):  # Without a lock, it might be another board's.
            file.truncate(size)
        raise


def _ending_of(name: str, contents: bytes) -> _Ending:
    written = contents.rstrip(b"\0")  # A power cut can leave zeros where the last bytes should be.
    if _NEW_FILE.startswith(written):  # Nothing yet, or no more than a header.
        return _Ending(0, _NEW_FILE, len(Row._fields))
    header = _header_of(name, written)
    last_line_start = max(written.rfind(b"\n"), written.rfind(b"\r")) + 1
    last_line = written[last_line_start:]
    if not last_line:
        return _Ending(len(written), b"\n" if written.endswith(b"\r") else b"", len(header))
    if last_line_start == 0 or _is_whole(last_line, header):
        return _Ending(len(written), b"\r\n", len(header))
    if written.count(b'"', 0, last_line_start) % 2:
        raise ValueError(f"log: {name} ends inside a quotation mark that is never closed. {_REMEDY}")
    return _Ending(last_line_start, b"", len(header))


def _header_of(name: str, written: bytes) -> tuple[str, ...]:
    """The columns of a log that a board can add to. Any other raises a ValueError that says what to do."""
    if written.startswith(_OTHER_MARKS) or b"\0" in written[:4]:
        raise ValueError(f"log: {name} has been saved as UTF-16, and the board writes UTF-8. {_REMEDY}")
    first_line = re.split(rb"[\r\n]", written[:1000])[0].decode("utf-8-sig", errors="replace")
    header = _cells_of(first_line)
    if header not in _HEADERS:
        for delimiter, called in [(";", "semicolons"), ("\t", "tabs")]:
            if _cells_of(first_line, delimiter) in _HEADERS:
                raise ValueError(f"log: {name} has been saved with {called}, and the board writes commas. {_REMEDY}")
        raise ValueError(f"log: {name} has other columns than a board writes; choose a new file")
    try:
        codecs.getincrementaldecoder("utf-8")().decode(written, final=False)  # A torn row may end in half a letter.
    except UnicodeDecodeError:
        cause = "has been saved in another encoding than UTF-8, so adding to it would garble its names"
        raise ValueError(f"log: {name} {cause}. {_REMEDY}") from None
    return header


def _cells_of(line: str, delimiter: str = ",") -> tuple[str, ...]:
    try:
        return tuple(next(csv.reader([line.strip()], delimiter=delimiter)))
    except csv.Error:
        return ()


def _is_whole(line: bytes, header: tuple[str, ...]) -> bool:
    """Whether a line with no ending lacks only that, as when an editor has trimmed it."""
    cells = _cells_of(line.decode(errors="replace"))
    if len(cells) < len(header):
        return False
    if header != _VERSION_1:
        return cells[-1] != ""
    time = re.sub(r"\d", "0", cells[-1])
    return time == _TIME_AS_WRITTEN or not _TIME_AS_WRITTEN.startswith(time)

"""List the files of a log: one file, a folder, or a zip that stands for a folder."""

import contextlib
import functools
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from memgame.people.logs.errors import LogError, TooLarge
from memgame.people.logs.ledger import WHOLE_FILE, Ledger

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", *JSON_SUFFIXES)


class File(NamedTuple):
    name: str  # Its path within the folder.
    size: int
    read: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def is_folder(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


@contextlib.contextmanager
def files_at(path: Path, ledger: Ledger) -> Iterator[list[File]]:
    """The files that may hold logs, in natural order."""
    if not path.exists():
        raise FileNotFoundError(f"there is no file or folder {str(path)!r}")
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            on_disk = [_on_disk(file, file.relative_to(path).as_posix()) for file in path.rglob("*") if file.is_file()]
            files = _logs_among(on_disk, path, ledger)
        elif is_folder(path):
            files = _logs_among(_members_of(stack.enter_context(_opened_zip(path))), path, ledger)
        else:
            files = [_on_disk(path, path.name)]
        check_size(str(path), sum(file.size for file in files), "read it in parts")
        yield files


def check_size(name: str, size: int, advice: str) -> None:
    if size > MAX_BYTES:
        raise TooLarge(f"{name}: {size / 1e6:,.0f} MB is over the limit of {MAX_BYTES // 10**6} MB; {advice}")


def check_rows(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise TooLarge(f"{name}: more than the limit of {MAX_ROWS:,} rows; read the log in parts")


def _on_disk(path: Path, name: str) -> File:
    return File(unicodedata.normalize("NFC", name), path.stat().st_size, path.read_bytes)


def _opened_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise LogError(f"{path.name}: the zip is damaged or cut short ({error})") from None


def _members_of(archive: zipfile.ZipFile) -> list[File]:
    def unpacked(member: zipfile.ZipInfo, name: str) -> bytes:
        try:
            return archive.read(member)
        except Exception as error:  # A damaged or locked archive fails in many ways.
            cause = "it needs a password" if member.flag_bits & 1 else error
            raise LogError(f"{name}: it cannot be unpacked ({cause})") from None

    members = [member for member in archive.infolist() if not member.is_dir()]
    paths = [PurePosixPath(unicodedata.normalize("NFC", member.filename).replace("\\", "/")) for member in members]
    files = []
    uses: Counter[PurePosixPath] = Counter()  # Unlike a folder, a zip can hold two files of one name.
    for member, path in zip(members, paths, strict=True):
        uses[path] += 1
        name = str(path if uses[path] == 1 else path.with_stem(f"{path.stem} ({uses[path]})"))
        files.append(File(name, member.file_size, functools.partial(unpacked, member, name)))
    return files


def _logs_among(files: list[File], folder: Path, ledger: Ledger) -> list[File]:
    visible = sorted((file for file in files if not _is_hidden(file)), key=_natural_order)
    logs = [file for file in visible if file.suffix in _SUFFIXES]
    if not logs:
        raise LogError(f"{folder} holds no {', '.join(_SUFFIXES)} file")
    for file in visible:
        if file.suffix == ".zip":
            ledger.leave_out(file.name, WHOLE_FILE, "a zip inside a folder is not opened; unpack it first")
        elif file.suffix not in _SUFFIXES:
            ledger.leave_out(file.name, WHOLE_FILE, "only CSV, TSV, xlsx and JSON files are read")
    return logs


def _is_hidden(file: File) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in file.name.split("/"))


def _natural_order(file: File) -> tuple[list[int | str], str]:
    """A key that puts p9 before p10."""
    parts = re.split(r"(\d+)", file.name.lower())
    return [int(part) if part.isdecimal() else part for part in parts], file.name

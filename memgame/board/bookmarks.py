"""Find the game that a board left unfinished, so that running its cell again can resume it.

The log has the game's flips. A bookmark adds what the log lacks, such as the seed of the deal. It is a hidden file
beside the log, named after the board's arguments, and is removed when the game ends.
"""

import contextlib
import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from memgame._files import write_atomically

_FORMAT = {"memgame_bookmark": 1}


class Bookmark(NamedTuple):
    game: str  # Its label in the log.
    seed: int
    pairs: int
    opponent: str  # As the menu has it.
    columns: int


def key_of(*arguments: object) -> str:
    return hashlib.sha256(json.dumps(arguments, default=str).encode()).hexdigest()[:12]


def write(log: Path, key: str, bookmark: Bookmark) -> None:
    with contextlib.suppress(OSError):  # A log can be open to writing in a folder that is not. Play goes on.
        write_atomically(_path(log, key), json.dumps(_FORMAT | bookmark._asdict()))


def read(log: Path, key: str) -> Bookmark | None:
    try:
        stored = json.loads(_path(log, key).read_bytes())
        return Bookmark(*(stored[field] for field in Bookmark._fields))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def remove(log: Path, key: str, game: str) -> None:
    """Unless it now marks another game."""
    bookmark = read(log, key)
    if bookmark and bookmark.game == game:
        _path(log, key).unlink(missing_ok=True)


def _path(log: Path, key: str) -> Path:
    return log.with_name(f".{log.name}.{key}.bookmark")

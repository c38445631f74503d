"""Scratch folders. One that a killed run has left behind is removed by the next run."""

import contextlib
import re
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

_NAME = re.compile(r"\.memgame-[a-z0-9_]{8}")


@contextlib.contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    clear_abandoned(parent)
    folder = parent.resolve() / f".memgame-{secrets.token_hex(4)}"
    with _held(folder):
        folder.mkdir(mode=0o700)
        yield folder


def clear_abandoned(parent: Path) -> None:
    for folder in parent.glob(".memgame-*"):
        if _NAME.fullmatch(folder.name) and folder.is_dir():
            with contextlib.suppress(OSError), _held(folder):  # A live run holds its lock.
                pass


@contextlib.contextmanager
def _held(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, which the system frees if we are killed. Afterwards, remove both."""
    lock = folder.with_name(f"{folder.name}.lock")
    with FileLock(lock, timeout=0) as held:
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            held.release()
            lock.unlink(missing_ok=True)

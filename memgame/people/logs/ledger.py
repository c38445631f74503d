"""The account of one read: which column served for what, what was left out, and what is in doubt."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from memgame._text import first_few
from memgame.people.logs.errors import LogError, TooLarge

WHOLE_FILE = "the whole file"
_MOST_TOLD_APART = 5


class LeftOut(NamedTuple):
    file: str
    what: str
    why: str

    def __str__(self) -> str:
        subject = self.file if self.what == WHOLE_FILE else f"{self.file}: {self.what}"
        return f"{subject} was left out: {self.why}"


class Role(NamedTuple):
    """In this file, this header served as this native column."""

    role: str
    header: str
    file: str


@dataclass
class Ledger:
    skips: bool
    roles: list[Role] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    _files_of_doubt: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def leave_out(self, file: str, what: str, why: str) -> None:
        self.left_out.append(LeftOut(file, what, why))

    def leave_out_file(self, file: str, error: LogError) -> None:
        self.leave_out(file, WHOLE_FILE, str(error).removeprefix(file).lstrip(":, "))

    def note(self, doubt: str, file: str = "") -> None:
        """A doubt that several files raise becomes one note."""
        self._files_of_doubt[doubt] += [file] if file else []

    @contextlib.contextmanager
    def skipping(self, file: str) -> Iterator[None]:
        """Where faults are skipped, a file that fails inside this block is left out."""
        try:
            yield
        except LogError as error:
            if isinstance(error, TooLarge) or not self.skips:
                raise
            self.leave_out_file(file, error)
        except OSError as error:
            if not self.skips:
                raise
            self.leave_out(file, WHOLE_FILE, f"it cannot be opened ({error.strerror})")

    def notes(self) -> list[str]:
        return [f"{first_few(files)}: {doubt}" if files else doubt for doubt, files in self._files_of_doubt.items()]

    def omissions(self) -> list[str]:
        """A sentence for each thing left out. Many whole files that share a reason share a sentence."""
        files_for = defaultdict(list)
        for entry in self.left_out:
            if entry.what == WHOLE_FILE:
                files_for[entry.why].append(entry.file)
        common = {why: files for why, files in files_for.items() if len(files) > _MOST_TOLD_APART}
        together = [f"{first_few(files)} were left out: {why}" for why, files in common.items()]
        return together + [str(entry) for entry in self.left_out if entry.what != WHOLE_FILE or entry.why not in common]

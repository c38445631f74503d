"""Show what was understood of a log."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from memgame._text import counted, first_few, terminal_text
from memgame.people.fitting.flips import Flips, prepared
from memgame.people.logs.ledger import Ledger, LeftOut, Role
from memgame.people.logs.options import checked_options
from memgame.people.logs.reading import Source, read_with_ledger

_MOST_PLAYERS_SHOWN = 40


class LogSummary:
    """What `inspect_log` understood of a log. Print it to see all of it.

    Attributes:
        log: the flips, as `read_log` gives them.
        columns: a row for each `header` that was used, with its `role` and the `files` that have it.
        left_out: a row for each thing that was not read, with its `file`, `what` it is, and `why`.
        notes: a sentence for each guess that may be wrong, with the option that settles it.

    Examples:
        >>> import pandas as pd
        >>> clicks = pd.DataFrame({"Student": "sam", "Pos": [1, 2], "Face": ["cat", "cat"]})
        >>> inspect_log(clicks).players[["games", "flips"]]  # doctest: +NORMALIZE_WHITESPACE
                games  flips
        player
        sam         1      2
    """

    def __init__(self, _reading: tuple[pd.DataFrame, Ledger, str]) -> None:
        log, ledger, name = _reading
        self.log = log
        self.left_out = pd.DataFrame(ledger.left_out, columns=list(LeftOut._fields))
        self.notes = ledger.notes()
        roles = pd.DataFrame(ledger.roles, columns=list(Role._fields))
        self.columns = roles.groupby(["role", "header"], sort=False).file.agg(_few_files).reset_index(name="files")
        self._omissions = ledger.omissions()
        self._name = name

    @functools.cached_property
    def players(self) -> pd.DataFrame:
        """A row for each player, with their `games`, `flips`, `fitted_flips` and `files`.

        A flip is not fitted if it is a computer's, if it was hinted, or if the log hides faces that the player saw.
        """
        log, flips = self._arrays
        of_flips = {"player": log.get("player", ""), "file": log.get("file", self._name), "fitted": flips.counted}
        of_games = {"player": ("player", "first"), "file": ("file", "first"), "flips": ("fitted", "size")}
        games = pd.DataFrame(of_flips).groupby(flips.game).agg(**of_games, fitted_flips=("fitted", "sum"))
        return games.groupby("player", sort=False).agg(
            games=("flips", "size"),
            flips=("flips", "sum"),
            fitted_flips=("fitted_flips", "sum"),
            files=("file", _few_files),
        )

    def text(self, notes: bool = True) -> str:
        """The summary as plain text.

        Args:
            notes: whether to include the notes.

        Returns:
            The counts, the columns, the players and what was left out.

        Examples:
            >>> import pandas as pd
            >>> print(inspect_log(pd.DataFrame({"Pos": [1, 2], "Face": ["cat", "cat"]})).text())
            Read 2 flips in 1 game. The log names no player, so all are taken as one person's.
            Columns: position from 'Pos', face from 'Face'.
            Nothing was left out.
        """
        lines = [self._counts(), self._roles()]
        if len(self.players) > 1:
            lines += ["", *self._table_of_players(), ""]
        lines += _listed("Left out:", self._omissions) or ["Nothing was left out."]
        if notes:
            lines += _listed("In doubt:", self.notes)
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.text()

    @functools.cached_property
    def _arrays(self) -> tuple[pd.DataFrame, Flips]:
        return prepared(self.log)

    def _counts(self) -> str:
        games, flips, fitted = (int(self.players[name].sum()) for name in ("games", "flips", "fitted_flips"))
        counts = f"Read {counted(flips, 'flip')} in {counted(games, 'game')}"
        if "player" not in self.log:
            counts += ". The log names no player, so all are taken as one person's"
        elif len(self.players) == 1:
            counts += f" by 1 player, {self.players.index[0]!r}"
        else:
            counts += f" by {counted(len(self.players), 'player')}"
        if fitted == flips:
            return f"{counts}."
        own = int(self._arrays[1].own.sum())
        reasons = {
            "made by a computer or after a hint": flips - own,
            "made after faces that the log does not give": own - fitted,
        }
        unfitted = "; ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
        return f"{counts}.\nOf these flips, {fitted:,} are fitted. The rest are only watched: {unfitted}."

    def _roles(self) -> str:
        headers = self.columns.groupby("role", sort=False).header.agg(list)
        roles = [
            role if its == [role] else f"{role} from {' or '.join(map(repr, its))}" for role, its in headers.items()
        ]
        return f"Columns: {', '.join(roles)}."

    def _table_of_players(self) -> list[str]:
        shown = self.players.head(_MOST_PLAYERS_SHOWN)
        names = [terminal_text(name) or "(blank)" for name in shown.index]
        width = max(map(len, ["player", *names]))
        has_files = "file" in self.log
        lines = [f"{'player':{width}}  games    flips   fitted{'  files' if has_files else ''}"]
        for name, row in zip(names, shown.itertuples(), strict=True):
            files = f"  {terminal_text(row.files)}" if has_files else ""
            lines.append(f"{name:{width}} {row.games:6,} {row.flips:8,} {row.fitted_flips:8,}{files}")
        if len(self.players) > len(shown):
            lines.append(f"and {len(self.players) - len(shown):,} more")
        return lines


def inspect_log(
    source: Source,
    columns: Mapping[str, Any] | None = None,
    *,
    pairs: int | None = None,
    errors: str = "raise",
    player_from: str | None = None,
    person: str | Iterable[str] | None = None,
    duplicates: str = "drop",
) -> LogSummary:
    """Read a log as `read_log` does, and give an account of it in place of warnings.

    Args:
        source: the file, the folder, the zip or the DataFrame.
        columns: as for `read_log`.
        pairs: as for `read_log`.
        errors: as for `read_log`.
        player_from: as for `read_log`.
        person: as for `read_log`.
        duplicates: as for `read_log`.

    Returns:
        The log, with its players, the columns that were used, what was left out, and what is in doubt.

    Examples:
        >>> import pandas as pd
        >>> clicks = pd.DataFrame({"game": [1, 1, 2, 2], "position": [1, 2, 1, 1], "face": "cat"})
        >>> summary = inspect_log(clicks, errors="skip")
        >>> len(summary.log), summary.left_out.why[0]
        (2, 'row 3: the card at position 1 is already face up')
    """
    options = checked_options(columns, pairs, errors, player_from, person, duplicates)
    return LogSummary(read_with_ledger(source, options))


def _few_files(files: Iterable[str]) -> str:
    return first_few(files, most=3)


def _listed(heading: str, items: list[str]) -> list[str]:
    return [heading, *(f"- {terminal_text(item)}" for item in items)] if items else []

"""A sweep's folder: its parameters, and a Parquet file for each setting that is complete."""

import json
import os
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from memgame import _checks
from memgame._files import write_atomically
from memgame.memory import Memory

FORMAT = 1
_PARAMETERS = "_sweep.json"  # Parquet readers pass over names that begin with an underscore or a dot.

Setting = tuple[int, Memory]
Columns = dict[str, np.ndarray]


class SweepFolder:
    """A folder that is new, empty, or holds a sweep."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        _checks.installed("parquet", "saving a sweep", ["pyarrow"])
        if not isinstance(folder, str | os.PathLike):
            raise TypeError(f"folder must be a path, not {folder!r}")
        self.folder = Path(folder).expanduser()
        self._saved: dict[str, Any] = {}
        if (self.folder / _PARAMETERS).exists():
            self._saved = self._read_parameters()
        elif self.folder.is_file() or any(not path.name.startswith(".") for path in self.folder.glob("*")):
            raise ValueError(f"folder: {self.folder} holds something other than a sweep; choose a new or empty one")

    @property
    def seed(self) -> int | None:
        return self._saved.get("seed")

    def resume(self, settings: Sequence[Setting], games: int, seed: int, row_kind: str) -> dict[int, Columns]:
        """Begin this sweep, or check that it is the one begun here. Returns the results of the settings saved."""
        listed = [[pairs, *astuple(memory)] for pairs, memory in settings]
        wanted = {"memgame_sweep": FORMAT, "seed": seed, "games": games, "rows": row_kind, "settings": listed}
        if not self._saved:
            write_atomically(self.folder / _PARAMETERS, json.dumps(wanted) + "\n")
        elif differing := [name for name in wanted if wanted[name] != self._saved.get(name)]:
            was = ", ".join(map(self._described, differing))
            raise ValueError(f"folder: {self.folder} holds a sweep with {was}; repeat those, or choose another folder")
        return {number: self._read(number) for number in range(len(settings)) if self._path(number).exists()}

    def save(self, number: int, rows: pd.DataFrame) -> None:
        write_atomically(self._path(number), rows.to_parquet(index=False))

    def _described(self, name: str) -> str:
        return "other settings" if name == "settings" else f"{name}={self._saved.get(name)}"

    def _path(self, number: int) -> Path:
        return self.folder / f"setting-{number:06}.parquet"

    def _read_parameters(self) -> dict[str, Any]:
        path = self.folder / _PARAMETERS
        try:
            saved = json.loads(path.read_text(encoding="utf-8-sig"))
            found = saved["memgame_sweep"]
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"folder: {path} is damaged, so the sweep cannot resume") from None
        if found != FORMAT:
            raise ValueError(f"folder: {self.folder} has format {found}, from a later memgame")
        return saved

    def _read(self, number: int) -> Columns:
        path = self._path(number)
        try:
            rows = pd.read_parquet(path)
            first_result = rows.columns.get_loc("lapse") + 1
            return {name: rows[name].to_numpy() for name in rows.columns[first_result:]}
        except (OSError, ValueError, KeyError):
            raise ValueError(f"folder: {path} is damaged; delete it, and it will be played again") from None

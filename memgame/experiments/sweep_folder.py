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
from memgame._engine.plans import Plan
from memgame._engine.simulators import Simulator
from memgame._files import write_atomically
from memgame.experiments.at_the_table import TableSimulator
from memgame.experiments.settings import RESULT_COLUMNS, Setting, description
from memgame.memory import Memory

FORMAT_OF_MEMORIES, FORMAT_WITH_PLAYERS = 1, 2
_PARAMETERS = "_sweep.json"  # Parquet readers pass over names that begin with an underscore or a dot.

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

    def resume(self, settings: Sequence[Setting], plan: Plan, row_kind: str) -> dict[int, Columns]:
        """Begin this sweep, or check that it is the one begun here. Returns the results of the settings saved."""
        listed = [_listed(*each, plan.games) for each in zip(settings, plan.simulators, strict=True)]
        wanted = {"seed": plan.seed, "games": plan.games, "rows": row_kind, "settings": listed}
        if not self._saved:
            has_players = any(not isinstance(setting.player, Memory) for setting in settings)
            version = FORMAT_WITH_PLAYERS if has_players else FORMAT_OF_MEMORIES
            write_atomically(self.folder / _PARAMETERS, json.dumps({"memgame_sweep": version, **wanted}) + "\n")
        elif differing := [name for name in wanted if wanted[name] != self._saved.get(name)]:
            was = ", ".join(map(self._described, differing))
            raise ValueError(f"folder: {self.folder} holds a sweep with {was}; repeat those, or choose another folder")
        return {number: self._read(number) for number in range(len(settings)) if self._path(number).exists()}

    def save(self, number: int, rows: pd.DataFrame) -> None:
        write_atomically(self._path(number), rows.to_parquet(index=False))

    def _described(self, name: str) -> str:
        if name != "settings":
            return f"{name}={self._saved.get(name)}"
        has_players = self._saved["memgame_sweep"] == FORMAT_WITH_PLAYERS
        return "other settings, or a player that has been edited since" if has_players else "other settings"

    def _path(self, number: int) -> Path:
        return self.folder / f"setting-{number:06}.parquet"

    def _read_parameters(self) -> dict[str, Any]:
        path = self.folder / _PARAMETERS
        try:
            saved = json.loads(path.read_text(encoding="utf-8-sig"))
            found = saved["memgame_sweep"]
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"folder: {path} is damaged, so the sweep cannot resume") from None
        if found not in (FORMAT_OF_MEMORIES, FORMAT_WITH_PLAYERS):
            raise ValueError(f"folder: {self.folder} has format {found}, from a later memgame")
        return saved

    def _read(self, number: int) -> Columns:
        path = self._path(number)
        try:
            rows = pd.read_parquet(path)
        except (OSError, ValueError):
            rows = pd.DataFrame()
        if "setting" not in rows:
            raise ValueError(f"folder: {path} is damaged; delete it, and it will be played again")
        return {name: rows[name].to_numpy() for name in rows if name in RESULT_COLUMNS}


def _listed(setting: Setting, simulator: Simulator, games: int) -> list[Any]:
    """A setting as the folder's parameters have it. A player's values are text, because JSON has no infinity."""
    pairs, player = setting
    if isinstance(player, Memory):
        return [pairs, *astuple(player)]
    parameters = {name: str(value) for name, value in description(player).items()}
    if isinstance(simulator, TableSimulator):
        return [pairs, parameters, simulator.fingerprint(games)]
    return [pairs, parameters]

"""A sweep's folder: its parameters, and a Parquet file for each setting that is complete."""

import json
import os
from dataclasses import astuple
from pathlib import Path
from typing import Any

import pandas as pd

from memgame import _checks
from memgame._files import write_atomically
from memgame.lapses.batches import Plan

FORMAT = 1
_PARAMETERS = "_sweep.json"  # Parquet readers pass over names that begin with an underscore or a dot.


class Store:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        _checks.installed("parquet", "saving a sweep", ["pyarrow"])
        self.folder, self._saved = Path(folder).expanduser(), dict[str, Any]()
        if (self.folder / _PARAMETERS).exists():
            try:
                self._saved = json.loads((self.folder / _PARAMETERS).read_text(encoding="utf-8-sig"))
                found = self._saved["memgame_sweep"]
            except (ValueError, KeyError, TypeError):
                raise ValueError(
                    f"folder: {self.folder / _PARAMETERS} is damaged, so the sweep cannot resume"
                ) from None
            if found != FORMAT:
                raise ValueError(f"folder: {self.folder} has format {found}, from a later memgame")
        elif self.folder.is_file() or any(not path.name.startswith(".") for path in self.folder.glob("*")):
            raise ValueError(f"folder: {self.folder} holds something other than a sweep; choose a new or empty one")

    @property
    def seed(self) -> int | None:
        return self._saved.get("seed")

    def resume(self, plan: Plan) -> dict[int, dict[str, Any]]:
        """Begin this plan, or check that it is the one begun here. Returns the result columns of the settings saved."""
        rows = "sizes" if plan.record else "counts" if plan.tally else "games"
        settings = [[pairs, *astuple(memory)] for pairs, memory in plan.settings]
        wanted = {"memgame_sweep": FORMAT, "seed": plan.seed, "games": plan.games, "rows": rows, "settings": settings}
        if not self._saved:
            write_atomically(self.folder / _PARAMETERS, json.dumps(wanted) + "\n")
        elif differing := [name for name in wanted if wanted[name] != self._saved.get(name)]:
            was = ", ".join("other settings" if n == "settings" else f"{n}={self._saved.get(n)}" for n in differing)
            raise ValueError(f"folder: {self.folder} holds a sweep with {was}; repeat those, or choose another folder")
        return {number: self._read(number) for number in range(len(settings)) if self._path(number).exists()}

    def save(self, number: int, table: pd.DataFrame) -> None:
        write_atomically(self._path(number), table.to_parquet(index=False))

    def _path(self, number: int) -> Path:
        return self.folder / f"setting-{number:06}.parquet"

    def _read(self, number: int) -> dict[str, Any]:
        try:
            table = pd.read_parquet(self._path(number))
            return {name: table[name].to_numpy() for name in table.columns[table.columns.get_loc("lapse") + 1 :]}
        except (OSError, ValueError, KeyError):
            raise ValueError(
                f"folder: {self._path(number)} is damaged; delete it, and it will be played again"
            ) from None

"""A progress bar that appears only on long runs, and is sparing in batch logs."""

import os
import sys
from typing import Any

from tqdm import tqdm


class _Bar(tqdm):
    monitor_interval = 0  # The monitor is a thread, which a browser cannot start.

    def update(self, n: Any = 1) -> Any:
        # A bar that first appeared at its last step would only leave an empty box in a notebook.
        return None if self.total is not None and self.n + n >= self.total else super().update(n)


def progress_bar(total: float, label: str, shown: bool = True) -> Any:
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return _Bar(
        total=total,
        desc=label,
        bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left",
        delay=2 if watched else 5,
        mininterval=0.5 if watched else 30,
        miniters=0,
        leave=False,
        disable=not shown or os.environ.get("MEMGAME_PROGRESS") == "0",
    )

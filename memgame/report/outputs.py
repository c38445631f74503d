"""Show a notebook's figures, and save them and their tables when it is given a folder."""

import io
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from memgame._files import write_atomically
from memgame._text import spreadsheet_text
from memgame.pipeline.parameters import checked_value
from memgame.report.prose import say


class Outputs:
    """Where a notebook's results go: `folder`/figures and `folder`/data, or nowhere if `folder` is None."""

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        folder = checked_value("out", folder)
        self.folder = None if folder is None else Path(folder)

    def figure(self, name: str, caption: str, data: pd.DataFrame | None = None) -> None:
        """Show the current figure with its caption. Save it as PNG and PDF, and `data` under the same name."""
        caption = " ".join(caption.split())
        if self.folder is not None:
            # No date and no version, so that a rerun gives the same bytes. The gallery reads the PNG's caption.
            self._save(self.folder / "figures" / f"{name}.png", {"Description": caption, "Software": None})
            plt.gcf().set_layout_engine("none")  # Laying it out again for each format would double the time.
            self._save(self.folder / "figures" / f"{name}.pdf", {"Subject": caption, "CreationDate": None})
        if data is not None:
            self.table(name, data)
        plt.show()
        say(caption)

    def table(self, name: str, table: pd.DataFrame) -> None:
        """Save a table as CSV, with its index if that has a name."""
        if self.folder is not None:
            table = table.reset_index(drop=not any(table.index.names), allow_duplicates=True)
            for column in table.select_dtypes(exclude="number"):
                table[column] = table[column].map(
                    lambda cell: spreadsheet_text(cell) if isinstance(cell, str) else cell
                )
            text = table.to_csv(index=False, float_format="%.8g", lineterminator="\n")
            write_atomically(self.folder / "data" / f"{name}.csv", text)

    @staticmethod
    def _save(path: Path, metadata: dict[str, Any]) -> None:
        contents = io.BytesIO()
        plt.gcf().savefig(contents, format=path.suffix[1:], dpi=150, metadata=metadata)
        write_atomically(path, contents.getvalue())

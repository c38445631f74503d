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
    """Where a notebook's figures and tables go.

    Args:
        folder: the folder that receives `figures/` and `data/`. With None, nothing is saved.

    >>> Outputs("results").folder.name
    'results'
    """

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        folder = checked_value("out", folder)
        self.folder = None if folder is None else Path(folder)

    def figure(self, name: str, caption: str, data: pd.DataFrame | None = None) -> None:
        """Show the current figure with its caption, and save it as PNG and PDF.

        Args:
            name: the files' name, without an ending.
            caption: Markdown. It is also stored in the files.
            data: the numbers behind the figure, to be saved under the same name.

        >>> import matplotlib.pyplot as plt
        >>> lines = plt.plot([1, 2], [1, 8 / 3])
        >>> Outputs().figure("curve", "The mean length.")
        {'text/markdown': 'The mean length.', ...}
        >>> plt.close()
        """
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
        """Save a table as CSV, to eight significant digits.

        Args:
            name: the file's name, without an ending.
            table: its index is saved only if it has a name.

        >>> import pathlib, tempfile
        >>> import pandas as pd
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Outputs(folder).table("means", pd.DataFrame({"pairs": [2], "moves": [8 / 3]}))
        ...     print(pathlib.Path(folder, "data", "means.csv").read_text())
        pairs,moves
        2,2.6666667
        """
        if self.folder is None:
            return
        frame = table.reset_index(drop=not any(table.index.names), allow_duplicates=True)
        for column in frame.select_dtypes(exclude="number"):
            frame[column] = frame[column].map(lambda cell: spreadsheet_text(cell) if isinstance(cell, str) else cell)
        text = frame.to_csv(index=False, float_format="%.8g", lineterminator="\n")
        write_atomically(self.folder / "data" / f"{name}.csv", text)

    @staticmethod
    def _save(path: Path, metadata: dict[str, Any]) -> None:
        contents = io.BytesIO()
        plt.gcf().savefig(contents, format=path.suffix[1:], dpi=150, metadata=metadata)
        write_atomically(path, contents.getvalue())

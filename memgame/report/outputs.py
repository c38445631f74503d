"""Show a notebook's figures, and save them and their tables when it is given a folder."""

import io
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from memgame._files import write_atomically
from memgame._latex import latex_table
from memgame._text import spreadsheet_text
from memgame.pipeline.appearance import CAPTIONS, FIGURE_FORMATS, FOLDER_VARIABLE, checked_formats
from memgame.pipeline.parameters import checked_value
from memgame.report import style
from memgame.report.column import fit_to_column
from memgame.report.greyscale import remove_colour
from memgame.report.prose import say

_PLAIN_NAME = re.compile(r"[^./\\\x00-\x1f][^/\\\x00-\x1f]*")


class Outputs:
    """Where a notebook's figures and tables go.

    Args:
        folder: the folder that receives `figures/` and `data/`. By default it is the one that `memgame figures` gives,
            through the variable MEMGAME_OUT. With neither, nothing is saved.
        formats: any of "png", "pdf" and "svg" for figures, and "tex" for tables in LaTeX as well as CSV. By default
            they are those of `memgame figures --format`, through MEMGAME_FORMAT, or else PNG and PDF.

    >>> Outputs("results").folder.name
    'results'
    """

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, formats: str | Iterable[str] | None = None
    ) -> None:
        folder = checked_value("out", folder) or os.environ.get(FOLDER_VARIABLE)
        self.folder = Path(folder) if folder else None
        self._formats = checked_formats(formats)
        style.use_style_asked_for()

    def figure(self, name: str, caption: str, data: pd.DataFrame | None = None) -> None:
        """Fit the current figure to the style, show it with its caption, and save it in each format.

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
        _check_name(name)
        if not plt.get_fignums():
            raise ValueError(f"there is no figure to save as {name!r}: draw it in the same cell, without plt.show()")
        caption = " ".join(caption.split())
        figure = plt.gcf()
        if style.in_column():
            fit_to_column(figure)
        if style.in_greyscale():
            remove_colour(figure)
        if self.folder is not None:
            self._save(figure, self.folder, name, caption)
        if data is not None:
            self.table(name, data)
        plt.show()
        say(caption)

    def table(self, name: str, table: pd.DataFrame) -> None:
        """Save a table as CSV, to eight significant digits, and with the format "tex" as LaTeX too.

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
        _check_name(name)
        if self.folder is None:
            return
        frame = table.reset_index(drop=not any(table.index.names), allow_duplicates=True)
        if "tex" in self._formats:
            write_atomically(self.folder / "data" / f"{name}.tex", latex_table(frame))
        for column in frame.select_dtypes(exclude="number"):
            frame[column] = frame[column].map(lambda cell: spreadsheet_text(cell) if isinstance(cell, str) else cell)
        text = frame.to_csv(index=False, float_format="%.8g", lineterminator="\n")
        write_atomically(self.folder / "data" / f"{name}.csv", text)

    def _save(self, figure: Figure, folder: Path, name: str, caption: str) -> None:
        for ending in self._formats:
            if ending in FIGURE_FORMATS:
                write_atomically(folder / "figures" / f"{name}.{ending}", _picture(figure, ending, caption))
                figure.set_layout_engine("none")  # Laying it out again for each format would double the time.
        if os.environ.get(FOLDER_VARIABLE):
            write_atomically(folder / CAPTIONS / f"{name}.txt", caption)


def _check_name(name: object) -> None:
    if not isinstance(name, str):
        raise TypeError(f"name must be text, not {name!r}")
    if not _PLAIN_NAME.fullmatch(name):
        raise ValueError(f"name must be a plain file name, with no folder and no leading dot, not {name!r}")


def _picture(figure: Figure, ending: str, caption: str) -> bytes:
    """A file with the caption in it, and with no date and no random names, so that a rerun gives the same bytes."""
    metadata: dict[str, dict[str, Any]] = {
        "png": {"Description": caption, "Software": None},
        "pdf": {"Subject": caption, "CreationDate": None},
        "svg": {"Description": caption, "Date": None, "Creator": None},
    }
    options: dict[Any, Any] = {"svg.hashsalt": "memgame", "savefig.dpi": 150}
    if style.in_column():
        options |= {"savefig.dpi": 300, "savefig.bbox": "standard"}  # Cropping would change the width.
    contents = io.BytesIO()
    with plt.rc_context(options):
        figure.savefig(contents, format=ending, metadata=metadata[ending])
    return contents.getvalue()

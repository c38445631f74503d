"""How a run's figures look, and the formats in which they are saved.

The pipeline tells a notebook through the environment, so a notebook needs no parameters for this.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from memgame import _checks

STYLES = ("screen", "column", "greyscale")
FIGURE_FORMATS = ("png", "pdf", "svg")
FORMATS = (*FIGURE_FORMATS, "tex")  # "tex" is for tables, which are always saved as CSV too.
USUAL_FORMATS = ("png", "pdf")

STYLE_VARIABLE = "MEMGAME_STYLE"
FORMAT_VARIABLE = "MEMGAME_FORMAT"
FOLDER_VARIABLE = "MEMGAME_OUT"  # Where `Outputs` saves if it is given no folder.
CAPTIONS = ".captions"  # In that folder, `Outputs` leaves each figure's caption for the gallery, as NAME.txt.

Names = str | Iterable[str]
"""One name, several, or several with commas between them."""


def _among(argument: str, names: Names, options: tuple[str, ...]) -> tuple[str, ...]:
    words = ",".join(map(str, _checks.several(argument, names))).lower().replace("gray", "grey").split(",")
    chosen = {_checks.one_of(argument, word.strip(), options) for word in words}
    return tuple(option for option in options if option in chosen)


def checked_style(names: Names | None) -> tuple[str, ...]:
    """A width ("screen" or "column"), then perhaps "greyscale". None stands for the environment's style."""
    style = _among("style", (os.environ.get(STYLE_VARIABLE) or "screen") if names is None else names, STYLES)
    if "screen" in style and "column" in style:
        raise ValueError("style: screen and column are two widths; choose one")
    return ("screen", "greyscale") if style == ("greyscale",) else style


def checked_formats(names: Names | None) -> tuple[str, ...]:
    """With the usual formats for figures, if none is named. None stands for the environment's formats."""
    formats = _among("format", (os.environ.get(FORMAT_VARIABLE) or USUAL_FORMATS) if names is None else names, FORMATS)
    return (*USUAL_FORMATS, "tex") if formats == ("tex",) else formats


@dataclass(frozen=True)
class Appearance:
    style: tuple[str, ...] = ("screen",)
    formats: tuple[str, ...] = USUAL_FORMATS

    @property
    def environment(self) -> dict[str, str]:
        return {STYLE_VARIABLE: ",".join(self.style), FORMAT_VARIABLE: ",".join(self.formats)}

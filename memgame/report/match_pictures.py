"""Pictures of Match Game tiles."""

import math
from collections.abc import Sequence

import matplotlib.pyplot as plt
from PIL import ImageOps

from memgame._pictures import read_picture

__all__ = ["plot_tiles"]

_TILE_PIXELS = (160, 160)


def plot_tiles(groups: dict[str, Sequence[bytes]], columns: int, captions: Sequence[str] = ()) -> None:
    """Draw titled grids of pictures side by side, in a new figure.

    Args:
        groups: for each title, the contents of its picture files.
        columns: the number of pictures in a row of each grid.
        captions: a text for each picture, the same in every grid.

    Example:
        >>> from memgame.matchgame.pictures import back
        >>> plot_tiles({"Backs": [back("Animals"), back("Words")]}, columns=2)
        >>> plt.gca().get_title()
        'Backs'
        >>> plt.close()
    """
    rows = math.ceil(max(len(pictures) for pictures in groups.values()) / columns)
    tile_inches = min(9.5 / (columns * len(groups)), 1.7)
    caption_inches = 0.4 if captions else 0
    width = tile_inches * columns * len(groups) + 0.3
    height = (tile_inches + caption_inches) * rows + 0.4
    _, panels = plt.subplots(1, len(groups), figsize=(width, height), squeeze=False)

    row_height = 1.3 if captions else 1.0
    for panel, (title, pictures) in zip(panels.flat, groups.items(), strict=True):
        for place, contents in enumerate(pictures):
            row, left = divmod(place, columns)
            top = row_height * row
            square = ImageOps.pad(read_picture(contents).on_white(), _TILE_PIXELS, color="black")
            panel.imshow(square, extent=(left + 0.02, left + 0.98, top + 0.98, top + 0.02))
            if captions:
                panel.text(left + 0.5, top + 1.02, captions[place], ha="center", va="top", size=8, parse_math=False)
        panel.set(title=title, xlim=(0, columns), ylim=(row_height * rows, 0))
        panel.set_axis_off()

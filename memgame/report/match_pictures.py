"""Pictures of Match Game tiles."""

import io
import math
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
from PIL import Image, ImageOps

__all__ = ["plot_tiles"]


def plot_tiles(groups: dict[str, Sequence[bytes]], columns: int, captions: Sequence[str] = ()) -> None:
    """Titled grids of pictures, side by side. `captions` go under the pictures of each grid."""
    rows = math.ceil(max(map(len, groups.values())) / columns)
    side = min(9.5 / (columns * len(groups)), 1.7)
    size = (side * columns * len(groups) + 0.3, (side + 0.4 * bool(captions)) * rows + 0.4)
    panels: Any = plt.subplots(1, len(groups), figsize=size, squeeze=False)[1][0]
    step = 1.3 if captions else 1.0
    for panel, (title, pictures) in zip(panels, groups.items(), strict=True):
        for place, contents in enumerate(pictures):
            x, y = place % columns, step * (place // columns)
            picture = ImageOps.pad(Image.open(io.BytesIO(contents)).convert("RGB"), (160, 160), color="black")
            panel.imshow(picture, extent=(x + 0.02, x + 0.98, y + 0.98, y + 0.02))
            if captions:
                panel.text(x + 0.5, y + 1.02, captions[place], ha="center", va="top", size=8, parse_math=False)
        panel.set(title=title, xlim=(0, columns), ylim=(step * rows, 0))
        panel.set_axis_off()

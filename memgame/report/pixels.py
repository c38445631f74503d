"""What a figure shows behind some of its parts."""

import io
from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL import Image


def behind(figure: Figure, artists: Sequence[Artist]) -> list[np.ndarray]:
    """For each artist, the lightness of the pixels that it covers, from 0 to 1. The figure must be laid out already."""
    if not artists:
        return []
    boxes = [artist.get_window_extent() for artist in artists]
    engine = figure.get_layout_engine()
    figure.set_layout_engine("none")
    for artist in artists:
        artist.set_visible(False)
    contents = io.BytesIO()
    with mpl.rc_context({"savefig.bbox": "standard", "savefig.transparent": False}):
        figure.savefig(contents, format="png", dpi=figure.dpi)
    for artist in artists:
        artist.set_visible(True)
    figure.set_layout_engine(engine or "none")

    from_bottom = np.asarray(Image.open(contents).convert("L"))[::-1] / 255
    corners = [np.clip(box.extents, 0, None).astype(int) for box in boxes]
    return [from_bottom[bottom:top, left:right] for left, bottom, right, top in corners]

"""What the cards of a board show."""

import base64
import io
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageOps

from memgame import _checks

MAX_PAIRS = 50
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
_USUAL = [*"★♥♣♠♦☀☂☎✈✂♞♫⚑⚓❄✿☾✚⚡☯ABCDEFGHJKLMNPRSTUVWXYZ2345679"]


class Face(NamedTuple):
    """A name, which the log records, and for a picture a small copy as a data URI."""

    name: str
    picture: str = ""


def _face(item: Any) -> Face:
    if not (isinstance(item, os.PathLike) or (isinstance(item, str) and item.lower().endswith(_PICTURES))):
        if not (name := " ".join(str(item).split())):
            raise ValueError("faces: one is empty")
        return Face(name)
    try:
        with Image.open(item) as opened:
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise ValueError(f"faces: {str(item)!r} cannot be opened as a picture: {error}") from None
    picture.thumbnail((240, 240))
    picture.save(contents := io.BytesIO(), "WEBP")
    return Face(Path(item).name, "data:image/webp;base64," + base64.b64encode(contents.getvalue()).decode())


def pairs_of(faces: Any) -> list[tuple[Face, Face]]:
    """From None, a folder of pictures, a mapping of associated faces, or a list of faces and of couples of faces."""
    if faces is None:
        faces = _USUAL
    elif isinstance(faces, str | os.PathLike):
        if not Path(faces).is_dir():
            raise ValueError(f"faces: {str(faces)!r} is not a folder of pictures")
        faces = sorted(p for p in Path(faces).iterdir() if p.suffix.lower() in _PICTURES and not p.name.startswith("."))
    elif isinstance(faces, Mapping):
        faces = faces.items()
    pairs = []
    for item in _checks.several("faces", faces):
        both = [*map(_face, item)] if isinstance(item, Iterable) and not isinstance(item, str) else [_face(item)] * 2
        if len(both) != 2:
            raise ValueError(f"faces: a pair has two cards, but {item!r} has {len(both)}")
        pairs.append((both[0], both[1]))
    name, count = Counter(name for pair in pairs for name in {face.name for face in pair}).most_common(1)[0]
    if count > 1:
        raise ValueError(f"faces: {name!r} belongs to {count} pairs, so its partner would be unclear")
    return pairs

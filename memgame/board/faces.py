"""What the cards of a board show."""

import base64
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from memgame import _checks
from memgame._pictures import encoded, read_picture

MAX_PAIRS = 50
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
_PICTURE_SIZE = (240, 240)
_USUAL = list("★♥♣♠♦☀☂☎✈✂♞♫⚑⚓❄✿☾✚⚡☯ABCDEFGHJKLMNPRSTUVWXYZ2345679")


class Face(NamedTuple):
    """A name, which the log records, and for a picture a small copy as a data URI."""

    name: str
    picture: str = ""


def pairs_of(faces: Any) -> list[tuple[Face, Face]]:
    """From None, a folder of pictures, a mapping of associated faces, or a list of faces and of couples of faces."""
    if faces is None:
        faces = _USUAL
    elif isinstance(faces, str | os.PathLike):
        faces = _pictures_in(faces)
    elif isinstance(faces, Mapping):
        faces = faces.items()
    pairs = [_pair(item) for item in _checks.several("faces", faces)]

    pairs_with_name: Counter[str] = Counter()
    for first, second in pairs:
        pairs_with_name.update({first.name, second.name})
    name, count = pairs_with_name.most_common(1)[0]
    if count > 1:
        raise ValueError(f"faces: {name!r} belongs to {count} pairs, so its partner would be unclear")
    return pairs


def _pictures_in(folder: str | os.PathLike[str]) -> list[Path]:
    if not Path(folder).is_dir():
        raise ValueError(f"faces: {str(folder)!r} is not a folder of pictures")
    visible = [path for path in Path(folder).iterdir() if not path.name.startswith(".")]
    return sorted(path for path in visible if path.suffix.lower() in _PICTURE_SUFFIXES)


def _pair(item: Any) -> tuple[Face, Face]:
    if isinstance(item, str) or not isinstance(item, Iterable):
        face = _face(item)
        return face, face
    couple = [_face(part) for part in item]
    if len(couple) != 2:
        raise ValueError(f"faces: a pair has two cards, but {item!r} has {len(couple)}")
    return couple[0], couple[1]


def _face(item: Any) -> Face:
    names_a_picture = isinstance(item, str) and item.lower().endswith(_PICTURE_SUFFIXES)
    if names_a_picture or isinstance(item, os.PathLike):
        return _picture_face(item)
    name = " ".join(str(item).split())
    if not name:
        raise ValueError("faces: one is empty")
    return Face(name)


def _picture_face(path: str | os.PathLike[str]) -> Face:
    try:
        pixels = read_picture(Path(path)).pixels
    except ValueError as error:
        raise ValueError(f"faces: {str(path)!r} cannot be opened as a picture: {error}") from None
    pixels.thumbnail(_PICTURE_SIZE)
    contents = base64.b64encode(encoded(pixels, "WEBP")).decode()
    return Face(Path(path).name, f"data:image/webp;base64,{contents}")

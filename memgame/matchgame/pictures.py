"""The faces and backs of the Match Game's tiles."""

import hashlib
import io
import os
import zlib
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont, ImageOps

from memgame._checks import one_of, whole

__all__ = ["back", "blurred"]

CATEGORIES = ("Animals", "Words", "Landmarks")
ANIMALS = (
    "cat", "dog", "horse", "lion", "turtle", "deer", "zebra", "rhinoceros", "fox", "cow", "chicken", "sheep",
    "antelope", "ape", "bear", "cheetah", "donkey", "eagle", "echidna", "elephant", "flamingo", "giraffe", "goat",
    "hawk", "heron", "hummingbird", "kangaroo", "koala", "leopard", "meerkat", "ostrich", "owl", "parrot", "penguin",
    "phasianid", "rodent", "salamander", "seal", "snake", "squirrel", "tiger", "vulture", "wolf",
)  # fmt: skip
WORDS = (
    "anchor", "autumn", "basket", "blanket", "bottle", "bread", "button", "candle", "carpet", "cherry", "circle",
    "cloud", "copper", "dinner", "dream", "engine", "feather", "forest", "garden", "guitar", "hammer", "harvest",
    "honey", "island", "jacket", "kettle", "ladder", "lemon", "magnet", "market", "mirror", "needle", "number",
    "orange", "pencil", "planet", "pocket", "puzzle", "ribbon", "river", "shadow", "silver", "thunder", "ticket",
    "velvet", "window", "winter", "yellow",
)  # fmt: skip
SHIPPED = Path(__file__).with_name("pack")
SIDE = 400
MAX_BYTES = 20_000_000
MAX_PIXELS = 50_000_000

_FONTS = ("DejaVuSans-Bold.ttf", "DejaVuSerif-Bold.ttf", "DejaVuSansMono-Bold.ttf", "DejaVuSans-BoldOblique.ttf")
_INKS = ("#ff6b6b", "#ffd43b", "#69db7c", "#4dabf7", "#f783ff", "#ffa94d", "#66e0e0")
_BACKS = {"Animals": "#1b6b3a", "Words": "#5f3dc4", "Landmarks": "#a8421a"}
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


class Pack:
    """Subjects and their pictures: the shipped ones, or those in a folder laid out as <category>/<subject>/<picture>.

    A category that the folder lacks is the shipped one. A picture may have up to 20 MB and 50 million pixels, and
    its tile is at most 400 pixels a side.

    >>> pack = Pack()
    >>> pack.views("Animals", "cat")
    2
    >>> Image.open(io.BytesIO(pack.tile("Words", "lemon", 0))).size
    (400, 400)
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        own = {} if folder is None else _read_folder(Path(folder).expanduser())
        self._photographs = _shipped() | own
        self.subjects: dict[str, list[str]] = {name: list(self._photographs.get(name, WORDS)) for name in CATEGORIES}
        self.animal_list: list[str] = list(dict.fromkeys([*ANIMALS, *self.subjects["Animals"]]))

    def views(self, category: str, subject: str) -> int:
        """How many different pictures the subject has."""
        one_of("subject", subject, self.subjects[one_of("category", category, CATEGORIES)])
        return len(self._photographs[category][subject] if category in self._photographs else _FONTS)

    def tile(self, category: str, subject: str, view: int) -> bytes:
        """One picture of the subject, as a JPEG that holds nothing but pixels."""
        view = whole("view", view, 0, self.views(category, subject) - 1)
        return self._photographs[category][subject][view] if category in self._photographs else _word(subject, view)


@cache
def back(category: str) -> bytes:
    """The back that the category's tiles share, as a PNG."""
    one_of("category", category, CATEGORIES)
    buffer = io.BytesIO()
    _lettering(category[:-1].upper(), _FONTS[0], "white", _BACKS[category]).save(buffer, "PNG")
    return buffer.getvalue()


def flatten(picture: Image.Image) -> Image.Image:
    """The picture upright, in 8-bit RGB on white, without its metadata."""
    upright = ImageOps.exif_transpose(picture)
    if upright.mode.startswith("I;16"):  # Pillow's own conversion would clip nearly everything to white.
        upright = upright.convert("I").point(lambda level: level / 257)
    layer = upright.convert("RGBA")
    flat = Image.new("RGB", layer.size, "white")
    flat.paste(layer, mask=layer)
    return flat


@cache
def _shipped() -> dict[str, dict[str, list[bytes]]]:
    return {name: _read_category(SHIPPED / name.lower(), name) for name in ("Animals", "Landmarks")}


def _read_folder(folder: Path) -> dict[str, dict[str, list[bytes]]]:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder")
    found = {}
    for child in filter(Path.is_dir, _visible(folder)):
        category = child.name.capitalize().removesuffix("s") + "s"
        if category not in CATEGORIES:
            raise ValueError(f"{child} is an unknown category: use animals, words or landmarks")
        if category in found:
            raise ValueError(f"{folder} has two folders for the category {category}")
        found[category] = _read_category(child, category)
    if not found:
        raise ValueError(f"{folder} has no category: lay it out as <category>/<subject>/<picture>")
    return found


def _read_category(folder: Path, category: str) -> dict[str, list[bytes]]:
    subjects: dict[str, list[bytes]] = {}
    owners: dict[bytes, Path] = {}
    for child in _visible(folder):
        if not child.is_dir():
            raise ValueError(f"{child} is in no subject's folder: lay pictures out as <category>/<subject>/<picture>")
        name = child.name.replace("_", " ")
        if name.lower() in map(str.lower, subjects):
            raise ValueError(f"{folder} has two folders for the subject {name!r}")
        tiles = list(dict.fromkeys(map(_photograph, _visible(child))))
        if len(tiles) < 2:
            raise ValueError(f"{child} needs at least two different pictures, and has {len(tiles)}")
        for tile in tiles:
            if (owner := owners.setdefault(hashlib.sha256(tile).digest(), child)) != child:
                raise ValueError(f"{owner} and {child} hold the same picture")
        # Bots look lower-case tags up in the list of animals.
        subjects[name if category == "Landmarks" else name.lower()] = tiles
    if not subjects:
        raise ValueError(f"{folder} has no subjects")
    return dict(sorted(subjects.items()))


def _visible(folder: Path) -> list[Path]:
    children = (path for path in folder.iterdir() if not path.name.startswith("."))
    return sorted((path for path in children if path.name.lower() not in _SYSTEM_FILES), key=lambda path: path.name)


def _photograph(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise ValueError("it is not a file")
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES // 10**6} MB")
        with Image.open(path) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise ValueError(f"it is over the limit of {MAX_PIXELS:,} pixels")
            picture.draft(None, (2 * SIDE, 2 * SIDE))
            flat = flatten(picture)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = "its format is unknown" if isinstance(error, Image.UnidentifiedImageError) else error
        raise ValueError(f"{path} cannot be read as a picture: {reason}") from None
    flat.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
    return _jpeg(flat)


@cache
def _word(word: str, view: int) -> bytes:
    style = zlib.crc32(word.encode()) + view
    return _jpeg(_lettering(word.upper(), _FONTS[style % len(_FONTS)], _INKS[style % len(_INKS)], "black"))


def _lettering(text: str, font_name: str, ink: str, ground: str) -> Image.Image:
    path = Path(matplotlib.get_data_path(), "fonts", "ttf", font_name)
    font = ImageFont.truetype(str(path), 80, layout_engine=ImageFont.Layout.BASIC)
    font = font.font_variant(size=min(80, int(80 * 0.82 * SIDE / font.getlength(text))))
    picture = Image.new("RGB", (SIDE, SIDE), ground)
    ImageDraw.Draw(picture).text((SIDE / 2, SIDE / 2), text, ink, font, anchor="mm")
    return picture


def _jpeg(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()


def blurred(tile: bytes, side: int = 20) -> bytes:
    """A tile with only `side` pixels of detail along its longer edge, for seeing how recognition fails."""
    with Image.open(io.BytesIO(tile)) as picture:
        small = picture.resize(
            [max(round(side * length / max(picture.size)), 1) for length in picture.size], Image.Resampling.BOX
        )
        small.resize(picture.size, Image.Resampling.BICUBIC).save(contents := io.BytesIO(), "JPEG", quality=90)
    return contents.getvalue()

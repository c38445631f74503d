"""What every back end takes and answers, and how a bot reads an answer."""

import io
from collections.abc import Collection
from typing import Any, Protocol

from PIL import Image

from memgame.matchgame.pictures import MAX_PIXELS

Answer = dict[str, Any]


class Vision(Protocol):
    """A recogniser that threads may share. Both methods raise ValueError for bytes that are no picture."""

    def analyze(self, image: bytes) -> Answer:
        """`tags`, `categories` (each with `detail.landmarks`), `description`, `metadata` and `requestId`."""

    def ocr(self, image: bytes) -> Answer:
        """`regions`, which hold `lines`, which hold `words`, each with a `boundingBox`."""


def subject_of(vision: Vision, image: bytes, animals: Collection[str]) -> str | None:
    """The tile's landmark, else its likeliest animal among those listed, else its text; in lower case."""
    analysis = vision.analyze(image)
    for category in analysis["categories"]:
        for landmark in category["detail"]["landmarks"]:
            return landmark["name"].lower()
    listed = [tag for tag in analysis["tags"] if tag["name"] in animals]
    if listed:
        return max(listed, key=lambda tag: tag["confidence"])["name"].lower()
    lines = (line for region in vision.ocr(image)["regions"] for line in region["lines"])
    return " ".join(word["text"] for line in lines for word in line["words"]).lower() or None


def decode(image: bytes) -> Image.Image:
    try:
        picture = Image.open(io.BytesIO(image), formats=("JPEG", "PNG", "GIF", "BMP", "WEBP"))
        if picture.width * picture.height > MAX_PIXELS:
            raise ValueError(f"the picture is over the limit of {MAX_PIXELS:,} pixels")
        picture.load()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise ValueError("the bytes are not a readable JPEG, PNG, GIF, BMP or WebP picture") from None
    return picture

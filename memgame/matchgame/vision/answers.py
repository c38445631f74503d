"""What every back end takes and answers, and how a bot reads an answer. The keys are spelt as Azure spells them."""

from collections.abc import Collection
from typing import NotRequired, Protocol, TypedDict

from memgame._pictures import Picture, read_picture
from memgame.matchgame.pictures import MAX_PIXELS

_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "WEBP")


class Tag(TypedDict):
    """Something seen: its `name`, a `confidence` from 0 to 1, and for an animal the `hint` "animal"."""

    name: str
    confidence: float
    hint: NotRequired[str]


class Category(TypedDict):
    """A kind of picture, such as ``building_``, with its `score`. `detail["landmarks"]` names any landmark."""

    name: str
    score: float
    detail: dict[str, list[Tag]]


class Analysis(TypedDict):
    """What a picture shows.

    `description` has "tags" (names) and "captions" (each a "text" and a "confidence"). `metadata` has the file's
    "width", "height" and "format".
    """

    tags: list[Tag]
    categories: list[Category]
    description: dict[str, list[str] | list[dict[str, str | float]]]
    metadata: NotRequired[dict[str, int | str]]
    requestId: NotRequired[str]
    modelVersion: NotRequired[str]


class TextLine(TypedDict):
    """A line of text. Each of its `words` has a "text" and a "boundingBox", which is "left,top,width,height"."""

    boundingBox: str
    words: list[dict[str, str]]


class TextRegion(TypedDict):
    """A block of `lines`, and the box around them."""

    boundingBox: str
    lines: list[TextLine]


class Text(TypedDict):
    """The text in a picture. `regions` is empty if there is none."""

    regions: list[TextRegion]
    language: NotRequired[str]
    textAngle: NotRequired[float]
    orientation: NotRequired[str]
    modelVersion: NotRequired[str]


class Vision(Protocol):
    """A recogniser that threads may share. Both methods raise ValueError for bytes that are no picture.

    Any object with the two methods will do.

    Example:
        >>> class SeesCats:
        ...     def analyze(self, image):
        ...         return {"tags": [{"name": "cat", "confidence": 1.0}], "categories": [], "description": {}}
        ...     def ocr(self, image):
        ...         return {"regions": []}
        >>> SeesCats().analyze(b"")["tags"][0]["name"]
        'cat'
        >>> SeesCats().ocr(b"")
        {'regions': []}
    """

    def analyze(self, image: bytes) -> Analysis:
        """Say what a picture shows.

        Args:
            image: the contents of a JPEG, PNG, GIF, BMP or WebP file.

        Returns:
            Its tags, among them any animal, and its categories, which name any landmark.
        """

    def ocr(self, image: bytes) -> Text:
        """Read the text in a picture.

        Args:
            image: the contents of a JPEG, PNG, GIF, BMP or WebP file.

        Returns:
            Regions, which hold lines, which hold words.
        """


def subject_of(vision: Vision, image: bytes, animals: Collection[str]) -> str | None:
    """Name a tile, as the built-in bots do.

    Args:
        vision: the recogniser to ask.
        image: the contents of the tile's file.
        animals: the tags that count as animals, such as a gamestate's "AnimalList".

    Returns:
        In lower case, its landmark, else its likeliest listed animal, else its text. None if it has none of them.

    Example:
        >>> class SeesAFox:
        ...     def analyze(self, image):
        ...         tags = [{"name": "grass", "confidence": 0.9}, {"name": "fox", "confidence": 0.7}]
        ...         return {"tags": tags, "categories": []}
        >>> subject_of(SeesAFox(), b"", animals=["cat", "fox"])
        'fox'
    """
    analysis = vision.analyze(image)
    for category in analysis["categories"]:
        if landmarks := category["detail"]["landmarks"]:
            return landmarks[0]["name"].lower()
    listed = [tag for tag in analysis["tags"] if tag["name"] in animals]
    if listed:
        likeliest = max(listed, key=lambda tag: tag["confidence"])
        return likeliest["name"].lower()
    lines = [line for region in vision.ocr(image)["regions"] for line in region["lines"]]
    words = [word["text"] for line in lines for word in line["words"]]
    return " ".join(words).lower() or None


def decode(image: bytes) -> Picture:
    try:
        return read_picture(image, formats=_FORMATS, max_pixels=MAX_PIXELS)
    except ValueError as error:
        raise ValueError(f"the bytes are not a readable JPEG, PNG, GIF, BMP or WebP picture: {error}") from None

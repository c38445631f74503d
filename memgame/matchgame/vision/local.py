"""Recognition on this machine, from the pixels alone."""

import contextlib
import hashlib
import json
import os
import threading
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import platformdirs
from PIL import Image
from scipy.special import expit, softmax

from memgame import _checks
from memgame._files import write_atomically
from memgame.matchgame.pictures import ANIMALS, flatten
from memgame.matchgame.vision.answers import Answer, decode
from memgame.matchgame.vision.models import Models
from memgame.matchgame.vision.names import LANDMARKS, phrases

PACKAGES = ("torch", "transformers", "sentencepiece", "rapidocr", "onnxruntime")
SURE = 0.25  # The least chance, by the naming model, at which a landmark takes a listed name.
ALIKE = 0.525  # The least cosine at which two pictures show the same landmark.
LEGIBLE = 0.8
CACHE_FORMAT = 1  # Raise this when models.py changes what it computes.


class _Sighting(NamedTuple):
    name: str
    listed_as: str | None
    appearance: np.ndarray


class LocalVision:
    """SigLIP names animals and listed landmarks, DINOv2 pairs other landmarks by likeness, and RapidOCR reads text.

    `model` and `matcher` are names on the Hugging Face hub, or folders. `cache` is the folder that results are kept
    in: True is the user's cache folder, and False keeps them in memory only.
    """

    def __init__(
        self,
        animals: Iterable[str] = ANIMALS,
        *,
        landmarks: Iterable[str] = LANDMARKS,
        model: str = "google/siglip-base-patch16-224",
        matcher: str = "facebook/dinov2-small",
        cache: bool | str | os.PathLike[str] = True,
    ) -> None:
        _checks.installed("vision", "recognition", PACKAGES)
        self._phrases = phrases(tuple(animals), tuple(landmarks))
        self._captions = [caption for _, _, caption in self._phrases]
        self._models = Models(model, matcher)
        naming = [model, self._captions]
        self._settings = {"meanings": naming, "scores": naming, "appearance": matcher, "lines": "rapidocr"}
        if cache is True:
            cache = Path(platformdirs.user_cache_dir("memgame"), "vision")
        self._folder = Path(cache) if cache else None
        self._results: dict[str, Any] = {}
        self._sightings: dict[bytes, _Sighting] = {}
        self._lock = threading.Lock()

    def load(self) -> None:
        """Fetch and load the models now, so that no move has to wait for them."""
        with self._lock:
            self._models.load()
            self._meanings()

    def analyze(self, image: bytes) -> Answer:
        original = decode(image)
        picture = flatten(original)
        with self._lock:
            kind, name, confidence = self._identify(image, picture)
        tags: list[Answer] = [{"name": kind, "confidence": confidence}] if kind != "other" else []
        if kind == "animal":
            tags.insert(0, {"name": name, "confidence": confidence, "hint": "animal"})
        category = {"animal": "animal_", "landmark": "building_", "text": "text_", "other": "others_"}[kind]
        landmarks = [{"name": name, "confidence": confidence}] if kind == "landmark" else []
        return {
            "categories": [{"name": category, "score": confidence, "detail": {"landmarks": landmarks}}],
            "tags": tags,
            "description": {
                "tags": [tag["name"] for tag in tags],
                "captions": [{"text": name or ("text" if kind == "text" else "a picture"), "confidence": confidence}],
            },
            "requestId": str(uuid.uuid4()),
            "metadata": {"height": original.height, "width": original.width, "format": str(original.format).title()},
            "modelVersion": "local",
        }

    def ocr(self, image: bytes) -> Answer:
        picture = flatten(decode(image))
        with self._lock:
            lines = self._legible(image, picture)
        regions = [{"boundingBox": _box(*line["box"]), "lines": [_line(line["text"], *line["box"])]} for line in lines]
        return {"language": "en", "textAngle": 0.0, "orientation": "Up", "regions": regions, "modelVersion": "local"}

    def _identify(self, image: bytes, picture: Image.Image) -> tuple[str, str, float]:
        # The naming model can read, and would take the word TIGER for a tiger.
        if _mostly_one_colour(picture) and (lines := self._legible(image, picture)):
            return "text", "", lines[0]["confidence"]
        logits = np.array(self._cached("scores", image, lambda: self._models.scores(picture, self._meanings())))
        best = int(logits.argmax())
        kind, name, _ = self._phrases[best]
        confidence = min(1.0, float(softmax(logits)[[phrase[:2] == (kind, name) for phrase in self._phrases]].sum()))
        if kind == "landmark":
            name = self._landmark(image, picture, name if name and expit(logits[best]) >= SURE else None)
        return kind, name, confidence

    def _landmark(self, image: bytes, picture: Image.Image, listed_as: str | None) -> str:
        """Bots pair by name, so a picture keeps its first name, and lends it to later pictures that look like it."""
        digest = hashlib.sha256(image).digest()
        if digest not in self._sightings:
            appearance = np.array(self._cached("appearance", image, lambda: self._models.appearance(picture)))
            name, closest = listed_as or f"Landmark {digest.hex()[:6]}", ALIKE
            for earlier in self._sightings.values():
                if listed_as and earlier.listed_as:
                    likeness = float(listed_as == earlier.listed_as)
                else:
                    likeness = float(appearance @ earlier.appearance)
                if likeness > closest:
                    name, closest = earlier.name, likeness
            self._sightings[digest] = _Sighting(name, listed_as, appearance)
        return self._sightings[digest].name

    def _legible(self, image: bytes, picture: Image.Image) -> list[Answer]:
        lines = self._cached("lines", image, lambda: self._models.lines(picture))
        return [line for line in lines if line["confidence"] >= LEGIBLE and len(line["text"].strip()) > 1]

    def _meanings(self) -> list[list[float]]:
        return self._cached("meanings", b"", lambda: self._models.meanings(self._captions))

    def _cached(self, task: str, image: bytes, compute: Callable[[], list]) -> list:
        key = hashlib.sha256(json.dumps([CACHE_FORMAT, task, self._settings[task]]).encode() + image).hexdigest()
        path = self._folder / f"{key}.json" if self._folder else None
        if key not in self._results and path:
            with contextlib.suppress(OSError, ValueError):
                self._results[key] = json.loads(path.read_bytes())
        if key not in self._results:
            self._results[key] = compute()
            if path:
                with contextlib.suppress(OSError):
                    write_atomically(path, json.dumps(self._results[key]))
        return self._results[key]


def _mostly_one_colour(picture: Image.Image) -> bool:
    pixels = np.asarray(picture.resize((64, 64), Image.Resampling.NEAREST), float)
    return bool((np.abs(pixels - np.median(pixels, axis=(0, 1))).max(axis=2) < 16).mean() > 0.7)


def _line(text: str, left: int, top: int, width: int, height: int) -> Answer:
    """The reader boxes whole lines, so each word gets the share of the box that its letters take."""
    words, start, step = [], 0, width / len(text)
    for word in text.split():
        start = text.index(word, start)
        words.append({"boundingBox": _box(left + start * step, top, len(word) * step, height), "text": word})
        start += len(word)
    return {"boundingBox": _box(left, top, width, height), "words": words}


def _box(*sides: float) -> str:
    return ",".join(str(round(side)) for side in sides)

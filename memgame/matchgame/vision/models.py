"""The pretrained models. Each is imported and loaded when it is first used."""

from functools import cached_property
from typing import Any, TypedDict

import numpy as np
from PIL import Image, ImageOps


class FoundLine(TypedDict):
    """A line of text. Its `box` is its left, top, width and height."""

    text: str
    confidence: float
    box: list[int]


class Models:
    def __init__(self, namer: str, matcher: str) -> None:
        self._namer_name = namer
        self._matcher_name = matcher

    def load(self) -> None:
        _ = self._namer, self._matcher, self._reader

    def meanings(self, captions: list[str]) -> list[list[float]]:
        """A unit vector for each caption."""
        import torch

        processor, model = self._namer
        # SigLIP reads the last position, so it needs the padding that it was trained with.
        length = model.config.text_config.max_position_embeddings
        tokens = processor(text=captions, padding="max_length", max_length=length, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            read = model.get_text_features(**tokens).pooler_output
        return (read / read.norm(dim=1, keepdim=True)).tolist()

    def scores(self, picture: Image.Image, meanings: list[list[float]]) -> list[float]:
        """The logit of each caption, given their meanings."""
        import torch

        processor, model = self._namer
        with torch.inference_mode():
            seen = model.get_image_features(**processor(images=picture, return_tensors="pt")).pooler_output[0]
            logits = torch.tensor(meanings) @ (seen / seen.norm()) * model.logit_scale.exp() + model.logit_bias
        return logits.tolist()

    def appearance(self, picture: Image.Image) -> list[float]:
        """A unit vector that lies near those of other views of the same thing."""
        import torch

        processor, model = self._matcher
        with torch.inference_mode():
            seen = model(**processor(images=picture, return_tensors="pt")).pooler_output[0]
        return (seen / seen.norm()).tolist()

    def lines(self, picture: Image.Image) -> list[FoundLine]:
        """The lines of text in the picture."""
        # The detector enlarges a picture until its short side is long enough, which a thin strip could not afford.
        scale = min(1, 960 / max(picture.size))
        width, height = (max(1, round(length * scale)) for length in picture.size)
        side = max(width, height)
        square = ImageOps.pad(picture.resize((width, height)), (side, side), centering=(0, 0))
        blue_green_red = np.ascontiguousarray(np.asarray(square)[:, :, ::-1])
        found = self._reader(blue_green_red, use_cls=False)
        if not getattr(found, "txts", None):
            return []
        lines: list[FoundLine] = []
        for corners, text, confidence in zip(found.boxes / scale, found.txts, found.scores, strict=True):
            box = [*corners.min(axis=0), *np.ptp(corners, axis=0)]
            lines.append({"text": text, "confidence": float(confidence), "box": [round(float(edge)) for edge in box]})
        return lines

    @cached_property
    def _namer(self) -> tuple[Any, Any]:
        return _pretrained(self._namer_name)

    @cached_property
    def _matcher(self) -> tuple[Any, Any]:
        return _pretrained(self._matcher_name)

    @cached_property
    def _reader(self) -> Any:
        from rapidocr import RapidOCR

        return RapidOCR(params={"Global.log_level": "error", "Det.limit_side_len": 320})


def _pretrained(name: str) -> tuple[Any, Any]:
    from transformers import AutoModel, AutoProcessor
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()  # SigLIP's published settings draw warnings about tokens that it never uses.
    return AutoProcessor.from_pretrained(name), AutoModel.from_pretrained(name).eval()

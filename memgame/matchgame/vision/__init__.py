"""Recognise what a tile shows, and answer in the shapes of Azure Computer Vision v3.2."""

from memgame.matchgame.vision.answers import Analysis, Category, Tag, Text, TextLine, TextRegion, Vision, subject_of
from memgame.matchgame.vision.azure import AzureError, AzureVision
from memgame.matchgame.vision.local import LocalVision

__all__ = [
    "Analysis",
    "AzureError",
    "AzureVision",
    "Category",
    "LocalVision",
    "Tag",
    "Text",
    "TextLine",
    "TextRegion",
    "Vision",
    "subject_of",
]

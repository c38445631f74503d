"""Recognise what a tile shows, and answer in the shapes of Azure Computer Vision v3.2."""

from memgame.matchgame.vision.answers import Vision, subject_of
from memgame.matchgame.vision.azure import AzureError, AzureVision
from memgame.matchgame.vision.local import LocalVision

__all__ = ["AzureError", "AzureVision", "LocalVision", "Vision", "subject_of"]

"""What the lessons use: exercises that check themselves, and sliders."""

from memgame.course.checking import check
from memgame.course.sliders import explore

__all__ = ["check", "explore"]

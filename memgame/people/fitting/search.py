"""Find the two memories that make some evidence likeliest, and how far one can move before it becomes unlikely.

A height is a log-likelihood. The profile is the greatest height that can be had with the first memory fixed.
The searches are written out because they run compiled on large work, and compiled code cannot call SciPy's.
"""

import math
from typing import NamedTuple

from memgame.people.fitting.likelihood import Evidence, Line, line_at, log_likelihood, slope_and_bend

_SCAN_STEPS = 10
_GOLDEN_STEPS = 26  # These and the halvings each place a memory to within a millionth.
_HALVINGS = 20
_MOST_NEWTON_STEPS = 60
_NEWTON_TOLERANCE = 1e-10
_GOLDEN_SHARE = (math.sqrt(5) - 1) / 2


class Peak(NamedTuple):
    """A greatest height, and the two memories that give it."""

    height: float
    first: float
    second: float


def profile(evidence: Evidence, first: float) -> Peak:
    line = line_at(evidence, first)
    second = _best_second(line)
    return Peak(log_likelihood(line, second), first, second)


def _best_second(line: Line) -> float:
    """Where the slope is zero, by Newton's method inside a shrinking bracket; or else the end that it rises to."""
    slope_at_one, _ = slope_and_bend(line, 1.0)
    if slope_at_one >= 0:
        return 1.0
    slope_at_zero, _ = slope_and_bend(line, 0.0)
    if slope_at_zero <= 0:
        return 0.0
    low, high = 0.0, 1.0
    second = 0.5
    for _ in range(_MOST_NEWTON_STEPS):
        slope, bend = slope_and_bend(line, second)
        if abs(slope) < _NEWTON_TOLERANCE * bend:
            break
        if slope > 0:
            low = second
        else:
            high = second
        second += slope / bend
        if not low < second < high:
            second = (low + high) / 2
    return second


def maximum(evidence: Evidence) -> Peak:
    """The top of the profile. It may have more than one hill, so a scan comes before the close search."""
    best_step = 0
    scanned = profile(evidence, 0.0)
    for step in range(1, _SCAN_STEPS + 1):
        peak = profile(evidence, step / _SCAN_STEPS)
        if peak.height > scanned.height:
            best_step = step
            scanned = peak
    low = max(best_step - 1, 0) / _SCAN_STEPS
    high = min(best_step + 1, _SCAN_STEPS) / _SCAN_STEPS
    refined = _golden_section(evidence, low, high)
    return refined if refined.height > scanned.height else scanned  # Only the scan can give exactly 0 or 1.


def _golden_section(evidence: Evidence, low: float, high: float) -> Peak:
    """Keep two points inside the bracket, and cut it at the lower one, again and again."""
    left = profile(evidence, high - _GOLDEN_SHARE * (high - low))
    right = profile(evidence, low + _GOLDEN_SHARE * (high - low))
    for _ in range(_GOLDEN_STEPS):
        if left.height > right.height:
            high = right.first
            right = left
            left = profile(evidence, high - _GOLDEN_SHARE * (high - low))
        else:
            low = left.first
            left = right
            right = profile(evidence, low + _GOLDEN_SHARE * (high - low))
    return left


def extent(evidence: Evidence, inside: float, level: float) -> tuple[float, float]:
    """The range of the first memory, around `inside`, over which the profile stays at `level` or above."""
    return _edge(evidence, inside, 0.0, level), _edge(evidence, inside, 1.0, level)


def _edge(evidence: Evidence, inside: float, end: float, level: float) -> float:
    if profile(evidence, end).height >= level:
        return end
    start, outside = inside, end
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        if profile(evidence, middle).height >= level:
            inside = middle
        else:
            outside = middle
    return outside if inside == start else inside  # A range too narrow to measure is still no single point.

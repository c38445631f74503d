"""Climb a smooth surface inside a box, and find how far one coordinate can move before the height falls to a level.

It is the quasi-Newton method of Broyden, Fletcher, Goldfarb and Shanno. It is written out so that each of an interval's
many climbs can start with the curvature that the last one learned, which SciPy's optimisers with bounds cannot.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Surface = Callable[[np.ndarray], tuple[float, np.ndarray]]
"""The height and the slope at a point."""

_MOST_STEPS = 200
_MOST_HALVINGS = 30
_LONGEST_STEP = 0.25  # As a share of the box.
_LEAST_BEND = 1e-6  # Keeps a step finite where the surface is flat.
_TOP_TOLERANCE = 1e-10  # A climb ends when its next step promises less height than this.
_PROFILE_TOLERANCE = 1e-6
_EDGE_TOLERANCE = 1e-3  # In height. One more step of Newton's method follows, which squares it.
_CLIFF = 100  # A fall as great as this means that some flip has become impossible.


class Box(NamedTuple):
    low: np.ndarray
    high: np.ndarray

    def fixing(self, index: int, value: float) -> "Box":
        low, high = self.low.copy(), self.high.copy()
        low[index] = high[index] = value
        return Box(low, high)

    def nearest(self, point: np.ndarray, margin: float = 0.0) -> np.ndarray:
        """The nearest point inside, clear of the walls by some share of the box."""
        room = margin * (self.high - self.low)
        return np.minimum(np.maximum(point, self.low + room), self.high - room)


class Top(NamedTuple):
    point: np.ndarray
    height: float
    slope: np.ndarray
    bend: np.ndarray  # About minus the matrix of second derivatives.


def climb(surface: Surface, start: np.ndarray, bend: np.ndarray, box: Box, tolerance: float = _TOP_TOLERANCE) -> Top:
    point = box.nearest(start)
    height, slope = surface(point)
    for _ in range(_MOST_STEPS):
        step = _best_step(point, slope, bend, box)
        promise = slope @ step
        if not promise > tolerance:
            break
        for halvings in range(_MOST_HALVINGS):
            new_point = box.nearest(point + step / 2**halvings)
            new_height, new_slope = surface(new_point)
            if new_height > height + promise / 2**halvings / 1000:
                break
        else:
            break
        bend = _learned(bend, new_point - point, (slope - new_slope) * (box.low < box.high))
        point, height, slope = new_point, new_height, new_slope
    return Top(point, height, slope, bend)


def _best_step(point: np.ndarray, slope: np.ndarray, bend: np.ndarray, box: Box) -> np.ndarray:
    """Head for the top of the quadratic. Whenever a coordinate meets a wall, hold it there and go on with the rest."""
    reach = _LONGEST_STEP * (box.high - box.low)
    least, most = np.maximum(box.low - point, -reach), np.minimum(box.high - point, reach)
    free = np.where(slope > 0, most, -least) > 0
    step = np.zeros(len(point))
    while free.any():
        way = _solved(bend, slope - bend @ step, free)
        wall = np.where(way > 0, most, least)
        room = np.divide(wall - step, way, out=np.full(len(way), np.inf), where=abs(way) > 1e-100)
        first = room.argmin()
        if room[first] >= 1:
            return step + way
        step += room[first] * way
        step[first] = wall[first]
        free[first] = False
    return step


def _solved(bend: np.ndarray, slope: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Newton's step, if only the free coordinates move."""
    ridge = np.where(free, _LEAST_BEND + 1e-12 * bend.diagonal(), 1)
    return np.linalg.solve(bend * np.outer(free, free) + np.diag(ridge), slope * free)


def _learned(bend: np.ndarray, step: np.ndarray, fall: np.ndarray) -> np.ndarray:
    """Correct the bend by the slope's fall over a step. Powell's damping keeps it that of a hill."""
    expected = bend @ step
    expected_along, along = step @ expected, step @ fall
    if not expected_along > 0:
        return bend
    if along < 0.2 * expected_along:
        trust = 0.8 * expected_along / (expected_along - along)
        fall = trust * fall + (1 - trust) * expected
    return bend + np.outer(fall, fall) / (step @ fall) - np.outer(expected, expected) / expected_along


def edge(surface: Surface, top: Top, box: Box, index: int, end: float, level: float) -> float:
    """How far a coordinate can go from the top towards `end`, the others following, with the height at `level`.

    The root of the fall in height is nearly linear in the coordinate, so Newton's method is applied to that.
    """
    start, wanted = top.point[index], math.sqrt(top.height - level)
    if start == end or wanted == 0:
        return float(start)
    direction = math.copysign(1, end - start)
    inside, outside = top, None
    free = (box.low < top.point) & (top.point < box.high)
    free[index] = True
    following = _solved(top.bend, np.eye(len(free))[index], free)
    value = start + direction * min(wanted * math.sqrt(2 * abs(following[index])), abs(end - start) / 2)
    for _ in range(_MOST_HALVINGS):
        found = _profile(surface, inside, box.fixing(index, value), index)
        if found.height < level:
            outside = value
        elif value == end:
            return end
        else:
            inside = found
        root, fall_rate = math.sqrt(max(top.height - found.height, 0)), -direction * found.slope[index]
        newton = value + direction * (wanted - root) * 2 * root / fall_rate if root * fall_rate > 1e-9 else end
        near, far = inside.point[index], end if outside is None else outside
        is_between = min(near, far) < newton < max(near, far)
        if abs(found.height - level) < _EDGE_TOLERANCE:
            return float(newton if is_between else value)
        if abs(far - near) < 1e-4 * abs(far - start):
            return float(far)
        value = newton if is_between else end if outside is None else (near + far) / 2
    return float(end if outside is None else outside)


def _profile(surface: Surface, nearby: Top, box: Box, index: int) -> Top:
    """The top of a box in which one coordinate is fixed, from that of a box nearby."""
    free = (box.low < nearby.point) & (nearby.point < box.high)
    shift = box.low[index] - nearby.point[index]
    reach = _LONGEST_STEP * (box.high - box.low)
    start = nearby.point + np.clip(_solved(nearby.bend, -shift * nearby.bend[index], free), -reach, reach)
    if surface(box.nearest(start))[0] < nearby.height - _CLIFF:
        start = box.nearest(nearby.point, margin=0.02)
    return climb(surface, start, nearby.bend, box, _PROFILE_TOLERANCE)

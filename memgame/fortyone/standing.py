"""How a score compares with the opponents', judged by what hill-climbers hold at the same stage of a game."""

import functools
from bisect import bisect_left, bisect_right
from collections import defaultdict
from random import Random

from memgame.fortyone.game import USUAL, View, play_deal, shuffled
from memgame.fortyone.hands import HAND_SIZE, points
from memgame.fortyone.strategies import Strategy

_GAMES = 1500
_SEATS = 4
_SMALLEST_SAMPLE = 30
# Stages beyond these are pooled.
_MOST_TURNS = 9
_MOST_TAKEN = 2

Stage = tuple[int, int | None]  # The turns that a player has had, and the discards taken (None for any number).


@functools.cache
def _typical_scores() -> dict[Stage, list[int]]:
    """Sorted scores at each stage, from a fixed sample of games."""
    scores: dict[Stage, list[int]] = defaultdict(list)

    class Recorder(Strategy):
        def closes(self, view: View, rng: Random) -> bool:
            turns, taken = _stage(view, view.seat)
            scores[turns, taken].append(points(view.hand))
            scores[turns, None].append(points(view.hand))
            return False

    for number in range(_GAMES):
        deck = shuffled(f"typical {number}")
        for start in range(0, _SEATS * HAND_SIZE, HAND_SIZE):
            scores[0, None].append(points(deck[start : start + HAND_SIZE]))
        play_deal(deck, [Recorder()] * _SEATS, ["recorder"] * _SEATS, USUAL, Random(0))
    return {stage: sorted(sample) for stage, sample in scores.items() if len(sample) >= _SMALLEST_SAMPLE}


def _stage(view: View, seat: int) -> tuple[int, int]:
    turns = view.history[seat :: view.players]
    taken = sum(turn.took is not None for turn in turns)
    return min(len(turns), _MOST_TURNS), min(taken, _MOST_TAKEN)


def rivals(view: View, count_taken: bool = False) -> list[list[int]]:
    """For each opponent, a sorted sample of the scores that they might hold."""
    typical = _typical_scores()
    samples = []
    for seat in range(view.players):
        if seat == view.seat:
            continue
        turns, taken = _stage(view, seat)
        if count_taken and (turns, taken) in typical:
            samples.append(typical[turns, taken])
        else:
            samples.append(typical[turns, None])
    return samples


def chances_of_leading(score: int, samples: list[list[int]]) -> list[float]:
    """For each opponent, the chance that this score is the higher, a tie counting half."""
    chances = []
    for sample in samples:
        lower = bisect_left(sample, score)
        tied = bisect_right(sample, score) - lower
        chances.append((lower + tied / 2) / len(sample))
    return chances

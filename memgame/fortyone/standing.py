"""How a score compares with the opponents', judged by what hill-climbers hold at the same stage of a game."""

import functools
from bisect import bisect_left, bisect_right
from collections import defaultdict
from random import Random

from memgame.fortyone.game import USUAL, View, play_deal, shuffled
from memgame.fortyone.hands import points
from memgame.fortyone.strategies import Strategy

_GAMES, _MOST_TURNS, _MOST_TAKEN = 1500, 9, 2
Stage = tuple[int, int | None]


@functools.cache
def _typical_scores() -> dict[Stage, list[int]]:
    """Sorted scores by turns played and discards taken (None for any number), from a fixed sample of games."""
    scores: dict[Stage, list[int]] = defaultdict(list)

    class Recorder(Strategy):
        def closes(self, view: View, rng: Random) -> bool:
            turns, taken = _stage(view, view.seat)
            scores[turns, taken].append(points(view.hand))
            scores[turns, None].append(points(view.hand))
            return False

    for number in range(_GAMES):
        deck = shuffled(f"typical {number}")
        scores[0, None] += [points(deck[start : start + 4]) for start in range(0, 16, 4)]
        play_deal(deck, [Recorder()] * 4, "abcd", USUAL, Random(0))
    return {stage: sorted(sample) for stage, sample in scores.items() if len(sample) >= 30}


def _stage(view: View, seat: int) -> tuple[int, int]:
    turns = view.history[seat :: view.players]
    return min(len(turns), _MOST_TURNS), min(sum(turn.took is not None for turn in turns), _MOST_TAKEN)


def rivals(view: View, count_taken: bool = False) -> list[list[int]]:
    """For each opponent, a sorted sample of the scores that they might hold."""
    typical = _typical_scores()
    stages = [_stage(view, seat) for seat in range(view.players) if seat != view.seat]
    return [(count_taken and typical.get(stage)) or typical[stage[0], None] for stage in stages]


def chances_of_leading(score: int, samples: list[list[int]]) -> list[float]:
    """For each opponent, the chance that this score is the higher, a tie counting half."""
    return [(bisect_left(sample, score) + bisect_right(sample, score)) / 2 / len(sample) for sample in samples]

"""The decay player, with the habits that people show in choosing among cards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from random import Random

from memgame.cards.players import Pass
from memgame.cards.view import Face, Flip, View
from memgame.experiments.forgetful_players import DecayPlayer
from memgame.memory import PERFECT, Memory

HABITS = ("seen", "last_move", "after_match", "early", "revisits", "newer_first", "next_card")
_WEIGHT_RANGE = (1e-6, 1e6)  # So that a product of weights can neither overflow nor vanish.


@dataclass(frozen=True, init=False)
class HabitsPlayer(DecayPlayer):
    """A `DecayPlayer` who favours some cards. Each habit is a weight: 1 is no habit, and a weight below 1 is avoidance.

    Whenever no target is recalled, a card's chance is multiplied by all the weights that apply to it. A revisit is a
    flip of a seen card that is no target. As with traces, an opponent's flips count like the player's own.

    Args:
        half_life: the number of flips in which a trace halves.
        memory: the chances of going for what has come to mind, and of exploring.
        seen: the weight of any seen card.
        last_move: a further weight for the cards of the last move.
        after_match: a further weight for seen cards, if the last move was a match.
        early: a further weight for seen cards, raised to the share of the face-down cards that are unseen, less the
            share that are seen.
        revisits: a further weight for seen cards, raised to the share of the earlier moves in which this flip, the
            first or the second, was a revisit.
        newer_first: in going for a known pair, the weight of the card that was flipped later, against 1 for the other.
        next_card: the weight of the first face-down card after the one last flipped. Positions are in reading order.

    Examples:
        >>> from memgame.cards import play
        >>> game = play(6, HabitsPlayer(4, last_move=0.3, next_card=1000), seed=1)
        >>> [flip.position for flip in game.flips[:4]]
        [0, 1, 2, 3]
    """

    seen: float = field(default=1.0)
    last_move: float = field(default=1.0)
    after_match: float = field(default=1.0)
    early: float = field(default=1.0)
    revisits: float = field(default=1.0)
    newer_first: float = field(default=1.0)
    next_card: float = field(default=1.0)

    def __init__(
        self,
        half_life: float,
        memory: Memory = PERFECT,
        *,
        seen: float = 1.0,
        last_move: float = 1.0,
        after_match: float = 1.0,
        early: float = 1.0,
        revisits: float = 1.0,
        newer_first: float = 1.0,
        next_card: float = 1.0,
    ) -> None:
        super().__init__(half_life, memory)
        weights = (seen, last_move, after_match, early, revisits, newer_first, next_card)
        for name, weight in zip(HABITS, weights, strict=True):
            object.__setattr__(self, name, _checked_weight(name, weight))

    def choose(self, view: View, rng: Random) -> int | Pass:
        """Go for a target if one comes to mind and recall holds, and otherwise pick a card by habit.

        Args:
            view: what the player may know of the table.
            rng: the source of all randomness.

        Returns:
            The position to flip.

        Examples:
            >>> from random import Random
            >>> from memgame.cards import Table
            >>> table = Table("ABCABC")
            >>> for position in (0, 1):
            ...     _ = table.flip(position)
            >>> HabitsPlayer(100, next_card=1000).choose(table.view(), Random(1))
            2
        """
        trace = self._traces(view)
        targets = [[position] for position in view.targets] if view.face_up else view.known_pairs
        strengths = [math.prod(trace.get(position, 0) for position in cards) for cards in targets]
        has_target = rng.random() < 1 - math.prod(1 - strength for strength in strengths)
        memory = self.memory
        recall, explore = (memory.m3, memory.m4) if view.face_up else (memory.m1, memory.m2)
        recalls = rng.random() < recall
        if recalls and has_target:
            (target,) = rng.choices(targets, strengths)
            return self._card_of(target, view, rng)

        weights = self._weights(view)
        newness = [weight * (1 - trace.get(position, 0)) for position, weight in weights.items()]
        slips = not recalls and self.slips(has_target, rng)
        explores = not slips and any(newness) and rng.random() < explore
        return rng.choices(view.face_down, newness if explores else list(weights.values()))[0]

    def _card_of(self, target: list[int], view: View, rng: Random) -> int:
        newer = next(flip.position for flip in reversed(view.history) if flip.position in target)
        return rng.choices(target, [self.newer_first if position == newer else 1 for position in target])[0]

    def _weights(self, view: View) -> dict[int, float]:
        """For each face-down card, the product of the habits that apply to it."""
        history = view.history
        last_move = {flip.position: flip.face for flip in history if flip.move == view.move - 1}
        was_match = len(set(last_move.values())) < len(last_move)
        earliness = 1 - 2 * sum(position in view.seen for position in view.face_down) / len(view.face_down)
        revisits = _revisits(history, second_flips=bool(view.face_up))
        revisit_share = revisits / max(view.move - 1, 1)
        if_seen = self.seen * self.after_match**was_match * self.early**earliness * self.revisits**revisit_share

        weights = {position: if_seen if position in view.seen else 1.0 for position in view.face_down}
        for position in weights.keys() & last_move.keys():
            weights[position] *= self.last_move
        previous = history[-1].position if history else -1
        if further_on := [position for position in view.face_down if position > previous]:
            weights[min(further_on)] *= self.next_card
        return weights


def _revisits(history: Sequence[Flip], second_flips: bool) -> int:
    """How many of the first flips so far, or of the second, were of a seen card that was no target."""
    shown: dict[Face, set[int]] = {}
    count = 0
    for number, flip in enumerate(history):
        with_its_face = shown.setdefault(flip.face, set())
        is_second = number > 0 and history[number - 1].move == flip.move
        if is_second == second_flips and flip.position in with_its_face:
            is_target = history[number - 1].face == flip.face if is_second else len(with_its_face) > 1
            count += not is_target
        with_its_face.add(flip.position)
    return count


def _checked_weight(name: str, weight: float) -> float:
    least, greatest = _WEIGHT_RANGE
    if isinstance(weight, bool) or not isinstance(weight, Real) or not least <= float(weight) <= greatest:
        raise ValueError(f"{name} must be a weight from {least:g} to {greatest:g}, with 1 for no habit, not {weight!r}")
    return float(weight)

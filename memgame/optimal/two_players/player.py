"""A solved two-player policy, at the card table."""

from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

from memgame.cards.players import PASS, PaperPlayer, Pass
from memgame.cards.view import View
from memgame.optimal.two_players.moves import Move


@dataclass(frozen=True, eq=False)
class DuelPlayer(PaperPlayer):
    """Takes known pairs as the paper's player does, and otherwise makes the move that a policy gives.

    `policy` is indexed by pairs, known cards, the mover's lead (centred on 0) and whether the other has just passed.
    It is solved for two copies of each face. With more it plays legally, but not at its best.
    """

    policy: np.ndarray = field(default_factory=lambda: np.zeros((1, 1, 1, 2)), repr=False)
    passing: str = "known"
    name: str = "DuelPlayer"

    __eq__, __hash__ = object.__eq__, object.__hash__

    def move_at(self, pairs: int, known: int, lead: Any, passed: int) -> Any:
        if pairs >= len(self.policy):
            raise ValueError(f"this player was solved for up to {len(self.policy) - 1} pairs, not {pairs}")
        widest = self.policy.shape[2] // 2
        return self.policy[pairs, known, np.minimum(np.maximum(lead, -widest), widest) + widest, passed]

    def choose(self, view: View, rng: Random) -> int | Pass:
        rules = view.rules
        if (
            (rules.passing, len(view.scores), rules.flips) != (self.passing, 2, 2)
            or rules.forgets
            or rules.simultaneous
        ):
            raise ValueError(f"this player needs a table for two, with Rules(passing={self.passing!r}) and no other")
        if view.new_cards and (targets := view.targets):
            move = self._move(view, more_pairs=1, more_known=1)
            if move > Move.TWO_NEW:
                known = self._known_cards(view)
                options = {Move.NEW_AND_KNOWN: known, Move.SACRIFICE: [p for p in known if p not in targets]}
                return rng.choice(options.get(move, view.unseen) or targets)
        return super().choose(view, rng)

    def explore(self, view: View, unseen: list[int], rng: Random) -> int | Pass:
        if not view.face_up:
            return PASS if view.may_pass and self._move(view) == Move.PASS else rng.choice(unseen)
        quiet = self._move(view, more_known=-view.new_cards) in (Move.ONE_NEW, Move.NEW_AND_KNOWN)
        return rng.choice((quiet and self._known_cards(view)) or unseen)

    def _move(self, view: View, more_pairs: int = 0, more_known: int = 0) -> Move:
        """The move for the state in which this turn began. Known pairs that a lapse has left lying are ignored."""
        lying = len(view.seen) - len(set(view.seen.values()))
        pairs, known = view.pairs - lying + more_pairs, max(len(view.seen) - 2 * lying + more_known, 0)
        return Move(self.move_at(pairs, known, view.scores[view.seat] - view.scores[1 - view.seat], view.passes))

    @staticmethod
    def _known_cards(view: View) -> list[int]:
        return [position for position in view.seen if position != view.face_up[0].position]

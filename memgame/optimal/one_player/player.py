"""The solved solitaire policy, at the card table."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from memgame.cards.view import Face, View
from memgame.optimal.one_player.rank_search import HIDDEN, MATCH, RankSearch
from memgame.optimal.one_player.rank_states import Kind, kept


@dataclass(frozen=True, repr=False)
class SolitairePlayer:
    """Looks each choice up in a finished search."""

    search: RankSearch
    ranks: int
    copies: int

    def choose(self, view: View, rng: Random) -> int:
        if view.rules.simultaneous != self.search.simultaneous or view.rules.forgets or view.rules.flips != 2:
            raise ValueError(f"this player needs a table with Rules(simultaneous={self.search.simultaneous})")
        kinds, groups, space = self._kinds(view), view.by_face, self.search.space
        surplus = [groups[face] for face, kind in kinds.items() if kind[1] > kept(*kind, space.hold)]
        if surplus:
            return view.targets[0] if view.face_up else surplus[0][0]
        state = space.number_of([*kinds.values(), *[(self.copies, 0)] * self._untouched(view, kinds)])
        if not view.face_up:
            opening = self.search.opening[state]
            seen = [groups[face][0] for face, kind in kinds.items() if opening >= 0 and kind == space.kinds[opening]]
            return seen[0] if seen else rng.choice(view.unseen)
        if self.search.opening[state] >= 0 or view.rules.simultaneous:
            return rng.choice(view.unseen)
        second = self.search.second[state, space.kinds.index(kinds.get(view.face_up[0].face, (self.copies, 0)))]
        if second == HIDDEN:
            return rng.choice(view.unseen)
        return (
            view.targets[0]
            if second == MATCH
            else next(p for p in view.face_down if p in view.seen.keys() - view.targets)
        )

    def _kinds(self, view: View) -> dict[Face, Kind]:
        """The kind of each rank that has been seen, as it was when this move began."""
        shown = {flip.position: flip.face for flip in view.history if flip.move < view.move}
        lying = Counter(face for position, face in shown.items() if position in view.seen)
        return {face: (self.copies - count, lying[face]) for face, count in Counter(shown.values()).items()}

    def _untouched(self, view: View, kinds: dict[Face, Kind]) -> int:
        left = len(view.face_down) + len(view.face_up) - sum(map(sum, kinds.values()))
        if left % self.copies or len(kinds) + left // self.copies > self.ranks:
            raise ValueError(
                f"this player was solved for {self.ranks} ranks of {self.copies} copies, not for this deck"
            )
        return left // self.copies

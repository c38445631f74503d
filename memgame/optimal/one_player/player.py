"""The solved solitaire policy, at the card table."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from memgame.cards.view import Face, View
from memgame.optimal.one_player.rank_search import HIDDEN, MATCH, NO_KIND, RankSearch
from memgame.optimal.one_player.rank_states import Kind, kept


@dataclass(frozen=True, repr=False)
class SolitairePlayer:
    """Looks each choice up in a finished search."""

    search: RankSearch
    ranks: int
    copies: int

    def choose(self, view: View, rng: Random) -> int:
        rules = view.rules
        if rules.simultaneous != self.search.simultaneous or rules.forgets or rules.flips != 2:
            raise ValueError(f"this player needs a table with Rules(simultaneous={self.search.simultaneous})")
        kinds = self._kinds(view)
        for face, kind in kinds.items():
            has_spare_pair = kind.seen > kept(kind, self.search.space.hold)
            if has_spare_pair:
                return view.targets[0] if view.face_up else view.by_face[face][0]
        state = self._state(view, kinds)
        if view.face_up:
            return self._second_card(view, state, kinds, rng)
        return self._first_card(view, state, kinds, rng)

    def _first_card(self, view: View, state: int, kinds: dict[Face, Kind], rng: Random) -> int:
        opening = self.search.opening[state]
        if opening != NO_KIND:
            for face, kind in kinds.items():
                if kind == self.search.space.kinds[opening]:
                    return view.by_face[face][0]
        return rng.choice(view.unseen)

    def _second_card(self, view: View, state: int, kinds: dict[Face, Kind], rng: Random) -> int:
        opened_with_seen_card = self.search.opening[state] != NO_KIND
        if opened_with_seen_card or view.rules.simultaneous:
            return rng.choice(view.unseen)
        kind = kinds.get(view.face_up[0].face, self._untouched)
        second = self.search.second[state, self.search.space.kinds.index(kind)]
        if second == HIDDEN:
            return rng.choice(view.unseen)
        targets = view.targets
        if second == MATCH:
            return targets[0]
        return next(position for position in view.face_down if position in view.seen and position not in targets)

    @property
    def _untouched(self) -> Kind:
        return Kind(hidden=self.copies, seen=0)

    def _kinds(self, view: View) -> dict[Face, Kind]:
        """The kind of each rank that has been seen, as it was when this move began."""
        shown = {flip.position: flip.face for flip in view.history if flip.move < view.move}
        ever_shown = Counter(shown.values())
        still_lying = Counter(face for position, face in shown.items() if position in view.seen)
        return {face: Kind(self.copies - count, still_lying[face]) for face, count in ever_shown.items()}

    def _state(self, view: View, kinds: dict[Face, Kind]) -> int:
        cards = len(view.face_down) + len(view.face_up)
        cards_of_seen_ranks = sum(kind.hidden + kind.seen for kind in kinds.values())
        untouched_ranks, left_over = divmod(cards - cards_of_seen_ranks, self.copies)
        if left_over or len(kinds) + untouched_ranks > self.ranks:
            raise ValueError(
                f"this player was solved for {self.ranks} ranks of {self.copies} copies, not for this deck"
            )
        return self.search.space.number_of([*kinds.values()] + [self._untouched] * untouched_ranks)

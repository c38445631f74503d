"""Work out the deck of one logged deal, and replay the deal on the card table."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memgame.cards import IllegalMove, Rules, Table

_ENDLESS = Rules(patience=10**9)
Partners = dict[str, str]


class Impossible(Exception):
    """A flip that cannot have happened. `cards_moved` is whether an unmarked new deal would explain it."""

    def __init__(self, row: int, cause: str, cards_moved: bool) -> None:
        super().__init__(row, cause, cards_moved)
        self.row = row
        self.cause = cause
        self.cards_moved = cards_moved


class Replayed(NamedTuple):
    """The fewest pairs that a deck can have, how many were won, and how many cards were seen and not won."""

    least_pairs: int
    pairs_won: int
    cards_left: int


@dataclass
class LoggedDeal:
    """The flips of one deal. `faces` and `matches` are None if the log has no such column."""

    rows: Sequence[int]
    positions: Sequence[str]
    faces: Sequence[str] | None
    matches: Sequence[bool | None] | None

    def error(self, flip: int, cause: str, cards_moved: bool = True) -> Impossible:
        return Impossible(self.rows[flip], cause, cards_moved)

    def cards(self) -> dict[str, str]:
        """The face at each position, or "" where the log gives none."""
        cards = dict.fromkeys(self.positions, "")
        for flip, (position, face) in enumerate(zip(self.positions, self.faces or (), strict=False)):
            if face and cards[position] != face:
                if cards[position]:
                    raise self.error(flip, f"position {position} shows {face!r}, but showed {cards[position]!r} before")
                cards[position] = face
        return cards

    def matched(self) -> list[int]:
        """The second flips that the match column calls a match."""
        if self.matches is None:
            return []
        return [flip for flip in range(1, len(self.positions), 2) if self.matches[flip]]

    def pairs_of(self, cards: dict[str, str], partners: Partners, won_before: int) -> dict[str, Hashable]:
        """What each position shares with its partner: a face, or a label. None where the log cannot tell.

        `partners` holds the different faces that the sheet shows to belong together. `won_before` counts the
        pairs won in the game's earlier deals.
        """
        if self.matches is None:
            return dict(cards)
        pairs: dict[str, Hashable] = {}
        for number, flip in enumerate(self.matched(), start=won_before + 1):
            both = self.positions[flip - 1 : flip + 1]
            label = _label_of(cards[position] for position in both) or f"pair {number}"
            pairs = dict.fromkeys(both, label) | pairs
        copies = Counter(cards.values())
        for position, face in cards.items():
            if position not in pairs:
                is_its_own_twin = face != "" and (not partners or copies[face] > 1)
                twin = face if is_its_own_twin else partners.get(face)
                pairs[position] = " + ".join(sorted({face, twin})) if twin else None
        return pairs

    def replay(self, pairs: dict[str, Hashable], most_pairs: int) -> Replayed:
        seen_cards = [pairs[position] or ("unknown", position) for position in pairs]
        copies = Counter(seen_cards)
        if max(copies.values()) > 2:
            raise self._third_copy(pairs, face=max(copies, key=lambda face: copies[face]))
        known_faces = sum(isinstance(face, str) for face in copies)
        least_pairs = max(known_faces, math.ceil(len(seen_cards) / 2))
        if least_pairs > most_pairs:
            raise self._too_many_pairs(pairs, least_pairs, most_pairs)

        unseen_cards = [face for face, count in copies.items() if count == 1]
        table = Table(seen_cards + unseen_cards, rules=_ENDLESS)
        places = {position: place for place, position in enumerate(pairs)}
        for flip, position in enumerate(self.positions):
            try:
                table.flip(places[position])
            except IllegalMove as error:
                cause = str(error).replace(f"position {places[position]}", f"position {position}")
                is_face_up = flip % 2 == 1 and position == self.positions[flip - 1]
                raise self.error(flip, cause, cards_moved=not is_face_up) from None
            if self.matches and flip % 2 == 1:
                self._check_match(flip, pairs, said_to_match=bool(self.matches[flip]))
        return Replayed(least_pairs, table.scores[0], len(seen_cards) - 2 * table.scores[0])

    def _third_copy(self, pairs: dict[str, Hashable], face: Hashable) -> Impossible:
        first, second, third, *_ = (position for position in dict.fromkeys(self.positions) if pairs[position] == face)
        cause = f"{face!r} is at three positions ({first}, {second}, {third}), but a pair has two cards"
        return self.error(self.positions.index(third), cause)

    def _too_many_pairs(self, pairs: dict[str, Hashable], least_pairs: int, most_pairs: int) -> Impossible:
        cause = f"the game shows at least {least_pairs} pairs, in a deck of {most_pairs}"
        advice = "if the two faces of a pair differ, add a match or a pair column"
        return self.error(self._first_flip_beyond(pairs, most_pairs), f"{cause}; {advice}", cards_moved=False)

    def _first_flip_beyond(self, pairs: dict[str, Hashable], limit: int) -> int:
        """The flip that shows one pair more than the limit, or else the last."""
        seen = set()
        for flip, position in enumerate(self.positions):
            seen.add(pairs[position])
            if len(seen) > limit:
                return flip
        return len(self.positions) - 1

    def _check_match(self, flip: int, pairs: dict[str, Hashable], said_to_match: bool) -> None:
        first, second = self.positions[flip - 1 : flip + 1]
        are_a_pair = pairs[first] is not None and pairs[first] == pairs[second]
        if said_to_match != are_a_pair:
            truth = "are a pair" if are_a_pair else "are not a pair"
            raise self.error(flip, f"match is {said_to_match}, but positions {first} and {second} {truth}")


def _label_of(faces: Iterable[str]) -> str:
    return " + ".join(sorted(set(faces) - {""}))


def partners_in(deals: Iterable[LoggedDeal]) -> Partners:
    """The different faces that were seen to match. A face with several partners is left without one."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for deal in deals:
        if deal.faces:
            for flip in deal.matched():
                first, second = deal.faces[flip - 1 : flip + 1]
                found[first].add(second)
                found[second].add(first)
    if all(others == {face} for face, others in found.items()):
        return {}
    return {face: next(iter(others)) if len(others) == 1 else "" for face, others in found.items()}

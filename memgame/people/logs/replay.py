"""Work out each logged game's deck, and replay the game on the card table."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from memgame.cards import IllegalMove, Rules, Table
from memgame.cards.table import MAX_PAIRS
from memgame.people.logs.sheets import LogError, Sheet

_ENDLESS = Rules(patience=10**9)
Partners = dict[str, str]


@dataclass
class LoggedGame:
    """The flips of one game. `faces` and `matches` are None if the log has no such column."""

    sheet: Sheet
    rows: Sequence[Any]
    positions: Sequence[str]
    faces: Sequence[str] | None
    matches: Sequence[bool | None] | None

    def error(self, flip: int, cause: str) -> LogError:
        return self.sheet.error(self.rows[flip], cause)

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
        return [flip for flip in range(1, len(self.positions), 2) if self.matches and self.matches[flip]]

    def pairs_of(self, cards: dict[str, str], partners: Partners) -> dict[str, Hashable]:
        """What each position shares with its partner: a face, or a label. None where the log cannot tell.

        `partners` holds the different faces that the sheet shows to belong together.
        """
        if self.matches is None:
            return dict(cards)
        pairs: dict[str, Hashable] = {}
        for number, flip in enumerate(self.matched(), start=1):
            both = self.positions[flip - 1 : flip + 1]
            label = " + ".join(sorted({cards[position] for position in both} - {""})) or f"pair {number}"
            pairs = dict.fromkeys(both, label) | pairs
        copies = Counter(cards.values())
        for position, face in cards.items():
            if position not in pairs:
                twin = face if face and (not partners or copies[face] > 1) else partners.get(face)
                pairs[position] = " + ".join(sorted({face, twin})) if twin else None
        return pairs

    def replay(self, pairs: dict[str, Hashable], stated: int | None) -> tuple[int, bool]:
        """Return the least size of the deck, and whether every card that was seen was also won."""
        deck = [pairs[position] or ("unknown", position) for position in pairs]
        copies = Counter(deck)
        if max(copies.values()) > 2:
            face = copies.most_common(1)[0][0]
            places = [position for position in dict.fromkeys(self.positions) if pairs[position] == face]
            cause = f"{face!r} is at three positions ({', '.join(places[:3])}), but a pair has two cards"
            raise self.error(self.positions.index(places[2]), cause)
        least = max(sum(isinstance(face, str) for face in copies), (len(deck) + 1) // 2)
        if least > (stated or MAX_PAIRS):
            seen: set[Hashable] = set()
            flip = next((n for n, p in enumerate(self.positions) if len(seen := seen | {pairs[p]}) > (stated or 0)), -1)
            advice = "if the two faces of a pair differ, add a match or a pair column"
            raise self.error(
                flip, f"the game shows at least {least} pairs, in a deck of {stated or MAX_PAIRS}; {advice}"
            )
        table = Table(deck + [face for face, count in copies.items() if count == 1], rules=_ENDLESS)
        places_of = {position: place for place, position in enumerate(pairs)}
        for flip, position in enumerate(self.positions):
            try:
                table.flip(places_of[position])
            except IllegalMove as error:
                cause = str(error).replace(f"position {places_of[position]}", f"position {position}")
                advice = "; if a new game begins here, add a game or a move column" * (2 * table.scores[0] == len(deck))
                raise self.error(flip, cause + advice) from None
            if self.matches and flip % 2:
                self._check_match(flip, pairs)
        return least, table.finished

    def _check_match(self, flip: int, pairs: dict[str, Hashable]) -> None:
        first, second = self.positions[flip - 1 : flip + 1]
        said = bool(self.matches and self.matches[flip])
        if said != (pairs[first] is not None and pairs[first] == pairs[second]):
            raise self.error(flip, f"match is {said}, but positions {first} and {second} are{' not' * said} a pair")

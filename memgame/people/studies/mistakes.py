"""The kinds of mistake in a game, counted from its flips alone, with no model of the player."""

from collections.abc import Hashable, Sequence

MISTAKES = (
    "known pair passed over",
    "seen partner missed",
    "recent partner missed",
    "old partner missed",
    "seen card on first flip",
    "seen card on second flip",
    "last move's card again",
)
_PAIR, _PARTNER, _RECENT, _OLD, _SEEN_FIRST, _SEEN_SECOND, _AGAIN = range(len(MISTAKES))
_OLDEST_RECENT = 4  # The age, in flips, of a card from the last two moves is at most this.


def count_mistakes(cards: Sequence[int], faces: Sequence[Hashable]) -> tuple[list[int], list[int]]:
    """For each of MISTAKES: how often it was made in a game with these flips, and on how many occasions it could be."""
    made, occasions = [0] * len(MISTAKES), [0] * len(MISTAKES)

    def record(kind: int, is_made: bool) -> None:
        made[kind] += is_made
        occasions[kind] += 1

    seen: dict[Hashable, dict[int, int]] = {}  # For each face on the table, when each of its cards was last flipped.
    known_pairs: set[Hashable] = set()
    last_miss: Sequence[int] = ()
    for flip, (card, face) in enumerate(zip(cards, faces, strict=True)):
        is_second = flip % 2 == 1
        face_up = faces[flip - 1] if is_second else None
        is_match = is_second and face == face_up

        if not is_second and known_pairs:
            record(_PAIR, face not in known_pairs)
        elif is_second and face_up in known_pairs:
            age = flip - 1 - min(seen[face_up].values())
            record(_PARTNER, not is_match)
            record(_RECENT if age <= _OLDEST_RECENT else _OLD, not is_match)
        else:
            if len(seen) > is_second:  # Some seen card is face down.
                record(_SEEN_SECOND if is_second else _SEEN_FIRST, card in seen.get(face, ()))
            if last_miss:
                record(_AGAIN, card in last_miss)

        seen.setdefault(face, {})[card] = flip
        if len(seen[face]) == 2:
            known_pairs.add(face)
        if is_match:
            del seen[face]
            known_pairs.remove(face)
        if is_second:
            last_miss = () if is_match else cards[flip - 1 : flip + 1]
    return made, occasions

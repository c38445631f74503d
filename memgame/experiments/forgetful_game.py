"""The game of a player who forgets, card by card, written so that it can be compiled.

One player stands for both the capacity and the decay player. Each card has a trace, which is 1 when the card is
flipped, halves with every `half_life` later flips, and is wiped when the card drops out of the last `capacity`.
Where a card lies does not matter to such a player, so cards 2k and 2k + 1 are pair k, and `card ^ 1` is a partner.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from memgame._engine.blocks import with_sizes_added

NEVER = 0  # As the time of a card's last flip: it has not been flipped, or has been forgotten.
_FAINTEST = 2.0**-53  # Any less is lost when it is taken from 1.
_AGES_LISTED = 4096
_TRIES = 4


class Mind(NamedTuple):
    """`recall` and `explore` have a chance for each flip of a move."""

    recall: tuple[float, float]
    explore: tuple[float, float]
    guesses: bool
    slips_at_target: bool
    capacity: int
    half_life: float


@functools.lru_cache
def traces_by_age(half_life: float) -> np.ndarray:
    """Looking a trace up is quicker than working it out."""
    return np.array([math.pow(0.5, age / half_life) for age in range(_AGES_LISTED)])


def play_games(
    pairs: int,
    mind: Mind,
    traces: np.ndarray,
    rng: np.random.Generator,
    moves: np.ndarray,
    totals: np.ndarray,
    stop: np.ndarray,
) -> np.ndarray:
    """Fill `moves` with the lengths of games, and add their sizes to `totals` unless it is empty."""
    cards = 2 * pairs
    lying = np.empty(cards, np.int64)  # The face-down cards come first.
    place_of = np.empty(cards, np.int64)  # Each card's place in `lying`.
    seen = np.empty(cards, np.bool_)
    flipped_at = np.empty(cards, np.int64)
    # The cards that have a trace form a ring in the order of their last flips, which an extra entry closes.
    older, newer, ring_end = np.empty(cards + 1, np.int64), np.empty(cards + 1, np.int64), cards
    vivid = np.empty(pairs, np.int64)  # The known pairs that may still come to mind.
    is_vivid = np.empty(pairs, np.bool_)
    weights = np.empty(cards)

    def trace(card: int, now: int) -> float:
        if flipped_at[card] == NEVER:
            return 0.0
        age = now - flipped_at[card]
        return traces[age] if age < len(traces) else math.pow(0.5, age / mind.half_life)

    def forget(card: int) -> None:
        newer[older[card]], older[newer[card]] = newer[card], older[card]
        flipped_at[card] = NEVER

    def remember(card: int, now: int) -> None:
        older[card], newer[card] = older[ring_end], ring_end
        newer[older[card]] = older[ring_end] = card
        flipped_at[card] = now

    def below(count: int) -> int:
        return int(rng.random() * count)

    def by_weight(count: int) -> int:
        """A place among the first `count` weights, in proportion to them. If all are 0, any place."""
        total = 0.0
        for place in range(count):
            total += weights[place]
        if total == 0:
            return below(count)
        left = rng.random() * total
        for place in range(count):
            left -= weights[place]
            if left < 0:
                return place
        return count - 1

    def weigh_pairs(count: int, now: int) -> tuple[int, float]:
        """Weigh the vivid pairs and drop the faded. Returns how many are left, and the chance of a target."""
        kept, none_in_mind = 0, 1.0
        for place in range(count):
            pair = vivid[place]
            strength = trace(2 * pair, now) * trace(2 * pair + 1, now)
            is_vivid[pair] = strength >= _FAINTEST
            if is_vivid[pair]:
                vivid[kept], weights[kept] = pair, strength
                none_in_mind *= 1 - strength
                kept += 1
        return kept, 1 - none_in_mind

    def explored(face_down: int, now: int) -> int:
        """A card in proportion to how far its trace has faded. Trying cards at random is usually the quick way."""
        for _ in range(_TRIES):
            card = lying[below(face_down)]
            if rng.random() >= trace(card, now):
                return card
        for place in range(face_down):
            weights[place] = 1 - trace(lying[place], now)
        return lying[by_weight(face_down)]

    def move_to(place: int, card: int) -> None:
        other = lying[place]
        lying[place_of[card]], place_of[other] = other, place_of[card]
        lying[place], place_of[card] = card, place

    for game in range(len(moves)):
        for card in range(cards):
            lying[card], place_of[card], flipped_at[card], seen[card] = card, card, NEVER, False
        is_vivid[:] = False
        older[ring_end] = newer[ring_end] = ring_end
        on_table = cards
        now = move = remembered = vivid_count = known_pairs = seen_cards = first = card = 0
        while on_table and not stop[0]:
            sizes_before = known_pairs, seen_cards
            for flip in range(2):
                # Choose a card.
                face_down = on_table - flip
                if flip == 0:
                    vivid_count, chance_of_target = weigh_pairs(vivid_count, now)
                else:
                    first = card
                    chance_of_target = trace(first ^ 1, now)
                    if len(totals):
                        totals = with_sizes_added(totals, move, (*sizes_before, known_pairs, seen_cards))
                has_target = rng.random() < chance_of_target
                recalls = rng.random() < mind.recall[flip]
                slips = not recalls and (rng.random() < 0.5 if mind.guesses else mind.slips_at_target and has_target)
                some_card_seems_new = remembered < on_table or mind.half_life < math.inf
                if recalls and has_target:
                    card = first ^ 1 if flip else 2 * vivid[by_weight(vivid_count)] + below(2)
                elif not slips and some_card_seems_new and rng.random() < mind.explore[flip]:
                    card = explored(face_down, now)
                else:
                    card = lying[below(face_down)]

                # Turn it over.
                move_to(face_down - 1, card)
                now += 1
                if flipped_at[card] == NEVER:
                    remembered += 1
                else:
                    forget(card)  # It goes back into the ring as the newest.
                remember(card, now)
                if not seen[card]:
                    seen[card] = True
                    seen_cards += 1
                    known_pairs += int(seen[card ^ 1])
                if flipped_at[card ^ 1] != NEVER and not is_vivid[card // 2]:
                    vivid[vivid_count], is_vivid[card // 2] = card // 2, True
                    vivid_count += 1

            if card == first ^ 1:
                forget(first)
                forget(card)
                on_table, remembered = on_table - 2, remembered - 2
                known_pairs, seen_cards = known_pairs - 1, seen_cards - 2
            while remembered > mind.capacity:
                forget(newer[ring_end])
                remembered -= 1
            move += 1
        moves[game] = move
    return totals

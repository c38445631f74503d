"""A log as arrays, and what each flip's choice looked like to a player with a given kind of memory."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from memgame._compiled import compiled
from memgame.people.logs.game_boundaries import grouped, places_in_game
from memgame.people.logs.reading import NATIVE, Source, read_log
from memgame.people.logs.sheets import LogError

# The columns of `describe`: the chance of having a target in mind, and the chance of the chosen card when going for a
# target, when exploring, and when picking at random.
IN_MIND, AS_TARGET, AS_NEW, AS_RANDOM = range(4)
NO_LIMIT = 2**31


class Flips(NamedTuple):
    """Arrays with an entry to a flip, game by game. Cards count from 0 in each game, in the order first seen."""

    place: np.ndarray
    card: np.ndarray
    pair: np.ndarray  # -1 where the log cannot tell.
    pairs: np.ndarray
    own: np.ndarray  # False for a computer opponent's flips.

    def part(self, rows: np.ndarray) -> "Flips":
        """The whole games to which these rows belong, with only these rows counted."""
        starts = np.unique(rows - self.place[rows])
        lengths = np.searchsorted(rows, np.append(starts[1:], len(self.place)))
        lengths = rows[lengths - 1] + 1 - starts
        kept = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        place, card, pair, pairs, own = (column[kept] for column in self)
        return Flips(place, card, pair, pairs, own & np.isin(kept, rows))


def prepared(log: Source) -> tuple[pd.DataFrame, Flips]:
    """The log in playing order, and its arrays. Anything but a table in the native form goes through `read_log`."""
    arrays = None
    if isinstance(log, pd.DataFrame) and len(log) and set(NATIVE[2:]) <= set(log) and "match" not in log:
        arrays = _arrays(log)
    if (arrays := arrays or _arrays(read_log(log))) is None:
        raise LogError("the log's games cannot be told apart; give each its own value in the game column")
    return arrays


def _arrays(log: pd.DataFrame) -> tuple[pd.DataFrame, Flips] | None:
    if not all(
        pd.api.types.is_integer_dtype(log[name]) and log[name].between(1, 10**7).all() for name in ("move", "pairs")
    ):
        return None
    log, begins = grouped(log)
    move = log.move.to_numpy(np.int64)
    begins = begins | (np.diff(move, prepend=0) < 0)
    place, game = places_in_game(begins), begins.cumsum()

    def numbered(column: pd.Series) -> np.ndarray:
        codes = pd.factorize(column)[0]
        numbers = np.full(len(codes), -1)
        numbers[codes >= 0] = pd.factorize((game * len(codes) + codes)[codes >= 0])[0]
        before = np.append(-1, np.maximum.accumulate(numbers))[np.arange(len(codes)) - place]
        return np.where(codes >= 0, numbers - before - 1, -1)

    own = ~log.mover.isin(["computer"]).to_numpy() if "mover" in log else np.ones(len(log), bool)
    flips = Flips(
        place,
        numbered(log.position),
        numbered(log["pair" if "pair" in log else "face"]),
        log.pairs.to_numpy(np.int64),
        own,
    )
    sound = (move == place // 2 + 1).all() and (flips.card >= 0).all() and _possible(*flips[:4])
    return (log.reset_index(drop=True), flips) if sound else None


@compiled
def _possible(place: np.ndarray, card: np.ndarray, pair: np.ndarray, pairs: np.ndarray) -> bool:
    """A quick guard for a table that was changed after it was read. `read_log` then finds the row and the cause."""
    shown, copies = np.zeros(2 * pairs.max(), np.int64), np.zeros(pairs.max(), np.int64)
    cards = 0
    for flip in range(len(place)):
        if place[flip] == 0:
            cards, copies[: pairs[flip]] = 0, 0
        if card[flip] >= 2 * pairs[flip] or pair[flip] >= pairs[flip] or pairs[flip] != pairs[flip - place[flip]]:
            return False
        if card[flip] == cards:
            shown[cards], cards = pair[flip], cards + 1
            copies[max(pair[flip], 0)] += pair[flip] >= 0
        second = place[flip] % 2 == 1
        if (
            shown[card[flip]] != pair[flip]
            or copies[max(pair[flip], 0)] > 2
            or (second and card[flip] == card[flip - 1])
        ):
            return False
        if second and pair[flip] == pair[flip - 1] >= 0:
            shown[card[flip]] = shown[card[flip - 1]] = -2
    return True


@compiled
def _describe(flips: Flips, capacity: int, fading: float) -> np.ndarray:
    place, card, pair, pairs, own = flips
    rows = np.full((len(place), 4), np.nan)
    size = 2 * pairs.max()
    held = np.empty(size, np.int64)  # The cards in memory, oldest first.
    trace, face, first_of = np.empty(size), np.empty(size, np.int64), np.full(size, -1)
    count = left = seen = unknown = 0
    for flip in range(len(place)):
        if place[flip] == 0:
            count, left, seen, unknown = 0, 2 * pairs[flip], 0, 0
        second, chosen = place[flip] % 2, card[flip]
        face_up = card[flip - 1] if second else -1
        nothing, strengths, chosen_strength, faded, chosen_faded = 1.0, 0.0, 0.0, float(left - count), 1.0
        for slot in range(count):
            other = held[slot]
            faded += (1 - trace[other]) * (other != face_up)
            chosen_faded = 1 - trace[other] if other == chosen else chosen_faded
            if face[other] >= 0:
                partner, first_of[face[other]] = first_of[face[other]], other
                if partner >= 0 and (other == face_up or not second):
                    strength = trace[partner] * trace[other]
                    nothing, strengths = nothing * (1 - strength), strengths + strength
                    chosen_strength += strength / (2 - second) * (chosen in (other, partner))
        for slot in range(count):
            first_of[max(face[held[slot]], 0)] = -1
            trace[held[slot]] *= fading
        if own[flip] and unknown < 2:  # Two cards of unknown face might be a known pair.
            at_random = 1 / (left - second)
            rows[flip, IN_MIND], rows[flip, AS_RANDOM] = 1 - nothing, at_random
            rows[flip, AS_TARGET] = chosen_strength / strengths if strengths > 0 else 0.0
            rows[flip, AS_NEW] = chosen_faded / faded if faded > 0 else at_random

        unknown, seen = unknown + (chosen == seen and pair[flip] < 0), max(seen, chosen + 1)
        matched, kept = second and pair[flip] == pair[flip - 1] >= 0, 0
        for slot in range(count):
            held[kept] = held[slot]
            kept += held[slot] != chosen and not (matched and held[slot] == face_up)
        held[kept], trace[chosen], face[chosen] = chosen, 1.0, pair[flip]
        count, left = kept + (not matched), left - 2 * matched
        if second and count > capacity:
            for slot in range(capacity):
                held[slot] = held[slot + count - capacity]
            count = capacity
    return rows


def describe(flips: Flips, capacity: float = math.inf, half_life: float = math.inf) -> np.ndarray:
    """A row to a flip, with the columns named above. It is NaN for a flip that is not counted or cannot be judged."""
    return _describe(flips, int(min(capacity, NO_LIMIT)), 0.5 ** (1 / half_life))

"""The transition law of the paper's player, from which both the exact answers and the simulations follow.

Cards are exchangeable, so three counts describe the table:

    known    pairs with both cards seen
    single   pairs with one card seen
    fresh    pairs with neither card seen

A move is two flips and each flip has four outcomes, so a move takes one of sixteen paths.
"""

import numpy as np

from memgame._compiled import compiled, inlined
from memgame.memory import Memory

Chances = tuple[float, float, float, float, float, float]
Outcomes = tuple[float, float, float, float]
State = tuple[int, int, int]

# The outcomes of a flip. A HIT is a card of a known pair on the first flip, and the match on the second.
HIT, OLD_CARD, NEW_PARTNER, NEW_FACE = range(4)
PATHS = 16

# The chance that a lapse in recall flips a random card, with a target and without one. Otherwise the player explores.
_SLIPS = {"guess": (0.5, 0.5), "random": (1.0, 0.0), "explore": (0.0, 0.0)}


def chances_of(memory: Memory) -> Chances:
    return (memory.m1, memory.m2, memory.m3, memory.m4, *_SLIPS[memory.lapse])


@inlined
def aim(
    recall: float, explore: float, chances: Chances, has_target: bool, unseen: int, cards: int
) -> tuple[float, float, float]:
    """The chance of going for the target, and apart from that of flipping any one seen and any one unseen card."""
    target = recall if has_target else 0.0
    slip = (1.0 - recall) * (chances[4] if has_target else chances[5])
    explores = 1.0 - target - slip
    new = explores * explore if unseen > 0 else 0.0
    each_seen = (slip + (explores - new)) / max(cards, 1)
    return target, each_seen, each_seen + new / max(unseen, 1)


@inlined
def first_flip(state: State, chances: Chances) -> Outcomes:
    """The chance of each outcome of the first flip."""
    known, single, fresh = state
    cards = 2 * (known + single + fresh)
    target, each_seen, each_unseen = aim(chances[0], chances[1], chances, known > 0, single + 2 * fresh, cards)
    return target + 2 * known * each_seen, single * each_seen, single * each_unseen, 2 * fresh * each_unseen


@inlined
def after_first(state: State, outcome: int) -> tuple[State, bool]:
    """The counts with one card face up, and whether its partner has been seen."""
    return _learn(state, outcome), (outcome == HIT) | (outcome == NEW_PARTNER)


@inlined
def second_flip(state: State, partner_seen: bool, chances: Chances) -> Outcomes:
    """The chance of each outcome of the second flip."""
    known, single, fresh = state
    cards = 2 * (known + single + fresh) - 1
    target, each_seen, each_unseen = aim(chances[2], chances[3], chances, partner_seen, single + 2 * fresh, cards)
    match = target + each_seen if partner_seen else each_unseen
    other_seen = 2 * known + single - 1 - partner_seen
    other_partners = single - 1 + partner_seen
    return match, other_seen * each_seen, other_partners * each_unseen, 2 * fresh * each_unseen


@inlined
def after_second(state: State, partner_seen: bool, outcome: int) -> State:
    """The counts at the end of the move."""
    known, single, fresh = _learn(state, outcome)
    matched = outcome == HIT
    return known - (matched & partner_seen), single - (matched & (not partner_seen)), fresh


@inlined
def _learn(state: State, outcome: int) -> State:
    known, single, fresh = state
    partner, face = outcome == NEW_PARTNER, outcome == NEW_FACE
    return known + partner, single - partner + face, fresh - face


@inlined
def sizes_of(state: State) -> tuple[int, int]:
    """The known pairs and the seen cards: M1 and M2 before the first flip, M3 and M4 before the second."""
    return state[0], 2 * state[0] + state[1]


@inlined
def number_of(state: State) -> int:
    """A state's row in a table. The empty table is 0, and no move leads to a higher number."""
    known, single, fresh = state
    left = known + single + fresh
    return left * (left + 1) * (left + 2) // 6 + fresh * (2 * left + 3 - fresh) // 2 + single


@compiled
def tabulate(pairs: int, chances: Chances) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For every state: its three counts, and the chance and the end of each path. The last state is the deal.

    The path whose flips have the outcomes `first` and `second` is column `4 * first + second`.
    """
    rows = number_of((0, 0, pairs)) + 1
    counts = np.zeros((rows, 3), np.int64)
    chance = np.zeros((rows, PATHS))
    successor = np.zeros((rows, PATHS), np.uint32)
    chance[0, 0] = 1.0
    for left in range(1, pairs + 1):
        for fresh in range(left + 1):
            for single in range(left - fresh + 1):
                state = (left - fresh - single, single, fresh)
                row = number_of(state)
                counts[row, 0], counts[row, 1], counts[row, 2] = state
                for first, first_chance in enumerate(first_flip(state, chances)):
                    middle, partner_seen = after_first(state, first)
                    for second, second_chance in enumerate(second_flip(middle, partner_seen, chances)):
                        if first_chance > 0 and second_chance > 0:
                            chance[row, 4 * first + second] = first_chance * second_chance
                            successor[row, 4 * first + second] = number_of(after_second(middle, partner_seen, second))
    return counts, chance, successor


def rough_moves(pairs: int, memory: Memory) -> float:
    """About the mean length, seldom less: enough to plan work and memory without solving the chain."""
    left = np.arange(1, pairs + 1)
    return float(2 * pairs + np.sum(1 / (memory.m3 + (1 - memory.m3) / (2 * left - 1))))

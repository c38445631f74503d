"""Simulate the paper's player: from the deal, make random moves until the table is empty."""

from dataclasses import astuple

from memgame._engine.arrays import where
from memgame._engine.walks import Walk
from memgame.memory import Memory
from memgame.paper import chain
from memgame.paper.chain import Chances, Count, Number, Outcomes, State


def pick(outcomes: Outcomes, draw: Number) -> Count:
    """Lay the four chances end to end from 0 to 1, and see on which of them the draw falls."""
    hit, old_card, new_partner, _ = outcomes
    past_hit = where(draw > hit, 1, 0)
    past_old_card = where(draw > hit + old_card, 1, 0)
    past_new_partner = where(draw > hit + old_card + new_partner, 1, 0)
    return past_hit + past_old_card + past_new_partner


def random_move(state: State, chances: Chances, first_draw: Number, second_draw: Number) -> tuple[State, Count]:
    """The state after one move, and the outcome of its first flip. The draws are uniform between 0 and 1."""
    first = pick(chain.first_flip(state, chances), first_draw)
    middle, partner_seen = chain.after_first(state, first)
    second = pick(chain.second_flip(middle, partner_seen, chances), second_draw)
    return chain.after_second(middle, partner_seen, second), first


def walk_of(pairs: int, memory: Memory) -> Walk:
    """The game, as the engine needs to know it.

    Above 64 pairs the engine repeats `random_move`. Up to that it draws one of the move's sixteen paths directly, with
    the same chances, which is faster.
    """
    return Walk(
        name=(pairs, astuple(memory)),  # Each name gets its own random numbers from a seed.
        start=chain.deal(pairs),
        parameters=chain.chances_of(memory),
        paths_from=chain.paths_from,
        random_move=random_move,
        sizes_during=chain.sizes_during,
        fewest_moves=pairs,
        rough_moves=chain.rough_moves(pairs, memory),
    )

"""A setting is a deck and who plays it. This module says what to call it, how to play it, and whether it is solved."""

import math
from dataclasses import asdict, fields, is_dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

from memgame import _checks
from memgame._engine.simulators import Simulator, WalkSimulator
from memgame._names import name_of
from memgame.cards.players import PaperPlayer, Player
from memgame.experiments.at_the_table import TableSimulator
from memgame.experiments.forgetful import ForgetfulSimulator
from memgame.experiments.forgetful_players import CapacityPlayer, DecayPlayer
from memgame.memory import SIZES, Memory
from memgame.paper.exact_law import MAX_PAIRS_FOR_DISTRIBUTION, Exact, exact
from memgame.paper.random_move import walk_of

MAX_PAIRS = 10_000
RESULT_COLUMNS = ("game", "games", "move", "moves", *SIZES)
_TAKEN_NAMES = {"setting", "pairs", "player", "name", "size", "simulated", "exact", "exact_chance", *RESULT_COLUMNS}

Parameter = bool | int | float | str


class Setting(NamedTuple):
    """A `Memory` stands for the paper's player with that memory."""

    pairs: int
    player: Memory | Player


def checked_pairs(pairs: int) -> int:
    return _checks.whole("pairs", pairs, 1, MAX_PAIRS, purpose="for a simulation")


def checked_player(value: Any, name: str = "memory") -> Memory | Player:
    if isinstance(value, type):
        raise TypeError(f"{name} must be a Memory or a player, not a class: write {value.__name__}(...)")
    if not isinstance(value, Memory | Player):
        kinds = "a Memory, such as Memory(m3=0.5), or a player, with a choose(view, rng) method"
        raise TypeError(f"{name} must be {kinds}, not {value!r}")
    return value


def description(player: Memory | Player) -> dict[str, Parameter]:
    """The columns that say who played: a memory's chances, or a player's name and its attributes that are plain."""
    if isinstance(player, Memory):
        return dict(vars(player))
    columns: dict[str, Parameter] = {"player": name_of(player)}
    names = [field.name for field in fields(player)] if is_dataclass(player) else getattr(player, "__dict__", {})
    for name in names:
        value = getattr(player, name, None)
        if name.startswith("_") or name in _TAKEN_NAMES:
            continue
        if isinstance(value, Memory):
            columns |= asdict(value)
        elif isinstance(value, bool):
            columns[name] = value
        elif isinstance(value, str):
            columns[name] = str(value)
        elif isinstance(value, Real):
            columns[name] = int(value) if isinstance(value, Integral) else float(value)
    return columns


# A subclass may play in another way, so the functions below ask for a player's own type, and not `isinstance`.


def simulator_of(pairs: int, player: Memory | Player) -> Simulator:
    """The fastest simulator that there is for this player."""
    if isinstance(player, Memory):
        return WalkSimulator(walk_of(pairs, player))
    if type(player) is PaperPlayer:
        return WalkSimulator(walk_of(pairs, player.memory))
    name = (pairs, tuple(description(player).items()))
    if type(player) is CapacityPlayer:
        return ForgetfulSimulator(name, pairs, player.memory, capacity=min(player.capacity, 2 * pairs))
    if type(player) is DecayPlayer:
        return ForgetfulSimulator(name, pairs, player.memory, capacity=2 * pairs, half_life=player.half_life)
    return TableSimulator(name, pairs, player)


def law_of(pairs: int, player: Memory | Player) -> Exact | None:
    """The exact law, if this player is the paper's in all but name, and the deck is small enough to solve."""
    memory = _equivalent_memory(pairs, player)
    return exact(pairs, memory) if memory is not None and pairs <= MAX_PAIRS_FOR_DISTRIBUTION else None


def _equivalent_memory(pairs: int, player: Memory | Player) -> Memory | None:
    if isinstance(player, Memory):
        return player
    if type(player) is CapacityPlayer and player.capacity == 0:
        return Memory.uniform(0)  # With nothing in mind, every card is a random one.
    if type(player) is CapacityPlayer and player.capacity >= 2 * pairs:
        return player.memory
    if type(player) is DecayPlayer and player.half_life == math.inf:
        return player.memory
    return player.memory if type(player) is PaperPlayer else None

"""Turn a notebook's `player` parameter into a player for each setting of memory."""

import dataclasses
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from memgame.cards.players import Player
from memgame.experiments.forgetful_players import CapacityPlayer, DecayPlayer
from memgame.experiments.settings import checked_player
from memgame.memory import PERFECT, Memory
from memgame.pipeline.parameters import FORGETFUL_PLAYER, checked_value, file_part


class PlayerMaker:
    """Makes one kind of player, with whichever memory an experiment asks for.

    Args:
        player: a class with a `choose(view, rng)` method, or a function that returns a player. If it has a parameter
            called `memory`, it is given a `Memory` there. It may be named, as "mine.py" if that file has one such
            class, or else as "mine.py:Hasty". "capacity:7" and "decay:6" are the forgetful players. None is the
            paper's player. A ready-made player keeps its memory, unless that is a field of a dataclass.

    Attributes:
        name: what to call the player; empty for the paper's.
        takes_memory: whether the player depends on the memory that it is made with.

    >>> maker = PlayerMaker("capacity:7")
    >>> maker.name, maker.takes_memory
    ('CapacityPlayer(7)', True)
    """

    def __init__(self, player: object = None) -> None:
        self.name, self._make = _name_and_maker(checked_value("player", player))
        parameters = inspect.signature(self._make).parameters
        self.takes_memory = "memory" in parameters
        if needed := [name for name, each in parameters.items() if name != "memory" and _is_required(each)]:
            raise TypeError(f"{self.name} may require no argument but memory: give {needed[0]} a default value")

    def make(self, memory: Memory = PERFECT) -> Memory | Player:
        """Make a player.

        Args:
            memory: its memory, if it takes one.

        Returns:
            What `simulate` and `sweep` take: the player, or for the paper's player the memory itself.

        >>> PlayerMaker("decay:6").make(Memory(m3=0.5)).memory.m3
        0.5
        """
        player = self._make(memory=memory) if self.takes_memory else self._make()
        return checked_player(player, f"what {self.name} makes")


def _is_required(parameter: inspect.Parameter) -> bool:
    is_starred = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return parameter.default is parameter.empty and not is_starred


def _name_and_maker(player: Any) -> tuple[str, Callable[..., Any]]:
    if player is None:
        return "", lambda memory: memory
    if isinstance(player, str):
        if forgetful := FORGETFUL_PLAYER.fullmatch(player):
            model = CapacityPlayer if forgetful["model"] == "capacity" else DecayPlayer
            amount: Any = float(forgetful["amount"])
            return f"{model.__name__}({amount:g})", lambda memory: model(amount, memory)
        player = _from_file(player)
    if inspect.isclass(player) or not hasattr(player, "choose"):
        return getattr(player, "__name__", "your player"), player
    if "memory" in getattr(player, "__dataclass_fields__", ()):
        return type(player).__name__, lambda memory: dataclasses.replace(player, memory=memory)
    return type(player).__name__, lambda: player


def _from_file(text: str) -> Any:
    """What "mine.py:Hasty" names, or the one class of players that "mine.py" defines."""
    path = Path(file_part(text))
    wanted = text.removeprefix(file_part(text)).removeprefix(":")
    module = _run(path)
    classes = {
        value.__name__: value
        for value in vars(module).values()
        if inspect.isclass(value) and value.__module__ == module.__name__ and hasattr(value, "choose")
    }
    if wanted:
        found = getattr(module, wanted, None)
        if not (callable(found) or hasattr(found, "choose")):
            raise ValueError(f"{path.name} has no player called {wanted}; its classes: {', '.join(classes) or 'none'}")
        return found
    if not classes:
        raise ValueError(f"{path.name} defines no class with a choose(self, view, rng) method")
    if len(classes) > 1:
        choices = " or ".join(f"{path.name}:{name}" for name in classes)
        raise ValueError(f"{path.name} defines several players; name one, as {choices}")
    return classes.popitem()[1]


def _run(path: Path) -> ModuleType:
    """From its source, since cached bytecode can miss a quick edit. It may import the modules beside it."""
    module = ModuleType(f"player_in_{path.stem}".replace(".", "_"))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module

"""Simulate any player, by letting it play card by card."""

import copy
import hashlib
import math
import pickle
import random
import time
import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np

from memgame._engine import processes
from memgame._engine.blocks import Signals
from memgame._names import name_of
from memgame.cards.game import for_one_game, sizes_by_move
from memgame.cards.players import Player
from memgame.cards.table import shuffled_deck
from memgame.cards.view import Flip
from memgame.experiments.solo_game import solo_flips

_SECONDS_A_BATCH = 0.2
_SAMPLE_GAMES = 20
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_USE_RNG = "use the rng that choose is given, as in rng.choice(...)"


class TableSimulator:
    """It plays a trial game at once, to find a fault early and to see how long a game takes."""

    kernel = None
    gains_from_processes = True

    def __init__(self, name: tuple[Hashable, ...], pairs: int, player: Player) -> None:
        self.name, self.pairs, self.player = name, pairs, player
        self._packed: bytes | None = None
        self._check_for_generators()
        shared_state, started = random.getstate(), time.perf_counter()
        trial = self._flips("trial")
        self._seconds_a_game = time.perf_counter() - started
        self.rough_moves = trial[-1].move
        if random.getstate() != shared_state:
            self._warn(f"uses the random module, so no seed repeats its games: {_USE_RNG}")
        elif self._flips("trial") != trial:
            advice = f"{_USE_RNG}, and keep any notes on self, not on the class or in a global"
            self._warn(f"played one deal in two ways from the same seed, so its results may be wrong: {advice}")

    def _check_for_generators(self) -> None:
        parts: dict[int, Any] = {}
        attributes = getattr(self._as_given(parts), "__dict__", {})
        if any(isinstance(part, _GENERATORS) for part in [*parts.values(), *attributes.values()]):
            fault = "keeps a random generator of its own, whose numbers every game would repeat"
            for_numpy = "for NumPy, make one within choose: np.random.default_rng(rng.getrandbits(64))"
            raise ValueError(f"{name_of(self.player)} {fault}: {_USE_RNG}; {for_numpy}")

    def _warn(self, fault: str) -> None:
        warnings.warn(f"{name_of(self.player)} {fault}", stacklevel=1)

    def plain_seconds(self, games: int) -> float:
        return games * self._seconds_a_game

    def games_a_batch(self, games: int, workers: int) -> int:
        return math.ceil(min(_SECONDS_A_BATCH / self._seconds_a_game, games / workers))

    def play(
        self, key: int, first_game: int, moves: np.ndarray, sizes: bool, use_compiler: bool, signals: Signals
    ) -> np.ndarray:
        totals = np.zeros((0, 4), np.int64)
        for place in range(len(moves)):
            flips = self._flips(f"{key} {first_game + place}")
            moves[place] = length = flips[-1].move
            if sizes:
                if length > len(totals):
                    totals = np.pad(totals, [(0, length - len(totals)), (0, 0)])
                totals[:length] += sizes_by_move(flips)
        return totals

    def fingerprint(self, games: int) -> str:
        """A digest of the flips in some sample games. An edit that changes how the player plays them changes it."""
        samples = [self._flips(f"sample {number}") for number in range(min(games, _SAMPLE_GAMES))]
        positions = [[flip.position for flip in flips] for flips in samples]
        return hashlib.sha256(repr(positions).encode()).hexdigest()[:16]

    def _flips(self, key: str) -> list[Flip]:
        deck = shuffled_deck(self.pairs, random.Random(f"deal {key}"))
        return solo_flips(deck, self._as_given(), random.Random(f"play {key}"))

    def _as_given(self, parts: dict[int, Any] | None = None) -> Player:
        """A copy, since notes that outlasted a game would make the results depend on the worker that played it.

        `parts` receives each object that had to be copied.
        """
        if hasattr(self.player, "new_game"):
            return for_one_game(self.player)
        try:
            return copy.deepcopy(self.player, parts)
        except TypeError as error:
            advice = "give it a new_game() method, which clears any notes that it keeps"
            raise TypeError(f"{name_of(self.player)} cannot be copied for each game ({error}): {advice}") from None

    def __getstate__(self) -> dict[str, Any]:
        try:
            self._packed = self._packed or processes.packed(self.player)
        except (TypeError, pickle.PicklingError) as error:
            raise TypeError(f"{name_of(self.player)} cannot be sent to other cores ({error}): use workers=1") from None
        return {**vars(self), "player": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, player=pickle.loads(state["_packed"]))

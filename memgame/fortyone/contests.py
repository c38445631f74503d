"""Single games and tournaments."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from memgame import _checks, tournaments
from memgame.fortyone.game import USUAL, Game, Rules, play_deal, shuffled
from memgame.fortyone.hands import PERFECT
from memgame.fortyone.strategies import Strategy

Strategies = Mapping[str, Strategy] | Iterable[Strategy]


def _named(strategies: Strategies, rules: Rules) -> dict[str, Strategy]:
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a fortyone.Rules, not {rules!r}")
    entrants = tournaments.named(strategies)
    for name, strategy in entrants.items():
        if isinstance(strategy, type) or not all(
            hasattr(strategy, method) for method in ("takes", "discards", "closes")
        ):
            raise TypeError(f"strategy {name!r} must be an object with takes, discards and closes, such as Strategy()")
    return entrants


def _checked_players(players: int) -> int:
    return _checks.whole("players", players, 2, 6)


def _played(entrants: Mapping[str, Strategy], names: Sequence[str], rules: Rules, key: str) -> Game:
    return play_deal(shuffled(key), [entrants[name] for name in names], names, rules, Random(f"play {key}"))


def play(strategies: Strategies, seed: int | None = None, rules: Rules = USUAL) -> Game:
    """One game, with a strategy for each of two to six seats."""
    entrants = _named(strategies, rules)
    _checked_players(len(entrants))
    return _played(entrants, list(entrants), rules, f"{_checks.seed(seed)} 0")


def _referee(entrants: Mapping[str, Strategy], rules: Rules) -> tournaments.Referee:
    def referee(names: tournaments.Lineup, key: str) -> list[dict[str, Any]]:
        game = _played(entrants, names, rules, key)
        shared = {"turns": len(game.history), "ending": game.ending}
        return [{"score": score, "made_41": score == PERFECT, **shared} for score in game.scores]

    return referee


def tournament(
    strategies: Strategies,
    games: int = 1000,
    seed: int | None = None,
    rules: Rules = USUAL,
    *,
    players: int = 4,
    workers: int | None = 1,
) -> tournaments.Tournament:
    """Let every group of `players` strategies play `games` games, on the same deals, each played from every seat."""
    entrants = _named(strategies, rules)
    lineups = tournaments.round_robin(entrants, _checked_players(players))
    return tournaments.run(lineups, _referee(entrants, rules), games, seed, workers)


def challenge(
    strategy: Strategy,
    field: Strategy,
    games: int = 1000,
    seed: int | None = None,
    rules: Rules = USUAL,
    *,
    players: int = 4,
    workers: int | None = 1,
) -> tournaments.Tournament:
    """One "challenger" at a table where every other seat is the "field"."""
    entrants = _named({"challenger": strategy, "field": field}, rules)
    lineup = ("challenger", *["field"] * (_checked_players(players) - 1))
    return tournaments.run([lineup], _referee(entrants, rules), games, seed, workers)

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
        decides = all(hasattr(strategy, decision) for decision in ("takes", "discards", "closes"))
        if isinstance(strategy, type) or not decides:
            raise TypeError(f"strategy {name!r} must be an object with takes, discards and closes, such as Strategy()")
    return entrants


def _checked_players(players: int) -> int:
    return _checks.whole("players", players, 2, 6)


def _played(entrants: Mapping[str, Strategy], names: Sequence[str], rules: Rules, key: str) -> Game:
    return play_deal(shuffled(key), [entrants[name] for name in names], names, rules, Random(f"play {key}"))


def play(strategies: Strategies, seed: int | None = None, rules: Rules = USUAL) -> Game:
    """Play one game.

    Args:
        strategies: one for each of two to six seats, in a list or by name.
        seed: decides the deal and any random choices. None takes a new one.
        rules: the house rules.

    Returns:
        The scores, the last hands, every turn, and how the game ended.

    Example:
        >>> play([Strategy(), Strategy(), Strategy()], seed=1).scores
        (39, 34, 41)
    """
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
    """Let every group of `players` strategies meet. All groups get the same deals, and play each from every seat.

    Args:
        strategies: at least as many as there are seats, in a list or by name.
        games: the games for each group, rounded up to a multiple of `players`.
        seed: decides the deals and any random choices. None takes a new one, which the result records.
        rules: the house rules.
        players: the seats at a table, from 2 to 6.
        workers: the number of processes, or None for one on each core. It does not change the results.

    Returns:
        The games and the standings. Beside the usual columns, the games have `made_41`, `turns` and `ending`.

    Example:
        >>> from memgame.fortyone import RandomPlayer
        >>> results = tournament([RandomPlayer(), Strategy()], games=20, seed=1, players=2)
        >>> list(results.standings.index)
        ['Strategy', 'RandomPlayer']
    """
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
    """Seat one strategy among copies of another. Each deal is played with the challenger in every seat.

    Args:
        strategy: plays under the name "challenger".
        field: plays in all the other seats, under the name "field".
        games: the number of games, rounded up to a multiple of `players`.
        seed: decides the deals and any random choices. None takes a new one, which the result records.
        rules: the house rules.
        players: the seats at a table, from 2 to 6.
        workers: the number of processes, or None for one on each core. It does not change the results.

    Returns:
        The games and the standings. Beside the usual columns, the games have `made_41`, `turns` and `ending`.

    Example:
        >>> from memgame.fortyone import RandomPlayer
        >>> challenge(Strategy(), RandomPlayer(), games=20, seed=1).standings.games.to_dict()
        {'challenger': 20, 'field': 60}
    """
    entrants = _named({"challenger": strategy, "field": field}, rules)
    other_seats = _checked_players(players) - 1
    lineup = ("challenger",) + ("field",) * other_seats
    return tournaments.run([lineup], _referee(entrants, rules), games, seed, workers)

"""Set bots against each other."""

import functools
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlsplit

import pandas as pd

from memgame import _checks, tournaments
from memgame.cards import IllegalMove
from memgame.matchgame import ladder
from memgame.matchgame.bot_process import BotProcess, Forfeit
from memgame.matchgame.game import USUAL_PAIRS, MatchGame, Tile, Turn, deal_tiles
from memgame.matchgame.pictures import CATEGORIES, Pack, back
from memgame.matchgame.server import TileServer
from memgame.matchgame.spoiler import Spoiler
from memgame.matchgame.vision import LocalVision, Vision, subject_of

BUILT_IN = {
    "random": ladder.RandomBot,
    "remember": ladder.Remember,
    "backs": ladder.Backs,
    "bonus": ladder.Bonus,
    "chain": ladder.Chain,
    "spoiler": Spoiler,
}
MAX_PAIRS = 50  # Scores double with each pair, and must stay exact as floats.


@dataclass(frozen=True)
class Bot:
    """A built-in bot's name or a bot file's path. `error_rate`, if given, replaces the arena's for a built-in bot."""

    source: str | os.PathLike[str]
    error_rate: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.source, str | os.PathLike):
            raise TypeError(f"a bot must be a file's path or a built-in bot's name, not {self.source!r}")
        if self.source not in BUILT_IN and not Path(self.source).is_file():
            raise ValueError(f"bot {str(self.source)!r} is no file, and none of {', '.join(BUILT_IN)}")
        if self.error_rate is not None:
            _checks.chance("error_rate", self.error_rate)

    @property
    def name(self) -> str:
        return Path(self.source).name


@dataclass(frozen=True)
class Match:
    """The record of one game. `forfeits` and `tracebacks` are "" for a seat that did not fail."""

    names: tuple[str, ...]
    tiles: Sequence[Tile]
    turns: Sequence[Turn]
    points: tuple[int, ...]
    forfeits: tuple[str, ...]
    tracebacks: tuple[str, ...]

    @property
    def log(self) -> pd.DataFrame:
        """A row to a move."""
        return pd.DataFrame(self.turns, columns=list(Turn._fields))

    def __repr__(self) -> str:
        seats = zip(self.names, self.points, self.forfeits, strict=True)
        results = (f"{name} {points:,}" + f" (forfeit: {why})" * bool(why) for name, points, why in seats)
        return f"<Match: {', '.join(results)}>"


class Arena:
    """The pictures, the recogniser and the time limit with which games are played.

    Args:
        pictures: a folder of `<category>/<subject>/<picture>`, or None for the pack that comes with memgame.
        pairs: the pairs of each category. The default is 7 animals, 6 words and 5 landmarks, or as many as there are.
        vision: what answers bots' calls to Azure. The default is `LocalVision`, loaded when first asked.
        pixels: built-in bots use that too. Otherwise they are told each true subject, and no picture is looked at.
        error_rate: without `pixels`, the chance that a built-in bot takes a tile for another subject of its category.
        deadline: the seconds that a bot file has for a move, not counting recognition.
        show_prints: let bot files print to the terminal.
    """

    def __init__(
        self,
        pictures: str | os.PathLike[str] | None = None,
        pairs: Mapping[str, int] | None = None,
        *,
        vision: Vision | None = None,
        pixels: bool = False,
        error_rate: float = 0.0,
        deadline: float = 10.0,
        show_prints: bool = False,
    ) -> None:
        self.pack, self._vision, self.show_prints = Pack(pictures), vision, show_prints
        self.pixels, self.error_rate = _checks.flag("pixels", pixels), _checks.chance("error_rate", error_rate)
        if not isinstance(deadline, Real) or not 0 < float(deadline) <= 3600:
            raise ValueError(f"deadline must be above 0 and at most 3,600 seconds, not {deadline!r}")
        if pixels and error_rate:
            raise ValueError("error_rate stands in for recognition, so it cannot be combined with pixels")
        self.deadline: float = float(deadline)
        most = {category: len(self.pack.subjects[category]) for category in CATEGORIES}
        pairs = (
            {category: min(count, most[category]) for category, count in USUAL_PAIRS.items()}
            if pairs is None
            else pairs
        )
        self.pairs: dict[str, int] = {
            _checks.one_of("each category in pairs", category, CATEGORIES): _checks.whole(
                f"pairs of {category}", count, 0, most[category], purpose="with these pictures"
            )
            for category, count in pairs.items()
        }
        _checks.whole("pairs in all", sum(self.pairs.values()), 1, MAX_PAIRS)

    def vision(self) -> Vision:
        self._vision = self._vision or LocalVision(self.pack.animal_list)
        return self._vision

    def play(self, first: Any, second: Any, seed: int | None = None) -> Match:
        """One game between two bots. It is the first game of a tournament with the same seed."""
        bots = _entrants([first, second])
        with ExitStack() as stack:
            return _Referee(self, bots, stack).play(tuple(bots), f"{_checks.seed(seed)} 0")

    def tournament(
        self, bots: Mapping[str, Any] | Iterable[Any], games: int = 100, seed: int | None = None
    ) -> tournaments.Tournament:
        """Let every two bots play `games` games, each board twice with the seats swapped.

        A bot that fails loses that game, and the tournament goes on. The games' table says why, under `forfeit` and
        `traceback`.
        """
        entrants = _entrants(bots)
        with ExitStack() as stack:
            return tournaments.run(
                tournaments.round_robin(entrants, 2), _Referee(self, entrants, stack), games, seed, 1
            )


def _entrants(bots: Mapping[str, Any] | Iterable[Any]) -> dict[str, Bot]:
    def as_bot(bot: Any) -> Bot:
        return bot if isinstance(bot, Bot) else Bot(bot)

    if isinstance(bots, Mapping):
        return {str(name): as_bot(bot) for name, bot in bots.items()}
    return tournaments.named(map(as_bot, _checks.several("bots", bots)))


class _Referee:
    """Holds the server and the bots' processes for a run of games."""

    def __init__(self, arena: Arena, bots: Mapping[str, Bot], stack: ExitStack) -> None:
        self.arena, self.bots, self.address = arena, bots, ""
        self.pictures: dict[str, Callable[[], bytes]] = {}
        self.processes: dict[str, BotProcess] = {}
        if files := {name: Path(bot.source).resolve() for name, bot in bots.items() if bot.source not in BUILT_IN}:
            server = stack.enter_context(closing(TileServer(self.pictures, arena.vision)))
            self.address = server.address
            for name, path in files.items():
                process = BotProcess(path, server, arena.deadline, arena.show_prints)
                self.processes[name] = stack.enter_context(closing(process))

    def __call__(self, names: tournaments.Lineup, key: str) -> list[dict[str, Any]]:
        match = self.play(names, key)
        return [
            {"score": points, "moves": len(match.turns[seat::2]), "forfeit": why, "traceback": trace}
            for seat, (points, why, trace) in enumerate(
                zip(match.points, match.forfeits, match.tracebacks, strict=True)
            )
        ]

    def play(self, names: tournaments.Lineup, key: str) -> Match:
        arena, rng = self.arena, Random(f"deal {key}")
        game = MatchGame(deal_tiles(arena.pack, arena.pairs, rng), rng)
        faces, backs, truth = self._publish(game)
        fixed = {"AnimalList": arena.pack.animal_list, "GameId": Random(f"id {key}").randrange(1, 10**7)}
        players, failures = [], [Forfeit(""), Forfeit("")]
        for seat, name in enumerate(names):
            try:
                players.append(self._seated(name, Random(f"play {key} {seat}"), truth))
            except Forfeit as failure:
                failures[seat] = Forfeit(f"before its first move: {failure}", failure.trace)
        while len(players) == 2 and not game.finished:
            seat, deadline = game.seat, int(1000 * (time.time() + arena.deadline))
            own = {"OpponentId": names[1 - seat], "ResponseDeadline": deadline}
            try:
                game.move(players[seat].calculate_move(game.gamestate(faces.__getitem__, backs) | fixed | own))
            except (Forfeit, IllegalMove) as failure:
                failures[seat] = Forfeit(f"move {len(game.turns) // 2 + 1}: {failure}", getattr(failure, "trace", ""))
                break
        points = tuple(side.points for side in game.sides)
        return Match(names, game.tiles, game.turns, points, tuple(map(str, failures)), tuple(f.trace for f in failures))

    def _publish(self, game: MatchGame) -> tuple[list[str], list[str], dict[str, Tile | str]]:
        """Give each picture a new random address. Returns the faces', the backs', and what is at each."""
        self.pictures.clear()
        truth: dict[str, Tile | str] = {}

        def publish(shown: Tile | str, suffix: str, picture: Callable[[], bytes]) -> str:
            path = f"/tiles/{os.urandom(16).hex()}{suffix}"
            self.pictures[path], truth[self.address + path] = picture, shown
            return self.address + path

        faces = [publish(tile, ".jpg", functools.partial(self.arena.pack.tile, *tile)) for tile in game.tiles]
        backs = {category: publish(category, ".png", functools.partial(back, category)) for category in game.categories}
        return faces, [backs[tile.category] for tile in game.tiles], truth

    def _seated(self, name: str, rng: Random, truth: Mapping[str, Tile | str]) -> Any:
        if name in self.processes:
            self.processes[name].new_game(rng.getrandbits(32))
            return self.processes[name]
        arena, bot = self.arena, self.bots[name]
        error_rate = arena.error_rate if bot.error_rate is None else bot.error_rate

        def from_pixels(url: str) -> str | None:
            subject = subject_of(arena.vision(), self.pictures[urlsplit(url).path](), arena.pack.animal_list)
            return f"{subject.title()}s" if subject and url.endswith(".png") else subject

        def as_told(url: str) -> str:
            if isinstance(shown := truth[url], str):
                return shown
            if rng.random() >= error_rate:
                return shown.subject
            return rng.choice(
                [other for other in arena.pack.subjects[shown.category] if other != shown.subject] or [""]
            )

        return BUILT_IN[str(bot.source)](from_pixels if arena.pixels else as_told, rng)
